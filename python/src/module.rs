//! The module `tabletop._native`, with the built-in games.

use pyo3::prelude::*;

#[pymodule(name = "_native", gil_used = true)]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;
    use tabletop::games::{circuit, liars_dice, pig, tsuro, twenty_one};

    #[pymodule_export]
    use crate::{
        batch::Batch,
        class::{class_entry, outcome::Outcome},
        dice::Dice,
        entry::Entry,
        setup::Setup,
        state::State,
        turn::Turn,
    };
    use crate::{json::Codec, work};

    #[pyfunction]
    fn built_in_entries(module: Py<PyAny>, py: Python<'_>) -> Vec<Entry> {
        let source = || module.clone_ref(py);
        vec![
            Entry::new(circuit::entry(), Codec::json(), source()),
            Entry::new(pig::entry(), Codec::json(), source()),
            Entry::new(twenty_one::entry(), Codec::json(), source()),
            Entry::new(tsuro::entry(), Codec::json(), source()),
            Entry::new(liars_dice::entry(), Codec::json(), source()),
        ]
    }

    #[pyfunction]
    fn built_in_main(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        work::catch(|| Ok(py.detach(|| tabletop::builtin::cli().run_with(arguments))))
    }
}
