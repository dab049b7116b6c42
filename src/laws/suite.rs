//! A run of the laws, for a game of any type.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::case::Case;
use super::judge::Judge;
use super::warnings::Warning;
use super::{Failure, Step, Summary, shrink};
use crate::SpecError;
use crate::erased::{AnyEntry, AnyGame, AnyState};

type StatePredicate = Box<dyn Fn(&AnyGame, &AnyState) -> bool>;
type StepPredicate = Box<dyn Fn(&AnyGame, &Step<'_, AnyGame>) -> bool>;

/// In `denied`, the name of every warning at once.
const ALL_WARNINGS: &str = "warnings";

/// What a [`Laws`](super::Laws) holds. Its methods describe these fields.
pub(crate) struct Suite {
    pub(super) entry: Arc<dyn AnyEntry>,
    pub(crate) options: String,
    pub(super) varied: Vec<(&'static str, RangeInclusive<u64>)>,
    pub(super) always: Vec<(&'static str, StatePredicate)>,
    pub(super) each_step: Vec<(&'static str, StepPredicate)>,
    pub(super) sometimes: Vec<(&'static str, StatePredicate)>,
    pub(crate) denied: Vec<&'static str>,
    pub(crate) games: u32,
    pub(super) longest: usize,
    pub(crate) seed: u64,
}

impl Suite {
    pub(crate) fn new(entry: Arc<dyn AnyEntry>) -> Self {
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

    pub(crate) fn run(&self) -> Result<Summary, Failure> {
        self.check_settings().map_err(|problem| Failure::without_game("options", problem))?;
        let mut judge = Judge::new(self, self.enabled_warnings().collect());
        if let Some((case, breach)) = shrink::find_failure(&mut judge) {
            return Err(shrink::shortest(&mut judge, case, breach));
        }
        if let Some(refusal) = judge.refusal.as_ref().filter(|_| judge.coverage.report.games == 0) {
            return Err(Failure::without_game("options", refusal.to_string()));
        }

        let mut summary = judge.coverage.summary(self);
        let games = summary.report.games;
        if let Some((name, _)) = summary.sometimes.iter().find(|(_, count)| *count == 0) {
            return Err(Failure::without_game(name, format!("none of {games} games ever reached this")));
        }
        if let Some((name, _)) = summary.secrets.iter().find(|(_, count)| *count == 0) {
            let problem = format!("in {games} games, the function for `{name}` never changed a position");
            return Err(Failure::without_game("secret", problem));
        }
        for (case, breach) in std::mem::take(&mut judge.findings) {
            summary.warnings.push(shrink::shortest(&mut judge, case, breach).into_warning());
        }
        Ok(summary)
    }

    pub(super) fn fuzz(&self, bytes: &[u8]) -> Result<(), Failure> {
        let denied = self.enabled_warnings().filter(|&warning| self.denies(warning));
        let (mut judge, case) = (Judge::new(self, denied.collect()), Case::from_bytes(bytes, self));
        judge.try_case(&case).map_err(|breach| shrink::shortest(&mut judge, case, breach))
    }

    fn check_settings(&self) -> Result<(), String> {
        if let Some((key, _)) = self.varied.iter().find(|(_, range)| range.is_empty()) {
            return Err(format!("the range of `{key}` is empty"));
        }
        let known = Warning::ALL.map(Warning::name);
        let denied = self.denied.iter().filter(|&&name| name != ALL_WARNINGS);
        match denied.chain(&self.entry.meta().allowed_warnings).find(|name| !known.contains(name)) {
            Some(name) => Err(SpecError::unknown("warning", name, known).to_string()),
            None => Ok(()),
        }
    }

    fn enabled_warnings(&self) -> impl Iterator<Item = Warning> {
        Warning::ALL
            .into_iter()
            .filter(|warning| !self.entry.meta().allowed_warnings.contains(&warning.name()))
    }

    pub(super) fn denies(&self, warning: Warning) -> bool {
        self.denied.iter().any(|&name| name == warning.name() || name == ALL_WARNINGS)
    }

    /// Builds the game with these values of the varied options.
    pub(super) fn build(&self, values: &[u64]) -> Result<AnyGame, SpecError> {
        let varied = self.varied.iter().zip(values).map(|((key, _), value)| format!(",{key}={value}"));
        self.entry.build((self.options.clone() + &varied.collect::<String>()).parse()?, None)
    }
}
