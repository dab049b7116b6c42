//! What a tournament has been asked to be, and running it from the first start of its players to their end.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::TournamentError;
use super::entrant::{Cores, Entrant};
use super::players::all_at_once;
use super::runner::Runner;
use crate::analysis::Workers;
use crate::arena::host::launcher::Sandboxed;
use crate::arena::host::lobby::{Listener, RemotePlayers};
use crate::arena::host::news::News;
use crate::arena::host::slot::Slot;
use crate::arena::host::timer::TimeLimits;
use crate::arena::journal::{MAX_ENTRANTS, MAX_GAMES, MAX_LEFT_OUT, MAX_SHARDS};
use crate::arena::protocol::Protocol;
use crate::arena::{OnDrop, Sandbox, Standings, Tokens, lock};
use crate::erased::AnyGame;
use crate::player::PlayerKind;
use crate::players::Contender;
use crate::{Game, SpecError, opening};

pub(super) type Remotes = BTreeMap<String, Arc<Slot>>;

/// A [`Tournament`](super::Tournament) of any game. Its methods describe these fields.
pub(crate) struct Config<'a> {
    pub(crate) game: AnyGame,
    pub(crate) entrants: Vec<Contender<AnyGame>>,
    /// Those who were expected and cannot play, each with the reason.
    pub(crate) left_out: BTreeMap<String, String>,
    pub(crate) games: u64,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: [u64; 2],
    /// Whether another process gathers this shard.
    pub(crate) is_task: bool,
    pub(crate) gauntlet: Option<String>,
    pub(crate) opening: Option<usize>,
    pub(crate) limits: TimeLimits,
    pub(crate) listeners: Vec<Listener>,
    pub(crate) remote: usize,
    pub(crate) wait: Option<Duration>,
    pub(crate) rejoin_time: Option<Duration>,
    pub(crate) forfeits_absent: bool,
    pub(crate) tokens: Option<Tokens>,
    pub(crate) max_tables: Option<usize>,
    pub(crate) workers: Workers<'a>,
    pub(crate) logs: Option<PathBuf>,
    /// By default as in the journal, or else the entrants.
    pub(crate) sandboxed: Option<Sandboxed>,
    pub(crate) sandbox: Sandbox,
    pub(crate) news: News,
}

impl Config<'_> {
    pub(crate) fn new(game: AnyGame, entrants: Vec<Contender<AnyGame>>, games: u64) -> Self {
        Self {
            game,
            entrants,
            left_out: BTreeMap::new(),
            games,
            seed: None,
            shard: [1, 1],
            is_task: false,
            gauntlet: None,
            opening: None,
            limits: TimeLimits::default(),
            listeners: Vec::new(),
            remote: 0,
            wait: None,
            rejoin_time: None,
            forfeits_absent: false,
            tokens: None,
            max_tables: None,
            workers: Workers::default(),
            logs: None,
            sandboxed: None,
            sandbox: Sandbox::new(),
            news: News::default(),
        }
    }

    /// Counts the games that the journal already has, gathers the players, and plays the rest.
    pub(crate) fn run(mut self, journal: &Path) -> Result<Standings, TournamentError> {
        let mut opened = self.open(journal)?;
        if let Some(tally) = &opened.tally {
            self.workers.report(tally.games());
            if tally.games_in_shard() == tally.settings().games_in_shard() {
                return Ok(opened.keep_settings()?);
            }
            self.news.tell(&format!("resuming after {} games", tally.games()));
        }
        // A player could read the seed wherever these lines are kept, and the journal has it.
        let was_sandboxed = opened.tally.as_ref().is_some_and(|tally| tally.settings().sandbox.is_some());
        if self.seed.is_none() && !was_sandboxed && self.sandbox_settings().is_none() {
            self.news.tell(&format!("seed {}", opened.seed));
        }

        let (launcher, cores) =
            (self.launcher(journal)?, Cores::new(self.workers.threads(), self.max_tables));
        let children = self.start_children(&launcher, &cores, &mut opened)?;
        let free_places = if opened.tally.is_some() { 0 } else { self.remote };
        let lobby = self.lobby(RemotePlayers { free_places, slots: opened.remotes.clone() }, launcher.logs);
        let _close_lobby = OnDrop(|| lobby.close());
        let remotes = self.admit_remotes(&lobby)?;
        opened.remotes.clone_from(&remotes);
        let ledger = self.begin(opened)?;

        let local = self
            .entrants
            .iter()
            .zip(children)
            .map(|(contender, child)| child.unwrap_or(Entrant::BuiltIn(contender)));
        let entrants: Vec<_> =
            local.chain(remotes.into_iter().map(|(name, slot)| self.remote_entrant(name, slot))).collect();
        let ledger = Mutex::new(ledger);
        let settings = lock(&ledger).tally.settings().clone();
        let runner = Runner {
            game: &self.game,
            settings,
            entrants: &entrants,
            cores: &cores,
            workers: self.workers,
            max_tables: self.max_tables.unwrap_or(usize::MAX),
            forfeits_absent: self.forfeits_absent,
            news: &self.news,
            ledger: &ledger,
        };
        let standings = runner.play_all();
        // Dropping a program gives it a few seconds to leave.
        all_at_once(entrants.into_iter().filter(Entrant::is_program), drop);
        let closed = lock(&ledger).close();
        standings.and_then(|standings| Ok(closed.map(|()| standings)?))
    }

    /// The opening of a new tournament.
    pub(super) fn opening_length(&self) -> Result<usize, SpecError> {
        let has_dialect = self.listeners.iter().any(|(_, protocol)| !matches!(protocol, Protocol::Json));
        match self.opening {
            Some(1..) if has_dialect => {
                Err(SpecError::Invalid("only the JSON protocol can tell a player of a random opening".into()))
            }
            _ if has_dialect => Ok(0),
            asked => opening::length(&self.game, asked),
        }
    }

    /// Checks the settings. Before the remote players have come, it takes it that all will.
    pub(super) fn check(&self, remotes: Option<&Remotes>) -> Result<(), SpecError> {
        let ([shard, shards], seats) = (self.shard, self.game.seats());
        let entrants = self.entrants.len().saturating_add(remotes.map_or(self.remote, Remotes::len));
        let mut names: Vec<_> = self.entrants.iter().map(Contender::name).collect();
        names.extend(remotes.into_iter().flat_map(Remotes::keys).map(String::as_str));
        names.sort_unstable();
        if let Some(name) =
            self.gauntlet.as_deref().filter(|name| names.len() == entrants && !names.contains(name))
        {
            return Err(SpecError::unknown("player for the gauntlet", name, names));
        }
        let problem = match () {
            () if !(1..=MAX_GAMES).contains(&self.games) => {
                format!("a tournament has from 1 to {MAX_GAMES} games")
            }
            () if entrants < seats => {
                format!("tables of {seats} need at least {seats} players, but there are {entrants}")
            }
            () if entrants > MAX_ENTRANTS || self.left_out.len() > MAX_LEFT_OUT => {
                format!("a tournament has at most {MAX_ENTRANTS} players")
            }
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
}
