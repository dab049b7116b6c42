//! Errors, and their exit codes.

use std::fmt::Display;
use std::io;
use std::path::Path;

use super::progress::note;
use crate::arena::{GuestError, JournalError, TournamentError};
use crate::{SpecError, text};

/// Why a command stopped, and with which exit code.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: u8,
    message: String,
}

impl Error {
    /// The call was wrong: exit code 2.
    pub fn usage(message: impl Display) -> Self {
        Self { code: 2, message: message.to_string() }
    }

    /// A check or a run failed: exit code 1.
    pub fn failed(message: impl Display) -> Self {
        Self { code: 1, message: message.to_string() }
    }

    /// A run failed because of this file.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::failed(format!("{}: {problem}", path.display()))
    }

    /// Whether the call was wrong.
    pub fn is_usage(&self) -> bool {
        self.code == 2
    }

    /// The first failure among the results of steps that have all been tried. A closed pipe hides no later one.
    pub(super) fn first<const N: usize>(results: [Result<(), Self>; N]) -> Result<(), Self> {
        results.into_iter().filter_map(Result::err).min_by_key(|error| error.code == 0).map_or(Ok(()), Err)
    }

    /// The same error, with words before its message.
    pub(super) fn context(self, words: impl Display) -> Self {
        Self { message: format!("{words}, {}", self.message), ..self }
    }

    /// Prints it, and gives the exit code.
    pub(super) fn report(self) -> u8 {
        if self.code != 0 {
            note(&format!("error: {}", text::quote(&self.message)));
        }
        self.code
    }
}

/// A closed pipe, as under `| head`, ends the program with exit code 0 and no message.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self { code: (error.kind() != io::ErrorKind::BrokenPipe).into(), message: error.to_string() }
    }
}

impl From<SpecError> for Error {
    fn from(error: SpecError) -> Self {
        Self::usage(error)
    }
}

impl From<JournalError> for Error {
    fn from(error: JournalError) -> Self {
        Self::failed(error)
    }
}

impl From<TournamentError> for Error {
    fn from(error: TournamentError) -> Self {
        match error {
            TournamentError::Settings(error) => error.into(),
            TournamentError::Journal(error @ JournalError::Mismatch { .. }) => {
                Self::failed(format!("{error}; repeat the first command to resume it, or name a new file"))
            }
            TournamentError::Absent { .. } | TournamentError::NotStarted { .. } => Self::failed(format!(
                "{error}; repeat the command when they are ready, or add --forfeit-absent to count their games as fouls"
            )),
            error => Self::failed(error),
        }
    }
}

impl From<GuestError> for Error {
    fn from(error: GuestError) -> Self {
        match error {
            GuestError::Io(error) => error.into(),
            error => Self::failed(error),
        }
    }
}
