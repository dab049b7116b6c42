//! A player's mean score, with a confidence interval.

use std::ops::AddAssign;

/// Scores are summed in whole units of this size, so the order of the games cannot change a digit.
const UNIT: f64 = 1e9;

/// One player's scores over many games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scores {
    games: u64,
    sum: i128,
    /// The high and low 64 bits of each square, summed apart so that neither overflows.
    squares: [u128; 2],
}

impl Scores {
    pub(super) fn add(&mut self, score: f64) {
        let units = (score * UNIT).round() as i64;
        let square = u128::from(units.unsigned_abs()).pow(2);
        *self += Self { games: 1, sum: units.into(), squares: [square >> 64, u128::from(square as u64)] };
    }

    pub(super) fn mean(&self) -> Option<f64> {
        (self.games > 0).then(|| self.sum as f64 / self.games as f64 / UNIT)
    }

    /// Student's t interval at 95%, which needs two games.
    pub(super) fn interval(&self) -> Option<[f64; 2]> {
        let (games, mean) = (self.games as f64, self.mean().filter(|_| self.games > 1)?);
        let squares =
            (self.squares[0] as f64 * (1u128 << 64) as f64 + self.squares[1] as f64) / (UNIT * UNIT);
        let variance = (squares - games * mean * mean).max(0.0) / (games - 1.0);
        let half_width = t_quantile(games - 1.0) * (variance / games).sqrt();
        Some([mean - half_width, mean + half_width])
    }
}

/// The 97.5% point of Student's t distribution, to within 2%.
///
/// It is a series in one over the degrees of freedom, whose last term is fitted to one degree.
fn t_quantile(degrees: f64) -> f64 {
    [2.996, 2.556, 2.822, 2.372, 1.959_964].iter().fold(0.0, |sum, term| sum / degrees + term)
}

impl AddAssign for Scores {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.sum += other.sum;
        self.squares = [0, 1].map(|half| self.squares[half] + other.squares[half]);
    }
}
