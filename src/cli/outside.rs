//! The options that the commands with outside players share.

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;

use super::progress::note;
use super::registry::Registry;
use super::with::With;
use super::{Error, parse};
use crate::arena::{Class, Launcher, Listener, News, Protocol, Sandbox, TimeLimits};
use crate::erased::AnyGame;
use crate::players::{Contender, Solutions};
use crate::sync::lock;

pub(super) const OUTSIDE_HEADING: &str = "Options for outside players";
pub(super) const REMOTE_HEADING: &str = "Options for remote players";
const CLASS_HEADING: &str = "Options for submissions";
const SANDBOX_HEADING: &str = "Options for the sandbox";
/// The group of the options that put some player in the sandbox.
const SANDBOXED: &str = "sandboxed";

/// How `exec:` players are started.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new(SANDBOXED).multiple(true)))]
pub(super) struct LaunchArgs {
    /// Keep each outside player's standard error and messages in this folder
    #[arg(long, value_name = "DIR", help_heading = OUTSIDE_HEADING)]
    pub(super) logs: Option<PathBuf>,
    /// Run every exec: player under bubblewrap, without the network or your files [default: only those of --entrants]
    #[arg(long, group = SANDBOXED, help_heading = SANDBOX_HEADING)]
    sandbox: bool,
    /// Run even the players of --entrants with all your rights
    #[arg(long, conflicts_with_all = ["sandbox", "sandbox_read", "memory"], help_heading = SANDBOX_HEADING)]
    no_sandbox: bool,
    /// Let sandboxed players read this too, as for an interpreter; it can be repeated
    #[arg(long, value_name = "PATH", requires = SANDBOXED, help_heading = SANDBOX_HEADING)]
    sandbox_read: Vec<PathBuf>,
    /// The most memory for one sandboxed player [default: 1G]
    #[arg(long, value_name = "SIZE", requires = SANDBOXED, value_parser = parse::memory, help_heading = SANDBOX_HEADING)]
    memory: Option<u64>,
}

impl LaunchArgs {
    /// The sandbox that was asked for, which hides the `secrets`.
    pub(super) fn sandbox(&self, secrets: &[Option<&PathBuf>]) -> Sandbox {
        let sandbox = match (self.sandbox, self.no_sandbox) {
            (true, _) => Sandbox::new(),
            (_, true) => Sandbox::none(),
            _ => Sandbox::for_submissions(),
        };
        let sandbox =
            self.sandbox_read.iter().fold(sandbox.with(self.memory, Sandbox::memory), Sandbox::allow_read);
        secrets.iter().copied().flatten().fold(sandbox, Sandbox::hide)
    }

    pub(super) fn launcher(
        &self,
        limits: TimeLimits,
        hidden: &[Option<&PathBuf>],
    ) -> Result<Launcher, Error> {
        Ok(Launcher::new(limits, self.sandbox(hidden), self.logs.as_deref(), News::new(note))?)
    }
}

/// The submissions of a class.
#[derive(clap::Args)]
pub(super) struct ClassArgs {
    /// The folder or zip file that has a subfolder or zip file for each submission, or else one submission; they run in the sandbox
    #[arg(long, value_name = "PATH", group = SANDBOXED, help_heading = CLASS_HEADING)]
    entrants: Option<PathBuf>,
    /// Start each submission that has no file `run` by this line of shell
    #[arg(long, value_name = "COMMAND", requires = "entrants", value_parser = NonEmptyStringValueParser::new(), help_heading = CLASS_HEADING)]
    run: Option<String>,
    /// First build each submission that has no file `build` by this line of shell
    #[arg(long, value_name = "COMMAND", requires = "entrants", value_parser = NonEmptyStringValueParser::new(), help_heading = CLASS_HEADING)]
    build: Option<String>,
    /// How long one build may take [default: 2min]
    #[arg(long, value_name = "TIME", requires = "entrants", value_parser = parse::duration, help_heading = CLASS_HEADING)]
    build_time: Option<Duration>,
}

