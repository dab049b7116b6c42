//! A player's child process, and the watchdog that kills its descendants.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::arena::lock;
use crate::text;

const POLL_INTERVAL: Duration = Duration::from_millis(1);
/// How long a child has to exit by itself, once its input has closed.
const EXIT_TIME: Duration = Duration::from_millis(100);

/// A child process. Pipes have no timeouts, so a thread serves each pipe through a bounded channel.
pub(crate) struct Child {
    process: process::Child,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    /// The end of what the child wrote to standard error.
    stderr_tail: Arc<Mutex<Vec<u8>>>,
    watchdog: Option<process::Child>,
}

impl Child {
    pub(crate) fn spawn(line: &str) -> io::Result<Self> {
        let (input, to_write) = mpsc::sync_channel::<Vec<u8>>(16);
        let (read, output) = mpsc::sync_channel(2);
        let mut command = shell(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (process, watchdog) = spawn_watched(command)?;
        let mut child = Self { process, input: Some(input), output, stderr_tail: Arc::default(), watchdog };

        let process = &mut child.process;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            return Err(io::Error::other("the child has no pipes"));
        };
        let stderr_tail = Arc::clone(&child.stderr_tail);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || chunks(stdout).try_for_each(|chunk| read.send(chunk)))?;
        thread::Builder::new().spawn(move || keep_tail(stderr, &stderr_tail))?;
        Ok(child)
    }

    pub(crate) fn write(&mut self, mut bytes: Vec<u8>, deadline: Instant) -> io::Result<()> {
        let input = self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?;
        loop {
            match input.try_send(bytes) {
                Ok(()) => return Ok(()),
                Err(TrySendError::Disconnected(_)) => return Err(ErrorKind::BrokenPipe.into()),
                Err(TrySendError::Full(_)) if Instant::now() >= deadline => {
                    return Err(ErrorKind::TimedOut.into());
                }
                Err(TrySendError::Full(again)) => bytes = again,
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    pub(crate) fn read(&mut self, deadline: Instant) -> io::Result<Vec<u8>> {
        self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|error| {
            match error {
                RecvTimeoutError::Timeout => ErrorKind::TimedOut.into(),
                RecvTimeoutError::Disconnected => ErrorKind::UnexpectedEof.into(),
            }
        })
    }

    /// How the child ended, if it has. A child that has closed a pipe cannot play, and counts as ended.
    pub(crate) fn exit_report(&mut self, pipe_closed: bool) -> Option<String> {
        let status = self.wait(if pipe_closed { EXIT_TIME } else { Duration::ZERO });
        let end = status
            .map(|status| format!("it ended with {status}"))
            .or(pipe_closed.then(|| "it closed its input or output".into()))?;
        // The last of standard error may still be on its way.
        wait_for(EXIT_TIME, || (Arc::strong_count(&self.stderr_tail) == 1).then_some(()));
        Some(end + &self.stderr_excerpt())
    }

    pub(crate) fn stderr_excerpt(&self) -> String {
        let stderr_tail = String::from_utf8_lossy(&lock(&self.stderr_tail)).into_owned();
        match text::joined(stderr_tail.split_whitespace(), " ").as_str() {
            "" => String::new(),
            words => format!("; its standard error ends: {}", text::plain(words)),
        }
    }

    fn wait(&mut self, timeout: Duration) -> Option<process::ExitStatus> {
        wait_for(timeout, || self.process.try_wait().ok().flatten())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.input = None;
        self.wait(EXIT_TIME);
        if let Some(watchdog) = &mut self.watchdog {
            // `wait` closes the watchdog's input, which tells it to kill the descendants.
            let _ = watchdog.wait();
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn wait_for<T>(timeout: Duration, mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + timeout;
    loop {
        match poll() {
            None if Instant::now() < deadline => thread::sleep(POLL_INTERVAL),
            found => return found,
        }
    }
}

fn chunks(mut pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = vec![0; 1 << 16];
    std::iter::from_fn(move || match pipe.read(&mut buffer) {
        Ok(count) => (count > 0).then(|| buffer[..count].to_vec()),
        Err(error) => (error.kind() == ErrorKind::Interrupted).then(Vec::new),
    })
}

fn keep_tail(pipe: impl Read, tail: &Mutex<Vec<u8>>) {
    for chunk in chunks(pipe) {
        let mut tail = lock(tail);
        tail.extend(&chunk);
        let excess = tail.len().saturating_sub(300);
        tail.drain(..excess);
        drop(tail);
        // The pause makes a child that floods standard error block on its pipe, and not load the host.
        thread::sleep(POLL_INTERVAL);
    }
}

fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    command.args([if cfg!(windows) { "/C" } else { "-c" }, line]);
    command
}

/// Starts a child in a process group of its own, and a shell that kills that group when its own
/// input closes. That happens however the host ends, so the host needs no signal handler.
///
/// A descendant can leave the group. Where there is a `/proc`, the shell finds it by a mark in
/// the environment that it has inherited.
#[cfg(unix)]
fn spawn_watched(mut command: Command) -> io::Result<(process::Child, Option<process::Child>)> {
    use std::os::unix::process::CommandExt;

    const WATCHDOG: &str = r#"
        trap '' HUP INT QUIT TERM
        read -r group && read -r _
        [ -z "$group" ] || kill -s KILL -- "-$group"
        for round in 1 2 3 4 5; do
            found=$(grep -lsF "$1" /proc/[0-9]*/environ)
            [ -n "$found" ] || break
            for file in $found; do file=${file#/proc/}; kill -s KILL "${file%/environ}"; done
        done"#;

    let mark = format!("TABLETOP_PLAYER_{:014X}", crate::dice::fresh_seed()?);
    let mut watchdog = shell(WATCHDOG);
    watchdog
        .args(["tabletop-watchdog", &mark])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut watchdog = watchdog.process_group(0).spawn()?;
    let child = command.env(mark, "1").process_group(0).spawn();
    match (&child, &mut watchdog.stdin) {
        (Ok(child), Some(input)) => drop(writeln!(input, "{}", child.id())),
        _ => drop(watchdog.wait()),
    }
    Ok((child?, Some(watchdog)))
}

#[cfg(not(unix))]
fn spawn_watched(mut command: Command) -> io::Result<(process::Child, Option<process::Child>)> {
    Ok((command.spawn()?, None))
}
