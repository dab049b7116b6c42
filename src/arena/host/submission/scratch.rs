//! A private folder for unpacked and built submissions, which is removed however the host ends.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::arena::private;

/// It waits for its input to close. A build may have left folders that cannot be written to.
const WATCHDOG: &str = r#"trap '' HUP INT QUIT TERM; read -r _; chmod -R u+rwx "$1"; rm -rf "$1""#;

pub(super) struct Scratch {
    /// Without links.
    path: PathBuf,
    watchdog: Option<Child>,
    _folder: TempDir,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        // With this program's name in the path, `pkill -f` would end the watchdog too.
        let folder = private::temporary_folder("submissions-")?;
        let (path, mut watchdog) = (folder.path().canonicalize()?, Command::new("sh"));
        watchdog.args(["-c", WATCHDOG, "watchdog"]).arg(&path);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut watchdog, 0);
        Ok(Self { path, watchdog: cfg!(unix).then(|| watchdog.spawn()).transpose()?, _folder: folder })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // `wait` closes the watchdog's input.
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}
