//! A player's mean share of the wins, with a confidence interval.

use std::ops::AddAssign;

use super::interval::reach;
use super::scores::Scores;
use crate::{Outcome, Seat};

/// Shares are summed in whole units of this size, so the order of the games cannot change a
/// digit. A win split among up to sixteen is exact.
const UNIT: f64 = 720_720.0 * 4096.0;

/// One player's results over many games: its share, and its score if the game has scores.
///
/// ```
/// use tabletop::{analysis::Simulation, games::Pig, players::Random};
///
/// let first_seat = Simulation::new(Pig::default(), 100).run(1, || vec![Random, Random])?[0];
/// let [low, high] = first_seat.interval();
/// assert!(first_seat.games() == 100 && low < first_seat.mean() && first_seat.mean() < high);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    games: u64,
    sum: u128,
    squares: u128,
    /// How far the lowest share was below 1, and the highest above 0.
    extremes: [u32; 2],
    scores: Scores,
    /// If the results are exact, the number of games that only repeated those above.
    repeats: Option<u64>,
    /// Whether the share says nothing, and so is not shown to people: the game is for scores, and has no rivals.
    pub(crate) is_idle: bool,
    pub(super) drawn: u64,
}

impl Share {
    /// Counts a game in which the player had `seat`.
    #[inline]
    pub(crate) fn add(&mut self, outcome: &Outcome, seat: Seat) {
        if let Some(scores) = outcome.scores() {
            self.scores.add(scores[seat]);
        }
        self.add_share(outcome.shares()[seat]);
    }

    #[inline]
    pub(crate) fn add_share(&mut self, share: f64) {
        let units = (share * UNIT + 0.5) as u32;
        self.extremes = [self.extremes[0].max(UNIT as u32 - units), self.extremes[1].max(units)];
        let units = u64::from(units);
        self.games += 1;
        self.sum += u128::from(units);
        self.squares += u128::from(units * units);
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.games + self.repeats.unwrap_or(0)
    }

    /// How many of a simulation's games were [declared a draw for their length](crate::Draws::after).
    pub fn drawn(&self) -> u64 {
        self.drawn
    }

    /// Whether neither the rules nor the players used any chance. The results are then those of one game from each
    /// seating, and both ends of an interval are the result itself.
    pub fn is_exact(&self) -> bool {
        self.repeats.is_some()
    }

    /// Puts the results of one game from each seating in the place of these.
    pub(crate) fn make_exact(&mut self, once: Self) {
        *self = Self { repeats: Some(self.games - once.games), is_idle: self.is_idle, ..once };
    }

    /// The mean share, or 0 before the first game.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / UNIT / self.games.max(1) as f64
    }

    /// A 95% interval for the true share, low end first.
    ///
    /// It is Wilson's score interval. Ties and partial shares lower the variance, and the interval narrows to match,
    /// but it always allows for a few outright wins or losses that have not been seen yet.
    pub fn interval(&self) -> [f64; 2] {
        if self.games == 0 {
            return [0.0, 1.0];
        }
        if self.is_exact() {
            return [self.mean(); 2];
        }
        let (games, mean) = (self.games as f64, self.mean());
        let variance = (self.squares as f64 / (UNIT * UNIT) / games - mean * mean).max(0.0);
        let [lowest, highest] =
            [1.0 - f64::from(self.extremes[0]) / UNIT, f64::from(self.extremes[1]) / UNIT];
        let reach = |seen, possible| reach(games, variance, seen).max(reach(games, 0.0, possible));
        [(mean - reach(mean - lowest, mean)).max(0.0), (mean + reach(highest - mean, 1.0 - mean)).min(1.0)]
    }

    /// The mean score, if the game has scores.
    pub fn score(&self) -> Option<f64> {
        self.scores.mean()
    }

    /// A 95% interval for the true mean score, low end first. It needs two games whose scores differ.
    ///
    /// It is Student's t interval, widened towards a score that is rare and far from the rest.
    pub fn score_interval(&self) -> Option<[f64; 2]> {
        if self.is_exact() { self.score().map(|score| [score; 2]) } else { self.scores.interval() }
    }
}

/// Pools the results of two runs.
impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.repeats = match (self.games, other.games) {
            (0, _) => other.repeats,
            (_, 0) => self.repeats,
            _ => self.repeats.zip(other.repeats).map(|(ours, theirs)| ours + theirs),
        };
        self.drawn += other.drawn;
        self.is_idle |= other.is_idle;
        self.games += other.games;
        self.sum += other.sum;
        self.squares += other.squares;
        self.extremes = [0, 1].map(|end| self.extremes[end].max(other.extremes[end]));
        self.scores += other.scores;
    }
}
