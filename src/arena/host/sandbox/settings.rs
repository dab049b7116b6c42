//! Who runs in the sandbox, and what they may use.

use std::path::PathBuf;

use crate::arena::journal::Sandboxed;

const DEFAULT_MEMORY: u64 = 1 << 30;

/// Confines programs with bubblewrap, on Linux. `docs/guides/sandbox.md` says what that protects against.
///
/// ```no_run
/// use tabletop::arena::{Sandbox, Tournament};
/// use tabletop::{games::pig, players::Roster};
///
/// let setup = pig::entry().setup("")?;
/// let entrants = Roster::new(&setup).lineup(["random", "exec:python3 player.py"])?;
/// let sandbox = Sandbox::new().memory(256 << 20).hide("grades.csv");
/// Tournament::new(&setup, entrants, 100).sandbox(sandbox).run("cup.jsonl")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sandbox {
    /// `None` for the submissions, and for those whom a journal has had in its sandbox.
    pub(crate) players: Option<Sandboxed>,
    pub(crate) memory: Option<u64>,
    pub(crate) readable: Vec<PathBuf>,
    pub(super) hidden: Vec<PathBuf>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// A sandbox for every `exec:` player. It has 1 GiB of memory, and shows the system's programs, your Python and the player's own folder.
    pub fn new() -> Self {
        Self { players: Some(Sandboxed::All), ..Self::for_submissions() }
    }

    /// As [`new`](Self::new), but a plain `exec:` player runs as you. A tournament has this unless it is given another.
    pub(crate) fn for_submissions() -> Self {
        Self { players: None, memory: None, readable: Vec::new(), hidden: Vec::new() }
    }

    /// No sandbox at all: even a submission can do all that you can.
    pub fn none() -> Self {
        Self { players: Some(Sandboxed::None), ..Self::for_submissions() }
    }

    /// The most bytes that one player's processes may have in use together.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Lets players read this file or folder too, as for an interpreter.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.readable.push(path.into());
        self
    }

    /// Keeps this file or folder from players, wherever it lies. It need not exist yet.
    pub fn hide(mut self, path: impl Into<PathBuf>) -> Self {
        self.hidden.push(path.into());
        self
    }

    /// Whether a program runs in it.
    pub(crate) fn covers(&self, is_submission: bool) -> bool {
        self.players.unwrap_or_default() >= if is_submission { Sandboxed::Entrants } else { Sandboxed::All }
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }
}
