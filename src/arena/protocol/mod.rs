//! What hosts and players say to each other. `docs/reference/protocols.md` is the full description.

pub(crate) mod dialect;
pub(crate) mod json;
pub(crate) mod visit;

use std::sync::Arc;

use crate::erased::AnyGame;
use dialect::Dialect;

/// The protocol that one connection speaks.
#[derive(Clone)]
pub(crate) enum Protocol {
    /// JSON Lines, which every game has.
    Json,
    /// A protocol of one game's own.
    Dialect(Arc<dyn Dialect<AnyGame>>),
}
