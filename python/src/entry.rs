//! A game before its options are chosen, with the commands that take it.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::sync::Arc;

use pyo3::prelude::*;
use tabletop::Playable;
use tabletop::arena::Guest;
use tabletop::cli::Cli;
use tabletop::erased::AnyEntry;

use crate::json::{self, Codec};
use crate::setup::{Rules, Setup};
use crate::turn::Function;
use crate::work::{self, failure, native, refusal};

#[pyclass(frozen, module = "tabletop._native")]
pub(crate) struct Entry(Box<dyn TypedEntry>);

trait TypedEntry: Send + Sync {
    fn erased(&self) -> AnyEntry;
    fn setup(&self, options: &str) -> PyResult<Setup>;
    fn with_player(&self, name: &str, about: &str, function: Py<PyAny>, is_strategy: bool) -> Entry;
    fn visit(&self, player: &str, token: Option<&str>, seed: u64, host: &Host) -> PyResult<()>;
}

struct Typed<G: Playable> {
    entry: tabletop::Entry<G>,
    codec: Codec<G>,
    /// The name of the module that has the game, or else its class, by which a pickle finds it again.
    source: Arc<Py<PyAny>>,
}

impl<G: Playable> TypedEntry for Typed<G> {
    fn erased(&self) -> AnyEntry {
        self.entry.clone().into()
    }

    fn setup(&self, options: &str) -> PyResult<Setup> {
        Ok(Setup::new(Rules::new(
            self.entry.setup(options).map_err(refusal)?,
            self.codec,
            Arc::clone(&self.source),
        )))
    }

    fn with_player(&self, name: &str, about: &str, function: Py<PyAny>, is_strategy: bool) -> Entry {
        let (entry, codec, source, function) =
            (self.entry.clone(), self.codec, Arc::clone(&self.source), Arc::new(function));
        let make = move |setup: &tabletop::Setup<G>| {
            Function::new(Rules::new(setup.clone(), codec, Arc::clone(&source)), Arc::clone(&function))
        };
        let entry = match is_strategy {
            true => entry.strategy_for_setup(name, about, move |setup| make(setup).into_strategy()),
            false => entry.player_for_setup(name, about, make),
        };
        Entry(Box::new(Self { entry, codec, source: Arc::clone(&self.source) }))
    }

    fn visit(&self, player: &str, token: Option<&str>, seed: u64, host: &Host) -> PyResult<()> {
        let guest = Guest::new(&self.entry.setup("").map_err(refusal)?, player).map_err(refusal)?;
        guest
            .seed(seed)
            .news(|news| eprintln!("{news}"))
            .visit(token, BufReader::new(host), host)
            .map_err(failure)
    }
}

/// Python's functions for reading up to some number of bytes and for writing some, which Ctrl-C can interrupt.
struct Host([Py<PyAny>; 2]);

impl io::Read for &Host {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        let bytes: Vec<u8> = work::player(|py| self.0[0].bind(py).call1((buffer.len(),))?.extract());
        io::Write::write(&mut buffer, &bytes)
    }
}

impl io::Write for &Host {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        work::player(|py| self.0[1].call1(py, (bytes,)).map(|_| Ok(bytes.len())))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Entry {
    pub(crate) fn new<G: Playable>(entry: tabletop::Entry<G>, codec: Codec<G>, source: Py<PyAny>) -> Self {
        Self(Box::new(Typed { entry, codec, source: source.into() }))
    }
}

#[pymethods]
impl Entry {
    /// The game's name, and then its other names.
    #[getter]
    fn names(&self) -> Vec<String> {
        let meta = self.0.erased().meta().clone();
        [vec![meta.name], meta.aliases].concat()
    }

    fn setup(&self, options: &str) -> PyResult<Setup> {
        work::catch(|| self.0.setup(options))
    }

    fn with_player(&self, name: &str, about: &str, function: Py<PyAny>, is_strategy: bool) -> Self {
        self.0.with_player(name, about, function, is_strategy)
    }

    /// Runs a command, and gives its JSON, its text, and why it failed in spite of those.
    fn call<'py>(
        &self,
        py: Python<'py>,
        arguments: Vec<OsString>,
    ) -> PyResult<(Bound<'py, PyAny>, String, Option<Py<PyAny>>)> {
        let (printed, ended) = native(py, || Ok(Cli::new("tabletop").game(self.0.erased()).call(arguments)))?;
        let error = ended.err().map(|error| if error.is_usage() { refusal(error) } else { failure(error) });
        let Some(printed) = printed else {
            return Err(error.unwrap_or_else(|| failure("the command has no result")));
        };
        Ok((
            json::to_python(py, &printed.json)?,
            printed.text,
            error.map(|error| error.into_value(py).into_any()),
        ))
    }

    /// Runs the command line for some games, and gives its exit code.
    #[staticmethod]
    fn main(py: Python<'_>, name: String, entries: Vec<Py<Self>>, arguments: Vec<OsString>) -> PyResult<u8> {
        let add = |cli: Cli, entry: &Py<Self>| cli.game(entry.get().0.erased());
        work::catch(|| Ok(py.detach(|| entries.iter().fold(Cli::new(name.leak()), add).run_with(arguments))))
    }

    fn visit(
        &self,
        py: Python<'_>,
        player: &str,
        token: Option<&str>,
        seed: Option<u64>,
        host: [Py<PyAny>; 2],
    ) -> PyResult<()> {
        let (seed, host) = (crate::dice::seed_or_fresh(seed)?, Host(host));
        native(py, || self.0.visit(player, token, seed, &host))
    }
}
