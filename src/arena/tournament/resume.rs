//! Starting a tournament, or resuming one from its journal: all that comes before the first game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::TournamentError;
use super::entrant::{Cores, Entrant};
use super::players::{all_at_once, is_submission};
use super::runner::Runner;
use crate::analysis::Workers;
use crate::arena::host::launcher::Sandboxed;
use crate::arena::host::lobby::{Listener, RemotePlayers};
use crate::arena::host::news::News;
use crate::arena::host::program::DEFAULT_REJOIN_TIME;
use crate::arena::host::slot::Slot;
use crate::arena::host::timer::TimeLimits;
use crate::arena::journal::writer::Writer;
use crate::arena::journal::{self, MAX_ENTRANTS, MAX_GAMES, MAX_SHARDS, Reader, Scoring, Settings};
use crate::arena::protocol::Protocol;
use crate::arena::standings::tally::Tally;
use crate::arena::{JournalError, OnDrop, Sandbox, Standings, Tokens};
use crate::erased::AnyGame;
use crate::player::PlayerKind;
use crate::players::Contender;
use crate::{Game, SpecError, dice, opening, text};

type Remotes = BTreeMap<String, Arc<Slot>>;

/// A [`Tournament`](super::Tournament) of any game. Its methods describe these fields.
pub(crate) struct Config<'a> {
    pub(crate) game: AnyGame,
    pub(crate) entrants: Vec<Contender<AnyGame>>,
    pub(crate) games: u64,
    pub(crate) seed: Option<u64>,
    pub(crate) shard: [u64; 2],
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

/// A journal that has been locked and read.
struct Opened {
    writer: Writer,
    reader: Reader,
    seed: u64,
    remotes: Remotes,
    /// `None` if the tournament has not begun.
    tally: Option<Tally>,
}