impl ClassArgs {
    pub(super) fn class(&self) -> Option<Class> {
        let Self { entrants, run, build, build_time } = self;
        Some(Class {
            path: entrants.clone()?,
            run: run.clone(),
            build: build.clone(),
            build_time: *build_time,
        })
    }
}

/// The players of `simulate`, `compare` and `train`, and on how many threads at most they can play.
///
/// A program may remember earlier games, so the games that it plays must not depend on the threads.
pub(super) fn lineup(
    game: &AnyGame,
    specs: &[impl AsRef<str>],
    solutions: &Solutions,
    launcher: &Launcher,
) -> Result<(Vec<Contender<AnyGame>>, usize), Error> {
    let (mut players, mut threads) = (game.lineup(specs, solutions)?, usize::MAX);
    for player in &mut players {
        if let Some(program) = launcher.enlist(game, player)? {
            threads = 1;
            // A program that cannot start is an error, and not a foul in every game.
            if let Some(failure) = lock(&program).prepare()? {
                return Err(Error::failed(format!("{} does not start: {}", player.name, failure.error)));
            }
        }
        player.player()?;
    }
    Ok((players, threads))
}

/// The clock of a command that is no contest, and so is generous.
#[derive(clap::Args)]
pub(super) struct MoveTimeArgs {
    /// How long an exec: player has for a move
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse::duration, help_heading = OUTSIDE_HEADING)]
    move_time: Duration,
}

impl MoveTimeArgs {
    pub(super) fn limits(&self) -> TimeLimits {
        TimeLimits::per_move(self.move_time)
    }
}

/// A tournament's clock.
#[derive(clap::Args)]
pub(super) struct TimeArgs {
    /// How long an outside player has for a move [default: 500ms]
    #[arg(long, value_name = "TIME", value_parser = parse::duration, help_heading = OUTSIDE_HEADING)]
    move_time: Option<Duration>,
    /// Extra time in each game, on which any move can draw [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse::duration_or_zero, help_heading = OUTSIDE_HEADING)]
    bank: Option<Duration>,
    /// How long an outside player has to start and give its name [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse::duration, help_heading = OUTSIDE_HEADING)]
    hello_time: Option<Duration>,
}

impl TimeArgs {
    pub(super) fn limits(&self) -> TimeLimits {
        TimeLimits { move_time: self.move_time, bank: self.bank, hello_time: self.hello_time }
    }
}

#[derive(clap::Args)]
#[group(id = "listeners", multiple = true)]
pub(super) struct ListenArgs {
    /// Listen for JSON players at ADDR; a bare port is on loopback
    #[arg(long, value_name = "ADDR", value_parser = parse::address, help_heading = REMOTE_HEADING)]
    listen: Option<SocketAddr>,
    /// Listen for XML players at ADDR; a bare port is on loopback
    #[arg(long, value_name = "ADDR", value_parser = parse::address, help_heading = REMOTE_HEADING)]
    listen_xml: Option<SocketAddr>,
}

impl ListenArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.listen.is_none() && self.listen_xml.is_none()
    }

    /// Binds the addresses, for players of the game that `spec` names.
    pub(super) fn bind(&self, registry: &Registry, spec: &str) -> Result<Vec<Listener>, Error> {
        let mut listeners = Vec::new();
        if let Some(address) = self.listen_xml {
            let protocol = Protocol::Dialect(registry.xml(spec)?);
            listeners.push((bind(address, "XML")?, protocol));
        }
        if let Some(address) = self.listen {
            listeners.push((bind(address, "JSON")?, Protocol::Json));
        }
        Ok(listeners)
    }
}

fn bind(address: SocketAddr, protocol: &str) -> Result<TcpListener, Error> {
    let listener = TcpListener::bind(address)
        .map_err(|error| Error::failed(format!("cannot listen on {address}: {error}")))?;
    note(&format!("listening for {protocol} players on {}", listener.local_addr()?));
    Ok(listener)
}
