//! Many tables at once, and a journal that lets them be resumed.

pub(crate) mod player_check;
mod queue;
mod referee;
mod runner;
mod schedule;

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, io};

use crate::analysis::Workers;
use crate::arena::host::lobby::{Guests, Listener, Lobby, News};
use crate::arena::host::player::{HELLO_TIME, MOVE_TIME, Slot, at_most_a_day};
use crate::arena::journal::writer::Writer;
use crate::arena::journal::{self, Entrant, MAX_ENTRANTS, MAX_GAMES, MAX_SHARDS, Settings};
use crate::arena::standings::tally::Tally;
use crate::arena::{Dialect, JournalError, OnDrop, Outsider, Standings, Tokens};
use crate::players::{Contender, Kind};
use crate::{Game, Playable, Setup, SpecError, dice, text};
use queue::Semaphore;
use runner::Runner;

/// Why a tournament stopped. Its journal keeps every game that was finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// Its settings make no sense.
    #[error(transparent)]
    Settings(#[from] SpecError),
    /// Its journal cannot be used.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// The system refused a socket, a process, a thread or a seed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The rules themselves failed in a game, or it never ended.
    #[error("game {number} could not be finished: {problem}")]
    #[non_exhaustive]
    Game {
        /// Which game, from 1.
        number: u64,
        /// What happened.
        problem: String,
    },
}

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
pub struct Tournament<'a, G: Game> {
    setup: Setup<G>,
    entrants: Vec<Contender<G>>,
    games: u64,
    seed: Option<u64>,
    shard: [u64; 2],
    move_time: Duration,
    hello_time: Duration,
    listeners: Vec<Listener<G>>,
    remote: usize,
    wait: Option<Duration>,
    rejoin_time: Duration,
    tokens: Option<Tokens>,
    tables: usize,
    workers: Workers<'a>,
    news: News,
}

impl<'a, G: Playable> Tournament<'a, G> {
    /// So many games in all, each with as many seats as `setup` has.
    pub fn new(setup: &Setup<G>, entrants: Vec<Contender<G>>, games: u64) -> Self {
        Self {
            setup: setup.clone(),
            entrants,
            games,
            seed: None,
            shard: [1, 1],
            move_time: MOVE_TIME,
            hello_time: HELLO_TIME,
            listeners: Vec::new(),
            remote: 0,
            wait: None,
            rejoin_time: Duration::from_secs(5),
            tokens: None,
            tables: usize::MAX,
            workers: Workers::default(),
            news: Arc::new(|_| {}),
        }
    }

    /// The seed of all dice. Without one it is the journal's, or else the operating system's.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Plays only part `index` of `count`, from 1. The parts need the same seed.
    #[must_use]
    pub fn shard(self, index: u64, count: u64) -> Self {
        Self { shard: [index, count], ..self }
    }

