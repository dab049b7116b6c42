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

mod error;
mod files;
mod frame;
mod game;
mod limits;
mod origin;
mod routes;
mod session;
mod sessions;
mod solutions;

use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::erased::AnyEntry;
use crate::{Entry, Playable};
use files::ServedFile;
use game::ServedGame;
use sessions::Sessions;

/// The games and files that a server offers.
///
/// ```
/// use tabletop::{games::pig, web::Site};
///
/// let site = Site::default().game(pig::entry()).seed(7);
/// // `site.serve(listener)` then answers requests.
/// ```
#[derive(Default)]
pub struct Site {
    games: Vec<ServedGame>,
    files: Vec<ServedFile>,
    sessions: Sessions,
}

impl Site {
    /// Offers a game. It needs no web code: its text and its actions make a page.
    #[must_use]
    pub fn game<G: Playable>(self, entry: Entry<G>) -> Self {
        self.any_game(Arc::new(entry))
    }

    pub(crate) fn any_game(mut self, entry: Arc<dyn AnyEntry>) -> Self {
        self.games.push(ServedGame::new(entry));
        self
    }

    /// Shows a record, or a journal that may still be growing. No other file is ever read.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is neither.
    pub fn file(mut self, path: impl AsRef<Path>) -> io::Result<Self> {
        self.files.push(ServedFile::new(path.as_ref())?);
        Ok(self)
    }

    /// Makes the dice of the first, the second and each later table repeatable.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.sessions.seed = Some(seed);
        self
    }

    /// Answers requests until the process ends. Call it outside any async runtime.
    ///
    /// # Errors
    ///
    /// If the system refuses the socket or a thread.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let router = routes::router(self, listener.local_addr()?.ip());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site")
            .field("games", &self.games.len())
            .field("files", &self.files.len())
            .finish_non_exhaustive()
    }
}