impl Config<'_> {
    pub(crate) fn new(game: AnyGame, entrants: Vec<Contender<AnyGame>>, games: u64) -> Self {
        Self {
            game,
            entrants,
            games,
            seed: None,
            shard: [1, 1],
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
        let Opened { mut writer, reader, seed, mut remotes, tally } = self.open(journal)?;
        if let Some(tally) = &tally {
            self.workers.report(tally.games());
            let is_extended = reader.settings.as_ref() != Some(tally.settings());
            if tally.games_in_shard() == tally.settings().games_in_shard() && !is_extended {
                return Ok(tally.standings());
            }
            self.news.tell(&format!("resuming after {} games", tally.games()));
        }
        // A player could read the seed wherever these lines are kept, and the journal has it.
        if self.seed.is_none()
            && !self.entrants.iter().any(|entrant| self.sandboxed.unwrap_or_default().covers(entrant))
        {
            self.news.tell(&format!("seed {seed}"));
        }

        let (launcher, cores) =
            (self.launcher(journal)?, Cores::new(self.workers.threads(), self.max_tables));
        let programs = self.start_children(&launcher, &cores, tally.is_none())?;
        let free_places = if tally.is_some() { 0 } else { self.remote };
        let lobby = self.lobby(RemotePlayers { free_places, slots: remotes }, launcher.logs);
        let _close_lobby = OnDrop(|| lobby.close());
        self.listeners.drain(..).try_for_each(|listener| lobby.open(listener))?;
        remotes = lobby.wait_for_players(self.wait, self.rejoin_time.unwrap_or(DEFAULT_REJOIN_TIME));
        self.check(Some(&remotes))?;
        let tally = tally.unwrap_or_else(|| Tally::new(&self.settings(seed, &remotes)));
        writer.prepare_to_append(&reader, tally.settings())?;

        let local = self.entrants.iter().zip(programs).map(|(contender, program)| {
            program.map_or(Entrant::BuiltIn(contender), |program| Entrant::Child(Mutex::new(program)))
        });
        let entrants: Vec<_> =
            local.chain(remotes.into_iter().map(|(name, slot)| self.remote_entrant(name, slot))).collect();
        let runner = Runner {
            game: &self.game,
            settings: tally.settings().clone(),
            entrants: &entrants,
            cores: &cores,
            workers: self.workers,
            max_tables: self.max_tables.unwrap_or(usize::MAX),
            forfeits_absent: self.forfeits_absent,
            news: &self.news,
            journal_and_tally: Mutex::new((writer, tally)),
        };
        let standings = runner.play_all();
        drop(runner);
        // Dropping a program gives it a few seconds to leave.
        all_at_once(entrants.into_iter().filter(Entrant::is_program), drop);
        standings
    }

    /// As [`run`](Self::run), up to the first game, for a tournament that other processes will play.
    #[cfg(feature = "cli")]
    pub(super) fn open_journal(mut self, journal: &Path) -> Result<(Writer, Tally), TournamentError> {
        let Opened { mut writer, reader, seed, remotes, tally } = self.open(journal)?;
        if tally.is_none() {
            let cores = Cores::new(self.workers.threads(), None);
            let programs = self.start_children(&self.launcher(journal)?, &cores, true)?;
            all_at_once(programs.into_iter().flatten(), drop);
            self.check(Some(&remotes))?;
        }
        let tally = tally.unwrap_or_else(|| Tally::new(&self.settings(seed, &remotes)));
        writer.prepare_to_append(&reader, tally.settings())?;
        Ok((writer, tally))
    }

    /// Locks the journal and counts its games. It changes nothing in it.
    fn open(&mut self, journal: &Path) -> Result<Opened, TournamentError> {
        self.check(None)?;
        let opening = self.opening_length()?;
        let (writer, mut reader) = Writer::lock(journal, &self.news)?;
        let Some(earlier) = reader.settings.clone() else {
            self.opening = Some(opening);
            let seed = self.seed.map_or_else(dice::fresh_seed, Ok)?;
            return Ok(Opened { writer, reader, seed, remotes: Remotes::new(), tally: None });
        };
        let known = earlier.players.iter().filter(|player| player.spec.is_none());
        let remotes: Remotes =
            known.map(|player| (player.name.clone(), Arc::new(Slot::first_at(None)))).collect();
        self.entrants.retain(|entrant| {
            let is_kept =
                !is_submission(entrant) || earlier.players.iter().any(|player| player.name == entrant.name);
            if !is_kept {
                self.news.tell(&format!(
                    "warning: {} is left out, since the tournament began without it",
                    entrant.name
                ));
            }
            is_kept
        });
        let seed = self.seed.unwrap_or(earlier.seed);
        let settings = self.resumed_settings(&earlier, &remotes, seed);
        let mut tally = Tally::new(
            &settings.map_err(|difference| JournalError::Mismatch { path: journal.into(), difference })?,
        );
        tally.read(&mut reader)?;
        Ok(Opened { writer, reader, seed, remotes, tally: Some(tally) })
    }

    /// The opening of a new tournament.
    fn opening_length(&self) -> Result<usize, SpecError> {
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
    fn check(&self, remotes: Option<&Remotes>) -> Result<(), SpecError> {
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

    fn settings(&self, seed: u64, remotes: &Remotes) -> Settings {
        let local = self
            .entrants
            .iter()
            .map(|entrant| journal::Entrant { name: entrant.name.clone(), spec: Some(entrant.spec.clone()) });
        Settings {
            format: journal::FORMAT.into(),
            version: journal::VERSION,
            game: self.game.name().into(),
            rules: self.game.entry().meta().rules_version,
            options: self.game.settings().values(),
            games: self.games,
            seed,
            move_time_ms: self.limits.move_time().as_millis() as u64,
            bank_ms: Some(self.limits.bank().as_millis() as u64),
            scoring: Some(Scoring::Redistribute),
            gauntlet: self.gauntlet.clone(),
            opening: self.opening.unwrap_or(0),
            remote: self.remote,
            players: local
                .chain(remotes.keys().map(|name| journal::Entrant { name: name.clone(), spec: None }))
                .collect(),
            shard: self.shard,
        }
    }

    /// A journal's own settings, perhaps with more games, or else how they differ from those asked for.
    fn resumed_settings(
        &mut self,
        earlier: &Settings,
        remotes: &Remotes,
        seed: u64,
    ) -> Result<Settings, String> {
        self.opening.get_or_insert(earlier.opening);
        self.limits.bank.get_or_insert(Duration::from_millis(earlier.bank_ms.unwrap_or(0)));
        // In format 1, two long commands were named by their starts alone.
        for (entrant, old) in self.entrants.iter_mut().zip(&earlier.players) {
            if entrant.name.contains('…') && old.name.starts_with(&text::excerpt(&entrant.spec)) {
                entrant.name.clone_from(&old.name);
            }
        }
        let mut asked =
            Settings { version: earlier.version, scoring: earlier.scoring, ..self.settings(seed, remotes) };
        asked.bank_ms = asked.bank_ms.filter(|&bank| bank > 0 || earlier.bank_ms.is_some());
        let extended = Settings { games: earlier.games.max(self.games), ..earlier.clone() };
        if self.games < earlier.games {
            return Err(format!(
                "it has games {}, not {}, and cannot be shortened",
                earlier.games, self.games
            ));
        }
        extended.difference(&asked).map_or(Ok(extended), Err)
    }
}
