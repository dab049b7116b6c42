//! Outside players, and tournaments that survive them.
//!
//! [`Outsider`] seats a program at any table, [`Tournament`] runs many tables and writes a
//! journal, [`Standings`] reads journals, and [`Guest`] plays under somebody else's host.
//! `docs/protocols.md` describes what goes over the wire.

mod audition;
mod child;
mod connection;
mod dialect;
mod dispatch;
mod guest;
mod hall;
mod journal;
mod link;
mod lobby;
mod outsider;
mod protocol;
mod rating;
mod referee;
mod schedule;
mod standings;
mod tally;
mod tokens;
mod tournament;
mod visit;
mod writer;

pub use audition::Audition;
pub use dialect::Dialect;
pub use guest::{Guest, GuestError};
pub use journal::{JournalError, read_game, read_games};
pub use link::LONGEST_LINE;
pub use outsider::Outsider;
pub use standings::{Meeting, Row, Standings};
pub use tokens::Tokens;
pub use tournament::{Tournament, TournamentError};
pub use visit::Visit;

#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use journal::is_journal;
#[cfg(feature = "cli")]
pub(crate) use journal::{MOST_ENTRANTS, MOST_GAMES, MOST_SHARDS};
#[cfg(feature = "web")]
pub(crate) use {journal::Reader, tally::Follower};

#[cfg(fuzzing)]
pub use protocol::fuzz_reply;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on one table must not stop the others, so poison is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a closure however its scope ends.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
