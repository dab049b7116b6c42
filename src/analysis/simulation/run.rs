//! Playing many games among the same players.

use std::ops::Range;

use super::hooks::Hooks;
use super::rotation::Rotation;
use super::runner::Runner;
use super::stats::Collector;
use super::tally::{Shares, Tally};
use crate::analysis::{Share, Stats, Workers};
use crate::dice::Seeded;
use crate::teams::Teams;
use crate::{Dice, Draws, Entry, Game, Metadata, PlayError, Playable, Player, game_number};

/// How many games share a stream of dice. Seeded results depend on this, so it must never change.
const BATCH: u64 = 32;

/// Many games among the same players, in constant memory.
///
/// ```
/// use tabletop::analysis::Simulation;
/// use tabletop::{games::Pig, players::Random};
///
/// let shares = Simulation::new(Pig::default(), 1000).run(7, || vec![Random, Random])?;
/// let [low, high] = shares[0].interval();
/// assert!(low < 0.52 && 0.52 < high);
/// # Ok::<(), tabletop::analysis::SimulationError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation<'a, G> {
    pub(crate) game: G,
    games: u64,
    rotate: bool,
    opening: usize,
    draws: Draws,
    workers: Workers<'a>,
    pub(crate) hooks: Hooks<'a>,
}

/// The first game of a simulation that could not be finished.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in game {number}, {error}")]
#[non_exhaustive]
pub struct SimulationError {
    /// Which game, from 1.
    pub number: u64,
    /// What stopped it.
    pub error: PlayError,
    /// The index of the player in each seat of that game.
    pub(crate) seating: Vec<usize>,
}

impl<'a, G: Game> Simulation<'a, G> {
    /// A simulation of `games` games, on every core, with the players seated in order.
    pub fn new(game: G, games: u64) -> Self {
        let (draws, workers, hooks) = Default::default();
        Self { game, games, rotate: false, opening: 0, draws, workers, hooks }
    }

    /// Whether the players change seats after each game, so that every order round the table comes equally often.
    ///
    /// Partners stay together, if all the [teams](Game::team) are of one size.
    pub fn rotate(self, rotate: bool) -> Self {
        Self { rotate, ..self }
    }

    /// Begins each game with this number of random actions, for variety in a game without chance. The default is 0.
    pub fn opening(self, actions: usize) -> Self {
        Self { opening: actions, ..self }
    }

    /// When a game is declared a draw. By default none is.
    pub fn draws(self, draws: Draws) -> Self {
        Self { draws, ..self }
    }

    /// Which threads play.
    pub fn workers(self, workers: Workers<'a>) -> Self {
        Self { workers, ..self }
    }

    /// Plays the games, and gives each player's results in the order of `players`.
    ///
    /// Each thread calls `players` once. The results depend only on `seed`, unless a player
    /// remembers earlier games or reads a clock.
    ///
    /// # Errors
    ///
    /// If a game cannot be finished.
    pub fn run<P: Player<G>>(
        &self,
        seed: u64,
        players: impl Fn() -> Vec<P> + Sync,
    ) -> Result<Vec<Share>, SimulationError> {
        Ok(self.shares_of(self.tally::<true, _, _>(seed, &players, &|| self.new_tally())?))
    }

    /// As [`run`](Self::run), with the same games, and gives their statistics.
    ///
    /// The game's own measures and kinds of action are those of `entry`.
    ///
    /// # Errors
    ///
    /// If a game cannot be finished, or a measure is beyond ±10⁹.
    pub fn stats<P: Player<G>>(
        &self,
        entry: &Entry<G>,
        seed: u64,
        players: impl Fn() -> Vec<P> + Sync,
    ) -> Result<Stats, SimulationError>
    where
        G: Playable,
    {
        let new = || Collector::new(entry, &self.game);
        Ok(self.stats_of(
            self.for_game(self.game.clone(), &entry.meta).tally::<true, _, _>(seed, &players, &new)?,
        ))
    }

