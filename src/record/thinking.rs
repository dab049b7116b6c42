//! The time that an outside player has taken for its moves.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The times are whole microseconds, so that their sum does not depend on the order of the games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thinking {
    pub(crate) moves: u64,
    total_us: u64,
    longest_us: u64,
}

impl Thinking {
    pub(crate) fn add(&mut self, time: Duration) {
        let time = time.as_micros() as u64;
        self.merge(&Self { moves: 1, total_us: time, longest_us: time });
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total_us = self.total_us.saturating_add(other.total_us);
        self.longest_us = self.longest_us.max(other.longest_us);
    }

    /// The mean and the longest time for a move, in milliseconds, if there was a move.
    pub(crate) fn milliseconds(&self) -> Option<[f64; 2]> {
        let mean = self.total_us.checked_div(self.moves)?;
        Some([mean, self.longest_us].map(|time| time as f64 / 1000.0))
    }
}
