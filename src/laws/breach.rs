//! A broken law, before any game is attached to it.

use crate::panics;

/// A broken law or a warning, without its game.
#[derive(Clone, Debug)]
pub(super) struct Breach {
    pub(super) law: &'static str,
    pub(super) detail: String,
}

/// Returns a breach of a law, with a detail that is written as for `format!`, unless a condition holds.
macro_rules! require {
    ($holds:expr, $law:expr, $($detail:tt)+) => {
        if $holds {
        } else {
            return Err(Breach { law: $law, detail: format!($($detail)+) });
        }
    };
}
pub(super) use require;

/// Runs some of the game's code, and turns a panic into a breach of the law `panic`.
pub(super) fn guard<T>(work: impl FnOnce() -> Result<T, Breach>) -> Result<T, Breach> {
    panics::catch(work).unwrap_or_else(|detail| Err(Breach { law: "panic", detail }))
}
