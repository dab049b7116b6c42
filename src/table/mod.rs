//! The runner: one game in progress, with every action checked.

pub(crate) mod error;
pub(crate) mod lifecycle;
mod resume;
pub(crate) mod watch;

use std::hash::{BuildHasher, Hash};
use std::time::Instant;

use rustc_hash::FxBuildHasher;

use crate::dice::sealed::Sealed;
use crate::dice::{Roll, Script, Seeded};
use crate::history::History;
use crate::player::Past;
use crate::{Dice, Draws, Event, Game, Outcome, Player, Seat, Status, Turn};
use error::{NO_ACTION, NO_SUCH_SEAT, PlayError, illegal};
use watch::Watch;

pub(crate) const STEP_LIMIT: usize = 5_000_000;

/// A game in progress.
///
/// Let players [`play`](Self::play) it out, or [`act`](Self::act) one step at a time.
///
/// ```
/// use tabletop::games::pig::{Action, Pig};
/// use tabletop::{Table, dice::Script};
///
/// let mut table = Table::with_dice(Pig::default(), Script::new([4]), 0);
/// assert!(table.act(Action::Hold).is_err(), "the first roll is compulsory");
/// table.act(Action::Roll)?;
/// table.act(Action::Hold)?;
/// assert_eq!((table.state().score(0), table.mover()), (4, Some(1)));
/// # Ok::<(), tabletop::PlayError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table<G: Game, D = Seeded> {
    game: G,
    state: G::State,
    status: Status,
    legal: Vec<G::Action>,
    pub(crate) dice: D,
    seat_dice: Vec<Seeded>,
    pub(crate) history: History<G::Action>,
    /// Whether the history begins at the game's own start, as a record must.
    pub(crate) has_start: bool,
    step_limit: usize,
    pub(crate) watch: Watch<G::State>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) is_watched: bool,
}

impl<G: Game> Table<G> {
    /// Starts a game, with dice and players' randomness from `seed`.
    pub fn new(game: G, seed: u64) -> Self {
        Self::with_dice(game, Seeded::new(seed), seed)
    }

    /// As [`new`](Self::new), from any position. The game has no record, since it has no start.
    pub fn at(game: G, state: G::State, seed: u64) -> Self {
        let table = Self::with_state(game, (state, History::new()), Seeded::new(seed), [seed, 0]);
        Self { has_start: false, ..table }
    }

    /// Takes the dice to come, and the players' randomness, from another seed.
    pub fn reseed(&mut self, seed: u64) {
        (self.dice, self.seat_dice) = (Seeded::new(seed), Seeded::for_seats(seed, 0, self.game.seats()));
    }

    /// Starts a game as game or batch number `stream` of a run.
    pub(crate) fn on_stream(game: G, seed: u64, stream: u64) -> Self {
        Self::start(game, Seeded::stream(seed, stream), seed, stream)
    }
}

impl<G: Game, D: Dice> Table<G, D> {
    /// Starts a game with these dice. The players' own randomness comes from `seed`.
    pub fn with_dice(game: G, dice: D, seed: u64) -> Self {
        Self::start(game, dice, seed, 0)
    }

    fn start(game: G, mut dice: D, seed: u64, stream: u64) -> Self {
        let mut history = History::new();
        let state = history.begin(&game, &mut dice);
        Self::with_state(game, (state, history), dice, [seed, stream])
    }

    fn with_state(
        game: G,
        (state, history): (G::State, History<G::Action>),
        dice: D,
        [seed, stream]: [u64; 2],
    ) -> Self {
        let mut table = Self {
            state,
            status: Status::ToMove(0),
            legal: Vec::new(),
            seat_dice: Seeded::for_seats(seed, stream, game.seats()),
            has_start: true,
            step_limit: STEP_LIMIT,
            watch: Watch::new(Draws::default()),
            deadline: None,
            is_watched: false,
            game,
            dice,
            history,
        };
        table.update_status();
        table
    }

