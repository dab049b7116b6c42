//! Exact answers: the solver for open games, the solver for games with secrets, and the termination check.

pub(crate) mod answer;
pub(crate) mod builder;
#[cfg(feature = "files")]
pub(crate) mod file;
pub(crate) mod hidden;
pub(crate) mod open;
pub(crate) mod resources;
pub(crate) mod termination;
