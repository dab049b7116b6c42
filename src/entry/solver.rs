//! What an entry tells `solve`.

use std::sync::Arc;

use super::{Advice, Entry};
use crate::{Playable, SpecError};

impl<G: Playable> Entry<G> {
    /// Gives `solve --at` a way to read a position.
    pub fn positions(
        mut self,
        read: impl Fn(&G, &str) -> Result<G::State, SpecError> + Send + Sync + 'static,
    ) -> Self {
        self.solver.read_position = Some(Arc::new(read));
        self
    }

    /// Gives `solve --csv` a way to write the policy.
    pub fn policy_csv(
        mut self,
        write: impl Fn(&G, Advice<'_, G>) -> Result<String, SpecError> + Send + Sync + 'static,
    ) -> Self {
        self.solver.csv = Some(Arc::new(write));
        self
    }

    /// Gives `solve --svg` a way to draw the policy.
    pub fn policy_svg(
        mut self,
        draw: impl Fn(&G, Advice<'_, G>) -> Result<String, SpecError> + Send + Sync + 'static,
    ) -> Self {
        self.solver.svg = Some(Arc::new(draw));
        self
    }
}