    /// Begins the next game, with the dice going on from where they are.
    pub fn restart(&mut self) {
        (self.state, self.has_start) = (self.history.begin(&self.game, &mut self.dice), true);
        self.watch.restart();
        self.update_status();
    }

    /// Refuses any action after this many. The default is five million.
    #[must_use]
    pub fn step_limit(mut self, actions: usize) -> Self {
        self.step_limit = actions;
        self
    }

    /// Declares a draw under these rules. Positions are counted from the current one on.
    #[must_use]
    pub fn draws(mut self, draws: Draws) -> Self {
        self.watch = Watch::new(draws);
        self.update_status();
        self
    }

    #[cold]
    fn look(&mut self) {
        // A draw must not hide broken rules.
        if self.legal.is_empty() || self.mover().is_some_and(|seat| seat >= self.seat_dice.len()) {
            return;
        }
        let chance = self
            .seat_dice
            .iter()
            .map(Seeded::progress)
            .fold(self.history.roll_count() as u64, u64::wrapping_add);
        if let Some(draw) = self.watch.look(&self.game, self.state.clone(), self.history.len(), chance) {
            self.status = Status::Over(draw);
            self.legal.clear();
        }
    }

    #[inline(always)]
    fn update_status(&mut self) {
        self.legal.clear();
        match self.game.status(&self.state) {
            Status::ToMove(seat) => {
                self.status = Status::ToMove(seat);
                self.game.legal_actions(&self.state, &mut self.legal);
                if self.history.len() >= self.watch.next_look {
                    self.look();
                }
            }
            over => self.status = over,
        }
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The whole position, secrets included.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// What `seat` may know of the position.
    #[inline]
    pub fn view(&self, seat: Seat) -> G::View {
        self.game.view(&self.state, seat)
    }

    /// Whose move it is, unless the game is over.
    #[inline]
    pub fn mover(&self) -> Option<Seat> {
        match self.status {
            Status::ToMove(seat) => Some(seat),
            Status::Over(_) => None,
        }
    }

    /// The mover's choices.
    pub fn legal_actions(&self) -> &[G::Action] {
        &self.legal
    }

    /// How the game ended, if it has.
    #[inline]
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.status {
            Status::ToMove(_) => None,
            Status::Over(outcome) => Some(outcome),
        }
    }

    /// The number of actions taken so far.
    pub fn steps(&self) -> usize {
        self.history.len()
    }

    /// The latest event, with no action that is a secret from any seat of `audience`.
    pub fn last_event(&self, audience: &[Seat]) -> Event<G::Action> {
        self.history.event(self.steps(), audience)
    }

    /// A hash of the position, unless the rules or a player have used chance to reach it.
    pub(crate) fn fixed_course(&self) -> Option<u32> {
        let has_chance = self.history.has_chance() || self.seat_dice.iter().any(Seeded::is_used);
        (!has_chance).then(|| course(&self.state))
    }

    /// Takes an action for the mover.
    ///
    /// # Errors
    ///
    /// If it is not legal, or the game is over or at its step limit. Nothing has changed then.
    #[inline(always)]
    pub fn act(&mut self, action: G::Action) -> Result<(), PlayError> {
        let Some(seat) = self.mover() else { return Err(PlayError::Over) };
        if !is_among(&action, &self.legal) {
            return Err(illegal(seat, action));
        }
        if self.steps() >= self.step_limit {
            return Err(PlayError::StepLimit(self.step_limit));
        }
        self.history.apply(&self.game, &mut self.state, seat, action, &mut self.dice);
        self.update_status();
        Ok(())
    }

    /// Takes a legal action with the rolls that it had in an earlier game.
    pub(crate) fn act_with(&mut self, seat: Seat, action: G::Action, rolls: &[Roll]) {
        self.history.apply(&self.game, &mut self.state, seat, action, &mut Script::of(rolls));
        self.update_status();
    }

