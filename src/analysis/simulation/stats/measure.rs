//! One of a game's own figures, over many games.

use crate::PlayError;
use crate::analysis::floats::widen;
use crate::analysis::simulation::scores::Scores;
use crate::outcome::MAX_SCORE;

/// The values that a [measure](crate::Entry::measure) or a [counter](crate::Entry::counter) had.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    name: String,
    sums: Scores,
    range: [f64; 2],
}

impl Measure {
    pub(super) fn new(name: String) -> Self {
        Self { name, sums: Scores::default(), range: [f64::INFINITY, f64::NEG_INFINITY] }
    }

    #[inline]
    pub(super) fn add(&mut self, value: f64) -> Result<(), PlayError> {
        if value.abs() > MAX_SCORE {
            return Err(PlayError::Rules("a measure is beyond ±10⁹"));
        }
        if !value.is_nan() {
            self.sums.add(value);
            // Adding 0 turns a -0 into 0, so that the order of the games cannot choose between them.
            self.widen([value + 0.0; 2]);
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.sums += other.sums;
        self.widen(other.range);
    }

    #[inline]
    fn widen(&mut self, range: [f64; 2]) {
        self.range = widen(self.range, range);
    }

    /// The name under which it was declared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of games in which it was not NaN.
    pub fn games(&self) -> u64 {
        self.sums.games()
    }

    /// The mean, which needs one game.
    pub fn mean(&self) -> Option<f64> {
        self.sums.mean()
    }

    /// A 95% interval for the true mean, low end first. It is made as [a score's](crate::analysis::Share::score_interval) is.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.sums.interval()
    }

    /// The sample standard deviation, which needs two games.
    pub fn standard_deviation(&self) -> Option<f64> {
        self.sums.variance().map(f64::sqrt)
    }

    /// The lowest value and the highest, which need one game.
    pub fn range(&self) -> Option<[f64; 2]> {
        (self.games() > 0).then_some(self.range)
    }
}
