//! What a state does, in its game's own types.

use std::any::Any;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tabletop::{Outcome, Playable, Record, Seat, Table};

use crate::setup::{Rules, Setup};
use crate::work::{failure, refusal};

/// An action is given by its index among the legal ones.
pub(super) trait Position: Any + Send + Sync {
    fn setup(&self) -> Setup;
    fn mover(&self) -> Option<Seat>;
    fn outcome(&self) -> Option<&Outcome>;
    /// The seat that was asked for, or else the mover, or else the first.
    fn seat(&self, asked: Option<i64>) -> PyResult<Seat>;
    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>>;
    fn find(&self, action: &Bound<'_, PyAny>) -> PyResult<usize>;
    fn apply(&mut self, action: usize) -> PyResult<()>;
    fn view<'py>(&self, py: Python<'py>, seat: Seat) -> PyResult<Bound<'py, PyAny>>;
    fn is_imagined(&self) -> bool;
    fn next_seed(&self) -> u64;
    fn copy(&self, seed: Option<u64>) -> Box<dyn Position>;
    fn successors(&self, action: usize) -> PyResult<Vec<(Box<dyn Position>, f64)>>;
    fn playout(&self) -> PyResult<Outcome>;
    fn record(&self, names: Option<Vec<String>>) -> PyResult<String>;
    fn observation(&self, seat: Seat) -> Vec<f32>;
    fn action_numbers(&self) -> PyResult<Vec<usize>>;
    fn text(&self, seat: Seat) -> String;
    fn picture(&self, seat: Seat) -> Option<String>;
    fn equals(&self, other: &dyn Position) -> bool;
    fn hash(&self) -> u64;
    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>>;
}

/// A call that led to a state. A game's own state need have no JSON, so a pickle holds these.
#[derive(Clone)]
pub(super) enum Step<G: Playable> {
    New(u64),
    Imagine(Arc<G::View>, u64),
    Apply(G::Action),
    Successor(G::Action, usize),
    Reseed(u64),
}

#[derive(Clone)]
pub(super) struct Typed<G: Playable> {
    rules: Arc<Rules<G>>,
    table: Table<G>,
    steps: Vec<Step<G>>,
    /// The seed of the next playout. Copies share it, or each would repeat the others' playouts.
    seeds: Arc<AtomicU64>,
}

impl<G: Playable> Typed<G> {
    pub(super) fn boxed(
        rules: Arc<Rules<G>>,
        table: Table<G>,
        first: Step<G>,
        seed: u64,
    ) -> Box<dyn Position> {
        let (table, mut steps) = (table.draws(rules.setup.draws()), Vec::with_capacity(32));
        steps.push(first);
        Box::new(Self { rules, table, steps, seeds: first_seed(seed) })
    }

    fn names(&self) -> Vec<String> {
        (1..=self.table.game().seats()).map(|seat| format!("Seat {seat}")).collect()
    }
}

/// Seeds that lie close together must not count through the same ones.
fn first_seed(seed: u64) -> Arc<AtomicU64> {
    Arc::new((!seed).wrapping_mul(0x9e37_79b9_7f4a_7c15).into())
}

impl<G: Playable> Position for Typed<G> {
    fn setup(&self) -> Setup {
        Setup::new(Arc::clone(&self.rules))
    }

    fn mover(&self) -> Option<Seat> {
        self.table.mover()
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.table.outcome()
    }

    fn seat(&self, asked: Option<i64>) -> PyResult<Seat> {
        asked.map_or(Ok(self.mover().unwrap_or(0)), |seat| self.rules.check_seat(seat))
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.rules.codec.write_actions(py, self.table.legal_actions())
    }

    fn find(&self, action: &Bound<'_, PyAny>) -> PyResult<usize> {
        let (codec, legal) = (&self.rules.codec, self.table.legal_actions());
        codec.find(legal, action).ok_or_else(|| refusal(codec.describe_illegal(legal, action)))
    }

