//! Running a player under bubblewrap.

mod bwrap;
mod monitor;
mod mounts;
mod python;

use std::path::PathBuf;

pub(super) use bwrap::{Bubblewrap, Confinement, Watch};

const DEFAULT_MEMORY: u64 = 1 << 30;

/// Confines programs with bubblewrap, on Linux. `docs/sandbox.md` says what that protects against.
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
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    pub(crate) memory: Option<u64>,
    pub(crate) readable: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
}

impl Sandbox {
    /// A sandbox with 1 GiB of memory, which shows the system's programs, your Python and the player's own folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most bytes that one player's processes may have in use together.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Lets players read this file or folder too, as for an interpreter.
    #[must_use]
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.readable.push(path.into());
        self
    }

    /// Keeps this file or folder from players, wherever it lies. It need not exist yet.
    #[must_use]
    pub fn hide(mut self, path: impl Into<PathBuf>) -> Self {
        self.hidden.push(path.into());
        self
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }
}
