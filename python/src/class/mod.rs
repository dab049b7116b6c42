//! The entry of a game that is written as a Python class.

pub(crate) mod outcome;
mod rules;
mod value;

use std::collections::BTreeMap;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{IntoPyObjectExt, intern};
use tabletop::{Options, SpecError};

use crate::dice::lend;
use crate::entry::Entry;
use crate::json::Codec;
use crate::work::rule;
use rules::{Class, Partial, View};
use value::Value;

/// About how much longer it takes to list a position of a class than of a game in Rust.
const SLOWDOWN: u32 = 40;

/// An option, by its default and by what else it can be.
#[derive(FromPyObject)]
pub(crate) enum Choices {
    Whole(Option<u64>, u64, u64),
    Fraction(f64, f64, f64),
    /// The first is the default.
    Words(Vec<String>),
    Text(String),
}

impl Choices {
    fn read(
        &self,
        py: Python<'_>,
        key: &str,
        options: &mut Options,
    ) -> Result<PyResult<Py<PyAny>>, SpecError> {
        Ok(match *self {
            Self::Whole(Some(default), low, high) => {
                options.number(key, default, low..=high)?.into_py_any(py)
            }
            Self::Whole(None, low, high) => options.number_or_none(key, None, low..=high)?.into_py_any(py),
            Self::Fraction(default, low, high) => options.fraction(key, default, low..=high)?.into_py_any(py),
            Self::Words(ref words) => {
                options.word(key, &Vec::from_iter(words.iter().map(String::as_str)))?.into_py_any(py)
            }
            Self::Text(ref default) => options.text(key, default).into_py_any(py),
        })
    }
}

/// What `tabletop._games` has found out about a class.
#[derive(FromPyObject)]
pub(crate) struct Description {
    name: String,
    about: String,
    is_solvable: bool,
    options: Vec<(String, Choices)>,
    /// Makes an instance from a dict of the options.
    build: Py<PyAny>,
}

#[pyfunction]
pub(crate) fn class_entry(rules: &Bound<'_, PyAny>, description: Description) -> PyResult<Entry> {
    let source = rules.clone().unbind();
    if description.is_solvable {
        return Ok(Entry::new(entry::<Value>(rules, description)?.solvable(), codec(), source));
    }
    let entry = entry::<Partial>(rules, description)?;
    Ok(Entry::new(if rules.hasattr("imagine")? { entry.searchable() } else { entry }, codec(), source))
}

fn codec<V: View>() -> Codec<Class<V>> {
    Codec {
        write_view: |py, view: &V| Ok(view.object().bind(py).clone()),
        read_view: |view| Value::new(view).map(V::from),
        write_action: |py, action| Ok(action.object().bind(py).clone()),
        read_action: Value::new,
    }
}

fn entry<V: View>(class: &Bound<'_, PyAny>, description: Description) -> PyResult<tabletop::Entry<Class<V>>> {
    let Description { name, about, options: declared, build, .. } = description;
    let build = move |options: &mut Options| {
        rule(|py| {
            let values = PyDict::new(py);
            for (key, choices) in &declared {
                match choices.read(py, key, options) {
                    Ok(value) => values.set_item(key, value?)?,
                    Err(error) => return Ok(Err(error)),
                }
            }
            match build.bind(py).call1((values,)).and_then(Class::new) {
                Err(error) if error.is_instance_of::<PyValueError>(py) => {
                    Ok(Err(SpecError::Invalid(error.value(py).to_string())))
                }
                built => built.map(Ok),
            }
        })
    };
    with_methods(
        with_attributes(tabletop::Entry::new(name, build).about(about).slowdown(SLOWDOWN), class)?,
        class,
    )
}

fn attribute<'py, T: FromPyObjectOwned<'py>>(class: &Bound<'py, PyAny>, name: &str) -> PyResult<Option<T>> {
    class.getattr_opt(name)?.map(|value| value.extract().map_err(Into::into)).transpose()
}

fn with_attributes<V: View>(
    mut entry: tabletop::Entry<Class<V>>,
    class: &Bound<'_, PyAny>,
) -> PyResult<tabletop::Entry<Class<V>>> {
    type Functions = BTreeMap<String, Py<PyAny>>;
    entry = attribute(class, "rules_version")?.into_iter().fold(entry, tabletop::Entry::rules_version);
    entry = attribute(class, "repetition_draw")?.into_iter().fold(entry, tabletop::Entry::repetition_draw);
    entry = attribute::<String>(class, "opponent")?.iter().fold(entry, |entry, spec| entry.opponent(spec));
    entry =
        attribute::<Vec<String>>(class, "allow")?.into_iter().flatten().fold(entry, tabletop::Entry::allow);
    for (name, change) in attribute::<Functions>(class, "secrets")?.unwrap_or_default() {
        entry = entry.secret(name, move |game, state, seat, dice| {
            *state = lend(dice, |dice| {
                rule(|py| Value::new(&change.bind(py).call1((game.object(), state.object(), seat, dice))?))
            });
        });
    }
    for (name, measure) in attribute::<Functions>(class, "measures")?.unwrap_or_default() {
        entry = entry.measure(name, move |game, state| {
            rule(|py| measure.bind(py).call1((game.object(), state.object()))?.extract())
        });
    }
    Ok(entry)
}

fn with_methods<V: View>(
    mut entry: tabletop::Entry<Class<V>>,
    class: &Bound<'_, PyAny>,
) -> PyResult<tabletop::Entry<Class<V>>> {
    if class.hasattr("steps_left")? {
        entry = entry.bounded();
    }
    if class.hasattr("picture")? {
        entry = entry.picture();
    }
    if class.hasattr("score_range")? {
        entry = entry.score_range(|game| {
            rule(|py| game.ask(intern!(py, "score_range"), ()).map(|[low, high]: [f64; 2]| low..=high))
        });
    }
    if class.hasattr("evaluation")? {
        entry = entry.evaluation(|game, state, seat| {
            rule(|py| game.ask(intern!(py, "evaluation"), (state.object(), seat)))
        });
    }
    if class.hasattr("playout_policy")? {
        entry = entry.playout_policy(|game, state, legal, dice| {
            let legal = Vec::from_iter(legal.iter().map(Value::object));
            lend(dice, |dice| {
                rule(|py| game.call(intern!(py, "playout_policy"), (state.object(), legal, dice), Value::new))
            })
        });
    }
    if class.hasattr("features")? {
        entry = entry.features(|game, view, out| {
            out.extend(rule(|py| game.ask::<Vec<f32>>(intern!(py, "features"), (view.object(),))))
        });
    }
    if class.hasattr("action_number")? {
        entry = entry.action_numbers(
            |game| rule(|py| game.ask(intern!(py, "action_count"), ())),
            |game, view, action| {
                rule(|py| game.ask(intern!(py, "action_number"), (view.object(), action.object())))
            },
        );
    }
    Ok(entry)
}
