//! The public builder of a tournament.

pub(crate) mod audition;
mod config;
mod digests;
mod entrant;
mod error;
mod ledger;
mod players;
mod queue;
mod referee;
mod resume;
mod run;
mod runner;
mod schedule;
pub(super) mod shards;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::news::News;
use super::protocol::{Protocol, dialect};
use super::{Class, Dialect, Sandbox, Standings, Tokens};
use crate::analysis::Workers;
use crate::erased::AnyGame;
use crate::players::Contender;
use crate::{Game, Playable, Setup};
use config::Config;
pub use error::TournamentError;

/// A balanced tournament among built-in players, programs and remote players.
///
/// ```
/// use tabletop::{arena::Tournament, games::pig, players::Roster};
///
/// # let folder = tempfile::tempdir()?;
/// # let journal = folder.path().join("pig.jsonl");
/// let setup = pig::entry().setup("seats=2")?;
/// let entrants = Roster::new(&setup).lineup(["random", "hold:20", "keep-pace"])?;
/// let standings = Tournament::new(&setup, entrants, 60).seed(1).run(&journal)?;
/// assert_eq!(standings.players[2].name, "random");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Tournament<'a, G: Game>(pub(super) Config<'a>, EraseDialect<G>);

type EraseDialect<G> = fn(Arc<dyn Dialect<G>>) -> Arc<dyn Dialect<AnyGame>>;

impl<'a, G: Playable> Tournament<'a, G> {
    /// A tournament of `games` games in all, each with as many seats as `setup` has.
    pub fn new(setup: &Setup<G>, entrants: Vec<Contender<G>>, games: u64) -> Self {
        let entrants = entrants.into_iter().map(Contender::erase).collect();
        Self(Config::new(AnyGame::without_tools(setup), entrants, games), dialect::erase)
    }
}

impl Tournament<'_, AnyGame> {
    /// As [`new`](Tournament::new), for an erased game.
    pub(crate) fn for_any(game: AnyGame, entrants: Vec<Contender<AnyGame>>, games: u64) -> Self {
        Self(Config::new(game, entrants, games), |dialect| dialect)
    }
}

impl<'a, G: Game> Tournament<'a, G> {
    /// Also enters these submissions.
    pub(crate) fn class(mut self, class: Class) -> Self {
        self.0.class = Some(class);
        self
    }

    /// The seed of all dice. Without one it is the journal's, or else the operating system's.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }

    /// Plays only part `index` of `count`, from 1. The parts need the same seed.
    pub fn shard(mut self, index: u64, count: u64) -> Self {
        self.0.shard = [index, count];
        self
    }

    /// How long an outside player has for each move. The default is the journal's, or else half a second.
    ///
    /// Built-in players are not timed, so that a seed repeats their games on any machine.
    pub fn move_time(mut self, time: Duration) -> Self {
        self.0.limits.move_time = Some(time);
        self
    }

    /// Extra time for an outside player in each game, on which any move can draw. The default is the journal's,
    /// or else two seconds.
    pub fn bank(mut self, time: Duration) -> Self {
        self.0.limits.bank = Some(time);
        self
    }

    /// Has this player, local or remote, in every game. If it is called for several, they take the games in turn.
    pub fn gauntlet(mut self, name: &str) -> Self {
        self.0.gauntlet.push(name.into());
        self
    }

    /// Begins each game with this number of random actions. The default is the journal's, or else enough for variety
    /// in a game with neither chance nor secrets, or else 0.
    pub fn opening(mut self, actions: usize) -> Self {
        self.0.opening = Some(actions);
        self
    }

    /// Declares a game [a draw](crate::Draws) after this number of actions. The default is the journal's, or else never.
    pub fn draw_after(mut self, actions: usize) -> Self {
        self.0.draw_after = Some(actions);
        self
    }

    /// Keeps each outside player's standard error, and a transcript of its messages, in this folder.
    pub fn logs(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.logs = Some(folder.into());
        self
    }

    /// Runs programs in this sandbox, from which the journal, the logs and the folder of entrants are hidden too.
    /// A journal remembers its sandbox.
    pub fn sandbox(mut self, sandbox: Sandbox) -> Self {
        self.0.sandbox = sandbox;
        self
    }

    /// How long an outside player has to say hello. The default is ten seconds.
    pub fn hello_time(mut self, time: Duration) -> Self {
        self.0.limits.hello_time = Some(time);
        self
    }

    /// Accepts remote players who speak the JSON Lines protocol.
    pub fn listen(mut self, listener: TcpListener) -> Self {
        self.0.listeners.push((listener, Protocol::Json));
        self
    }

    /// Accepts remote players who speak a dialect. They cannot be asked for a token.
    pub fn listen_in(mut self, dialect: Arc<dyn Dialect<G>>, listener: TcpListener) -> Self {
        self.0.listeners.push((listener, Protocol::Dialect((self.1)(dialect))));
        self
    }

    /// Waits for this number of remote players before the first game. On resuming, it waits for the same names.
    pub fn remote(mut self, players: usize) -> Self {
        self.0.remote = players;
        self
    }

    /// Starts after this long with the remote players who have come. By default it waits for all.
    pub fn wait(mut self, most: Duration) -> Self {
        self.0.wait = Some(most);
        self
    }

    /// How long, in all, one remote player is waited for.
    ///
    /// The default is five seconds, between games. A time that is set covers an outage during a game too.
    pub fn rejoin_time(mut self, rejoin_time: Duration) -> Self {
        self.0.rejoin_time = Some(rejoin_time);
        self
    }

    /// Forfeits the games of remote players who stay away, and of programs that no longer start. By default they stay unplayed.
    pub fn forfeit_absent(mut self) -> Self {
        self.0.forfeits_absent = true;
        self
    }

    /// Requires JSON players to present one of these.
    pub fn tokens(mut self, tokens: Tokens) -> Self {
        self.0.tokens = Some(tokens);
        self
    }

    /// Runs at most this number of games at once, and lets that many programs think at once.
    ///
    /// By default every outside player can be at a table, and local ones think as [`workers`](Self::workers) allows.
    pub fn at_once(mut self, most: usize) -> Self {
        self.0.at_once = Some(most.max(1));
        self
    }

    /// How many local players may think at once, and the callback for finished games.
    pub fn workers(mut self, workers: Workers<'a>) -> Self {
        self.0.workers = workers;
        self
    }

    /// Calls `tell` with a sentence for the seed, and for arrivals, refusals, fouls and warnings. Players must not see these.
    #[doc(alias = "log")]
    pub fn news(mut self, tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.0.news = News::new(tell);
        self
    }

    /// Plays every game that `journal` does not have yet, and appends each as it ends.
    /// A journal of fewer games is extended, and one of more is shortened if no later game has been played.
    ///
    /// # Errors
    ///
    /// If the settings are wrong or differ from the journal's, if the system fails the host, if the shell
    /// cannot run a player's command, if remote players stay away, or if the rules fail or let a game go on for ever.
    /// A foul is no error.
    pub fn run(self, journal: impl AsRef<Path>) -> Result<Standings, TournamentError> {
        self.0.run(journal.as_ref())
    }
}

debug_fields!(<G> Tournament<'_, G>);
