//! What a run of the laws is to check, for a game of any type.

use std::ops::RangeInclusive;

use super::warnings::Warning;
use crate::erased::{AnyEntry, AnyGame, AnyState};
use crate::{Game, Seat, SpecError};

/// One action, with the positions on either side of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a, G: Game> {
    /// The position in which it was chosen.
    pub before: &'a G::State,
    /// Who chose it.
    pub seat: Seat,
    /// The action.
    pub action: &'a G::Action,
    /// Every value that the dice gave for it, face-down draws included.
    pub rolls: &'a [u32],
    /// The position that it led to.
    pub after: &'a G::State,
}

type StatePredicate = Box<dyn Fn(&AnyGame, &AnyState) -> bool>;
type StepPredicate = Box<dyn Fn(&AnyGame, &Step<'_, AnyGame>) -> bool>;

/// In `denied`, the name of every warning at once.
const ALL_WARNINGS: &str = "warnings";

/// What a [`Laws`](super::Laws) holds. Its methods describe these fields.
pub(super) struct Suite {
    pub(super) entry: AnyEntry,
    pub(super) options: String,
    pub(super) varied: Vec<(&'static str, RangeInclusive<u64>)>,
    pub(super) always: Vec<(&'static str, StatePredicate)>,
    pub(super) each_step: Vec<(&'static str, StepPredicate)>,
    pub(super) sometimes: Vec<(&'static str, StatePredicate)>,
    pub(super) denied: Vec<&'static str>,
    pub(super) games: u32,
    pub(super) longest: usize,
    pub(super) seed: u64,
}

impl Suite {
    pub(super) fn new(entry: AnyEntry) -> Self {
        Self {
            entry,
            options: String::new(),
            varied: Vec::new(),
            always: Vec::new(),
            each_step: Vec::new(),
            sometimes: Vec::new(),
            denied: Vec::new(),
            games: 256,
            longest: 500,
            seed: 0,
        }
    }

    /// The values of each option that varies.
    pub(super) fn ranges(&self) -> Vec<RangeInclusive<u64>> {
        self.varied.iter().map(|(_, range)| range.clone()).collect()
    }

    pub(super) fn check_settings(&self) -> Result<(), String> {
        if let Some((key, _)) = self.varied.iter().find(|(_, range)| range.is_empty()) {
            return Err(format!("the range of `{key}` is empty"));
        }
        let known = Warning::ALL.map(|warning| warning.name);
        let denied = self.denied.iter().copied().filter(|&name| name != ALL_WARNINGS);
        let mut named = denied.chain(self.entry.meta().laws.allowed_warnings.iter().map(String::as_str));
        let unknown = named.find(|name| !known.contains(name));
        unknown.map_or(Ok(()), |name| Err(SpecError::unknown("warning", name, known).to_string()))
    }

    pub(super) fn enabled_warnings(&self) -> impl Iterator<Item = Warning> {
        let allowed = &self.entry.meta().laws.allowed_warnings;
        Warning::ALL.into_iter().filter(|warning| !allowed.iter().any(|name| name == warning.name))
    }

    pub(super) fn denies(&self, warning: Warning) -> bool {
        self.denied.iter().any(|&name| name == warning.name || name == ALL_WARNINGS)
    }

    /// Builds the game with these values of the varied options.
    pub(super) fn build(&self, values: &[u64]) -> Result<AnyGame, SpecError> {
        let varied = self.varied.iter().zip(values).map(|((key, _), value)| format!(",{key}={value}"));
        self.entry.setup((self.options.clone() + &varied.collect::<String>()).parse()?, None)
    }
}
