//! Standing for a whole row of values by one number: how far the first seat's side is ahead.

use super::super::iteration::NEGLIGIBLE;
use super::super::values::Values;
use crate::analysis::floats::{EMPTY, widen};
use crate::teams::Teams;
use crate::{Outcome, Seat};

/// A row is a constant, plus the number times `slopes`. It notes every row that it reads, to check that.
#[derive(Clone)]
pub(super) struct Gauge {
    /// For each column: 1 for the payoffs of the first side, -1 for those of the other, and otherwise 0.
    slopes: Vec<f64>,
    first_payoff: usize,
    seats: usize,
    scoring: (bool, bool),
    is_symmetric: bool,
    /// The lowest and the highest constant that each column has needed.
    constants: Vec<[f64; 2]>,
    scale: f64,
    /// The sizes of the numbers of results that are certain.
    certain: Vec<f64>,
    pub(super) has_points: bool,
}

impl Gauge {
    /// There is none for more than two sides, or before an ending has shown what the rows hold.
    pub(super) fn new(values: &Values, teams: &Teams, is_symmetric: bool) -> Option<Self> {
        let (seats, first_payoff, mut slopes) =
            (values.seats, values.payoff_column(0), vec![0.0; values.columns]);
        let rival = (0..seats).find(|&seat| !teams.are_together(0, seat));
        for seat in 0..seats {
            let is_rival = rival.is_some_and(|rival| teams.are_together(rival, seat));
            *slopes.get_mut(first_payoff + seat)? =
                if is_rival { -1.0 } else { teams.are_together(0, seat).then_some(1.0)? };
        }
        let (constants, scoring) = (vec![EMPTY; slopes.len()], values.scoring());
        // A bound on the scores says nothing of a drift.
        (!values.has_drifts()).then(|| Self {
            slopes,
            first_payoff,
            seats,
            scoring,
            is_symmetric,
            constants,
            scale: 1.0,
            certain: Vec::new(),
            has_points: false,
        })
    }

    /// Whether a seat raises the number or lowers it. That is also what becomes of it if the table is turned by so many seats.
    #[inline]
    pub(super) fn sign(&self, seat: Seat) -> f64 {
        self.slopes[self.first_payoff + seat]
    }

    #[inline]
    pub(super) fn read(&mut self, row: &[f64], is_certain: bool) -> f64 {
        let number =
            row.iter().zip(&self.slopes).map(|(value, slope)| value * slope).sum::<f64>() / self.seats as f64;
        for ((range, slope), value) in
            self.constants.iter_mut().zip(&self.slopes).zip(row.iter().chain([&0.0]))
        {
            *range = widen(*range, [value - slope * number; 2]);
        }
        self.scale = self.scale.max(number.abs());
        self.certain
            .extend((is_certain && self.certain.last() != Some(&number.abs())).then_some(number.abs()));
        number
    }

    /// There is no number for an outcome that is invalid.
    pub(super) fn read_ending(&mut self, outcome: &Outcome) -> Option<f64> {
        (outcome.suits(self.seats) && outcome.scoring() == self.scoring)
            .then(|| self.read(outcome.values(), true))
    }

    /// The number for each seat's points, if one side's gain is the other's loss.
    pub(super) fn read_points(&mut self, points: impl Fn(Seat) -> f64) -> Option<f64> {
        self.has_points = true;
        (self.scoring.1 && (0..self.seats).all(|seat| points(seat) == self.sign(seat) * points(0)))
            .then(|| points(0))
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (range, &other) in self.constants.iter_mut().zip(&other.constants) {
            *range = widen(*range, other);
        }
        self.scale = self.scale.max(other.scale);
        self.certain.extend(&other.certain);
        self.has_points |= other.has_points;
    }

    /// The most by which a row that was read differs from what its number gives.
    pub(super) fn spread(&self) -> f64 {
        // With symmetry a row may have been read for any turn of the table.
        let size = if self.is_symmetric { self.seats } else { 1 };
        let width = |columns: &[[f64; 2]]| {
            let [low, high] = columns.iter().copied().fold(EMPTY, widen);
            high - low
        };
        self.constants.chunks(size).map(width).fold(0.0, f64::max)
    }

    pub(super) fn holds(&self) -> bool {
        self.spread() <= NEGLIGIBLE * self.scale
    }

    pub(super) fn write(&self, number: f64, row: &mut [f64]) {
        for ((value, [low, high]), slope) in row.iter_mut().zip(&self.constants).zip(&self.slopes) {
            *value = low.midpoint(*high) + slope * number;
        }
    }

    /// Call it before [`may_be_certain`](Self::may_be_certain).
    pub(super) fn sort(&mut self) {
        self.certain.sort_by(f64::total_cmp);
        self.certain.dedup();
    }

    pub(super) fn may_be_certain(&self, number: f64, error: f64) -> bool {
        let margin = 2.0 * error + 1e-12 * self.scale;
        let next = self.certain.partition_point(|&certain| certain < number.abs() - margin);
        self.certain.get(next).is_some_and(|&certain| certain <= number.abs() + margin)
    }
}
