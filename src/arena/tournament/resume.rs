//! Starting a tournament, or resuming one from its journal: all that comes before the first game.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::TournamentError;
use super::queue::Semaphore;
use super::runner::Runner;
use crate::analysis::Workers;
use crate::arena::host::lobby::{Listener, Lobby, Log, RemotePlayers};
use crate::arena::host::player::{Program, Slot, TimeLimits};
use crate::arena::journal::writer::Writer;
use crate::arena::journal::{self, Entrant, MAX_ENTRANTS, MAX_GAMES, MAX_SHARDS, Settings};
use crate::arena::standings::tally::Tally;
use crate::arena::{JournalError, OnDrop, Standings, Tokens};
use crate::erased::AnyGame;
use crate::player::PlayerKind;
use crate::players::Contender;
use crate::{Game, SpecError, dice, text};

/// A [`Tournament`](super::Tournament) of any game. Its methods describe these fields.
pub(crate) struct Config<'a> {
    pub(crate) game: AnyGame,
    pub(crate) entrants: Vec<Contender<AnyGame>>,
    pub(crate) games: u64,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: [u64; 2],
    pub(crate) limits: TimeLimits,
    pub(crate) listeners: Vec<Listener>,
    pub(crate) remote: usize,
    pub(crate) wait: Option<Duration>,
    pub(crate) rejoin_time: Duration,
    pub(crate) tokens: Option<Tokens>,
    pub(crate) max_tables: usize,
    pub(crate) workers: Workers<'a>,
    pub(crate) log: Log,
}

impl Config<'_> {
    pub(crate) fn new(game: AnyGame, entrants: Vec<Contender<AnyGame>>, games: u64) -> Self {
        Self {
            game,
            entrants,
            games,
            seed: None,
            shard: [1, 1],
            limits: TimeLimits::default(),
            listeners: Vec::new(),
            remote: 0,
            wait: None,
            rejoin_time: Duration::from_secs(5),
            tokens: None,
            max_tables: usize::MAX,
            workers: Workers::default(),
            log: Arc::new(|_| {}),
        }
    }

    /// Counts the games that the journal already has, waits for the remote players, and plays the rest.
    pub(crate) fn run(mut self, journal: &Path) -> Result<Standings, TournamentError> {
        self.check(self.entrants.len().saturating_add(self.remote))?;
        let (mut writer, mut reader) = Writer::lock(journal)?;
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
                return Err(JournalError::Mismatch { path: journal.into(), difference }.into());
            }
            tally.read(&mut reader)?;
            self.workers.report(tally.games());
            if (1..=self.games).all(|number| tally.has(number) || !earlier.includes(number)) {
                return Ok(tally.standings());
            }
            (self.log)(&format!("resuming after {} games", tally.games()));
        }
        if self.seed.is_none() {
            (self.log)(&format!("seed {seed}"));
        }

        let free_places = if earlier.is_some() { 0 } else { self.remote };
        let lobby = self.lobby(RemotePlayers { free_places, slots: remotes });
        let _close_lobby = OnDrop(|| lobby.close());
        self.listeners.drain(..).try_for_each(|listener| lobby.open(listener))?;
        remotes = lobby.wait_for_players(self.wait, self.rejoin_time);
        self.check(self.entrants.len() + remotes.len())?;
        if earlier.is_none() {
            tally = Tally::new(&self.settings(seed, &remotes));
        }
        writer.prepare_to_append(&reader, tally.settings())?;
        let runner = Runner {
            game: &self.game,
            settings: tally.settings().clone(),
            entrants: &self.entrants,
            programs: self.programs(remotes),
            cores: Semaphore::new(self.workers.threads()),
            journal_and_tally: Mutex::new((writer, tally)),
        };
        runner.play_all(self.workers, self.max_tables)
    }

    fn check(&self, entrants: usize) -> Result<(), SpecError> {
        let ([shard, shards], seats) = (self.shard, self.game.seats());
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
            () if self.entrants.iter().any(|entrant| matches!(entrant.kind, PlayerKind::Human)) => {
                "a human cannot play in a tournament".into()
            }
            () => return Ok(()),
        };
        Err(SpecError::Invalid(problem))
    }

    fn settings(&self, seed: u64, remotes: &BTreeMap<String, Slot>) -> Settings {
        let local = self
            .entrants
            .iter()
            .map(|entrant| Entrant { name: entrant.name.clone(), spec: Some(entrant.spec.clone()) });
        Settings {
            format: journal::FORMAT.into(),
            version: journal::VERSION,
            game: self.game.name().into(),
            rules: self.game.entry().meta().rules_version,
            options: self.game.settings().values(),
            games: self.games,
            seed,
            move_time_ms: self.limits.move_time.as_millis() as u64,
            remote: self.remote,
            players: local
                .chain(remotes.keys().map(|name| Entrant { name: name.clone(), spec: None }))
                .collect(),
            shard: self.shard,
        }
    }

    fn lobby(&self, players: RemotePlayers) -> Arc<Lobby> {
        match (players.free_places, players.slots.len()) {
            (0, 0) => {}
            (0, _) => {
                (self.log)(&format!("waiting for {}", text::plain(&text::joined(players.slots.keys(), ", "))))
            }
            (places, _) => (self.log)(&format!("waiting for {places} remote players")),
        }
        Arc::new(Lobby {
            game: self.game.name(),
            hello_time: self.limits.hello_time,
            tokens: self.tokens.clone(),
            taken: self.entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            log: Arc::clone(&self.log),
            players: Mutex::new(players),
            unnamed_connections: 0.into(),
            is_closed: false.into(),
        })
    }

    /// For each entrant in order, its program, or `None` if it is built in.
    fn programs(&self, remotes: BTreeMap<String, Slot>) -> Vec<Option<Mutex<Program>>> {
        let children = self.entrants.iter().map(|entrant| match &entrant.kind {
            PlayerKind::Exec(command) => Some(Program::child(self.game.name(), command, self.limits)),
            _ => None,
        });
        let remotes =
            remotes.into_values().map(|slot| Some(Program::remote(slot, self.rejoin_time, self.limits)));
        children.chain(remotes).map(|program| program.map(Mutex::new)).collect()
    }
}
