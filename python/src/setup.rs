//! A game with its options.

use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tabletop::{Encoding, Playable, Seat};

use crate::batch::{self, Batch};
use crate::dice::seed_or_fresh;
use crate::json::Codec;
use crate::state::{State, array};
use crate::work::{catch, failure, refusal};

pub(crate) struct Rules<G: Playable> {
    pub(crate) setup: tabletop::Setup<G>,
    pub(crate) codec: Codec<G>,
    /// As its entry's.
    source: Arc<Py<PyAny>>,
    encoding: OnceLock<Encoding<G>>,
}

impl<G: Playable> Rules<G> {
    pub(crate) fn new(setup: tabletop::Setup<G>, codec: Codec<G>, source: Arc<Py<PyAny>>) -> Arc<Self> {
        Arc::new(Self { setup, codec, source, encoding: OnceLock::new() })
    }

    pub(crate) fn encoding(&self) -> &Encoding<G> {
        // Waiting for another thread's encoding could keep from it the GIL that its rules need.
        self.encoding.get().unwrap_or_else(|| {
            let encoding = Encoding::new(&self.setup);
            self.encoding.get_or_init(|| encoding)
        })
    }

    pub(crate) fn numbers(&self, view: &G::View, legal: &[G::Action]) -> PyResult<Vec<usize>> {
        let mut numbers = Vec::new();
        self.number_into(view, legal, &mut numbers).map(|()| numbers)
    }

    /// Actions that random play never meets share the last number. So that a learner can choose any of them, the second
    /// and later ones borrow the highest numbers that are not legal here.
    pub(crate) fn number_into(
        &self,
        view: &G::View,
        legal: &[G::Action],
        numbers: &mut Vec<usize>,
    ) -> PyResult<()> {
        let encoding = self.encoding();
        numbers.extend(legal.iter().map(|action| encoding.number(view, action)));
        let spare = encoding.actions() - 1;
        let Some(first) = numbers.iter().position(|&number| number == spare) else { return Ok(()) };
        let mut others = (0..spare).rev();
        for index in first + 1..numbers.len() {
            if numbers[index] == spare {
                numbers[index] = others.find(|other| !numbers.contains(other)).ok_or_else(|| {
                    failure(format!(
                        "{} actions are legal, but random play met only {spare}; give the game `action_number` and `action_count`",
                        legal.len()
                    ))
                })?;
            }
        }
        Ok(())
    }

    pub(crate) fn check_seat(&self, seat: i64) -> PyResult<Seat> {
        let seats = self.setup.game().seats();
        let problem = || refusal(format!("there is no seat {seat}; they count from 0 to {}", seats - 1));
        Seat::try_from(seat).ok().filter(|&seat| seat < seats).ok_or_else(problem)
    }
}

trait AnyRules: Send + Sync {
    fn spec(&self) -> String;
    fn source(&self) -> &Py<PyAny>;
    fn seats(&self) -> usize;
    /// The numbers of inputs and of actions.
    fn shape(&self) -> [usize; 2];
    fn new_state(self: Arc<Self>, seed: u64) -> State;
    fn imagine(self: Arc<Self>, view: &Bound<'_, PyAny>, seed: u64) -> PyResult<State>;
    fn batch(self: Arc<Self>, plan: batch::Plan) -> PyResult<Batch>;
}

impl<G: Playable> AnyRules for Rules<G> {
    fn spec(&self) -> String {
        self.setup.to_string()
    }

    fn source(&self) -> &Py<PyAny> {
        &self.source
    }

    fn seats(&self) -> usize {
        self.setup.game().seats()
    }

    fn shape(&self) -> [usize; 2] {
        [self.encoding().inputs(), self.encoding().actions()]
    }

    fn new_state(self: Arc<Self>, seed: u64) -> State {
        State::begin(self, seed)
    }

    fn imagine(self: Arc<Self>, view: &Bound<'_, PyAny>, seed: u64) -> PyResult<State> {
        let view = (self.codec.read_view)(view)?;
        State::imagine(self, view, seed)
    }

    fn batch(self: Arc<Self>, plan: batch::Plan) -> PyResult<Batch> {
        Batch::new(self, plan)
    }
}

/// A game with its options, as `tabletop.game` gives it.
#[pyclass(frozen, module = "tabletop")]
pub(crate) struct Setup(Arc<dyn AnyRules>);

impl Setup {
    pub(crate) fn new<G: Playable>(rules: Arc<Rules<G>>) -> Self {
        Self(rules)
    }

    pub(crate) fn mask(&self, numbers: Vec<usize>) -> PyResult<Vec<i8>> {
        let mut mask = vec![0; self.actions()?];
        numbers.into_iter().for_each(|number| mask[number] = 1);
        Ok(mask)
    }
}

#[pymethods]
impl Setup {
    /// The start of a game. The seed decides all of its dice.
    #[pyo3(signature = (seed=None))]
    fn new_state(&self, seed: Option<u64>) -> PyResult<State> {
        catch(|| Ok(Arc::clone(&self.0).new_state(seed_or_fresh(seed)?)))
    }

    /// A state that would give its mover this view, with any secrets made up.
    #[pyo3(signature = (view, seed=None))]
    fn imagine(&self, view: &Bound<'_, PyAny>, seed: Option<u64>) -> PyResult<State> {
        catch(|| Arc::clone(&self.0).imagine(view, seed_or_fresh(seed)?))
    }

    /// The number of players.
    #[getter]
    fn seats(&self) -> usize {
        self.0.seats()
    }

    /// The value of every option.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("tabletop._options")?.call_method1("options_of", (self.0.spec(),))
    }

    /// How many numbers an observation has.
    #[getter]
    fn inputs(&self) -> PyResult<usize> {
        catch(|| Ok(self.0.shape()[0]))
    }

    /// How many numbers there are for actions.
    #[getter]
    fn actions(&self) -> PyResult<usize> {
        catch(|| Ok(self.0.shape()[1]))
    }

    #[getter]
    fn _source(&self) -> &Py<PyAny> {
        self.0.source()
    }

    fn _batch(
        &self,
        py: Python<'_>,
        size: usize,
        opponents: Vec<String>,
        seat: Option<i64>,
        max_steps: usize,
    ) -> PyResult<Batch> {
        // The first array imports NumPy's interface, which would panic at a Ctrl-C during a step.
        array(py, vec![0u8])?;
        crate::work::native(py, || {
            Arc::clone(&self.0).batch(batch::Plan { size, opponents, seat, max_steps })
        })
    }

    fn __str__(&self) -> String {
        self.0.spec()
    }

    fn __repr__(&self) -> String {
        format!("tabletop.game({:?})", self.0.spec())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.import("tabletop._pickles")?.getattr("setup_1")?, (self.0.source(), self.0.spec()))
            .into_pyobject(py)
    }
}
