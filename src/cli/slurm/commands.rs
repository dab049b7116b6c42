//! Calling `sbatch` and `squeue`.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::cli::Error;
use crate::text;

/// The states from which a task does not run again. One that is requeued becomes pending.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

/// A task that is queued or running.
pub(super) struct Task {
    pub(super) job_name: String,
    pub(super) index: u64,
    pub(super) is_pending: bool,
}

/// Submits a script, and gives the job's number.
pub(super) fn submit(arguments: &[String], script: &str) -> Result<String, Error> {
    let answer = call(Command::new("sbatch").arg("--parsable").args(arguments), script)?;
    Ok(text::plain(answer.trim().split(';').next().unwrap_or_default()))
}

/// The user's unended tasks whose jobs' names start with `prefix`.
pub(super) fn tasks(prefix: &str) -> Result<Vec<Task>, Error> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--me", "--all", "--array", "--noheader", "--states=all", "--format=%K %T %j"]);
    // A user's default filters could hide a task, which would then be submitted twice.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
        squeue.env_remove(name);
    }
    let task = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [index, state, name] if name.starts_with(prefix) && !ENDED.contains(&state) => {
            Some(Task { job_name: name.into(), index: index.parse().ok()?, is_pending: state == "PENDING" })
        }
        _ => None,
    };
    Ok(call(&mut squeue, "")?.lines().filter_map(task).collect())
}

/// Rising indices as `--array` takes them: `1-3,7`.
pub(super) fn ranges(indices: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => text::joined(run, ","),
    };
    text::joined(indices.chunk_by(|a, b| a + 1 == *b).map(range), ",")
}

/// Gives a command's output or, if it fails, its own words.
fn call(command: &mut Command, input: &str) -> Result<String, Error> {
    let name = command.get_program().display().to_string();
    let cannot_run = |error| Error::failed(format!("--slurm needs `{name}`, which cannot be run: {error}"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(cannot_run)?;
    // A command that refuses its arguments does not read its input.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().map_err(cannot_run)?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let words = text::joined(String::from_utf8_lossy(&output.stderr).lines().map(text::plain), "; ");
    Err(Error::failed(format!("`{name}` failed: {words}")))
}
