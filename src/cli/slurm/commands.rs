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

/// The reasons for which a task waits until somebody changes it or the cluster.
const FOR_GOOD: [&str; 8] = [
    "BadConstraints",
    "DependencyNeverSatisfied",
    "InvalidAccount",
    "InvalidQOS",
    "PartitionConfig",
    "PartitionNodeLimit",
    "PartitionTimeLimit",
    // The limits of an association or a quality of service, such as `QOSMaxWallDurationPerJobLimit`.
    "PerJob",
];

/// A task that is queued or running.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Task {
    pub(super) job_name: String,
    pub(super) index: u64,
    /// Slurm's reason, if the task has yet to start.
    pub(super) pending: Option<String>,
}

impl Task {
    pub(super) fn is_pending_for_good(&self) -> bool {
        self.pending.as_ref().is_some_and(|reason| FOR_GOOD.iter().any(|part| reason.contains(part)))
    }
}

/// Submits a script. Gives the job's number, and its cluster unless that is the default one.
pub(super) fn submit(arguments: &[String], script: &str) -> Result<(String, Option<String>), Error> {
    let answer = call(Command::new("sbatch").arg("--parsable").args(arguments), script)?;
    let mut parts = answer.trim().split(';').map(text::plain);
    Ok((parts.next().unwrap_or_default(), parts.next()))
}

/// The user's unended tasks whose jobs' names start with `prefix`.
pub(super) fn tasks(prefix: &str, clusters: Option<&str>) -> Result<Vec<Task>, Error> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--me", "--all", "--array", "--noheader", "--states=all", "--format=%K %T %j %r"]);
    squeue.args(clusters.map(|clusters| format!("--clusters={clusters}")));
    // A user's default filters could hide a task, which would then be submitted twice.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
        squeue.env_remove(name);
    }
    let task = |line: &str| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [index, state, name, reason] if name.starts_with(prefix) && !ENDED.contains(&state) => Some(Task {
            job_name: name.into(),
            index: index.parse().ok()?,
            pending: (state == "PENDING").then(|| text::plain(reason)),
        }),
        _ => None,
    };
    Ok(call(&mut squeue, "")?.lines().filter_map(task).collect())
}

/// What `sbatch` would take as the value of an option: the last in `arguments`, or else its variable's.
pub(super) fn option(arguments: &[String], [long, short, variable]: [&str; 3]) -> Option<String> {
    let value = |(position, argument): (usize, &String)| {
        if argument == long || argument == short {
            return arguments.get(position + 1).cloned();
        }
        argument.strip_prefix(&format!("{long}=")).or(argument.strip_prefix(short)).map(String::from)
    };
    arguments.iter().enumerate().rev().find_map(value).or_else(|| std::env::var(variable).ok())
}

/// The `--output` for a file `name` in `folder`. Slurm reads the whole path as a pattern.
pub(super) fn output(folder: &str, name: &str) -> String {
    // A backslash turns the pattern off, and cannot be escaped.
    if folder.contains('\\') { "/dev/null".into() } else { format!("{}/{name}", folder.replace('%', "%%")) }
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
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_run)?;
    // A command that refuses its arguments does not read its input.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().map_err(cannot_run)?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let words = text::joined(String::from_utf8_lossy(&output.stderr).lines().map(text::plain), "; ");
    Err(Error::failed(format!("`{name}` failed: {words}")))
}
