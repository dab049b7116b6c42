//! What hosts and players say to each other. `docs/protocols.md` is the full description.

pub(crate) mod dialect;
pub(crate) mod json;
