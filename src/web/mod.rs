//! The web server and its page: play, replays and live standings.
//!
//! The rules run only here. The page, which is built into the program, draws views and sends actions.
//!
//! ```no_run
//! use std::net::TcpListener;
//! use tabletop::{games::pig, web::Site};
//!
//! Site::default().game(pig::entry()).serve(TcpListener::bind("127.0.0.1:8080")?)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod connections;
mod error;
mod export;
mod files;
mod frame;
mod game;
mod hint;
mod ids;
mod journal;
mod limits;
mod log;
mod machines;
mod open_table;
mod origin;
mod page;
mod pool;
mod programs;
mod registry;
mod replay;
mod results;
mod role;
mod routes;
mod session;
mod settings;
mod store;
mod tables;
mod work;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Mutex;

use crate::analysis::learning;
use crate::analysis::solvers::file::SolutionFile;
use crate::arena::Journals;
use crate::erased::AnyEntry;
use crate::options::split_spec;
use crate::{Options, SpecError, text};
pub(crate) use connections::network_address;
use error::HttpError;
pub(crate) use export::Export;
use files::ServedFile;
pub(crate) use files::is_journal;
use game::ServedGame;
use machines::Resources;
use registry::Registry;
use store::Store;
use work::Queue;

/// The games and files that a server offers.
#[derive(Default)]
#[must_use]
pub struct Site {
    games: Vec<ServedGame>,
    files: Vec<ServedFile>,
    tables: Registry,
    store: Option<Store>,
    /// Held while a saved table is opened, so that two requests do not each open it.
    loading: Mutex<()>,
    resources: Resources,
    seed: Option<u64>,
    allowed_hosts: Vec<String>,
    /// Where other devices can reach the server, if they can.
    network_address: Option<SocketAddr>,
    /// Each kind of large request has its own, so that a slow upload or report delays no list of games.
    upload_queue: Queue,
    file_queue: Queue,
    report_queue: Queue,
}

impl Site {
    /// Offers a game. It needs no web code: its text and its actions make a page.
    pub fn game(mut self, entry: impl Into<AnyEntry>) -> Self {
        self.games.push(ServedGame::new(entry.into(), &self.resources.solutions));
        self
    }

    /// Shows a record, or a journal that may still be growing or may not exist yet. No request can name another file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is neither.
    pub fn file(mut self, path: impl AsRef<Path>) -> io::Result<Self> {
        self.files.push(ServedFile::new(path.as_ref())?);
        Ok(self)
    }

    /// Shows some journals as one, as `standings` counts them.
    pub(crate) fn pool(mut self, journals: Journals) -> Self {
        self.files.push(ServedFile::Pool(pool::Pool::new(journals).into()));
        self
    }

    /// Seats a player that names a file, which no request may do. Call it after [`game`](Self::game).
    ///
    /// With `optimal:file=FILE`, the page's `optimal` and its hints answer from that file in the game that it solves.
    /// With `learned:file=FILE` the page offers `learned` in that model's game, and hints from search follow it.
    ///
    /// # Errors
    ///
    /// If it is another kind of player, or the file is not for a game that is offered.
    pub fn player(self, spec: &str) -> Result<Self, SpecError> {
        let (kind, options) = split_spec(spec);
        let path =
            options.parse::<Options>()?.path("file")?.filter(|_| kind == "optimal" || kind == "learned");
        let path = path.ok_or_else(|| {
            SpecError::Invalid(format!(
                "`{}` is not optimal:file=FILE or learned:file=FILE",
                text::excerpt(spec)
            ))
        })?;
        let refuse = |problem: String| SpecError::Invalid(format!("{}: {problem}", path.display()));
        let (name, options) = if kind == "learned" {
            learning::game_of(&path).map_err(|error| refuse(error.to_string()))?
        } else {
            let header = SolutionFile::open(&path).map_err(|error| refuse(error.to_string()))?.header;
            (header.game, header.options)
        };
        let game = self.games.iter().find(|game| game.entry.meta().name == name);
        let absent =
            || refuse(format!("this file is for {}, which is not offered here", text::excerpt(&name)));
        game.ok_or_else(absent)?.load(&options, spec).map(|()| self)
    }

    /// Offers the program of `NAME=exec:COMMAND`, and gives its name and the key that seats it. It gives `None` for another player.
    pub(crate) fn program(&mut self, spec: &str) -> Result<Option<[String; 2]>, SpecError> {
        self.resources.programs.add(spec)
    }

    /// Keeps the games in this folder, which is made if need be, so that their links outlast the process.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written to.
    pub fn state(self, folder: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { store: Some(Store::open(folder.as_ref())?), ..self })
    }

    /// Makes the dice of the first, the second and each later table repeatable, and those of reports.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Answers to this host name, and accepts requests from its pages, whatever their port.
    ///
    /// Otherwise only `localhost` and IP addresses are answered, since the owner of any other name could point it here.
    ///
    /// # Errors
    ///
    /// If it is not one whole name.
    pub fn allow_host(mut self, name: &str) -> Result<Self, SpecError> {
        let host =
            origin::host_of(text::trim(name).trim_end_matches('/')).filter(|host| !host.contains(['*', ',']));
        let refusal = format!("`{}` is not one whole name, such as teacher.local", text::plain(name));
        self.allowed_hosts.push(host.ok_or(SpecError::Invalid(refusal))?);
        Ok(self)
    }

    /// Answers requests until the process ends. Call it outside any async runtime.
    ///
    /// # Errors
    ///
    /// If the system refuses the socket or a thread.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let bound = listener.local_addr()?;
        let site = Self { network_address: connections::network_address(bound), ..self };
        connections::serve(listener, routes::router(site, bound.ip()))
    }

    fn served_game(&self, name: &str) -> Result<&ServedGame, HttpError> {
        let found = self.games.iter().find(|game| game.entry.has_name(name));
        found.ok_or_else(|| {
            HttpError::not_found(format!("this server has no game called `{}`", text::excerpt(name)))
        })
    }

    /// The seed that was set, or else a fresh one.
    fn dice_seed(&self) -> Result<u64, HttpError> {
        self.seed.map_or_else(crate::dice::fresh_seed, Ok).map_err(HttpError::failed)
    }
}

debug_fields!(Site, seed);
