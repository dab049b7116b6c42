//! A child's standard error: keeping its end for a foul's reason, and logging all of it.

use std::io::{ErrorKind, PipeReader, Read};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::logs::{Moment, PlayerLog};
use crate::sync::lock;
use crate::{PlayerError, text};

/// How much of the end is kept: enough for a traceback, or a compiler's last error.
const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 20;
/// What comes before that end in a reason.
const INTRODUCTION: &str = "; its standard error ends:";

pub(super) struct Stderr {
    pipe: PipeReader,
    /// Whoever reads the pipe holds this until what was read is logged.
    buffer: Mutex<Vec<u8>>,
    tail: Mutex<Vec<u8>>,
    log: Option<Arc<PlayerLog>>,
    moment: Mutex<Option<Moment>>,
}

impl Stderr {
    pub(super) fn new(pipe: ChildStderr, log: Option<Arc<PlayerLog>>) -> Self {
        #[cfg(unix)]
        let pipe = std::os::fd::OwnedFd::from(pipe);
        #[cfg(windows)]
        let pipe = std::os::windows::io::OwnedHandle::from(pipe);
        let (buffer, tail) = (vec![0; 1 << 16].into(), Mutex::default());
        Self { pipe: pipe.into(), buffer, tail, log, moment: Mutex::default() }
    }

    /// Reads until the pipe closes.
    pub(super) fn follow(&self) {
        while self.read(true) {
            // The pause makes a child that floods standard error block on its pipe, and not load the host.
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Logs what is printed from now on under this moment. What was printed before it stays with the last one.
    pub(super) fn mark(&self, moment: Moment) {
        self.catch_up();
        *lock(&self.moment) = Some(moment);
    }

    /// Takes all that has been printed so far, where the system can say whether there is any.
    fn catch_up(&self) {
        if cfg!(unix) {
            self.read(false);
        }
    }

    /// Takes what is in the pipe, and says whether that is still open.
    fn read(&self, waits: bool) -> bool {
        if waits {
            is_ready(&self.pipe, true);
        }
        let mut buffer = lock(&self.buffer);
        if !is_ready(&self.pipe, false) {
            return true;
        }
        let chunk = match (&self.pipe).read(&mut buffer) {
            Ok(count) => &buffer[..count],
            Err(error) => return error.kind() == ErrorKind::Interrupted,
        };
        self.log.iter().for_each(|log| log.stderr(*lock(&self.moment), chunk));
        let mut tail = lock(&self.tail);
        tail.extend(chunk);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
        !chunk.is_empty()
    }

    /// The last lines, as the end of a sentence that stops at a colon.
    pub(super) fn last_lines(&self) -> String {
        self.catch_up();
        let tail = String::from_utf8_lossy(&lock(&self.tail)).into_owned();
        let lines = tail.lines().map(|line| text::plain(line.trim_end())).filter(|line| !line.is_empty());
        match &Vec::from_iter(lines)[..] {
            [] => String::new(),
            [only] => format!(" {}", only.trim_start()),
            lines => format!("\n{}", lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")),
        }
    }

    /// The last lines, as the end of a foul's reason.
    pub(super) fn excerpt(&self) -> String {
        let lines = self.last_lines();
        if lines.is_empty() { lines } else { format!("{INTRODUCTION}{lines}") }
    }
}

/// Adds to an error's own words, so that any [excerpt](Stderr::excerpt) stays last.
pub(super) fn annotate(mut error: PlayerError, note: &str) -> PlayerError {
    error.reason.insert_str(error.reason.find(INTRODUCTION).unwrap_or(error.reason.len()), note);
    error
}

/// Whether a read would return at once.
#[cfg(unix)]
fn is_ready(pipe: &PipeReader, waits: bool) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let timeout = (!waits).then(Timespec::default);
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

#[cfg(not(unix))]
fn is_ready(_: &PipeReader, _: bool) -> bool {
    true
}
