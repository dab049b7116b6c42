//! The whole command line, for any game.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     tabletop::cli::Cli::new("pig").game(tabletop::games::pig::entry()).run()
//! }
//! ```
//!
//! That program has `games`, `play`, `replay`, `simulate`, `compare`, `solve`, `train`, `check`,
//! `tournament`, `standings`, `feedback`, `join`, `completions` and, with the feature of that name, `web`.

mod commands;
mod context;
mod error;
mod interrupt;
mod narrator;
mod output;
mod outside;
mod parse;
mod progress;
mod recorded;
mod registry;
mod slurm;
mod vary;
mod with;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

/// The version of `clap` in which [`Cli::command`] takes its arguments.
pub use clap;
use clap::{Args, FromArgMatches, Subcommand};

pub use context::{Context, Printed};
pub use error::Error;

use crate::arena::{Dialect, erase_dialect};
use crate::erased::AnyEntry;
use crate::{Entry, Playable};
#[cfg(feature = "web")]
use commands::web;
use commands::{
    check, compare, feedback, games, join, play, replay, simulate, solve, standings, tournament, train,
};
use registry::{Registered, Registry};

type Handler = Box<dyn Fn(&clap::ArgMatches, &Context) -> Result<(), Error>>;

/// A program: its name, its games, and any commands of its own.
#[must_use]
pub struct Cli {
    root: clap::Command,
    registry: Registry,
    custom: Vec<(clap::Command, Handler)>,
    examples: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// List the games, their options and their players
    Games,
    Play(play::Args),
    Replay(replay::Args),
    Simulate(simulate::Args),
    Compare(compare::Args),
    Solve(solve::Args),
    Train(train::Args),
    Check(check::Args),
    Tournament(Box<tournament::Args>),
    Standings(standings::Args),
    Feedback(feedback::Args),
    Join(join::Args),
    #[cfg(feature = "web")]
    Web(web::Args),
    /// Print a script that completes these commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// A program of this name, with no games yet.
    pub fn new(name: &'static str) -> Self {
        let version = concat!("(on Tabletop ", env!("CARGO_PKG_VERSION"), ")");
        let root = clap::Command::new(name).version(version);
        Self { root, registry: Registry::default(), custom: Vec::new(), examples: Vec::new() }
    }

    /// What `--version` prints.
    pub fn version(self, version: &'static str) -> Self {
        Self { root: self.root.version(version), ..self }
    }

    /// The first line of `--help`.
    pub fn about(self, about: &'static str) -> Self {
        Self { root: self.root.about(about), ..self }
    }

    /// Adds a game.
    pub fn game(mut self, entry: impl Into<AnyEntry>) -> Self {
        self.registry.0.push(Registered { entry: entry.into(), xml: None });
        self
    }

    /// Adds a game that has a protocol of its own, for `--listen-xml` and `join --xml`.
    pub fn game_with_xml<G: Playable>(mut self, entry: Entry<G>, dialect: impl Dialect<G>) -> Self {
        self.registry.0.push(Registered { entry: entry.into(), xml: Some(erase_dialect(Arc::new(dialect))) });
        self
    }

    /// Adds a command, with the arguments and the help of `A`. It replaces a built-in command of the same name.
    pub fn command<A: Args>(
        mut self,
        name: &'static str,
        run: impl Fn(A, &Context) -> Result<(), Error> + 'static,
    ) -> Self {
        let handler =
            move |matches: &_, context: &_| run(A::from_arg_matches(matches).map_err(Error::usage)?, context);
        self.custom.push((A::augment_args(clap::Command::new(name)), Box::new(handler)));
        self
    }

    /// Shows these calls, without the program's name, at the end of the help of the program and
    /// of the command that each names.
    pub fn examples(mut self, calls: &[&str]) -> Self {
        self.examples = calls.iter().map(|&call| call.to_owned()).collect();
        self
    }

