//! The loop in which a simulation plays its games.
//!
//! It plays the games that a [`Table`](crate::Table) would, with the same checks. But nobody can stop it between two
//! actions, so the position stays in local variables, and the history is kept only for players who read it.

use super::tally::Tally;
use crate::dice::Seeded;
use crate::history::History;
use crate::player::{Internal, Past};
use crate::table::{INVALID_OUTCOME, NO_ACTION, NO_SUCH_SEAT, STEP_LIMIT, illegal, is_among};
use crate::{Dice, Game, PlayError, Player, Seat, Status, Turn};

pub(super) struct Runner<'a, G: Game, D> {
    game: &'a G,
    dice: D,
    seat_dice: Vec<Seeded>,
    legal: Vec<G::Action>,
    history: History<G::Action>,
}

impl<'a, G: Game, D: Dice> Runner<'a, G, D> {
    /// The players' own randomness comes from that stream of that seed.
    pub(super) fn new(game: &'a G, dice: D, (seed, stream): (u64, u64)) -> Self {
        let seat_dice = (0..game.seats()).map(|seat| Seeded::for_seat(seed, stream, seat)).collect();
        Self { game, dice, seat_dice, legal: Vec::new(), history: History::new() }
    }

    /// Plays one game, and adds it to `tally`.
    #[inline(never)]
    pub(super) fn play(
        &mut self,
        players: &mut [impl Player<G>],
        tally: &mut impl Tally<G>,
    ) -> Result<(), PlayError> {
        let Self { game, dice, seat_dice, legal, history } = self;
        let (game, seats) = (*game, seat_dice.len());
        if players.len() != seats {
            return Err(PlayError::Seats { seats, players: players.len() });
        }
        let is_logged = players.iter().any(Player::reads_events);
        let mut state = if is_logged { history.begin(game, dice) } else { game.initial_state(dice) };
        for (seat, player) in players.iter_mut().enumerate() {
            player.begin(game, seat).map_err(|error| PlayError::Player { seat, error })?;
        }

        let mut steps = 0;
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
            let (view, past) = (&game.view(&state, seat), past(history, is_logged));
            let turn = Turn { game, seat, view, legal, dice: &mut seat_dice[seat], deadline: None, past };
            let action = players[seat].choose(turn).map_err(|error| PlayError::Player { seat, error })?;
            if !players[seat].is_trusted(Internal) && !is_among(&action, legal) {
                return Err(illegal(seat, action));
            }
            if steps == STEP_LIMIT {
                return Err(PlayError::StepLimit(steps));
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

        if !outcome.suits(seats) {
            return Err(INVALID_OUTCOME);
        }
        for (seat, (player, dice)) in players.iter_mut().zip(seat_dice).enumerate() {
            let (view, past) = (&game.view(&state, seat), past(history, is_logged));
            player.end(Turn { game, seat, view, legal: &[], dice, deadline: None, past }, &outcome);
        }
        tally.end(game, &state, &outcome, steps)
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
