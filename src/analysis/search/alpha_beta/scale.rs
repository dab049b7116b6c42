//! The values that a search gives to finished games.

use super::budget::Stop;
use crate::{Outcome, Seat};

/// How far a sure win or loss lies outside 0 to 1, so that no evaluation can equal it.
const MARGIN: f64 = 1e-12;

/// Turns outcomes into values for one seat. Whether a game is played for shares shows only at its first ending.
pub(super) struct Scale {
    seat: Seat,
    seats: usize,
    /// The share that has the value 0, which is what a position gets if there is no evaluation.
    zero_share: f64,
    /// The lowest and the highest value that a position can have.
    pub(super) range: [f64; 2],
    first_ending: Option<Outcome>,
    requires_constant_sum: bool,
}

impl Scale {
    pub(super) fn new(seat: Seat, seats: usize, has_evaluation: bool, requires_constant_sum: bool) -> Self {
        let zero_share = if has_evaluation { 0.0 } else { 1.0 / seats.max(2) as f64 };
        let range = [f64::NEG_INFINITY, f64::INFINITY];
        Self { seat, seats, zero_share, range, first_ending: None, requires_constant_sum }
    }

    fn of_share(&self, share: f64) -> f64 {
        share - self.zero_share + MARGIN * (2.0 * share - 1.0)
    }

    pub(super) fn value(&mut self, outcome: &Outcome) -> Result<f64, Stop> {
        if self.first_ending.is_none() && !outcome.plays_for_scores() {
            self.range = [0.0, 1.0].map(|share| self.of_share(share));
        }
        let first = self.first_ending.get_or_insert_with(|| outcome.clone());
        if self.requires_constant_sum {
            if !outcome.suits(self.seats) || outcome.scoring() != first.scoring() {
                return Err(Stop::Outcome);
            }
            let [sum, first_sum] = [outcome, first].map(|outcome| outcome.payoffs().iter().sum::<f64>());
            if (sum - first_sum).abs() > 1e-9 * outcome.payoffs()[0].abs().max(1.0) {
                return Err(Stop::SumVaries);
            }
        }
        let payoff = *outcome.payoffs().get(self.seat).ok_or(Stop::Outcome)?;
        Ok(if outcome.plays_for_scores() { payoff } else { self.of_share(payoff) })
    }

    /// The payoff that a value stands for, unless nothing has shown the game's units.
    pub(super) fn payoff(&self, value: f64) -> Option<f64> {
        match &self.first_ending {
            Some(ending) if !ending.plays_for_scores() => {
                let [low, high] = self.range;
                Some(((value - low) / (high - low)).clamp(0.0, 1.0))
            }
            None if self.zero_share > 0.0 => None,
            _ => Some(value),
        }
    }
}