    /// Asks `player` for the mover's action, and takes it.
    ///
    /// # Errors
    ///
    /// If the player fails, or as [`act`](Self::act).
    #[inline(always)]
    pub fn ask(&mut self, player: &mut (impl Player<G> + ?Sized)) -> Result<(), PlayError> {
        let Some(seat) = self.mover() else { return Err(PlayError::Over) };
        if seat >= self.seat_dice.len() {
            return Err(NO_SUCH_SEAT);
        }
        if self.legal.is_empty() {
            return Err(NO_ACTION);
        }
        let view = self.view(seat);
        match player.choose(self.turn(seat, &view)) {
            Ok(action) => self.act(action),
            Err(error) => Err(PlayError::Player { seat, error }),
        }
    }

    /// Plays the game out, with one player for each seat.
    ///
    /// # Errors
    ///
    /// Says who failed, and why. The table keeps the game so far.
    #[inline]
    pub fn play(&mut self, players: &mut [impl Player<G>]) -> Result<Outcome, PlayError> {
        self.play_observed(players, |_| {})
    }

    /// As [`play`](Self::play), with the same errors, and shows `observer` the table at the start and after each action.
    pub fn play_observed(
        &mut self,
        players: &mut [impl Player<G>],
        mut observer: impl FnMut(&Self),
    ) -> Result<Outcome, PlayError> {
        self.play_with(players, |table| observer(table))
    }

    /// As [`play_observed`](Self::play_observed), for an observer that may change the dice.
    #[inline(never)]
    pub(crate) fn play_with(
        &mut self,
        players: &mut [impl Player<G>],
        mut observer: impl FnMut(&mut Self),
    ) -> Result<Outcome, PlayError> {
        crate::interrupt::check();
        lifecycle::begin(&self.game, players)?;
        observer(self);
        self.play_on(players, observer)
    }

    /// Plays the game out among players who have begun it.
    #[inline(always)]
    fn play_on(
        &mut self,
        players: &mut [impl Player<G>],
        mut observer: impl FnMut(&mut Self),
    ) -> Result<Outcome, PlayError> {
        while let Some(seat) = self.mover() {
            let Some(player) = players.get_mut(seat) else { return Err(NO_SUCH_SEAT) };
            self.ask(player)?;
            observer(self);
            if let Some(period) = self.watch.stall {
                return Err(PlayError::Stalled(period));
            }
        }
        self.end(players)
    }

    /// Tells the players of a finished game how it ended.
    pub(crate) fn end(&mut self, players: &mut [impl Player<G>]) -> Result<Outcome, PlayError> {
        let outcome = self.outcome().expect("the game is over").clone();
        let last = (&self.game, &self.state, Past::History(&self.history));
        lifecycle::end(last, &outcome, players, &mut self.seat_dice).map(|()| outcome)
    }

    #[inline]
    pub(crate) fn turn<'a>(&'a mut self, seat: Seat, view: &'a G::View) -> Turn<'a, G> {
        let (game, legal, past) = (&self.game, &self.legal[..], Past::History(&self.history));
        let (dice, state) = (&mut self.seat_dice[seat], Some(&self.state));
        Turn {
            game,
            seat,
            view,
            legal,
            dice,
            deadline: self.deadline,
            is_watched: self.is_watched,
            past,
            state,
            repetitions: self.watch.repetitions.as_ref(),
        }
    }
}

/// A hash of a game's last state, by which one game can be told from another.
pub(crate) fn course(state: &impl Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(state);
    (hash ^ hash >> 32) as u32
}

/// Compares with every legal action: an early exit would be a branch that the processor mispredicts.
#[inline(always)]
pub(crate) fn is_among<A: Eq>(action: &A, legal: &[A]) -> bool {
    legal.iter().fold(false, |found, legal| found | (legal == action))
}