    fn apply(&mut self, action: usize) -> PyResult<()> {
        let action = self.table.legal_actions()[action].clone();
        self.table.act(action.clone()).map_err(failure)?;
        self.steps.push(Step::Apply(action));
        Ok(())
    }

    fn view<'py>(&self, py: Python<'py>, seat: Seat) -> PyResult<Bound<'py, PyAny>> {
        (self.rules.codec.write_view)(py, &self.table.view(seat))
    }

    fn is_imagined(&self) -> bool {
        matches!(self.steps[0], Step::Imagine(..))
    }

    fn next_seed(&self) -> u64 {
        self.seeds.fetch_add(1, Relaxed)
    }

    fn copy(&self, seed: Option<u64>) -> Box<dyn Position> {
        let mut copy = Box::new(self.clone());
        if let Some(seed) = seed {
            copy.table.reseed(seed);
            copy.steps.push(Step::Reseed(seed));
            copy.seeds = first_seed(seed);
        }
        copy
    }

    fn successors(&self, action: usize) -> PyResult<Vec<(Box<dyn Position>, f64)>> {
        let action = &self.table.legal_actions()[action];
        let position = |(index, (table, chance))| {
            let steps = [&self.steps[..], &[Step::Successor(action.clone(), index)]].concat();
            (
                Box::new(Self {
                    rules: Arc::clone(&self.rules),
                    table,
                    steps,
                    seeds: Arc::clone(&self.seeds),
                }) as _,
                chance,
            )
        };
        Ok(self.table.successors(action).map_err(failure)?.into_iter().enumerate().map(position).collect())
    }

    fn playout(&self) -> PyResult<Outcome> {
        self.table.playout(self.next_seed()).map_err(failure)
    }

    fn record(&self, names: Option<Vec<String>>) -> PyResult<String> {
        if self.is_imagined() {
            return Err(refusal("an imagined state has no record"));
        }
        Ok(Record::new(&self.rules.setup, &self.table, names.unwrap_or_else(|| self.names()))
            .map_err(refusal)?
            .to_json())
    }

    fn observation(&self, seat: Seat) -> Vec<f32> {
        self.rules.encoding().encode(&self.table.view(seat))
    }

    fn action_numbers(&self) -> PyResult<Vec<usize>> {
        self.rules.numbers(&self.table.view(self.mover().unwrap_or(0)), self.table.legal_actions())
    }

    fn text(&self, seat: Seat) -> String {
        self.table.game().show(&self.table.view(seat), &self.names())
    }

    fn picture(&self, seat: Seat) -> Option<String> {
        self.rules.setup.picture(&self.table.view(seat), &self.names())
    }

    fn equals(&self, other: &dyn Position) -> bool {
        let Some(Self { rules, table, .. }) = (other as &dyn Any).downcast_ref() else { return false };
        let has_same_rules =
            || Arc::ptr_eq(rules, &self.rules) || rules.setup.to_string() == self.rules.setup.to_string();
        table.state() == self.table.state() && has_same_rules()
    }

    fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.table.state())
    }

    fn steps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let codec = &self.rules.codec;
        let write = |step: &Step<G>| match step {
            Step::New(seed) => ("new", seed).into_bound_py_any(py),
            Step::Imagine(view, seed) => {
                ("imagine", (codec.write_view)(py, view)?, seed).into_bound_py_any(py)
            }
            Step::Apply(action) => ("apply", (codec.write_action)(py, action)?).into_bound_py_any(py),
            Step::Successor(action, index) => {
                ("successor", (codec.write_action)(py, action)?, index).into_bound_py_any(py)
            }
            Step::Reseed(seed) => ("reseed", seed).into_bound_py_any(py),
        };
        PyList::new(py, self.steps.iter().map(write).collect::<PyResult<Vec<_>>>()?)
    }
}
