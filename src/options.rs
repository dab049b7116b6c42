//! The `key=value` lists that follow the name of a game or a player.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::text;

/// Why a game or a player cannot be made as it was described.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No game, player or option has this name.
    #[error("unknown {what} `{name}`; {}", list_known(known))]
    #[non_exhaustive]
    Unknown {
        /// What was looked for.
        what: String,
        /// The name given.
        name: String,
        /// The valid names.
        known: Vec<String>,
    },
    /// An option has a value that it cannot take.
    #[error("{key} must be {allowed}, but {problem}")]
    #[non_exhaustive]
    Value {
        /// The option.
        key: String,
        /// The values that the option can take.
        allowed: String,
        /// What is wrong with the value given.
        problem: String,
    },
    /// Any other reason, in words.
    #[error("{0}")]
    Invalid(String),
}

fn list_known(known: &[String]) -> String {
    if known.is_empty() {
        "there are none".to_owned()
    } else {
        format!("the known ones are {}", known.join(", "))
    }
}

impl SpecError {
    pub(crate) fn unknown(
        what: impl Into<String>,
        name: &str,
        known: impl IntoIterator<Item: ToString>,
    ) -> Self {
        let known = known.into_iter().map(|name| name.to_string()).collect();
        Self::Unknown { what: what.into(), name: text::excerpt(name), known }
    }
}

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
    pub(crate) key: &'static str,
    pub(crate) value: Value,
    /// The least and the greatest number that it takes, if it takes numbers.
    pub(crate) range: Option<[u64; 2]>,
    pub(crate) words: Vec<&'static str>,
}

impl Setting {
    pub(crate) fn allowed(&self) -> String {
        let numbers = self
            .range
            .map(|[low, high]| if low == high { low.to_string() } else { format!("from {low} to {high}") });
        text::joined(numbers.into_iter().chain(self.words.iter().map(|&word| word.to_owned())), " or ")
    }
}

/// The value of each option, as a record holds them.
pub(crate) type Values = BTreeMap<String, Value>;

/// Every option that a game or a player asked for, in order. It displays as `key=value,...`.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Settings(pub(crate) Vec<Setting>);

impl Settings {
    pub(crate) fn values(&self) -> Values {
        self.0.iter().map(|setting| (setting.key.to_owned(), setting.value.clone())).collect()
    }

    fn pairs(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|setting| format!("{}={}", setting.key, setting.value))
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::joined(self.pairs(), ","))
    }
}

/// The options that a user gave, for a game or a player to read.
///
/// Asking for an option also declares it: that is how listings, error messages, records and
/// fuzzers learn its name, default and range.
///
/// ```
/// use tabletop::{Options, SpecError};
///
/// fn goal(options: &mut Options) -> Result<u32, SpecError> {
///     options.number("goal", 100, 1..=1000)
/// }
/// assert_eq!(goal(&mut "Goal = 5e1".parse()?), Ok(50));
/// assert_eq!(goal(&mut Options::default()), Ok(100));
/// # Ok::<(), SpecError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The keys and values that nobody has asked for yet. A bare value has an empty key.
    given: Vec<(String, String)>,
    settings: Vec<Setting>,
}

impl std::str::FromStr for Options {
    type Err = SpecError;

    fn from_str(list: &str) -> Result<Self, SpecError> {
        let mut options = Self::default();
        for item in list.split(',').map(text::fold).filter(|item| !item.is_empty()) {
            let (key, value) = item.split_once('=').unwrap_or(("", &item));
            options.give(key.trim(), value.trim())?;
        }
        Ok(options)
    }
}

impl Options {
    /// The number of seats: one for each player named, or else `seats=N`, or else as near 2 as `range` allows.
    ///
    /// # Errors
    ///
    /// If it is outside `range`.
    pub fn seats(&mut self, range: RangeInclusive<usize>) -> Result<usize, SpecError> {
        self.number("seats", 2.clamp(*range.start(), *range.end()), range)
    }

    /// A whole number, of any type that can hold it.
    ///
    /// # Errors
    ///
    /// If the value given is no number in `range`.
    ///
    /// # Panics
    ///
    /// If `default` or an end of `range` is negative.
    pub fn number<T>(
        &mut self,
        key: &'static str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<T, SpecError>
    where
        T: Copy + TryFrom<u64> + TryInto<u64>,
    {
        Ok(self.number_or(key, Some(default), range, &[])?.unwrap_or(default))
    }

    /// A whole number, or the word `none`.
    ///
    /// # Errors
    ///
    /// If the value given is neither.
    ///
    /// # Panics
    ///
    /// As [`number`](Self::number).
    pub fn number_or_none<T>(
        &mut self,
        key: &'static str,
        default: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, SpecError>
    where
        T: Copy + TryFrom<u64> + TryInto<u64>,
    {
        self.number_or(key, default, range, &["none"])
    }

    /// One of some lower-case words. The first is the default.
    ///
    /// # Errors
    ///
    /// If the value given is none of them.
    ///
    /// # Panics
    ///
    /// If there are no words.
    pub fn word(&mut self, key: &'static str, words: &[&'static str]) -> Result<&'static str, SpecError> {
        let value = self.read(Setting {
            key,
            value: Value::Word(words[0].into()),
            range: None,
            words: words.into(),
        })?;
        Ok(words.iter().find(|word| **word == value.to_string()).unwrap_or(&words[0]))
    }

