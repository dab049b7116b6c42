//! A state, a view or an action of a game that is written in Python.
//!
//! Python's own hashes will not do. They differ from one process to the next, and -1 has that of -2, while a search
//! takes two positions with one hash for the same. So each value is copied into Rust, which also needs no GIL to compare it.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyFrozenSet, PyInt, PyString, PyTuple, PyType};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::json::{self, MAX_DEPTH};
use crate::work::{self, lock};

const HELPERS: &str = "tabletop._classes";

#[derive(Clone)]
pub(crate) struct Value(Arc<(Data, Py<PyAny>)>);

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Data {
    None,
    Bool(bool),
    Whole(i64),
    Large(u64),
    /// By its bits.
    Float(u64),
    Text(Box<str>),
    Tuple(Box<[Data]>),
    /// In order.
    Set(Box<[Data]>),
    /// A named tuple, a frozen dataclass or a member of an enum.
    Record(Arc<Class>, Box<[Data]>),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    name: String,
    fields: Vec<String>,
}

impl Hash for Class {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl Class {
    /// Fails for a class whose values can change.
    fn of(class: &Bound<'_, PyType>) -> PyResult<Arc<Self>> {
        /// By address. Holding the class keeps another from getting that address.
        type Classes = HashMap<usize, (Arc<Class>, Py<PyType>)>;
        static KNOWN: LazyLock<Mutex<Classes>> = LazyLock::new(Mutex::default);
        if let Some((known, _)) = lock(&KNOWN).get(&class.as_ptr().addr()) {
            return Ok(Arc::clone(known));
        }
        let (name, fields) = class.py().import(HELPERS)?.call_method1("describe", (class,))?.extract()?;
        let found = Arc::new(Self { name, fields });
        lock(&KNOWN).insert(class.as_ptr().addr(), (Arc::clone(&found), class.clone().unbind()));
        Ok(found)
    }
}

impl Data {
    fn of(object: &Bound<'_, PyAny>, depth: usize) -> PyResult<Self> {
        let too_deep = || PyTypeError::new_err(format!("a value is nested more than {MAX_DEPTH} deep"));
        let inner = |item: Bound<'_, PyAny>| Self::of(&item, depth.checked_sub(1).ok_or_else(too_deep)?);
        let whole = || {
            let problem =
                |_| PyTypeError::new_err(format!("{object} does not fit 64 bits; split it into a tuple"));
            object.extract().map(Self::Whole).or_else(|_| object.extract().map(Self::Large)).map_err(problem)
        };
        Ok(if object.is_exact_instance_of::<PyInt>() {
            whole()?
        } else if let Ok(items) = object.cast_exact::<PyTuple>() {
            Self::Tuple(items.iter().map(inner).collect::<PyResult<_>>()?)
        } else if object.is_none() {
            Self::None
        } else if let Ok(flag) = object.cast_exact::<PyBool>() {
            Self::Bool(flag.is_true())
        } else if let Ok(text) = object.cast_exact::<PyString>() {
            Self::Text(text.to_str()?.into())
        } else if let Ok(number) = object.cast_exact::<PyFloat>() {
            // Adding 0 makes -0 the same as 0.
            Self::Float((number.value() + 0.0).to_bits())
        } else if let Ok(items) = object.cast_exact::<PyFrozenSet>() {
            let mut items: Box<_> = items.iter().map(inner).collect::<PyResult<_>>()?;
            items.sort_unstable();
            Self::Set(items)
        } else {
            let class = Class::of(&object.get_type())?;
            let fields =
                class.fields.iter().map(|field| inner(object.getattr(field)?)).collect::<PyResult<_>>()?;
            Self::Record(class, fields)
        })
    }
}

impl Value {
    pub(crate) fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(Arc::new((Data::of(object, MAX_DEPTH)?, object.clone().unbind()))))
    }

    /// As [`new`](Self::new), for an object that is likely to be this one's.
    pub(super) fn or_new(&self, object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if object.is(self.object()) { Ok(self.clone()) } else { Self::new(object) }
    }

    pub(super) fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.0.0.cmp(&other.0.0)
    }

    pub(super) fn object(&self) -> &Py<PyAny> {
        &self.0.1
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.0 == other.0.0
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.0.hash(hasher);
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| self.object().bind(py).fmt(f))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.0 {
            Data::Text(text) => f.pad(text),
            Data::Whole(number) => fmt::Display::fmt(number, f),
            _ => f.pad(&work::rule(|py| {
                py.import(HELPERS)?.call_method1("text", (self.object(),))?.extract::<String>()
            })),
        }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => out.serialize_none(),
            Self::Bool(flag) => out.serialize_bool(*flag),
            Self::Whole(number) => out.serialize_i64(*number),
            Self::Large(number) => out.serialize_u64(*number),
            Self::Float(bits) => out.serialize_f64(f64::from_bits(*bits)),
            Self::Text(text) => out.serialize_str(text),
            Self::Tuple(items) => items.serialize(out),
            Self::Set(items) => {
                let mut map = out.serialize_map(Some(2))?;
                map.serialize_entry("class", "frozenset")?;
                map.serialize_entry("items", items)?;
                map.end()
            }
            Self::Record(class, values) => {
                let mut map = out.serialize_map(Some(1 + values.len()))?;
                map.serialize_entry("class", &class.name)?;
                class
                    .fields
                    .iter()
                    .zip(values)
                    .try_for_each(|(field, value)| map.serialize_entry(field, value))?;
                map.end()
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.0.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let json = serde_json::Value::deserialize(input)?;
        Python::attach(|py| {
            let read =
                || Self::new(&py.import(HELPERS)?.call_method1("from_json", (json::to_python(py, &json)?,))?);
            read().map_err(de::Error::custom)
        })
    }
}
