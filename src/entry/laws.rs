//! What an entry claims, for the laws to check.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Entry;
use crate::dice::Seeded;
use crate::{Bounded, Playable, Seat};

impl<G: Playable> Entry<G> {
    /// Says that the game is [`Bounded`], for the laws to test and the termination check to fall back on.
    pub fn bounded(mut self) -> Self
    where
        G: Bounded,
    {
        self.laws.steps_left = Some(Arc::new(G::steps_left));
        self
    }

    /// Declares the lowest score and the highest that a game can end with. The laws check it.
    ///
    /// `compare` then needs fewer games, and is right however rare an extreme score is.
    pub fn score_range(mut self, range: impl Fn(&G) -> RangeInclusive<f64> + Send + Sync + 'static) -> Self {
        self.laws.score_range = Some(Arc::new(range));
        self
    }

    /// States a secret, by a function that changes at random what a seat must not know.
    ///
    /// The laws call it on positions of running games, and check that nothing which reaches that
    /// seat changes. It must leave alone all that the seat may know, and give a possible state.
    pub fn secret(
        mut self,
        name: impl Into<String>,
        change: impl Fn(&G, &mut G::State, Seat, &mut Seeded) + Send + Sync + 'static,
    ) -> Self {
        self.meta.laws.secrets.push(name.into());
        self.laws.secrets.push(Arc::new(change));
        self
    }

    /// Silences one of the laws' warnings, such as `share-sum`, because the game intends what it finds.
    pub fn allow(mut self, warning: impl Into<String>) -> Self {
        self.meta.laws.allowed_warnings.push(warning.into());
        self
    }
}
