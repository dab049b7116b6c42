//! The options that a game or a player asked for, with the values that they got.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text;

/// An option's value, as a record holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an option must be a whole number or a word")]
pub(crate) enum Value {
    Number(u64),
    Word(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// An option that was asked for, and the value that it got.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Setting {
    pub(crate) key: String,
    pub(crate) value: Value,
    /// The least and the greatest number that it takes, if it takes whole numbers.
    pub(crate) range: Option<[u64; 2]>,
    pub(crate) words: Vec<String>,
    /// What it takes, in words.
    #[serde(skip)]
    pub(crate) allowed: String,
}

/// The value of each option, as a record holds them.
pub(crate) type Values = BTreeMap<String, Value>;

/// Every option that a game or a player asked for, in order. It displays as `key=value,...`.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Settings {
    pub(crate) list: Vec<Setting>,
    /// Whether they came from somebody who may not name the user's files, such as a visitor to the page.
    #[serde(skip)]
    pub(crate) forbids_paths: bool,
}

impl Settings {
    pub(crate) fn values(&self) -> Values {
        self.list.iter().map(|setting| (setting.key.clone(), setting.value.clone())).collect()
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = String> {
        self.list.iter().map(|setting| format!("{}={}", setting.key, setting.value))
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::joined(self.pairs(), ","))
    }
}
