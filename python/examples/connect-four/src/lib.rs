//! A Python module for a game that is written in Rust.

use pyo3::prelude::*;

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../../../examples/connect_four.rs"]
#[rustfmt::skip] // It has the examples' own layout.
mod rules;

#[pymodule]
fn connect_four(module: &Bound<'_, PyModule>) -> PyResult<()> {
    tabletop_python::add_game(module, rules::entry())
}
