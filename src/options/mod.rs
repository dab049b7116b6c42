//! The `key=value` lists that follow the name of a game or a player.

mod error;
mod settings;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::text;
pub use error::SpecError;
use settings::{Setting, Value};
pub(crate) use settings::{Settings, Values};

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
    pub(crate) settings: Settings,
}

impl std::str::FromStr for Options {
    type Err = SpecError;

    fn from_str(list: &str) -> Result<Self, SpecError> {
        let mut options = Self::default();
        for item in list.split(',').map(text::trim).filter(|item| !item.is_empty()) {
            let (key, value) = item.split_once('=').unwrap_or(("", item));
            options.give(&text::fold(key), text::trim(value))?;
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
    pub fn number<T>(&mut self, key: &str, default: T, range: RangeInclusive<T>) -> Result<T, SpecError>
    where
        T: Copy + TryFrom<u64> + TryInto<u64>,
    {
        Ok(self.number_or(key, Some(default), range, &[])?.unwrap_or(default))
    }

    /// A whole number, or the word `none`. It fails and panics as [`number`](Self::number) does.
    pub fn number_or_none<T>(
        &mut self,
        key: &str,
        default: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, SpecError>
    where
        T: Copy + TryFrom<u64> + TryInto<u64>,
    {
        self.number_or(key, default, range, &["none"])
    }

    /// One of some words, which can be typed in any letter case. The first is the default.
    ///
    /// # Errors
    ///
    /// If the value given is none of them.
    ///
    /// # Panics
    ///
    /// If there are no words.
    pub fn word<'a>(&mut self, key: &str, words: &[&'a str]) -> Result<&'a str, SpecError> {
        let mut setting = Self::setting(key, words[0], words.join(" or "));
        setting.words = words.iter().map(ToString::to_string).collect();
        self.read(setting, words[0], |typed| {
            let word = words.iter().find(|word| text::fold(word) == text::fold(typed)).ok_or(None)?;
            Ok((*word, Value::Word(word.to_string())))
        })
    }

    /// A number that may have decimals, as in `0.25`, or be written as a quotient, as in `1/3`.
    ///
    /// # Errors
    ///
    /// If the value given is no number in `range`.
    pub fn fraction(
        &mut self,
        key: &str,
        default: f64,
        range: RangeInclusive<f64>,
    ) -> Result<f64, SpecError> {
        let setting = Self::setting(key, default, format!("from {} to {}", range.start(), range.end()));
        self.read(setting, default, |typed| {
            let (above, below) = typed.split_once('/').unwrap_or((typed, "1"));
            let [above, below] = [above, below].map(|part| part.trim().parse().unwrap_or(f64::NAN));
            let number = Some(above / below).filter(|number| range.contains(number)).ok_or(None)?;
            Ok((number, Value::Word(number.to_string())))
        })
    }

    /// Any text without a comma, with its letter case kept.
    pub fn text(&mut self, key: &str, default: &str) -> String {
        let parse = |typed: &str| Ok((typed.into(), Value::Word(typed.into())));
        self.read(Self::setting(key, default, "any text".into()), default.into(), parse).unwrap_or_default()
    }

    /// The path of a file, if one is given.
    ///
    /// # Errors
    ///
    /// If it comes from a visitor to the page or from a remote host, who may not name your files.
    pub fn path(&mut self, key: &str) -> Result<Option<PathBuf>, SpecError> {
        let is_forbidden = self.settings.forbids_paths;
        self.read(Self::setting(key, "", "a path".into()), None, |typed| match typed {
            "" => Ok((None, Value::Word(String::new()))),
            _ if is_forbidden => Err(Some("no file can be named from here".into())),
            _ => Ok((Some(typed.into()), Value::Word(typed.into()))),
        })
    }

