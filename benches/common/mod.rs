//! What the benchmarks that run whole programs share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

/// The program under test, with these arguments.
pub(crate) fn tabletop(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabletop"));
    command.args(arguments.split(' '));
    command
}

/// A path under `target`, for files that a benchmark makes.
pub(crate) fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// How many seconds `work` takes, and what it gives.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed().as_secs_f64(), result)
}

/// The most memory that a running process has had, in megabytes. It needs Linux.
fn peak_memory(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// Waits for a process to succeed, and gives the last peak of memory that was seen.
pub(crate) fn watch(mut process: std::process::Child) -> f64 {
    let mut peak = f64::NAN;
    while process.try_wait().unwrap().is_none() {
        peak = peak_memory(process.id()).unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(process.wait().unwrap().success());
    peak
}

pub(crate) fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Builds an example's program in release mode.
pub(crate) fn example(name: &str, arguments: &str) -> Command {
    output(Command::new(env!("CARGO")).args(["build", "--release", "--example", name]));
    let mut command =
        Command::new(Path::new(env!("CARGO_BIN_EXE_tabletop")).with_file_name("examples").join(name));
    command.args(arguments.split(' '));
    command
}
