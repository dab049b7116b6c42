//! The loop in which a simulation plays its games.
//!
//! It plays the games that a [`Table`](crate::Table) would, with the same checks. But nobody can stop it between two
//! actions, so the position stays in local variables, and the history is kept only for players who read it.

use super::hooks::{Hooks, Kept};
use super::tally::{Shares, Tally};
use crate::dice::sealed::Sealed;
use crate::dice::{Script, Seeded};
use crate::history::History;
use crate::player::Past;
use crate::samples::random_action;
use crate::table::error::{NO_ACTION, NO_SUCH_SEAT, illegal};
use crate::table::watch::Watch;
use crate::table::{STEP_LIMIT, course, is_among, lifecycle};
use crate::{Dice, Draws, Game, Outcome, PlayError, Player, Seat, Status, Turn};
use std::any::Any;

/// Is told the state before an action, the action, and the state after it.
type OnStep<'a, S, A> = &'a mut dyn FnMut(&S, &A, &S);

pub(crate) struct Runner<'a, G: Game, D> {
    game: &'a G,
    /// How many of each game's first actions are random.
    opening: usize,
    hooks: Hooks<'a>,
    /// Whether the history is that of the latest game.
    has_history: bool,
    dice: D,
    seat_dice: Vec<Seeded>,
    legal: Vec<G::Action>,
    history: History<G::Action>,
    watch: Watch<G::State>,
}

