//! The options that every command has, and how every command prints its results and progress.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;

use serde::Serialize;
use serde_json::Value;

use super::progress::{DelayedBar, note};
use super::{Error, output};
use crate::analysis::Workers;
use crate::players::Solutions;
use crate::sync::lock;
use crate::{dice, text};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Common {
    /// Make the run repeatable [default: from the system, and reported]
    #[arg(long, global = true, value_name = "S", value_parser = text::count)]
    seed: Option<u64>,
    /// Roll glibc's dice after srand(S) instead, as one stream, in a command that plays at one table
    #[arg(long, global = true, value_name = "S", value_parser = Context::count::<u32>(0, u32::MAX.into()))]
    srand: Option<u32>,
    /// How many threads to use, which never changes a result [default: every core]
    #[arg(long, global = true, value_name = "T", value_parser = Context::count::<usize>(1, 1024))]
    threads: Option<usize>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

/// The values of the common options, for a [command of your own](super::Cli::command).
#[derive(Debug)]
pub struct Context(Common, Option<Mutex<Printed>>);

/// The result of a command that was [called](super::Cli::call).
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Printed {
    /// What it prints under `--json`.
    pub json: Value,
    /// What it prints for people.
    pub text: String,
}

impl Context {
    pub(super) fn new(matches: &clap::ArgMatches, keeps_result: bool) -> Result<Self, Error> {
        let common: Common = clap::FromArgMatches::from_arg_matches(matches).map_err(Error::usage)?;
        if common.seed.is_some() && common.srand.is_some() {
            return Err(Error::usage("--seed and --srand choose different dice; give only one"));
        }
        Ok(Self(common, keeps_result.then(Mutex::default)))
    }

    pub(super) fn into_printed(self) -> Option<Printed> {
        Some(std::mem::take(&mut *lock(&self.1?))).filter(|printed| !printed.json.is_null())
    }

    /// A parser, for `clap` or a prompt, of a [count](text::count) from `least` to `most`.
    pub fn count<T: TryFrom<u64>>(least: u64, most: u64) -> impl Fn(&str) -> Result<T, String> + Clone {
        move |typed| {
            let number = text::count(typed).map_err(|error| error.to_string());
            let in_range = |number| T::try_from(number).ok().filter(|_| (least..=most).contains(&number));
            let number =
                number.and_then(|number| in_range(number).ok_or(format!("{number} is out of range")));
            number.map_err(|problem| format!("{problem}; it must be from {least} to {most}"))
        }
    }

    /// The value of `--seed` or `--srand`, or else a fresh seed, which it reports. Call it once.
    ///
    /// # Errors
    ///
    /// If the system has no randomness to give.
    pub fn seed(&self) -> Result<u64, Error> {
        match self.0.seed.or(self.0.srand.map(u64::from)) {
            Some(seed) => Ok(seed),
            None => Ok(dice::fresh_seed().inspect(|seed| note(&format!("seed {seed}")))?),
        }
    }

    /// The value of `--seed`, for a command whose games cannot share one stream of dice.
    pub(super) fn seed_only(&self, command: &str) -> Result<Option<u64>, Error> {
        let refusal =
            || format!("{command} gives each game dice of its own, so it cannot use --srand; use --seed");
        if self.0.srand.is_some() { Err(Error::usage(refusal())) } else { Ok(self.0.seed) }
    }

    /// The value of `--srand`.
    pub fn srand(&self) -> Option<u32> {
        self.0.srand
    }

    /// Whether `--json` was given.
    pub fn is_json(&self) -> bool {
        self.0.json
    }

    /// Prints a result: `json` under `--json`, and otherwise `text`.
    pub fn print(&self, json: &impl Serialize, text: impl Display) -> Result<(), Error> {
        if let Some(mut printed) = self.1.as_ref().map(lock) {
            printed.json = serde_json::to_value(json).map_err(io::Error::from)?;
            printed.text += &text.to_string();
            return Ok(());
        }
        let mut out = BufWriter::new(io::stdout().lock());
        if self.is_json() {
            serde_json::to_writer(&mut out, json).map_err(io::Error::from)?;
            writeln!(out)?;
        } else {
            write!(out, "{text}")?;
        }
        Ok(out.flush()?)
    }

    /// Prints a result, and then fails if there is a `problem`, even if printing failed.
    pub(super) fn conclude(&self, json: &Value, text: String, problem: Option<String>) -> Result<(), Error> {
        let printed = self.print(json, text);
        problem.map_or(printed, |problem| Err(Error::failed(problem)))
    }

    /// Checks, before any long work, that [`write_file`](Self::write_file) can write to this path.
    pub fn check_output(path: &Path) -> Result<(), Error> {
        output::check([path])
    }

    /// Writes a result to a file. If that fails, an earlier file stays as it was.
    ///
    /// # Errors
    ///
    /// If it is a tournament's journal, which no output may overwrite, or if writing fails.
    pub fn write_file(path: &Path, contents: &str) -> Result<(), Error> {
        output::write(path, contents)
    }

    pub(super) fn threads(&self) -> usize {
        self.0.threads.unwrap_or_else(|| Workers::default().threads())
    }

    /// A cache for one solved game, whose solver follows `--threads`.
    pub(super) fn solutions(&self) -> Solutions {
        self.0.threads.into_iter().fold(Solutions::new(1), Solutions::threads)
    }

    /// Runs `work` with the threads that `--threads` allows. On a terminal, a run that turns out
    /// to be long shows how much of `total` is done.
    pub fn with_workers<T>(&self, total: u64, work: impl FnOnce(Workers<'_>) -> T) -> T {
        let workers = self.0.threads.map_or_else(Workers::default, Workers::new);
        if !io::stderr().is_terminal() {
            return work(workers);
        }
        let bar = DelayedBar::new(Some(total), "{wide_bar} {human_pos} of {human_len}, {eta} left ");
        let result = work(workers.progress(&|done| bar.get().inc(done)));
        bar.clear();
        result
    }
}
