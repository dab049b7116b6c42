//! What an entry tells a learner.

use std::sync::Arc;

use super::Entry;
use crate::Playable;

impl<G: Playable> Entry<G> {
    /// Has `train` and the [`Encoding`](crate::Encoding) describe a view by the numbers that this function pushes on an empty list.
    ///
    /// It must push equally many for every view, and they should be about 1 in size. Zeros cost nothing.
    pub fn features(mut self, push: impl Fn(&G, &G::View, &mut Vec<f32>) + Send + Sync + 'static) -> Self {
        self.encoding.features = Some(Arc::new(push));
        self
    }

    /// Numbers the actions, from 0 to below `count`. The legal actions of one view need different numbers.
    pub fn action_numbers(
        mut self,
        count: impl Fn(&G) -> usize + Send + Sync + 'static,
        number: impl Fn(&G, &G::View, &G::Action) -> usize + Send + Sync + 'static,
    ) -> Self {
        self.encoding.action_numbers = Some((Arc::new(count), Arc::new(number)));
        self
    }
}
