//! A solved game.

use std::fmt;

use super::cycles::{Values, beats};
use crate::analysis::all_rolls::AllRolls;
use crate::analysis::positions::Positions;
use crate::{Game, Status};

/// What the [`Solver`](crate::analysis::Solver) found, for the start and for every position that can follow.
///
/// ```
/// use tabletop::analysis::Solver;
/// use tabletop::games::pig::{Action, Pig};
///
/// let pig = Pig::new(2, 20, 6)?;
/// let solution = Solver::new(pig).solve()?;
/// assert_eq!(solution.best_action(&pig.position(&[0, 19], 10)?), Some(Action::Roll));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Solution<G: Game> {
    pub(super) game: G,
    pub(super) positions: Positions<G::State>,
    pub(super) values: Values,
    pub(super) shares: Vec<f64>,
}

impl<G: Game> Solution<G> {
    /// Each seat's expected share at the start.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// How many positions can occur, finished games included.
    pub fn states(&self) -> usize {
        self.positions.len()
    }

    /// Each seat's expected share in a position, if it can occur.
    pub fn shares_at(&self, state: &G::State) -> Option<&[f64]> {
        Some(self.values.shares(self.positions.find(state)?))
    }

    /// Each legal action in a position, with the share that the mover can expect from it.
    ///
    /// There is no answer if the position cannot occur, or if the game is over. Nor is there
    /// one if a fixed strategy keeps the game from where some action leads.
    pub fn actions(&self, state: &G::State) -> Option<Vec<(G::Action, f64)>> {
        self.positions.find(state)?;
        let Status::ToMove(mover) = self.game.status(state) else {
            return None;
        };
        let (mut legal, mut all_rolls) = (Vec::new(), AllRolls::default());
        self.game.legal_actions(state, &mut legal);
        let value = |action: G::Action| {
            let mut sum = Some(0.0);
            let listed = all_rolls.each(
                state,
                |next, dice| self.game.apply(next, action.clone(), dice),
                |next, chance| {
                    sum = sum.zip(self.shares_at(next)).map(|(sum, shares)| sum + chance * shares[mover]);
                    Ok(())
                },
            );
            listed.ok().and(sum).map(|sum| (action, sum))
        };
        legal.into_iter().map(value).collect()
    }

    /// The first of the best [`actions`](Self::actions).
    pub fn best_action(&self, state: &G::State) -> Option<G::Action> {
        let mut actions = self.actions(state)?;
        Some(actions.swap_remove(first_best(&actions)?).0)
    }
}

/// The index of the first action whose value no later one beats.
pub(crate) fn first_best<A>(actions: &[(A, f64)]) -> Option<usize> {
    (0..actions.len())
        .reduce(|best, other| if beats(actions[other].1, actions[best].1) { other } else { best })
}

impl<G: Game> fmt::Debug for Solution<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("shares", &self.shares)
            .field("states", &self.states())
            .finish_non_exhaustive()
    }
}
