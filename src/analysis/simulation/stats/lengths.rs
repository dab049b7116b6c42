//! How many games had each length.

use std::ops::RangeInclusive;

use crate::analysis::simulation::scores::Scores;

/// The lengths of many games, in actions. Its figures are 0 if there were no games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lengths {
    /// The games of each length, up to the longest.
    games: Vec<u64>,
}

impl Lengths {
    #[inline]
    pub(super) fn add(&mut self, length: usize, games: u64) {
        if length >= self.games.len() {
            self.games.resize(length + 1, 0);
        }
        self.games[length] += games;
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.games.iter().enumerate().for_each(|(length, &games)| self.add(length, games));
    }

    fn sums(&self) -> Scores {
        let mut sums = Scores::default();
        let played = self.games.iter().enumerate().filter(|(_, games)| **games > 0);
        played.for_each(|(length, &games)| sums.add_many(length as f64, games));
        sums
    }

    /// The mean length.
    pub fn mean(&self) -> f64 {
        self.sums().mean().unwrap_or(0.0)
    }

    /// A 95% interval for the true mean, low end first. It is made as [a score's](crate::analysis::Share::score_interval) is.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.sums().interval()
    }

    /// The least length that some game had, and that at least `percent` of the games did not exceed.
    pub fn percentile(&self, percent: u8) -> usize {
        let total: u64 = self.games.iter().sum();
        let (wanted, mut seen) = ((u128::from(total) * u128::from(percent)).div_ceil(100).max(1), 0);
        let reaches = |&games: &u64| {
            seen += u128::from(games);
            seen >= wanted
        };
        self.games.iter().position(reaches).unwrap_or(self.max())
    }

    /// The length of the longest game.
    pub fn max(&self) -> usize {
        self.games.len().saturating_sub(1)
    }

    /// The games in each of at most `bins` equal ranges, of a round width, which cover every length. There are at least 2 bins.
    pub fn histogram(&self, bins: usize) -> Vec<(RangeInclusive<usize>, u64)> {
        let (shortest, longest) = (self.percentile(0), self.max());
        let widths = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
        let fits = |width: &usize| longest / width - shortest / width < bins.max(2);
        let width = widths.into_iter().find(fits).unwrap_or(1);
        let bin =
            |(index, games): (usize, &[u64])| (index * width..=index * width + width - 1, games.iter().sum());
        self.games.chunks(width).enumerate().skip(shortest / width).map(bin).collect()
    }
}
