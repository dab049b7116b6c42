//! Views and actions as Python's values. Those of a game in Rust are what the protocol's JSON would be read as.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString, PyTuple, PyType};
use pyo3::{BoundObject, IntoPyObjectExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tabletop::{Game, Playable};

use crate::work::{failure, refusal};

/// JSON may nest 128 levels deep, and a message has some of its own.
pub(crate) const MAX_DEPTH: usize = 100;

type Write<T> = for<'py> fn(Python<'py>, &T) -> PyResult<Bound<'py, PyAny>>;
type Read<T> = fn(&Bound<'_, PyAny>) -> PyResult<T>;

/// How a game's views and actions get to Python and back.
pub(crate) struct Codec<G: Game> {
    pub(crate) write_view: Write<G::View>,
    pub(crate) read_view: Read<G::View>,
    pub(crate) write_action: Write<G::Action>,
    pub(crate) read_action: Read<G::Action>,
}

impl<G: Game> Copy for Codec<G> {}

impl<G: Game> Clone for Codec<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Playable> Codec<G> {
    pub(crate) fn json() -> Self {
        Self { write_view: write, read_view: read, write_action: write, read_action: read }
    }

    pub(crate) fn write_actions<'py>(
        &self,
        py: Python<'py>,
        actions: &[G::Action],
    ) -> PyResult<Bound<'py, PyList>> {
        PyList::new(
            py,
            actions.iter().map(|action| (self.write_action)(py, action)).collect::<PyResult<Vec<_>>>()?,
        )
    }

    /// The index of the legal action that this is, or that has this text.
    pub(crate) fn find(&self, legal: &[G::Action], given: &Bound<'_, PyAny>) -> Option<usize> {
        let by_text = || {
            let text: &str = given.extract().ok()?;
            legal.iter().position(|action| action.to_string().eq_ignore_ascii_case(text))
        };
        // `item` gives the plain value of one of NumPy's.
        (self.read_action)(given)
            .or_else(|_| (self.read_action)(&given.call_method0("item")?))
            .ok()
            .and_then(|given| legal.iter().position(|action| *action == given))
            .or_else(by_text)
    }

    /// Why [`find`](Self::find) has found nothing.
    pub(crate) fn describe_illegal(&self, legal: &[G::Action], given: &Bound<'_, PyAny>) -> String {
        match self.write_actions(given.py(), legal) {
            Ok(choices) if !legal.is_empty() => {
                format!("{given:?} is not one of the legal actions, {choices:?}")
            }
            _ => format!("{given:?} is not legal, since the game is over"),
        }
    }
}

fn write<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    static LIST: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let object = to_python(py, &serde_json::to_value(value).map_err(failure)?)?;
    // An action must be able to be a key.
    if object.is_exact_instance_of::<PyList>() {
        LIST.import(py, "tabletop._values", "List")?.call1((object,))
    } else {
        Ok(object)
    }
}

fn read<T: DeserializeOwned>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    T::deserialize(&from_python(object, MAX_DEPTH)?).map_err(refusal)
}

pub(crate) fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    static OBJECT: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => Ok(PyBool::new(py, *flag).into_bound().into_any()),
        Value::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => whole.into_bound_py_any(py),
            (_, Some(large)) => large.into_bound_py_any(py),
            _ => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            items.iter().map(|item| to_python(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(fields) => {
            let object = OBJECT.import(py, "tabletop._values", "Object")?.call0()?.cast_into::<PyDict>()?;
            fields.iter().try_for_each(|(key, field)| object.set_item(key, to_python(py, field)?))?;
            Ok(object.into_any())
        }
    }
}

fn from_python(object: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    let inner = |item: &Bound<'_, PyAny>| {
        from_python(item, depth.checked_sub(1).ok_or_else(|| refusal("it is nested too deeply"))?)
    };
    Ok(if object.is_none() {
        Value::Null
    } else if let Ok(flag) = object.cast::<PyBool>() {
        flag.is_true().into()
    } else if let Ok(text) = object.cast::<PyString>() {
        text.to_str()?.into()
    } else if let Ok(number) = object.cast::<PyFloat>() {
        number.value().into()
    } else if let Ok(fields) = object.cast::<PyDict>() {
        Value::Object(
            fields
                .iter()
                .map(|(key, field)| Ok((key.to_string(), inner(&field)?)))
                .collect::<PyResult<_>>()?,
        )
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        object.try_iter()?.map(|item| inner(&item?)).collect::<PyResult<_>>()?
    } else {
        let whole =
            object.extract::<i64>().map(Value::from).or_else(|_| object.extract::<u64>().map(Value::from));
        whole.map_err(|_| PyTypeError::new_err(format!("{object:?} has no form in JSON")))?
    })
}
