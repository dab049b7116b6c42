//! The range of a small game's scores, from a list of all its endings.

use crate::analysis::floats::{EMPTY, range_of, widen};
use crate::analysis::listing::reachable::reachable;
use crate::{Game, Status};

/// The most steps that are followed. They take a few hundredths of a second.
const MAX_STEPS: usize = 200_000;

/// The lowest payoff and the highest, unless the game is too large to list.
pub(super) fn listed<G: Game>(game: &G) -> Option<[f64; 2]> {
    let (mut steps_left, mut range) = (MAX_STEPS, EMPTY);
    for state in reachable(game, &mut steps_left)? {
        if let Status::Over(outcome) = game.status(&state) {
            range = widen(range, range_of(outcome.payoffs().iter().copied()));
        }
    }
    Some(range)
}
