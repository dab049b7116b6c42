//! The program, as its users run it.

#[cfg(unix)]
mod amending;
#[cfg(unix)]
mod baselines;
#[cfg(unix)]
mod child_players;
mod circuit;
mod commands;
mod course;
#[cfg(unix)]
mod entrants;
#[cfg(unix)]
mod fair_timing;
mod hidden;
mod journal;
mod no_chance;
mod outages;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod partners;
mod promises;
mod published;
#[cfg(unix)]
mod publishing;
#[cfg(unix)]
mod recorded;
mod remote;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod sandbox_machines;
mod saved;
#[cfg(unix)]
mod scores;
mod search;
#[cfg(unix)]
mod slurm;
mod studying;
#[cfg(target_os = "linux")]
mod submissions;
#[cfg(unix)]
mod teaching;
mod training;
mod web;
mod web_tables;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tabletop");

/// A folder in which to run a program. It is removed afterwards.
struct Workdir {
    folder: tempfile::TempDir,
    program: PathBuf,
}

#[derive(Debug)]
struct Output {
    code: Option<i32>,
    out: String,
    err: String,
}

/// A program in the background. It does not outlive its test.
struct Running(Child, BufReader<ChildStderr>);

/// Splits a command line at its spaces, except inside single quotes.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

impl Workdir {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program: PROGRAM.into() }
    }

    /// As `new`, for the program of an example.
    fn for_example(name: &str) -> Self {
        // `cargo test` builds an example's tests, but not its program.
        let arguments =
            ["build", "--offline", "--profile", "test", "--example", name, "--message-format", "json"];
        let built = Command::new(env!("CARGO")).args(arguments).output().unwrap();
        let mut messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
        let program = messages.find_map(|message| Some(message.ok()?["executable"].as_str()?.into()));
        let program = program.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&built.stderr)));
        Self { program, ..Self::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn start(&self, line: &str) -> Running {
        let mut command = Command::new(&self.program);
        command
            .args(words(line))
            .current_dir(self.folder.path())
            .env("TABLETOP", &self.program)
            .env("XDG_STATE_HOME", self.path("state"))
            .env("EXAMPLES", concat!(env!("CARGO_MANIFEST_DIR"), "/examples"));
        Running::spawn(command)
    }

    fn run_with_input(&self, line: &str, input: impl AsRef<[u8]> + Send) -> Output {
        let mut running = self.start(line);
        let mut stdin = running.0.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A program that refuses its input does not read the rest.
            scope.spawn(move || stdin.write_all(input.as_ref()));
            running.finish()
        })
    }

    fn run(&self, line: &str) -> Output {
        self.run_with_input(line, "")
    }

    fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }
}

impl Running {
    fn spawn(mut command: Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let err = BufReader::new(child.stderr.take().unwrap());
        Self(child, err)
    }

    /// Reads standard error up to a line with `text` in it, and gives that line's last word.
    fn wait_for(&mut self, text: &str) -> String {
        let line = self.1.by_ref().lines().map(Result::unwrap).find(|line| line.contains(text));
        line.unwrap_or_else(|| panic!("it never said `{text}`")).rsplit(' ').next().unwrap().to_owned()
    }

    fn finish(mut self) -> Output {
        let (mut out, mut err) = (String::new(), String::new());
        self.0.stdout.take().map(|mut stdout| stdout.read_to_string(&mut out).unwrap());
        self.1.read_to_string(&mut err).unwrap();
        assert!(!err.contains("panicked"), "{err}");
        Output { code: self.0.wait().unwrap().code(), out, err }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Output {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    fn fails(self, code: i32, cause: &str) -> Self {
        assert!(
            self.code == Some(code) && self.err.contains(cause),
            "wanted {code} and `{cause}`, got {self:?}"
        );
        self
    }
}

/// Says that a test is skipped, where the harness does not capture it, and gives `false`. CI skips nothing.
#[cfg(unix)]
fn skip(what: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "CI would skip {what}");
    let _ = writeln!(std::io::stderr(), "skipped: {what}");
    false
}

/// The deadline only keeps a failure from being a hang.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The standings without the thinking times, which no seed repeats.
fn untimed(mut standings: Value) -> Value {
    let rows = standings["players"].as_array_mut().unwrap().iter_mut().flat_map(Value::as_object_mut);
    rows.for_each(|row| row.retain(|key, _| !key.ends_with("_time_ms")));
    standings
}

/// One player's row of the standings.
#[track_caller]
fn row<'a>(standings: &'a Value, name: &str) -> &'a Value {
    let rows = standings["players"].as_array().unwrap();
    rows.iter().find(|row| row["name"] == name).unwrap_or_else(|| panic!("no {name} in {standings}"))
}
