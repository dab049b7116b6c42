//! Players that are external programs, and tournaments that go on when those fail.
//!
//! [`Outsider`] seats a program at any table, [`Tournament`] runs many tables and writes a
//! journal, [`Standings`] reads journals, and [`Guest`] is a client of another program's tournament.
//! `docs/protocols.md` describes what goes over the wire.

mod client;
mod host;
mod journal;
mod private;
mod protocol;
mod standings;
mod tournament;

pub use client::session::Visit;
pub use client::{Guest, GuestError};
pub use host::player::Outsider;
pub use host::sandbox::Sandbox;
pub use host::tokens::Tokens;
pub use host::transport::LONGEST_LINE;
pub use journal::{JournalError, read_game, read_games};
pub use protocol::dialect::Dialect;
pub use standings::{Meeting, Row, Standings};
pub use tournament::player_check::Audition;
pub use tournament::{Tournament, TournamentError};

pub(crate) use journal::{Reader, is_journal};
pub(crate) use {
    host::lobby::{Listener, Lobby, RemotePlayers},
    host::{
        launcher::{Launcher, Sandboxed},
        logs::Logs,
        news::News,
        program::Program,
        timer::TimeLimits,
        transport::tune_socket,
    },
    journal::{MAX_ENTRANTS, MAX_GAMES, MAX_SHARDS, refuse_journal},
    protocol::{Protocol, dialect::erase as erase_dialect},
    tournament::{
        Config as TournamentConfig,
        player_check::first_foul,
        shards::{ShardFolder, Shards},
    },
};
pub(crate) use {journal::Summary, standings::tally::Tally};

#[cfg(fuzzing)]
pub use protocol::json::fuzz_reply;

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