impl<'a, G: Game, D: Dice> Runner<'a, G, D> {
    /// The players' own randomness comes from that stream of that seed.
    pub(crate) fn new(
        game: &'a G,
        (opening, draws, hooks): (usize, &Draws, Hooks<'a>),
        dice: D,
        (seed, stream): (u64, u64),
    ) -> Self {
        let seat_dice = Seeded::for_seats(seed, stream, game.seats());
        Self {
            game,
            opening,
            hooks,
            has_history: false,
            dice,
            seat_dice,
            legal: Vec::new(),
            history: History::new(),
            watch: Watch::new(draws.clone()),
        }
    }

    /// Plays one game, and adds it to `tally`. `CHECKS` may be false only if no player can choose an illegal action,
    /// and the run [is plain](super::run::Simulation::is_plain). The loop then has no path on which the state leaves its registers.
    #[inline(never)]
    pub(crate) fn play<const CHECKS: bool>(
        &mut self,
        players: &mut [impl Player<G>],
        tally: &mut (impl Tally<G> + ?Sized),
    ) -> Result<(), PlayError> {
        let (game, seats) = (self.game, self.seat_dice.len());
        // A batch of games among random players, which need no checks, is over at once.
        if CHECKS {
            crate::interrupt::check();
        }
        self.has_history = false;
        lifecycle::begin(game, players)?;
        self.watch.restart();
        // With its length known, the loop needs no check of the index.
        let players = &mut players[..seats];
        let is_logged = CHECKS && self.hooks.keep.is_some() || players.iter().any(Player::reads_events);
        let mut on_step = |before: &_, action: &_, after: &_| tally.opening_step(game, before, action, after);
        let is_opened = is_logged || CHECKS && self.opening > 0;
        let (mut state, mut steps) = match self.hooks.start.filter(|_| CHECKS) {
            Some(start) => self.repeat(start, &mut |turn| players[turn.seat].recall(turn), &mut on_step),
            None if is_opened => self.open(&mut on_step),
            None => (game.initial_state(&mut self.dice), 0),
        };
        self.has_history = is_logged;
        let Self { dice, seat_dice, legal, history, watch, .. } = self;
        let seat_dice = &mut seat_dice[..seats];
        let mut next_look = watch.next_look.min(STEP_LIMIT);

        let outcome = loop {
            let seat = match game.status(&state) {
                Status::ToMove(seat) => seat,
                Status::Over(outcome) => break outcome,
            };
            legal.clear();
            game.legal_actions(&state, legal);
            if seat >= seats || legal.is_empty() {
                return Err(if seat >= seats { NO_SUCH_SEAT } else { NO_ACTION });
            }
            if steps >= next_look {
                // The watch gets a copy, so that the state itself can stay in registers.
                match look(watch, game, (state.clone(), steps), (dice, seat_dice))? {
                    Some(draw) => break draw,
                    None => next_look = watch.next_look.min(STEP_LIMIT),
                }
            }
            let (view, past) = (&game.view(&state, seat), past(history, is_logged));
            let turn = Turn {
                game,
                seat,
                view,
                legal,
                dice: &mut seat_dice[seat],
                deadline: None,
                is_watched: false,
                past,
                state: Some(&state),
                repetitions: watch.repetitions.as_ref(),
            };
            let action = players[seat].choose(turn).map_err(|error| PlayError::Player { seat, error })?;
            if CHECKS && !is_among(&action, legal) {
                return Err(illegal(seat, action));
            }

            tally.before_step(game, &state, (seat, legal, &action));
            if is_logged {
                apply_logged(history, game, &mut state, (seat, action.clone()), dice);
            } else {
                game.apply(&mut state, action.clone(), dice);
            }
            tally.after_step(game, &state, (seat, legal, &action));
            steps += 1;
        };

        lifecycle::end((game, &state, past(history, is_logged)), &outcome, players, seat_dice)?;
        let Shares { certainty, seating, drawn, .. } = tally.players();
        *drawn += u64::from(watch.drawn_after().is_some());
        if certainty.is_possible() {
            let has_chance = dice.is_used() || seat_dice.iter().any(Seeded::is_used);
            certainty.add(seating, (!has_chance).then(|| course(&state)), &outcome);
        }
        if is_logged {
            self.keep(seating, Some(&outcome));
        }
        let last = self.watch.drawn.is_none().then_some(&state);
        tally.end(game, last, &outcome, steps)
    }

    /// Gives the latest game to whoever keeps them.
    #[inline(never)]
    pub(crate) fn keep(&self, seating: &[usize], outcome: Option<&Outcome>) {
        if let Some(keep) = self.hooks.keep.filter(|_| self.has_history) {
            keep(Kept {
                seating,
                history: &self.history,
                outcome,
                drawn_after: self.watch.drawn_after(),
                fouls: &[],
            });
        }
    }

    /// Begins a game as the history `start` does, and gives its state and its number of actions after that.
    #[cold]
    fn repeat(
        &mut self,
        start: &dyn Any,
        recall: &mut dyn FnMut(Turn<G>),
        on_step: OnStep<G::State, G::Action>,
    ) -> (G::State, usize) {
        let Self { game, seat_dice, legal, history, watch, .. } = self;
        let start: &History<G::Action> = start.downcast_ref().expect("the start is of this game");
        let mut state = history.begin(*game, &mut Script::of(start.rolls(0)));
        for (step, (seat, action, rolls)) in start.steps().enumerate() {
            let (before, view) = (state.clone(), game.view(&state, seat));
            if step >= watch.next_look {
                watch.look(*game, before.clone(), step, step as u64);
            }
            legal.clear();
            game.legal_actions(&state, legal);
            recall(Turn {
                past: Past::History(history),
                ..Turn::new(*game, seat, &view, legal, &mut seat_dice[seat])
            });
            apply_logged(history, *game, &mut state, (seat, action.clone()), &mut Script::of(rolls));
            on_step(&before, action, &state);
        }
        (state, history.len())
    }

    /// Begins a game with a history, and gives its state and its number of actions after the opening.
    #[inline(never)]
    fn open(&mut self, on_step: OnStep<G::State, G::Action>) -> (G::State, usize) {
        let Self { game, opening, dice, seat_dice, legal, history, watch, .. } = self;
        let mut state = history.begin(*game, dice);
        while history.len() < *opening
            && let Status::ToMove(seat) = game.status(&state)
            // A draw stays one, for the main loop to find.
            && (history.len() < watch.next_look || watch.look(*game, state.clone(), history.len(), history.len() as u64).is_none())
        {
            legal.clear();
            game.legal_actions(&state, legal);
            // The main loop reports broken rules.
            let Some(own_dice) = seat_dice.get_mut(seat).filter(|_| !legal.is_empty()) else { break };
            let (before, action) = (state.clone(), random_action(legal, own_dice));
            apply_logged(history, *game, &mut state, (seat, action.clone()), dice);
            on_step(&before, &action, &state);
        }
        (state, history.len())
    }
}

/// Gives the outcome if the game is now a draw, and fails if it is too long or stuck in a loop.
#[cold]
fn look<G: Game>(
    watch: &mut Watch<G::State>,
    game: &G,
    (state, steps): (G::State, usize),
    (dice, seat_dice): (&impl Dice, &[Seeded]),
) -> Result<Option<Outcome>, PlayError> {
    crate::interrupt::check();
    let chance = seat_dice.iter().map(Seeded::progress).fold(dice.progress(), u64::wrapping_add);
    match (watch.look(game, state, steps, chance), watch.stall) {
        (None, Some(period)) => Err(PlayError::Stalled(period)),
        (None, None) if steps >= STEP_LIMIT => Err(PlayError::StepLimit(steps)),
        (draw, _) => Ok(draw),
    }
}

/// Out of line, so that the rules are not compiled twice into each copy of the loop.
#[inline(never)]
fn apply_logged<G: Game>(
    history: &mut History<G::Action>,
    game: &G,
    state: &mut G::State,
    (seat, action): (Seat, G::Action),
    dice: &mut impl Dice,
) {
    history.apply(game, state, seat, action, dice);
}

#[inline(always)]
fn past<A>(history: &History<A>, is_logged: bool) -> Past<'_, A> {
    if is_logged { Past::History(history) } else { Past::Events(&[]) }
}