    /// How long an outside player has for each move. The default is half a second.
    ///
    /// Built-in players are not timed, so that a seed repeats their games on any machine.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: at_most_a_day(time), ..self }
    }

    /// How long an outside player has to say hello. The default is ten seconds.
    #[must_use]
    pub fn hello_time(self, time: Duration) -> Self {
        Self { hello_time: at_most_a_day(time), ..self }
    }

    /// Lets in remote players who speak the JSON Lines protocol.
    #[must_use]
    pub fn listen(mut self, listener: TcpListener) -> Self {
        self.listeners.push((listener, None));
        self
    }

    /// Lets in remote players who speak a dialect. They cannot be asked for a token.
    #[must_use]
    pub fn listen_in(mut self, dialect: Arc<dyn Dialect<G>>, listener: TcpListener) -> Self {
        self.listeners.push((listener, Some(dialect)));
        self
    }

    /// Waits for so many remote players before the first game. On resuming, it waits for the same names.
    #[must_use]
    pub fn remote(self, players: usize) -> Self {
        Self { remote: players, ..self }
    }

    /// Starts after this long with the remote players who have come. By default it waits for all.
    #[must_use]
    pub fn wait(self, most: Duration) -> Self {
        Self { wait: Some(most), ..self }
    }

    /// How long, in all, tables wait for one remote player to come back. The default is five seconds.
    ///
    /// After that its games are fouls until it does, so allow for the longest outage that you fear.
    #[must_use]
    pub fn rejoin_time(self, rejoin_time: Duration) -> Self {
        Self { rejoin_time, ..self }
    }

    /// Requires JSON players to present one of these.
    #[must_use]
    pub fn tokens(self, tokens: Tokens) -> Self {
        Self { tokens: Some(tokens), ..self }
    }

    /// Runs at most so many games at once. By default every outside player can be at a table.
    #[must_use]
    pub fn at_once(self, most: usize) -> Self {
        Self { tables: most.max(1), ..self }
    }

    /// How many built-in players may think at once, and who hears of finished games.
    #[must_use]
    pub fn workers(self, workers: Workers<'a>) -> Self {
        Self { workers, ..self }
    }

    /// Who is told, in a sentence, of arrivals, refusals and the seed. Players must not see these.
    #[must_use]
    pub fn news(self, tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { news: Arc::new(tell), ..self }
    }

    /// Plays every game that `journal` does not have yet, and appends each as it ends.
    ///
    /// # Errors
    ///
    /// If the settings are wrong or differ from the journal's, if the system fails the host, or if
    /// the rules fail or let a game go on for ever. A foul is no error.
    pub fn run(mut self, journal: impl AsRef<Path>) -> Result<Standings, TournamentError> {
        self.check(self.entrants.len().saturating_add(self.remote))?;
        let (mut writer, mut reader) = Writer::lock(journal.as_ref())?;
        let earlier = reader.settings.clone();
        let seed =
            self.seed.or(earlier.as_ref().map(|earlier| earlier.seed)).map_or_else(dice::fresh_seed, Ok)?;
        let known =
            earlier.iter().flat_map(|earlier| &earlier.players).filter(|player| player.spec.is_none());
        let mut remotes: BTreeMap<_, _> =
            known.map(|player| (player.name.clone(), Slot::default())).collect();

        let mut tally = Tally::new(&self.settings(seed, &remotes));
        if let Some(earlier) = &earlier {
            if let Some(difference) = earlier.difference(tally.settings()) {
                return Err(JournalError::Mismatch { path: journal.as_ref().into(), difference }.into());
            }
            tally.read(&mut reader)?;
            self.workers.report(tally.games());
            if (1..=self.games).all(|number| tally.has(number) || !earlier.includes(number)) {
                return Ok(tally.standings());
            }
            (self.news)(&format!("resuming after {} games", tally.games()));
        }
        if self.seed.is_none() {
            (self.news)(&format!("seed {seed}"));
        }

        let lobby =
            self.lobby(Guests { room: if earlier.is_some() { 0 } else { self.remote }, slots: remotes });
        let _closing = OnDrop(|| lobby.close());
        self.listeners.drain(..).try_for_each(|door| lobby.open(door))?;
        remotes = lobby.gather(self.wait, self.rejoin_time);
        self.check(self.entrants.len() + remotes.len())?;
        if earlier.is_none() {
            tally = Tally::new(&self.settings(seed, &remotes));
        }
        writer.prepare_to_append(&reader, tally.settings())?;
        let runner = Runner {
            setup: &self.setup,
            settings: tally.settings().clone(),
            entrants: &self.entrants,
            outsiders: self.outsiders(remotes),
            cores: Semaphore::new(self.workers.threads()),
            journal_and_tally: Mutex::new((writer, tally)),
        };
        runner.play_all(self.workers, self.tables)
    }

    fn check(&self, entrants: usize) -> Result<(), SpecError> {
        let ([shard, shards], seats) = (self.shard, self.setup.game.seats());
        let mut names: Vec<_> = self.entrants.iter().map(Contender::name).collect();
        names.sort_unstable();
        let problem = match () {
            () if !(1..=MAX_GAMES).contains(&self.games) => {
                format!("a tournament has from 1 to {MAX_GAMES} games")
            }
            () if entrants < seats => {
                format!("tables of {seats} need at least {seats} players, but there are {entrants}")
            }
            () if entrants > MAX_ENTRANTS => format!("a tournament has at most {MAX_ENTRANTS} players"),
            () if !(1..=shards).contains(&shard) || shards > MAX_SHARDS => {
                format!("there is no shard {shard}/{shards}; they count from 1, to at most {MAX_SHARDS}")
            }
            () if shards > 1 && self.seed.is_none() => "shards need a seed, the same for all".into(),
            () if names.windows(2).any(|pair| pair[0] == pair[1]) => "two players have the same name".into(),
            () if self.entrants.iter().any(|entrant| matches!(entrant.kind, Kind::Human)) => {
                "a human cannot play in a tournament".into()
            }
            () => return Ok(()),
        };
        Err(SpecError::Invalid(problem))
    }

    fn settings(&self, seed: u64, remotes: &BTreeMap<String, Slot<G>>) -> Settings {
        let local = self
            .entrants
            .iter()
            .map(|entrant| Entrant { name: entrant.name.clone(), spec: Some(entrant.spec.clone()) });
        Settings {
            format: journal::FORMAT.into(),
            version: journal::VERSION,
            game: self.setup.entry.name.into(),
            rules: self.setup.entry.rules_version,
            options: self.setup.values(),
            games: self.games,
            seed,
            move_time_ms: self.move_time.as_millis() as u64,
            remote: self.remote,
            players: local
                .chain(remotes.keys().map(|name| Entrant { name: name.clone(), spec: None }))
                .collect(),
            shard: self.shard,
        }
    }

    fn lobby(&self, guests: Guests<G>) -> Arc<Lobby<G>> {
        match (guests.room, guests.slots.len()) {
            (0, 0) => {}
            (0, _) => {
                (self.news)(&format!("waiting for {}", text::plain(&text::joined(guests.slots.keys(), ", "))))
            }
            (room, _) => (self.news)(&format!("waiting for {room} remote players")),
        }
        Arc::new(Lobby {
            game: self.setup.entry.name,
            hello_time: self.hello_time,
            tokens: self.tokens.clone(),
            taken: self.entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            news: Arc::clone(&self.news),
            guests: Mutex::new(guests),
            unnamed_connections: 0.into(),
            is_closed: false.into(),
        })
    }

    /// For each entrant in order, the program behind it, if it is not built in.
    fn outsiders(&self, remotes: BTreeMap<String, Slot<G>>) -> Vec<Option<Mutex<Outsider<G>>>> {
        let children = self.entrants.iter().map(|entrant| match &entrant.kind {
            Kind::Exec(command) => Some(Outsider::exec(&self.setup, command)),
            _ => None,
        });
        let remotes =
            remotes.into_values().map(|slot| Some(Outsider::remote(&self.setup, slot, self.rejoin_time)));
        let timed = |outsider: Outsider<G>| {
            Mutex::new(outsider.move_time(self.move_time).hello_time(self.hello_time))
        };
        children.chain(remotes).map(|outsider| outsider.map(timed)).collect()
    }
}

impl<G: Game> fmt::Debug for Tournament<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tournament")
            .field("setup", &self.setup)
            .field("entrants", &self.entrants)
            .finish_non_exhaustive()
    }
}
