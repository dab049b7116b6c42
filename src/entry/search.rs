//! What an entry tells search.

use std::sync::Arc;

use super::{Entry, Imagination};
use crate::dice::Seeded;
use crate::{Game, Imagine, Playable, Seat};

impl<G: Playable> Entry<G> {
    /// Says that the game has no secrets. That gives it `minimax` and `mcts`, and the solver
    /// for open games, which takes far larger ones than that for secrets, and positions that repeat.
    pub fn solvable<S: Clone>(mut self) -> Self
    where
        G: Game<State = S, View = S>,
    {
        self.search.as_state = Some(|view| view);
        self.meta.is_solvable = true;
        self.searchable()
    }

    /// Says that the game can [`Imagine`] its secrets. That gives it `mcts`.
    pub fn searchable(mut self) -> Self
    where
        G: Imagine,
    {
        (self.search.imagine, self.meta.is_searchable) = (Some(Imagination::new()), true);
        self
    }

    /// Gives `minimax` and `mcts` an estimate of a seat's [payoff](crate::Outcome::payoffs) in a running game:
    /// its share from 0 to 1 or, in a game that is played for scores, its final score.
    pub fn evaluation(mut self, value: impl Fn(&G, &G::State, Seat) -> f64 + Send + Sync + 'static) -> Self {
        self.search.evaluation = Some(Arc::new(value));
        self
    }

    /// Has the playouts of `mcts` pick among the legal actions by this function, and not at random.
    ///
    /// With secrets the state is an imagined one, and the policy should read only what its mover could see.
    pub fn playout_policy(
        mut self,
        policy: impl Fn(&G, &G::State, &[G::Action], &mut Seeded) -> G::Action + Send + Sync + 'static,
    ) -> Self {
        self.search.playout_policy = Some(Arc::new(policy));
        self
    }
}

impl<G: Imagine> Imagination<G> {
    pub(crate) fn new() -> Self {
        Self {
            seeded: |game, view, dice| game.imagine(view, dice),
            with_any_dice: |game, view, mut dice| game.imagine(view, &mut dice),
        }
    }
}
