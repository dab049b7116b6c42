//! What a run of the laws covered.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Failure, Suite};
use crate::Outcome;
use crate::erased::AnyState;

/// Past this many, different positions and outcomes are no longer counted, so that memory is bounded.
const MAX_COUNTED: usize = 4_000_000;

/// The result of a run in which no law was broken. It displays what the run covered.
///
/// ```
/// use tabletop::{games::pig, laws::Laws};
///
/// let summary = Laws::new(pig::entry()).sometimes("20 in hand", |_, state| state.turn_total() == 20).run()?;
/// assert!(summary.warnings.is_empty() && summary.sometimes[0].1 > 10);
/// assert_eq!(summary.endings, 2, "each seat has won");
/// # Ok::<(), tabletop::laws::Failure>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The games played.
    pub games: u64,
    /// How many of them reached their end.
    pub finished: u64,
    /// The actions taken in all.
    pub steps: u64,
    /// How many different positions were checked, counted up to four million.
    pub positions: u64,
    /// How many different outcomes the finished games had.
    pub endings: u64,
    /// For each [`sometimes`](super::Laws::sometimes), its name and how many games reached it.
    pub sometimes: Vec<(&'static str, u64)>,
    /// For each [stated secret](crate::Entry::secret), its name and how many changes of it were checked.
    pub secrets: Vec<(String, u64)>,
    /// Each warning that was given, with a short game that gives it.
    pub warnings: Vec<Failure>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, finished, steps, positions, endings, .. } = self;
        write!(f, "Laws: none was broken in {games} games of {steps} actions in all; ")?;
        writeln!(f, "{finished} reached their end.")?;
        write!(f, "  Different positions: {positions}. Different endings: {endings}.")?;
        for (name, count) in &self.sometimes {
            write!(f, "\n  Reached in {count} of the games: {name}.")?;
        }
        for (name, count) in &self.secrets {
            write!(f, "\n  Kept secret in {count} positions: {name}.")?;
        }
        Ok(())
    }
}

/// The counts of a run that is under way.
pub(super) struct Coverage {
    pub(super) counts: Summary,
    /// Hashes of the positions, each with the options of its game, and of the outcomes.
    positions: FxHashSet<u64>,
    endings: FxHashSet<u64>,
    /// For each `sometimes`, whether the current game has reached it, and how many earlier games did.
    pub(super) reached: Vec<bool>,
    sometimes: Vec<u64>,
    pub(super) secrets: Vec<u64>,
}

impl Coverage {
    pub(super) fn new(suite: &Suite) -> Self {
        Self {
            counts: Summary::default(),
            positions: FxHashSet::default(),
            endings: FxHashSet::default(),
            reached: vec![false; suite.sometimes.len()],
            sometimes: vec![0; suite.sometimes.len()],
            secrets: vec![0; suite.entry.meta().laws.secrets.len()],
        }
    }

    /// Counts a game that went through `states`, with these values of the varied options.
    pub(super) fn add_game(&mut self, options: &[u64], states: &[AnyState], outcome: Option<&Outcome>) {
        self.counts.games += 1;
        self.counts.steps += states.len() as u64 - 1;
        for state in states {
            insert(&mut self.positions, (options, state));
        }
        if let Some(outcome) = outcome {
            self.counts.finished += 1;
            insert(&mut self.endings, format!("{outcome:?}"));
        }
        for (count, reached) in self.sometimes.iter_mut().zip(&mut self.reached) {
            *count += u64::from(std::mem::take(reached));
        }
    }

    pub(super) fn has_position(&self, options: &[u64], state: &AnyState) -> bool {
        self.positions.contains(&FxBuildHasher.hash_one((options, state)))
    }

    pub(super) fn has_ending(&self, outcome: &Outcome) -> bool {
        self.endings.contains(&FxBuildHasher.hash_one(format!("{outcome:?}")))
    }

    pub(super) fn summary(&self, suite: &Suite) -> Summary {
        Summary {
            positions: self.positions.len() as u64,
            endings: self.endings.len() as u64,
            sometimes: suite.sometimes.iter().map(|(name, _)| *name).zip(self.sometimes.clone()).collect(),
            secrets: suite.entry.meta().laws.secrets.iter().cloned().zip(self.secrets.clone()).collect(),
            ..self.counts.clone()
        }
    }
}

fn insert(hashes: &mut FxHashSet<u64>, value: impl Hash) {
    if hashes.len() < MAX_COUNTED {
        hashes.insert(FxBuildHasher.hash_one(value));
    }
}
