//! The rules of a game that is written in Python.

use std::borrow::Borrow;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PySet, PyString};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tabletop::{Bounded, Dice, Game, Imagine, Picture, Playable, Seat, Status};

use super::outcome::Outcome;
use super::value::Value;
use crate::dice::lend;
use crate::work::{refusal, rule};

/// The view in a game with secrets. Without secrets it is a [`Value`], as the state is, and the tools tell which by that type.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Partial(Value);

impl From<Value> for Partial {
    fn from(value: Value) -> Self {
        Self(value)
    }
}

impl Borrow<Value> for Partial {
    fn borrow(&self) -> &Value {
        &self.0
    }
}

impl Debug for Partial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) trait View:
    From<Value> + Borrow<Value> + Clone + Eq + Hash + Debug + Serialize + DeserializeOwned + Send + Sync + 'static
{
    fn object(&self) -> &Py<PyAny> {
        self.borrow().object()
    }
}

impl View for Value {}
impl View for Partial {}

/// An instance of the class, with its answers that never change, and its optional methods.
struct Instance {
    object: Py<PyAny>,
    teams: Vec<usize>,
    view: Option<Py<PyAny>>,
    sees: Option<Py<PyAny>>,
    take_total: Option<Py<PyAny>>,
    is_checkpoint: Option<Py<PyAny>>,
    representative: Option<Py<PyAny>>,
}

#[derive(Clone)]
pub(super) struct Class<V>(Arc<Instance>, PhantomData<V>);

impl<V: View> Class<V> {
    pub(super) fn new(object: Bound<'_, PyAny>) -> PyResult<Self> {
        let (seats, method) =
            (object.getattr("seats")?, |name| Ok::<_, PyErr>(object.getattr_opt(name)?.map(Bound::unbind)));
        let (seats, team): (u16, _) =
            (if seats.is_callable() { seats.call0()? } else { seats }.extract()?, method("team")?);
        if seats == 0 {
            return Err(refusal("a game needs a seat"));
        }
        let team =
            |seat| team.as_ref().map_or(Ok(seat), |team| team.bind(object.py()).call1((seat,))?.extract());
        let instance = Instance {
            teams: (0..seats.into()).map(team).collect::<PyResult<_>>()?,
            view: method("view")?,
            sees: method("sees")?,
            take_total: method("take_total")?,
            is_checkpoint: method("is_checkpoint")?,
            representative: method("representative")?,
            object: object.unbind(),
        };
        Ok(Self(Arc::new(instance), PhantomData))
    }

    pub(super) fn object(&self) -> &Py<PyAny> {
        &self.0.object
    }

    /// Calls a method, and reads its answer. An answer that cannot be read is blamed on that method.
    pub(super) fn call<'py, T>(
        &self,
        name: &Bound<'py, PyString>,
        arguments: impl PyCallArgs<'py>,
        read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<T> {
        let answer = self.object().bind(name.py()).call_method1(name, arguments)?;
        read(&answer).map_err(|error| {
            // An error with a traceback comes from the author's own code, such as a generator.
            if error.traceback(name.py()).is_some() && !error.is_instance_of::<PyTypeError>(name.py()) {
                return error;
            }
            let blamed =
                PyTypeError::new_err(format!("`{name}` returned {answer:?}: {}", error.value(name.py())));
            blamed.set_traceback(name.py(), error.traceback(name.py()));
            blamed
        })
    }

    /// Calls a method whose answer is a number, a text or the like.
    pub(super) fn ask<'py, T: FromPyObjectOwned<'py>>(
        &self,
        name: &Bound<'py, PyString>,
        arguments: impl PyCallArgs<'py>,
    ) -> PyResult<T> {
        self.call(name, arguments, |answer| answer.extract().map_err(Into::into))
    }

    /// Calls a method that may give a few words, if the class has it.
    fn words(&self, name: &str, views: [&V; 2], names: &[String]) -> Option<String> {
        rule(|py| match self.object().bind(py).hasattr(name)? {
            true => self.ask(&PyString::new(py, name), (views[0].object(), views[1].object(), names)),
            false => Ok(None),
        })
    }
}

impl<V: View> Game for Class<V> {
    type State = Value;
    type Action = Value;
    type View = V;

    fn seats(&self) -> usize {
        self.0.teams.len()
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Value {
        lend(dice, |dice| rule(|py| self.call(intern!(py, "initial_state"), (dice,), Value::new)))
    }

    fn status(&self, state: &Value) -> Status {
        let read = |status: &Bound<'_, PyAny>| match status.cast::<Outcome>() {
            Ok(outcome) => Ok(Status::Over(outcome.get().0.clone())),
            Err(_) => status
                .extract()
                .map(Status::ToMove)
                .map_err(|_| PyTypeError::new_err("that is neither a seat nor an Outcome")),
        };
        rule(|py| self.call(intern!(py, "status"), (state.object(),), read))
    }