    /// A number from 0 to `max`, which may have decimals. It is for players, whose options no record holds.
    pub(crate) fn decimal(&mut self, key: &'static str, default: f64, max: u64) -> Result<f64, SpecError> {
        let setting = Setting {
            key,
            value: Value::Word(default.to_string()),
            range: Some([0, max]),
            words: Vec::new(),
        };
        let allowed = setting.allowed();
        self.settings.push(setting);
        self.take(key).map_or(Ok(default), |typed| {
            let number = typed.parse().ok().filter(|number| (0.0..=max as f64).contains(number));
            number.ok_or_else(|| SpecError::Value {
                key: key.into(),
                allowed,
                problem: format!("it is {}", text::excerpt(&typed)),
            })
        })
    }

    fn number_or<T>(
        &mut self,
        key: &'static str,
        default: Option<T>,
        range: RangeInclusive<T>,
        words: &[&'static str],
    ) -> Result<Option<T>, SpecError>
    where
        T: Copy + TryFrom<u64> + TryInto<u64>,
    {
        let widen = |number: T| number.try_into().ok().expect("options cannot be negative");
        let value = default.map_or_else(|| Value::Word("none".into()), |number| Value::Number(widen(number)));
        let range = Some([widen(*range.start()), widen(*range.end())]);
        Ok(match self.read(Setting { key, value, range, words: words.into() })? {
            Value::Number(number) => T::try_from(number).ok(),
            Value::Word(_) => None,
        })
    }

    fn read(&mut self, mut setting: Setting) -> Result<Value, SpecError> {
        // The first option may go without its key, as in `hold:20`.
        let bare = self.settings.is_empty() && setting.key != "seats";
        if let Some(typed) = self.take(setting.key).or_else(|| bare.then(|| self.take("")).flatten()) {
            setting.value = match (text::count(&typed), setting.range) {
                _ if setting.words.contains(&typed.as_str()) => Ok(Value::Word(typed)),
                (Ok(number), Some([low, high])) if (low..=high).contains(&number) => {
                    Ok(Value::Number(number))
                }
                (Err(error), Some(_)) => Err(error.to_string()),
                _ => Err(format!("it is {}", text::excerpt(&typed))),
            }
            .map_err(|problem| SpecError::Value {
                key: setting.key.into(),
                allowed: setting.allowed(),
                problem,
            })?;
        }
        self.settings.push(setting.clone());
        Ok(setting.value)
    }

    fn give(&mut self, key: &str, value: &str) -> Result<(), SpecError> {
        if key.is_empty() && !self.given.is_empty() {
            let problem = format!(
                "`{}` needs a key: write key=value, and no commas inside a number",
                text::excerpt(value)
            );
            return Err(SpecError::Invalid(problem));
        }
        if self.given.iter().any(|(given, _)| given == key) {
            return Err(SpecError::Invalid(format!("the option `{}` is given twice", text::excerpt(key))));
        }
        if self.given.len() == 100 {
            return Err(SpecError::Invalid("there are more than 100 options".into()));
        }
        self.given.push((key.into(), value.into()));
        Ok(())
    }

    pub(crate) fn from_values(values: &Values) -> Result<Self, SpecError> {
        let mut options = Self::default();
        for (key, value) in values {
            options.give(key, &value.to_string())?;
        }
        Ok(options)
    }

    /// Sets `seats` to the number of players, if that is known. A `seats` that was given must agree.
    pub(crate) fn give_seats(&mut self, players: Option<usize>) -> Result<(), SpecError> {
        match (self.take("seats"), players) {
            (Some(seats), Some(players))
                if text::count(&seats).is_ok_and(|seats| seats != players as u64) =>
            {
                Err(SpecError::Invalid(format!("seats={seats} does not suit a table of {players} players")))
            }
            (Some(seats), _) => self.give("seats", &seats),
            (None, Some(players)) => self.give("seats", &players.to_string()),
            (None, None) => Ok(()),
        }
    }

    fn take(&mut self, key: &str) -> Option<String> {
        let index = self.given.iter().position(|(given, _)| given.eq_ignore_ascii_case(key))?;
        Some(self.given.remove(index).1)
    }

    /// The options that `owner` asked for, or an error if it was given any other.
    pub(crate) fn finish(self, owner: &str) -> Result<Settings, SpecError> {
        let settings = Settings(self.settings);
        let Some((key, value)) = self.given.first() else {
            return Ok(settings);
        };
        let name = if key.is_empty() { value } else { key };
        Err(SpecError::unknown(format!("{owner} option"), name, settings.pairs()))
    }

    /// As [`finish`](Self::finish), and declares `seats` for a game whose fixed number it never asked for.
    pub(crate) fn finish_game(mut self, game: &str, seats: usize) -> Result<Settings, SpecError> {
        if !self.settings.iter().any(|setting| setting.key == "seats") {
            self.seats(seats..=seats)?;
        }
        self.finish(game)
    }
}

/// Splits `name[:options]`, and puts the name in lower case.
pub(crate) fn split_spec(spec: &str) -> (String, &str) {
    let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
    (text::fold(name), options)
}
