//! The file that holds a solution. `docs/reference/formats.md` describes it.
//!
//! It is a header and then parts, which are only ever added to the end. So a solve that is killed leaves all but its last part whole.
//! What the parts hold is up to each solver.

pub(crate) mod digest;
mod header;
mod reader;
mod saver;

use std::io;
use std::path::PathBuf;

pub(crate) use header::Header;
#[cfg(feature = "learning")]
pub(crate) use header::spec;
pub(crate) use reader::{Part, SolutionFile};
pub(crate) use saver::Saver;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a solution that `solve --save` wrote")]
    Foreign,
    #[error("this solution is in format {0}, newer than this program's {ours}; upgrade to open it", ours = header::VERSION)]
    Newer(u64),
    #[error("this is a solution of {saved}, and not of {ours}")]
    OtherGame { saved: String, ours: String },
    #[error(
        "this solution is for version {saved} of the rules, and the game now has version {ours}; solve it again"
    )]
    OtherVersion { saved: u32, ours: u32 },
    #[error("the game's rules have changed since this solution was saved; solve it again")]
    OtherRules,
    #[error("this solution is damaged; solve the game again")]
    Damaged,
    #[error("this solution is unfinished or cut short; repeat `solve --save` to finish it")]
    Unfinished,
    #[error("to replace it, the solver must first write {0}: {1}")]
    Draft(PathBuf, Box<Self>),
    #[error("another solve is writing this file")]
    Locked,
    #[error("a view or an action cannot be written as JSON: {0}")]
    Json(#[from] serde_json::Error),
}

/// Reads JSON that a solution file holds.
pub(super) fn parse<'a, T: serde::Deserialize<'a>>(json: &'a [u8]) -> Result<T, FileError> {
    serde_json::from_slice(json).map_err(|_| FileError::Damaged)
}

pub(super) fn require(is_sound: bool) -> Result<(), FileError> {
    if is_sound { Ok(()) } else { Err(FileError::Damaged) }
}
