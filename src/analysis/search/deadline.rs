//! When a search must stop.

use std::time::{Duration, Instant};

/// The end of the search's own time, or the table's deadline if that comes first.
pub(super) fn earlier_deadline(time: Option<Duration>, deadline: Option<Instant>) -> Option<Instant> {
    time.and_then(|time| Instant::now().checked_add(time)).into_iter().chain(deadline).min()
}
