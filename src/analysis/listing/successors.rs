//! What a step can lead to, for algorithms of your own.

use super::all_rolls::AllRolls;
use super::positions::Positions;
use crate::analysis::Limit;
use crate::{Dice, Game};

/// Every position that a game can start in, with its chance. See [`successors`].
/// It fails as [`successors`] does.
pub fn initial_states<G: Game>(game: &G) -> Result<Vec<(G::State, f64)>, Limit> {
    distribution(|dice| game.initial_state(dice))
}

/// Every position that a legal `action` can lead to, with its chance.
///
/// Nothing is sampled: the rule is run for every fall of its dice, face-down draws included. Each
/// position comes once, in the order of the rolls that first give it.
///
/// ```
/// use tabletop::analysis::{initial_states, successors};
/// use tabletop::games::circuit::{BoardCircuit, Roll};
///
/// let board = BoardCircuit::default();
/// let (start, _) = initial_states(&board)?[0];
/// let throws = successors(&board, &start, &Roll)?;
/// assert_eq!((throws.len(), board.landing(&throws[5].0)), (11, Some(7)));
/// assert!((throws[5].1 - 6.0 / 36.0).abs() < 1e-15);
/// # Ok::<(), tabletop::analysis::Limit>(())
/// ```
///
/// # Errors
///
/// If the step can take more than 256 rolls, or its dice can fall in more than 300,000 ways.
pub fn successors<G: Game>(
    game: &G,
    state: &G::State,
    action: &G::Action,
) -> Result<Vec<(G::State, f64)>, Limit> {
    distribution(|dice| after(game, state, action, dice))
}

/// The position that an action leads to with these dice.
#[inline(always)]
pub(crate) fn after<G: Game>(
    game: &G,
    state: &G::State,
    action: &G::Action,
    dice: &mut impl Dice,
) -> G::State {
    let mut next = state.clone();
    game.apply(&mut next, action.clone(), dice);
    next
}

fn distribution<S: Clone + Eq + std::hash::Hash>(
    rule: impl FnMut(&mut AllRolls) -> S,
) -> Result<Vec<(S, f64)>, Limit> {
    let (mut states, mut chances) = (Positions::new(), Vec::new());
    AllRolls::default().each(rule, |state, chance| {
        let index = states.add(&state) as usize;
        chances.resize(states.len(), 0.0);
        chances[index] += chance;
    })?;
    Ok(states.into_states().zip(chances).collect())
}