    /// The same settings, for another game, and with the rules of that game's entry.
    pub(crate) fn for_game<H>(&self, game: H, meta: &Metadata) -> Simulation<'a, H> {
        let Self { games, rotate, opening, workers, hooks, .. } = *self;
        Simulation {
            game,
            games,
            rotate,
            opening,
            draws: self.draws.clone().with_rule_of(meta),
            workers,
            hooks,
        }
    }

    pub(crate) fn new_tally(&self) -> Shares {
        Shares::new(self.game.seats(), &Teams::of(&self.game))
    }

    pub(crate) fn shares_of(&self, tallies: Vec<Shares>) -> Vec<Share> {
        Shares::pool(tallies, self.seatings())
    }

    pub(crate) fn stats_of(&self, collectors: Vec<Collector<'_, G>>) -> Stats
    where
        G: Playable,
    {
        Collector::summarise(collectors, self.seatings())
    }

    /// Whether its games begin at the start, with no opening, and are not kept.
    pub(crate) fn is_plain(&self) -> bool {
        self.opening == 0 && self.hooks.start.is_none() && self.hooks.keep.is_none()
    }

    /// Plays the games, and gives each thread's tally of them. `CHECKS` is as for [`Runner::play`].
    pub(crate) fn tally<const CHECKS: bool, P: Player<G>, T: Tally<G> + Send>(
        &self,
        seed: u64,
        players: &(dyn Fn() -> Vec<P> + Sync),
        new_tally: &(dyn Fn() -> T + Sync),
    ) -> Result<Vec<T>, SimulationError> {
        let rotation = self.rotation(seed);
        first_error(self.workers.run(self.games, BATCH, |batches| {
            let (mut players, mut tally) = (players(), new_tally());
            for (number, games) in batches {
                let mut runner = Runner::new(
                    &self.game,
                    (self.opening, &self.draws, self.hooks),
                    Seeded::stream(seed, number),
                    (seed, number),
                );
                play::<CHECKS, _, _>(&mut runner, (games, rotation.as_ref()), &mut players, &mut tally)?;
            }
            Ok(tally)
        }))
    }

    /// As [`tally`](Self::tally), but on this thread and with every roll from one stream of `dice`.
    pub(crate) fn tally_with_dice(
        &self,
        (dice, seed): (impl Dice, u64),
        players: &mut [impl Player<G>],
        tally: &mut dyn Tally<G>,
    ) -> Result<(), SimulationError> {
        let (mut runner, rotation) = (
            Runner::new(&self.game, (self.opening, &self.draws, self.hooks), dice, (seed, 0)),
            self.rotation(seed),
        );
        for start in (0..self.games).step_by(BATCH as usize) {
            let games = start..self.games.min(start + BATCH);
            play::<true, _, _>(&mut runner, (games.clone(), rotation.as_ref()), players, tally)?;
            self.workers.report(games.end - start);
        }
        Ok(())
    }

    fn seatings(&self) -> u64 {
        self.rotation(0).map_or(1, |rotation| rotation.orders())
    }

    #[inline(never)]
    fn rotation(&self, seed: u64) -> Option<Rotation> {
        self.rotate.then(|| Rotation::new(self.game.seats(), &Teams::of(&self.game), seed))
    }
}

/// Plays some games, and leaves the players in the order in which they came.
#[inline(never)]
fn play<const CHECKS: bool, G: Game, D: Dice>(
    runner: &mut Runner<'_, G, D>,
    (games, rotation): (Range<u64>, Option<&Rotation>),
    players: &mut [impl Player<G>],
    tally: &mut (impl Tally<G> + ?Sized),
) -> Result<(), SimulationError> {
    // The runner refuses a wrong number of players.
    let rotation = rotation.filter(|_| players.len() == tally.players().seating.len());
    in_turn(games, rotation, players.len(), &mut |exchange| {
        let Some((a, b)) = exchange else {
            return runner
                .play::<CHECKS>(players, tally)
                .inspect_err(|_| runner.keep(&tally.players().seating, None));
        };
        players.swap(a, b);
        tally.players().seating.swap(a, b);
        Ok(())
    })
}

/// Exchanges the players in two seats or, if it is given none, plays a game.
type Step<'a> = &'a mut dyn FnMut(Option<(usize, usize)>) -> Result<(), PlayError>;

/// The part of [`play`] that does not depend on the game, and so is compiled once.
fn in_turn(
    mut games: Range<u64>,
    rotation: Option<&Rotation>,
    seats: usize,
    step: Step,
) -> Result<(), SimulationError> {
    let (first, named) = (games.start, Vec::from_iter(0..seats));
    let (mut places, mut seating) = (named.clone(), named.clone());
    let played = games.try_for_each(|game| {
        if let Some(rotation) = rotation {
            let seat = if game == first { Rotation::seat } else { Rotation::seat_next };
            seat(rotation, game, &mut seating);
            arrange(&mut places, &seating, step);
        }
        game_number::set(game + 1);
        step(None).map_err(|error| SimulationError { number: game + 1, error, seating: places.clone() })
    });
    arrange(&mut places, &named, step);
    played
}

fn arrange(places: &mut [usize], wanted: &[usize], step: Step) {
    for (seat, player) in wanted.iter().enumerate() {
        if let Some(from) = (seat + 1..places.len()).find(|&from| places[from] == *player) {
            places.swap(seat, from);
            let _ = step(Some((seat, from)));
        }
    }
}

/// Every thread's part, or else the error of the earliest game, which does not depend on the threads.
pub(crate) fn first_error<T>(parts: Vec<Result<T, SimulationError>>) -> Result<Vec<T>, SimulationError> {
    let (mut all, mut first) = (Vec::new(), None::<SimulationError>);
    for part in parts {
        match part {
            Ok(part) => all.push(part),
            Err(error) if first.as_ref().is_none_or(|first| error.number < first.number) => {
                first = Some(error)
            }
            Err(_) => {}
        }
    }
    first.map_or(Ok(all), Err)
}