    /// Does what the process's arguments say. The code is 0 for success, 1 for a failed check or
    /// run, and 2 for a wrong call.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1).collect()).into()
    }

    /// As [`run`](Self::run), with these arguments after the program's name.
    pub fn run_with(self, arguments: Vec<OsString>) -> u8 {
        let code = match self.parse(arguments) {
            Ok((matches, mut root)) => {
                let run = |context| self.dispatch(&matches, &mut root, &context);
                Context::new(&matches, false).and_then(run).map_or_else(Error::report, |()| 0)
            }
            Err(error) => {
                let _ = error.print();
                error.exit_code() as u8
            }
        };
        // The caller may be a program that is not in Rust, and would not flush this.
        let _ = io::stdout().flush();
        code
    }

    /// Runs a command for a program that embeds this one, and gives its result in place of printing it.
    ///
    /// A command that fails may still have a result, as `check` does.
    pub fn call(self, arguments: Vec<OsString>) -> (Option<Printed>, Result<(), Error>) {
        let mut printed = None;
        let mut run = |arguments| {
            let (matches, mut root) = self.parse(arguments).map_err(|error| {
                let rendered = error.to_string();
                let problem = rendered.split("\n\n").next().unwrap_or_default();
                Error::usage(problem.trim_start_matches("error: "))
            })?;
            let context = Context::new(&matches, true)?;
            let ended = self.dispatch(&matches, &mut root, &context);
            printed = context.into_printed();
            ended
        };
        let ended = run(arguments);
        (printed, ended)
    }

    fn parse(&self, arguments: Vec<OsString>) -> Result<(clap::ArgMatches, clap::Command), clap::Error> {
        let (mut root, name) = (self.parser(), self.root.get_name().into());
        Ok((root.try_get_matches_from_mut(std::iter::once(name).chain(arguments))?, root))
    }

    fn parser(&self) -> clap::Command {
        let name = self.root.get_name();
        let with_examples = |command: clap::Command, prefix: &str| {
            let is_shown = |call: &&String| prefix.is_empty() || call.split(' ').next() == Some(prefix);
            let calls = self.examples.iter().filter(is_shown);
            let calls: String = calls.map(|call| format!("\n  {name} {call}")).collect();
            if calls.is_empty() { command } else { command.after_help(format!("Examples:{calls}")) }
        };
        // `--games -5` should be told that it is negative, not that `-5` is unknown.
        let allow_negative_numbers = |command: clap::Command| {
            command.mut_args(|arg| {
                let takes_values = arg.get_action().takes_values();
                arg.allow_negative_numbers(takes_values)
            })
        };
        // A program's own command replaces a built-in one of that name, which a later release may have added.
        let built_in =
            Command::augment_subcommands(clap::Command::new("")).mut_subcommands(common_options_first);
        let is_kept =
            |command: &&clap::Command| self.custom.iter().all(|own| own.0.get_name() != command.get_name());
        let commands =
            built_in.get_subcommands().filter(is_kept).chain(self.custom.iter().map(|custom| &custom.0));
        let root = self.root.clone().subcommands(commands);
        let root = root.mut_subcommands(|command| {
            let name = command.get_name().to_owned();
            with_examples(allow_negative_numbers(command), &name)
        });
        let root = allow_negative_numbers(context::Common::augment_args(root));
        with_examples(root.subcommand_required(true).arg_required_else_help(true), "")
    }

    fn dispatch(
        &self,
        matches: &clap::ArgMatches,
        root: &mut clap::Command,
        context: &Context,
    ) -> Result<(), Error> {
        for (command, handler) in &self.custom {
            if let Some(matches) = matches.subcommand_matches(command.get_name()) {
                return handler(matches, context);
            }
        }
        let registry = &self.registry;
        match Command::from_arg_matches(matches).map_err(Error::usage)? {
            Command::Games => games::run(registry, context),
            Command::Play(args) => play::run(registry, &args, context),
            Command::Replay(args) => replay::run(registry, &args, context),
            Command::Simulate(args) => simulate::run(registry, &args, context),
            Command::Compare(args) => compare::run(registry, &args, context),
            Command::Solve(args) => solve::run(registry, &args, context),
            Command::Train(args) => train::run(registry, &args, context),
            Command::Check(args) => check::run(registry, &args, context),
            Command::Tournament(args) => tournament::run(registry, &args, context),
            Command::Standings(args) => standings::run(&args, context),
            Command::Feedback(args) => feedback::run(registry, &args, context),
            Command::Join(args) => join::run(registry, &args, context),
            #[cfg(feature = "web")]
            Command::Web(args) => web::run(registry, &args, context),
            Command::Completions { shell } => {
                // The script goes to a buffer first, since the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, root, self.root.get_name(), &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

/// Puts the options for every command after a command's main ones, and before those with headings of their own.
fn common_options_first(command: clap::Command) -> clap::Command {
    let has_heading = |arg: &&clap::Arg| arg.get_help_heading().is_some();
    let rare: Vec<_> = command.get_arguments().filter(has_heading).map(|arg| arg.get_id().clone()).collect();
    // Help lists headings in the order of their options, and `mut_arg` moves an option to the end.
    rare.into_iter()
        .fold(context::Common::augment_args(command), |command, id| command.mut_arg(id, |arg| arg))
}

debug_fields!(Cli);
