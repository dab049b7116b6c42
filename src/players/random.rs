//! The uniformly random player.

use crate::samples::random_action;
use crate::{Game, Player, PlayerError, Turn};

/// Picks among the legal actions with equal chances.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Player<G> for Random {
    #[inline(always)]
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Ok(random_action(turn.legal, turn.dice))
    }

    #[inline(always)]
    fn reads_events(&self) -> bool {
        false
    }
}
