//! A player's mean share of the wins, and how sure it is.

use std::ops::AddAssign;

/// Shares are summed in whole units of this size, so the order of the games cannot change a
/// digit. A win split among up to sixteen is exact.
const UNIT: f64 = 720_720.0 * 4096.0;

/// One player's results over many games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    games: u64,
    sum: u128,
    squares: u128,
}

impl Share {
    #[inline]
    pub(crate) fn add(&mut self, share: f64) {
        let units = u64::from((share * UNIT + 0.5) as u32);
        self.games += 1;
        self.sum += u128::from(units);
        self.squares += u128::from(units * units);
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The mean share, or 0 before the first game.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / UNIT / self.games.max(1) as f64
    }

    /// A 95% interval for the true share, low end first.
    ///
    /// It is Wilson's, so it is honest at 0 and 1, narrowed as far as ties and points vary less than wins.
    pub fn interval(&self) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        if self.games == 0 {
            return [0.0, 1.0];
        }
        let (games, mean) = (self.games as f64, self.mean());
        let (variance, most) =
            ((self.squares as f64 / (UNIT * UNIT) / games - mean * mean).max(0.0), mean * (1.0 - mean));
        // Ties and points vary less than wins and losses do. One game's worth of doubt about that
        // keeps a short run of equal shares from looking certain.
        let spread = if most > 0.0 { (games * variance / most + 1.0) / (games + 1.0) } else { 1.0 };
        let pull = Z * Z * spread / games;
        let centre = (mean + pull / 2.0) / (1.0 + pull);
        let reach = (pull * most + pull * pull / 4.0).sqrt() / (1.0 + pull);
        [(centre - reach).clamp(0.0, mean), (centre + reach).clamp(mean, 1.0)]
    }
}

/// Pools the results of two runs.
impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}
