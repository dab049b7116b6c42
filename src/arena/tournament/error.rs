//! Why a tournament stops.

use std::io;

use crate::arena::JournalError;
use crate::{SpecError, text};

/// Why a tournament stopped. Its journal keeps every game that was finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// The settings are invalid.
    #[error(transparent)]
    Settings(#[from] SpecError),
    /// The journal cannot be used.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// The system refused a socket, a process, a thread or a seed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The rules themselves failed in a game, or it never ended.
    #[error("game {number} could not be finished: {problem}")]
    #[non_exhaustive]
    Game {
        /// Which game, from 1.
        number: u64,
        /// What happened.
        problem: String,
    },
    /// The shell cannot find or run some players' commands. No game was played.
    #[error("the shell cannot run the command of {}, so no game was played", text::joined(.players, ", "))]
    #[non_exhaustive]
    Unrunnable {
        /// Their names.
        players: Vec<String>,
    },
    /// Some programs that started when the tournament began do not start now. See [`Tournament::forfeit_absent`](crate::arena::Tournament::forfeit_absent).
    #[error("{unplayed} games are unplayed, since {} cannot be started here: {problem}", text::joined(.players, ", "))]
    #[non_exhaustive]
    NotStarted {
        /// Their names.
        players: Vec<String>,
        /// Why the first does not start.
        problem: String,
        /// How many games are left.
        unplayed: u64,
    },
    /// Some remote players have left, and not come back. See [`Tournament::forfeit_absent`](crate::arena::Tournament::forfeit_absent).
    #[error("{unplayed} games are unplayed, since these players have not come back: {}", text::joined(.players, ", "))]
    #[non_exhaustive]
    Absent {
        /// Their names.
        players: Vec<String>,
        /// How many games are left.
        unplayed: u64,
    },
}