    fn number_or<T>(
        &mut self,
        key: &str,
        default: Option<T>,
        range: RangeInclusive<T>,
        words: &[&str],
    ) -> Result<Option<T>, SpecError>
    where
        T: Copy + TryFrom<u64> + TryInto<u64>,
    {
        let widen = |number: T| number.try_into().ok().expect("options cannot be negative");
        let number =
            self.whole_number(key, default.map(widen), [*range.start(), *range.end()].map(widen), words)?;
        Ok(number.and_then(|number| T::try_from(number).ok()))
    }

    fn whole_number(
        &mut self,
        key: &str,
        default: Option<u64>,
        [low, high]: [u64; 2],
        words: &[&str],
    ) -> Result<Option<u64>, SpecError> {
        let numbers = if low == high { low.to_string() } else { format!("from {low} to {high}") };
        let value = |number: Option<u64>| number.map_or(Value::Word("none".into()), Value::Number);
        let setting = Setting {
            key: key.into(),
            value: value(default),
            range: Some([low, high]),
            words: words.iter().map(ToString::to_string).collect(),
            allowed: [&[&*numbers], words].concat().join(" or "),
        };
        self.read(setting, default, |typed| match text::count(typed) {
            _ if words.contains(&&*text::fold(typed)) => Ok((None, value(None))),
            Ok(number) if (low..=high).contains(&number) => Ok((Some(number), Value::Number(number))),
            other => Err(other.err().map(|error| error.to_string())),
        })
    }

    fn setting(key: &str, default: impl ToString, allowed: String) -> Setting {
        let value = Value::Word(default.to_string());
        Setting { key: key.into(), value, range: None, words: Vec::new(), allowed }
    }

    /// Declares an option, and parses any value that it has. If `parse` fails, it may say what is wrong.
    fn read<T>(
        &mut self,
        mut setting: Setting,
        default: T,
        parse: impl Fn(&str) -> Result<(T, Value), Option<String>>,
    ) -> Result<T, SpecError> {
        let Setting { key, value, allowed, .. } = &mut setting;
        let earlier = self.settings.list.iter().find(|earlier| earlier.key == *key);
        let earlier = earlier.map(|earlier| earlier.value.to_string());
        // The first option may go without its key, as in `hold:20`.
        let is_first = self.settings.list.is_empty() && key != "seats";
        let typed = earlier.clone().or_else(|| self.take(key)).or_else(|| is_first.then(|| self.take(""))?);
        let mut result = default;
        if let Some(typed) = typed {
            (result, *value) = parse(&typed).map_err(|problem| {
                let problem = problem.unwrap_or_else(|| format!("it is {}", text::excerpt(&typed)));
                SpecError::Value { key: key.clone(), allowed: allowed.clone(), problem }
            })?;
        }
        self.settings.list.extend(earlier.is_none().then_some(setting));
        Ok(result)
    }

    fn give(&mut self, key: &str, value: &str) -> Result<(), SpecError> {
        let problem = if key.is_empty() && !self.given.is_empty() {
            format!("`{}` needs a key: write key=value, and no commas inside a number", text::excerpt(value))
        } else if self.given.iter().any(|(given, _)| given == key) {
            format!("the option `{}` is given twice", text::excerpt(key))
        } else if self.given.len() == 100 {
            "there are more than 100 options".into()
        } else {
            self.given.push((key.into(), value.into()));
            return Ok(());
        };
        Err(SpecError::Invalid(problem))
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
                Err(SpecError::Invalid(format!(
                    "seats={seats} does not suit a table of {players}; name a player for each seat"
                )))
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
        let settings = self.settings;
        let Some((key, value)) = self.given.first() else { return Ok(settings) };
        let name = if key.is_empty() { value } else { key };
        Err(SpecError::unknown(format!("{owner} option"), name, settings.pairs()))
    }

    /// As [`finish`](Self::finish), and declares `seats` for a game whose fixed number it never asked for.
    pub(crate) fn finish_game(mut self, game: &str, seats: usize) -> Result<Settings, SpecError> {
        if !self.settings.list.iter().any(|setting| setting.key == "seats") {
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
