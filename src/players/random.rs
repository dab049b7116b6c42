use crate::{Dice, Game, Player, PlayerError, Turn};

/// Picks among the legal actions with equal chances.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Player<G> for Random {
    #[inline(always)]
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Ok(turn.legal[turn.dice.draw(turn.legal.len() as u32) as usize].clone())
    }
}
