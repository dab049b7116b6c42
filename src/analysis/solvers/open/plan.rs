//! A game as the solver sees it.

use crate::Game;
use crate::analysis::listing::space::{GameSpace, Recall};
use crate::analysis::listing::symmetry::is_symmetric;
use crate::strategy::Policy;

#[derive(Clone)]
pub(super) struct Plan<G: Game> {
    pub(super) game: G,
    pub(super) start: Option<G::State>,
    /// By seat.
    pub(super) policies: Vec<Policy<G>>,
    pub(super) takes_totals: bool,
    pub(super) counts_repetitions: bool,
    pub(super) uses_checkpoints: bool,
    pub(super) is_symmetric: bool,
}

impl<G: Game> Plan<G> {
    /// Uses the game's symmetry, if it has any and the seats all play alike. A fixed strategy may not be symmetric.
    pub(super) fn with_symmetry(self) -> Self {
        let are_all = |is_so: fn(&Policy<G>) -> bool| self.policies.iter().all(is_so);
        let are_alike = are_all(|policy| matches!(policy, Policy::Best))
            || are_all(|policy| matches!(policy, Policy::Random));
        // An id has three bits to spare for how its position is turned.
        Self {
            is_symmetric: are_alike
                && self.game.seats() <= 8
                && is_symmetric(&self.game, self.start.as_ref()),
            ..self
        }
    }

    /// Every position, symmetric or not.
    pub(super) fn whole_space(&self) -> GameSpace<'_, G> {
        let mut space = GameSpace::new(&self.game, self.start.as_ref(), &self.policies);
        (space.takes_totals, space.must_be_open) = (self.takes_totals, true);
        space
    }

    pub(super) fn space<'a>(&'a self, recall: Option<Recall<'a, G::State>>) -> GameSpace<'a, G> {
        let mut space = self.whole_space();
        (space.uses_checkpoints, space.recall) = (self.uses_checkpoints, recall);
        if self.is_symmetric {
            space.use_symmetry();
        }
        space
    }
}
