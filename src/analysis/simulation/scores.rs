//! A player's mean score, with a confidence interval.

use std::ops::AddAssign;

use distrs::StudentsT;

use super::interval::reach;

/// Scores are summed in whole units of this size, so the order of the games cannot change a digit.
const UNIT: f64 = 1e9;
/// How many standard deviations from the mean a score must be for Student's interval to be too short on its side.
const OUTLIER: f64 = 5.0;

/// One player's scores over many games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scores {
    games: u64,
    sum: i128,
    /// The high and low 64 bits of each square, summed apart so that neither overflows.
    squares: [u128; 2],
    /// The lowest and the highest.
    range: [i64; 2],
}

impl Default for Scores {
    fn default() -> Self {
        Self { games: 0, sum: 0, squares: [0; 2], range: [i64::MAX, i64::MIN] }
    }
}

impl Scores {
    #[inline]
    pub(crate) fn add(&mut self, score: f64) {
        self.add_many(score, 1);
    }

    /// Counts this number of games, which is not 0, with one score.
    #[inline]
    pub(crate) fn add_many(&mut self, score: f64, games: u64) {
        let units = round(score * UNIT);
        let square = u128::from(units.unsigned_abs()).pow(2);
        let squares = [square >> 64, u128::from(square as u64)].map(|half| half * u128::from(games));
        *self += Self { games, sum: i128::from(units) * i128::from(games), squares, range: [units; 2] };
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    pub(crate) fn mean(&self) -> Option<f64> {
        (self.games > 0).then(|| self.sum as f64 / self.games as f64 / UNIT)
    }

    /// Student's t interval at 95%, widened towards an outlier.
    ///
    /// Games that all had one score say nothing of how large a rare one could be, and so give no interval.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        let (games, mean, variance) = (self.games as f64, self.mean()?, self.variance()?);
        let student = StudentsT::ppf(0.975, games - 1.0) * (variance / games).sqrt();
        let [below, above] = self.range.map(|end| match (end as f64 / UNIT - mean).abs() {
            room if room > OUTLIER * variance.sqrt() => student.max(reach(games, variance, room)),
            _ => student,
        });
        (self.range[0] < self.range[1]).then_some([mean - below, mean + above])
    }

    /// The sample variance, which needs two games.
    pub(crate) fn variance(&self) -> Option<f64> {
        (self.games > 1).then(|| self.squared_deviations() / (UNIT * UNIT) / (self.games as f64 - 1.0))
    }

    /// The sum of the squared distances from the mean, in units.
    fn squared_deviations(&self) -> f64 {
        let ([high, low], sum) = (self.squares, self.sum);
        let estimate =
            high as f64 * (1u128 << 64) as f64 + low as f64 - (sum as f64).powi(2) / self.games as f64;
        if estimate > (1u128 << 120) as f64 {
            return estimate;
        }
        // Large scores that differ little cancel in that estimate. The result fits 128 bits, so wrapping gives it exactly.
        let (mean, rest) = (sum / i128::from(self.games), sum % i128::from(self.games));
        (high << 64).wrapping_add(low).wrapping_sub(mean.wrapping_mul(sum + rest) as u128) as f64
    }
}

/// As `f64::round`, which without SSE4 is a call that whole numbers need not make.
#[inline(always)]
fn round(number: f64) -> i64 {
    let whole = number as i64;
    if whole as f64 == number { whole } else { number.round() as i64 }
}

impl AddAssign for Scores {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.sum += other.sum;
        self.squares = [0, 1].map(|half| self.squares[half] + other.squares[half]);
        self.range = [self.range[0].min(other.range[0]), self.range[1].max(other.range[1])];
    }
}

#[cfg(test)]
mod tests {
    use super::Scores;

    #[test]
    fn the_interval_is_right_for_scores_of_any_size() {
        for (offset, step) in [(0.0, 1.0), (9e8, 1.0), (-9e8, 0.5), (0.0, 4e8)] {
            let mut scores = Scores::default();
            (0..1000).for_each(|game| scores.add(offset + step * f64::from(game % 5 - 2)));
            // The variance is 2 steps squared, and t is 1.9623.
            let [low, high] = scores.interval().unwrap();
            assert!(((high - low) / 2.0 / step - 1.9623 * (2.0f64 / 999.0).sqrt()).abs() < 1e-5, "{offset}");
            assert_eq!(scores.mean(), Some(offset));
        }
    }
}
