//! A broken law, before any game is attached to it.

use crate::panics;

/// A broken law or a warning, without its game.
#[derive(Clone, Debug)]
pub(super) struct Breach {
    pub(super) law: &'static str,
    pub(super) detail: String,
}

pub(super) fn require(holds: bool, law: &'static str, detail: impl FnOnce() -> String) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(Breach { law, detail: detail() }) }
}

/// Runs some of the game's code, and turns a panic into a breach of the law `panic`.
pub(super) fn guard<T>(work: impl FnOnce() -> Result<T, Breach>) -> Result<T, Breach> {
    panics::catch(work).unwrap_or_else(|detail| Err(Breach { law: "panic", detail }))
}
