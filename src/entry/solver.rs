//! What an entry tells `solve`.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Advice, Entry};
use crate::{Playable, SpecError};

/// How to write and read a type, for code that does not know that its game is [`Playable`].
pub(crate) struct Json<T> {
    pub(crate) write: fn(&T, &mut Vec<u8>) -> serde_json::Result<()>,
    pub(crate) read: fn(&[u8]) -> serde_json::Result<T>,
}

impl<T: Serialize + DeserializeOwned> Json<T> {
    pub(super) fn new() -> Self {
        Self {
            write: |value, out| serde_json::to_writer(out, value),
            read: |json| serde_json::from_slice(json),
        }
    }
}

impl<T> Copy for Json<T> {}

impl<T> Clone for Json<T> {
    fn clone(&self) -> Self {
        *self
    }
}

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
