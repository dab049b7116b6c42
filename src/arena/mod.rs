//! Players that are external programs, and tournaments that go on when those fail.
//!
//! [`Outsider`] seats a program at any table, [`Tournament`] runs many tables and writes a
//! journal, [`Standings`] reads journals, and [`Guest`] is a client of another program's tournament.
//! `docs/reference/protocols.md` describes what goes over the wire.

mod client;
mod host;
mod journal;
mod news;
mod paths;
pub(crate) mod private;
mod protocol;
mod recorder;
mod standings;
mod tournament;

pub use client::Guest;
pub use host::outsider::Outsider;
pub use host::sandbox::Sandbox;
#[cfg(fuzzing)]
pub use host::submission::fuzz_zip;
pub use host::tokens::Tokens;
pub use journal::{JournalError, read_game, read_games};
pub use protocol::dialect::Dialect;
pub use protocol::json::MAX_LINE_BYTES;
#[cfg(fuzzing)]
pub use protocol::json::fuzz_reply;
pub use protocol::visit::{GuestError, Visit};
pub use standings::{Meeting, Pairing, Row, Standings};
pub use tournament::audition::Audition;
pub use tournament::{Tournament, TournamentError};
pub(crate) use {
    host::lobby::{Listener, Lobby, RemotePlayers},
    host::{
        launcher::Launcher, logs, program::Program, shell, submission::Class, timer::TimeLimits,
        transport::tune_socket,
    },
    journal::{MAX_ENTRANTS, MAX_GAMES, MAX_SHARDS, Reader, Summary, is_blank, is_journal, refuse_journal},
    news::News,
    paths::in_path,
    protocol::{Protocol, dialect::erase as erase_dialect},
    recorder::Recorder,
    standings::{
        journals::{Counted, Journals},
        tally::Tally,
    },
    tournament::audition::AUDITION_GAMES,
    tournament::shards::{ShardFolder, Shards},
};
