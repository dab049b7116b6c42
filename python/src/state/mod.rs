//! A game in progress, as Python sees it.

mod position;

use std::sync::Arc;

use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};
use tabletop::dice::Seeded;
use tabletop::{Playable, Seat, Table};

use crate::setup::{Rules, Setup};
use crate::work::{catch, failure, native, refusal};
use position::{Position, Step, Typed};

/// A game in progress, with its secrets and its dice.
#[pyclass(module = "tabletop")]
pub(crate) struct State(Box<dyn Position>);

pub(crate) fn array<T: Element>(py: Python<'_>, numbers: Vec<T>) -> PyResult<Bound<'_, PyArray1<T>>> {
    // Without this, a missing NumPy would be a panic and not an `ImportError`.
    static IMPORTED: PyOnceLock<()> = PyOnceLock::new();
    IMPORTED.get_or_try_init(py, || py.import("numpy").map(drop))?;
    Ok(PyArray1::from_slice(py, &numbers))
}

impl State {
    pub(crate) fn begin<G: Playable>(rules: Arc<Rules<G>>, seed: u64) -> Self {
        let table = Table::new(rules.setup.game().clone(), seed);
        Self(Typed::boxed(rules, table, Step::New(seed), seed))
    }

    pub(crate) fn imagine<G: Playable>(rules: Arc<Rules<G>>, view: G::View, seed: u64) -> PyResult<Self> {
        let lack = || failure(format!("{} has secrets, and no way to imagine them", rules.setup));
        let state = rules.setup.imagine(&view, &mut Seeded::stream(seed, 1)).ok_or_else(lack)?;
        let table = Table::at(rules.setup.game().clone(), state, seed);
        Ok(Self(Typed::boxed(rules, table, Step::Imagine(Arc::new(view), seed), seed)))
    }

    fn ending(&self, part: fn(&tabletop::Outcome) -> Option<&[f64]>) -> Option<Vec<f64>> {
        self.0.outcome().and_then(part).map(Vec::from)
    }
}

#[pymethods]
impl State {
    /// The game, with its options.
    #[getter]
    fn game(&self) -> Setup {
        self.0.setup()
    }

    /// The seat to move, from 0, or `None` once the game is over.
    #[getter]
    fn mover(&self) -> Option<Seat> {
        self.0.mover()
    }

    #[getter]
    fn is_terminal(&self) -> bool {
        self.0.mover().is_none()
    }

    /// Each seat's share of the win, once the game is over.
    #[getter]
    fn shares(&self) -> Option<Vec<f64>> {
        self.ending(|outcome| Some(outcome.shares()))
    }

    /// Each seat's score, once a game that has scores is over.
    #[getter]
    fn scores(&self) -> Option<Vec<f64>> {
        self.ending(tabletop::Outcome::scores)
    }

    /// What the seats play for: their scores in a game for scores, and otherwise their shares.
    #[getter]
    fn payoffs(&self) -> Option<Vec<f64>> {
        self.ending(|outcome| Some(outcome.payoffs()))
    }

    /// The mover's choices.
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.0.legal_actions(py)
    }

    /// Takes a legal action, given as itself or as its text, and rolls any dice.
    fn apply(&mut self, action: &Bound<'_, PyAny>) -> PyResult<()> {
        catch(|| self.0.find(action).and_then(|index| self.0.apply(index)))
    }

    /// What a seat may know. The default is the mover.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        catch(|| self.0.view(py, self.0.seat(seat)?))
    }

    /// A copy. It rolls the same dice as this state, unless it is given a seed or this state is an imagined one.
    #[pyo3(signature = (seed=None))]
    fn clone(&self, seed: Option<u64>) -> Self {
        Self(self.0.copy(seed.or_else(|| self.0.is_imagined().then(|| self.0.next_seed()))))
    }

    /// Every state that an action can lead to, with its chance.
    fn successors(&self, py: Python<'_>, action: &Bound<'_, PyAny>) -> PyResult<Vec<(Self, f64)>> {
        let index = catch(|| self.0.find(action))?;
        let successors = native(py, || self.0.successors(index))?;
        Ok(successors.into_iter().map(|(position, chance)| (Self(position), chance)).collect())
    }

    /// Each seat's mean payoff in some games of random play from here. The state stays as it is.
    #[pyo3(signature = (games=1))]
    fn playout(&self, py: Python<'_>, games: u64) -> PyResult<Vec<f64>> {
        let play = || self.0.playout().map(|outcome| Vec::from(outcome.payoffs()));
        let mean = || {
            let mut sums = play()?;
            for game in 1..games {
                if game % 16 == 0 {
                    tabletop::interrupt::check();
                }
                sums.iter_mut().zip(self.0.playout()?.payoffs()).for_each(|(sum, payoff)| *sum += payoff);
            }
            Ok(sums.into_iter().map(|sum| sum / games as f64).collect())
        };
        match games {
            0 => Err(refusal("a mean needs at least one game")),
            1 => catch(play),
            _ => native(py, mean),
        }
    }

    /// The game so far as JSON, which `tabletop replay` and the page open.
    #[pyo3(signature = (names=None))]
    fn record(&self, names: Option<Vec<String>>) -> PyResult<String> {
        catch(|| self.0.record(names))
    }

    /// A seat's view as the numbers that `train` is given. The default is the mover.
    #[pyo3(signature = (seat=None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        catch(|| array(py, self.0.observation(self.0.seat(seat)?)))
    }

    /// A 1 for the number of each legal action, and a 0 for every other number.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i8>>> {
        array(py, self.game().mask(self.action_numbers()?)?)
    }

    /// The number of each legal action.
    fn action_numbers(&self) -> PyResult<Vec<usize>> {
        catch(|| self.0.action_numbers())
    }

    /// Takes the legal action that has this number.
    fn apply_number(&mut self, number: i64) -> PyResult<()> {
        let numbers = self.action_numbers()?;
        let index = numbers.iter().position(|&legal| legal as i64 == number);
        let index =
            index.ok_or_else(|| refusal(format!("{number} is not one of the legal numbers, {numbers:?}")))?;
        catch(|| self.0.apply(index))
    }

    fn __repr__(&self) -> PyResult<String> {
        catch(|| Ok(self.0.text(self.0.seat(None)?).trim_end().into()))
    }

    fn _repr_svg_(&self) -> PyResult<Option<String>> {
        catch(|| Ok(self.0.picture(self.0.seat(None)?)))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }

    fn __hash__(&self) -> u64 {
        self.0.hash()
    }

    fn __copy__(&self) -> Self {
        Self(self.0.copy(None))
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.__copy__()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.import("tabletop._pickles")?.getattr("state_1")?, (self.0.setup(), self.0.steps(py)?))
            .into_pyobject(py)
    }
}