    fn legal_actions(&self, state: &Value, out: &mut Vec<Value>) {
        let read = |actions: &Bound<'_, PyAny>| {
            let first = out.len();
            actions.try_iter()?.try_for_each(|action| Value::new(&action?).map(|action| out.push(action)))?;
            // The order of a set differs from one process to the next, and a seed must not.
            if actions.is_instance_of::<PySet>() || actions.is_instance_of::<PyFrozenSet>() {
                out[first..].sort_by(Value::compare);
            }
            Ok(())
        };
        rule(|py| self.call(intern!(py, "legal_actions"), (state.object(),), read));
    }

    fn apply(&self, state: &mut Value, action: Value, dice: &mut impl Dice) {
        let read = |next: &Bound<'_, PyAny>| match next.is_none() {
            true => Err(PyTypeError::new_err("it must return the next state")),
            false => Value::new(next),
        };
        *state = lend(dice, |dice| {
            rule(|py| self.call(intern!(py, "apply"), (state.object(), action.object(), dice), read))
        });
    }

    fn view(&self, state: &Value, seat: Seat) -> V {
        let ask = |py: Python<'_>| {
            self.call(intern!(py, "view"), (state.object(), seat), |view| state.or_new(view))
        };
        if self.0.view.is_some() { rule(ask).into() } else { state.clone().into() }
    }

    fn sees(&self, state: &Value, action: &Value, seat: Seat) -> bool {
        self.0.sees.as_ref().is_none_or(|sees| {
            rule(|py| sees.call1(py, (state.object(), action.object(), seat))?.is_truthy(py))
        })
    }

    fn team(&self, seat: Seat) -> usize {
        self.0.teams[seat]
    }

    fn take_total(&self, state: &mut Value, seat: Seat) -> f64 {
        if self.0.take_total.is_none() {
            return 0.0;
        }
        let total;
        (*state, total) = rule(|py| self.call(intern!(py, "take_total"), (state.object(), seat), state_and));
        total
    }

    fn is_checkpoint(&self, state: &Value) -> bool {
        self.0
            .is_checkpoint
            .as_ref()
            .is_none_or(|is_one| rule(|py| is_one.call1(py, (state.object(),))?.is_truthy(py)))
    }

    fn representative(&self, state: &Value) -> Option<(Value, Seat)> {
        let read = |answer: &Bound<'_, PyAny>| (!answer.is_none()).then(|| state_and(answer)).transpose();
        self.0
            .representative
            .as_ref()
            .and_then(|_| rule(|py| self.call(intern!(py, "representative"), (state.object(),), read)))
    }
}

/// Reads a pair of a state and a number.
fn state_and<'py, T: FromPyObjectOwned<'py>>(pair: &Bound<'py, PyAny>) -> PyResult<(Value, T)> {
    let (state, number): (Bound<'py, PyAny>, T) = pair.extract()?;
    Ok((Value::new(&state)?, number))
}

impl<V: View> Playable for Class<V> {
    fn show(&self, view: &V, names: &[String]) -> String {
        rule(|py| match self.object().bind(py).hasattr("show")? {
            true => self.ask(intern!(py, "show"), (view.object(), names)),
            false => Ok(format!("{view:?}")),
        })
    }

    fn remark(&self, before: &V, after: &V, names: &[String]) -> Option<String> {
        self.words("remark", [before, after], names)
    }

    fn private_remark(&self, before: &V, after: &V, names: &[String]) -> Option<String> {
        self.words("private_remark", [before, after], names)
    }

    fn why_over(&self, before: &V, after: &V, names: &[String]) -> Option<String> {
        self.words("why_over", [before, after], names)
    }

    fn why_out(&self, view: &V, seat: Seat, names: &[String]) -> Option<String> {
        rule(|py| match self.object().bind(py).hasattr("why_out")? {
            true => self.ask(intern!(py, "why_out"), (view.object(), seat, names)),
            false => Ok(None),
        })
    }
}

impl Imagine for Class<Partial> {
    fn imagine(&self, view: &Partial, dice: &mut impl Dice) -> Value {
        lend(dice, |dice| rule(|py| self.call(intern!(py, "imagine"), (view.object(), dice), Value::new)))
    }
}

impl<V: View> Bounded for Class<V> {
    fn steps_left(&self, state: &Value) -> Option<u64> {
        rule(|py| self.ask(intern!(py, "steps_left"), (state.object(),)))
    }
}

impl<V: View> Picture for Class<V> {
    fn picture(&self, view: &V, names: &[String]) -> String {
        rule(|py| self.ask(intern!(py, "picture"), (view.object(), names)))
    }
}
