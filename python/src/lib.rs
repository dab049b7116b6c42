//! Tabletop from Python. [`add_game`] makes a Python module of a game that is written in Rust.
//!
//! Python's classes cannot be generic, so each class here holds a trait object that is compiled for its game.
//! The package in `tabletop/` has everything that need not be fast.

mod batch;
#[cfg(feature = "module")]
mod class;
mod dice;
mod entry;
mod json;
#[cfg(feature = "module")]
mod module;
mod setup;
mod state;
mod turn;
mod work;

use pyo3::prelude::*;
use tabletop::{Entry, Playable};

/// Adds a game to a module, which then has the functions of `tabletop`, and a `main` for its own games.
///
/// # Errors
///
/// If the package `tabletop-games` is not installed.
pub fn add_game<G: Playable>(module: &Bound<'_, PyModule>, entry: Entry<G>) -> PyResult<()> {
    let entry = entry::Entry::new(entry, json::Codec::json(), module.name()?.into_any().unbind());
    module.py().import("tabletop._extensions")?.call_method1("add_game", (module, entry)).map(drop)
}
