//! Why a journal cannot be used.

use std::io;
use std::path::{Path, PathBuf};

use crate::SpecError;

/// Why a journal cannot be used. One that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// Reading or writing failed.
    #[error("{}: {error}", .path.display())]
    #[non_exhaustive]
    Io {
        /// The journal.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// Another process is writing it.
    #[error("{} is being written by another tournament", .path.display())]
    #[non_exhaustive]
    Busy {
        /// The journal.
        path: PathBuf,
    },
    /// A line is not what a journal holds.
    #[error("{}, line {line}: {problem}", .path.display())]
    #[non_exhaustive]
    Damaged {
        /// The journal.
        path: PathBuf,
        /// Which line, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// The journal belongs to a tournament with other settings.
    #[error("{} is the journal of another tournament: {difference}", .path.display())]
    #[non_exhaustive]
    Mismatch {
        /// The journal.
        path: PathBuf,
        /// The first setting that differs, in words.
        difference: String,
    },
    /// Some submissions are not those whose games the journal has.
    #[error("{} has games of another version of {changes}; to go on with it, put the old files back. A new version plays with --gauntlet in a journal of its own, and replaces the old one under --pool", .path.display())]
    #[non_exhaustive]
    Resubmitted {
        /// The journal.
        path: PathBuf,
        /// Each entrant, with a file that differs.
        changes: String,
    },
    /// Some journals cannot be rated together, for this reason.
    #[error("these journals cannot be pooled: {0}")]
    Pool(String),
    /// Another program wrote into the journal while a tournament was adding to it.
    #[error("{} was changed by another program during the tournament; run it again to play the games that it lacks", .path.display())]
    #[non_exhaustive]
    Changed {
        /// The journal.
        path: PathBuf,
    },
    /// No journal has a player that was to be left out.
    #[error(transparent)]
    NoSuchPlayer(SpecError),
    /// The journal does not have the game asked for.
    #[error("{} has no game {number}", .path.display())]
    #[non_exhaustive]
    NoSuchGame {
        /// The journal.
        path: PathBuf,
        /// The game.
        number: u64,
    },
}

impl JournalError {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        |error| Self::Io { path: path.into(), error }
    }
}
