//! A player's child process, and the watchdog that kills its descendants.

use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use super::logs::PlayerLog;
use super::sandbox::{Confinement, Watch};
use super::stderr::Stderr;
use super::timer::Timer;

/// How long a child that has closed a pipe, or is to be started again, has to exit by itself.
const EXIT_TIME: Duration = Duration::from_millis(100);

/// All that it takes to start one child, as often as need be.
#[derive(Clone, Default)]
pub(super) struct Recipe {
    pub(super) command: String,
    /// Why it cannot be started at all.
    pub(super) defect: Option<String>,
    pub(super) folder: Option<PathBuf>,
    pub(super) log: Option<Arc<PlayerLog>>,
    pub(super) confinement: Option<Confinement>,
}

impl Recipe {
    pub(super) fn warning(&self) -> Option<&str> {
        self.confinement.as_ref()?.warning.as_deref()
    }
}

/// A child process. Pipes have no timeouts, so a thread serves each pipe through a bounded channel.
pub(crate) struct Child {
    process: process::Child,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    pub(super) stderr: Arc<Stderr>,
    watchdog: Option<process::Child>,
    sandbox: Option<Watch>,
}

impl Child {
    pub(super) fn spawn(recipe: &Recipe) -> io::Result<Self> {
        let (input, to_write) = mpsc::sync_channel::<Vec<u8>>(16);
        let (read, output) = mpsc::sync_channel(2);
        let (mut process, watchdog, sandbox) = match &recipe.confinement {
            Some(confinement) => {
                confinement.spawn(&recipe.command).map(|(bwrap, watch)| (bwrap, None, Some(watch)))?
            }
            None => {
                let mut command = shell(&recipe.command);
                recipe.folder.iter().for_each(|folder| _ = command.current_dir(folder));
                command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
                spawn_watched(command).map(|(process, watchdog)| (process, watchdog, None))?
            }
        };
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let stderr = Arc::new(Stderr::new(stderr, recipe.log.clone()));
        let child =
            Self { process, input: Some(input), output, stderr: Arc::clone(&stderr), watchdog, sandbox };
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || chunks(stdout).try_for_each(|chunk| read.send(chunk)))?;
        thread::Builder::new().spawn(move || stderr.follow())?;
        Ok(child)
    }

    pub(crate) fn write(&mut self, bytes: Vec<u8>, timer: &mut Timer) -> io::Result<()> {
        let (input, mut unsent) = (self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?, bytes);
        let sent = timer.wait_for(|| match input.try_send(std::mem::take(&mut unsent)) {
            Ok(()) => Some(Ok(())),
            Err(TrySendError::Disconnected(_)) => Some(Err(ErrorKind::BrokenPipe.into())),
            Err(TrySendError::Full(again)) => {
                unsent = again;
                None
            }
        });
        sent.unwrap_or_else(|| Err(ErrorKind::TimedOut.into()))
    }

    pub(crate) fn read(&mut self, wait: Duration) -> io::Result<Vec<u8>> {
        self.output.recv_timeout(wait).map_err(|error| match error {
            RecvTimeoutError::Timeout => ErrorKind::TimedOut.into(),
            RecvTimeoutError::Disconnected => ErrorKind::UnexpectedEof.into(),
        })
    }

    /// Closes the child's input, and waits for it to end.
    pub(crate) fn hang_up(&mut self, timer: &mut Timer) {
        self.input = None;
        timer.wait_for(|| {
            // A child could not end while its output had nowhere to go.
            self.output.try_iter().take(2).for_each(drop);
            self.process.try_wait().ok().flatten()
        });
    }

    /// Whether the child has ended with a code that shells give for a command which they cannot find or run.
    pub(crate) fn is_unrunnable(&mut self) -> bool {
        let codes: &[i32] = if cfg!(windows) { &[9009] } else { &[126, 127] };
        self.wait(Duration::ZERO).and_then(|status| status.code()).is_some_and(|code| codes.contains(&code))
    }

    pub(super) fn has_succeeded(&mut self) -> bool {
        self.wait(Duration::ZERO).is_some_and(|status| status.success())
    }

    /// How the child ended, if it has.
    pub(super) fn end(&mut self) -> Option<String> {
        let status = self.wait(Duration::ZERO).map(|status| format!("it ended with {status}"));
        self.sandbox.as_ref().and_then(Watch::excess).or(status).inspect(|_| self.wait_for_stderr())
    }

    /// The same, with the end of its standard error. A child that has closed a pipe cannot play, and counts as ended.
    pub(crate) fn exit_report(&mut self, pipe_closed: bool) -> Option<String> {
        self.wait(if pipe_closed { EXIT_TIME } else { Duration::ZERO });
        let end = self.end().or(pipe_closed.then(|| "it closed its input or output".into()))?;
        Some(end + &self.stderr.excerpt())
    }

    /// The last of standard error may still be on its way.
    fn wait_for_stderr(&self) {
        Timer::new(EXIT_TIME).wait_for(|| (Arc::strong_count(&self.stderr) == 1).then_some(()));
    }

    fn wait(&mut self, timeout: Duration) -> Option<process::ExitStatus> {
        Timer::new(timeout).wait_for(|| self.process.try_wait().ok().flatten())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.hang_up(&mut Timer::new(EXIT_TIME));
        if let Some(watchdog) = &mut self.watchdog {
            // `wait` closes the watchdog's input, which tells it to kill the descendants.
            let _ = watchdog.wait();
        }
        let _ = self.process.kill();
        let _ = self.process.wait();
        self.wait_for_stderr();
    }
}

fn chunks(mut pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut buffer = vec![0; 1 << 16];
    std::iter::from_fn(move || match pipe.read(&mut buffer) {
        Ok(count) => (count > 0).then(|| buffer[..count].to_vec()),
        Err(error) => (error.kind() == ErrorKind::Interrupted).then(Vec::new),
    })
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// `cmd` does not understand the backslashes with which `arg` would escape the line's quotes. Under `/S` it removes
/// the outer pair of quotes, and keeps all others.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;

    let mut command = Command::new("cmd");
    command.raw_arg(format!("/S /C \"{line}\""));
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

    // BusyBox's grep stops at a NUL, so there each environment goes through `tr` first.
    const WATCHDOG: &str = r#"
        trap '' HUP INT QUIT TERM
        read -r group && read -r _
        [ -z "$group" ] || kill -s KILL -- "-$group"
        if printf 'a\000b\n' | grep -qF b; then
            marked() { grep -lsF "$1" /proc/[0-9]*/environ; }
        else
            marked() { for file in /proc/[0-9]*/environ; do tr '\000' ' ' <"$file" | grep -qF "$1" && echo "$file"; done; }
        fi
        for round in 1 2 3 4 5; do
            found=$(marked "$1")
            [ -n "$found" ] || break
            for file in $found; do file=${file#/proc/}; kill -s KILL "${file%/environ}"; done
        done"#;

    // The watchdog's command line must not hold this program's name, or `pkill -f` would end both.
    let mark = format!("PLAYER_MARK_{:014X}", crate::dice::fresh_seed()?);
    let mut watchdog = shell(WATCHDOG);
    watchdog.args(["watchdog", &mark]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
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
