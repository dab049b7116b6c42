//! Looking ahead from one position, by alpha-beta or by Monte Carlo tree search.

pub(crate) mod alpha_beta;
mod counts;
pub(crate) mod mcts;
pub(crate) mod minimax;

use std::time::{Duration, Instant};

/// The end of the search's own time, or the table's deadline if that comes first.
fn earlier_deadline(time: Option<Duration>, deadline: Option<Instant>) -> Option<Instant> {
    time.and_then(|time| Instant::now().checked_add(time)).into_iter().chain(deadline).min()
}
