//! What a tournament has been asked to be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::analysis::Workers;
use crate::arena::host::lobby::Listener;
use crate::arena::host::slot::Slot;
use crate::arena::host::submission::{Class, Submission};
use crate::arena::host::timer::TimeLimits;
use crate::arena::journal::{MAX_ENTRANTS, MAX_GAMES, MAX_LEFT_OUT, MAX_SHARDS};
use crate::arena::news::News;
use crate::arena::protocol::Protocol;
use crate::arena::{Sandbox, Tokens};
use crate::erased::AnyGame;
use crate::players::Contender;
use crate::{Game, SpecError, opening, text};

pub(super) type Remotes = BTreeMap<String, Arc<Slot>>;

/// A [`Tournament`](super::Tournament) of any game. Its methods describe these fields.
pub(in crate::arena) struct Config<'a> {
    pub(super) game: AnyGame,
    pub(super) entrants: Vec<Contender<AnyGame>>,
    /// The submissions, and those of the `entrants` that have been read from them.
    pub(super) class: Option<Class>,
    pub(super) submissions: BTreeMap<String, Submission>,
    /// Those who were expected and cannot play, each with the reason.
    pub(super) left_out: BTreeMap<String, String>,
    pub(super) games: u64,
    pub(super) seed: Option<u64>,
    pub(super) shard: [u64; 2],
    /// Whether another process gathers this shard.
    pub(super) is_task: bool,
    /// Each is a name, or else several with commas between them.
    pub(super) gauntlet: Vec<String>,
    pub(super) opening: Option<usize>,
    pub(super) draw_after: Option<usize>,
    pub(super) limits: TimeLimits,
    pub(super) listeners: Vec<Listener>,
    pub(super) remote: usize,
    pub(super) wait: Option<Duration>,
    pub(super) rejoin_time: Option<Duration>,
    pub(super) forfeits_absent: bool,
    pub(super) tokens: Option<Tokens>,
    pub(super) at_once: Option<usize>,
    pub(super) workers: Workers<'a>,
    pub(super) logs: Option<PathBuf>,
    pub(super) sandbox: Sandbox,
    pub(super) news: News,
}

impl Config<'_> {
    pub(super) fn new(game: AnyGame, entrants: Vec<Contender<AnyGame>>, games: u64) -> Self {
        Self {
            game,
            entrants,
            class: None,
            submissions: BTreeMap::new(),
            left_out: BTreeMap::new(),
            games,
            seed: None,
            shard: [1, 1],
            is_task: false,
            gauntlet: Vec::new(),
            opening: None,
            draw_after: None,
            limits: TimeLimits::default(),
            listeners: Vec::new(),
            remote: 0,
            wait: None,
            rejoin_time: None,
            forfeits_absent: false,
            tokens: None,
            at_once: None,
            workers: Workers::default(),
            logs: None,
            sandbox: Sandbox::for_submissions(),
            news: News::default(),
        }
    }

    /// Gives somebody who cannot play a row without games.
    pub(super) fn leave_out(&mut self, name: String, problem: &str) {
        self.news.tell(&format!("warning: {name} is left out: {}", text::quote(problem)));
        self.left_out.insert(name, text::keep_lines(problem));
    }

    pub(super) fn is_submission(&self, contender: &Contender<AnyGame>) -> bool {
        self.submissions.contains_key(&contender.name)
    }

    pub(super) fn is_sandboxed(&self, contender: &Contender<AnyGame>) -> bool {
        contender.command().is_some() && self.sandbox.covers(self.is_submission(contender))
    }

    /// The names in the gauntlet, in order. A name may itself have a comma, as in `Lee, Ann`.
    pub(super) fn challengers(&self, remotes: &Remotes) -> Vec<String> {
        let is_name = |text: &String| {
            self.entrants.iter().any(|entrant| entrant.name == *text)
                || remotes.contains_key(text)
                || self.left_out.contains_key(text)
        };
        let mut names = BTreeSet::new();
        for list in &self.gauntlet {
            let mut parts = &Vec::from_iter(list.split(','))[..];
            while !parts.is_empty() {
                let name = |count: usize| text::trim(&parts[..count].join(",")).to_owned();
                let count = (1..=parts.len()).rfind(|&count| is_name(&name(count))).unwrap_or(1);
                names.insert(name(count));
                parts = &parts[count..];
            }
        }
        Vec::from_iter(names)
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
        let is_missing = |name: &String| names.len() == entrants && !names.contains(&&**name);
        if let Some(name) = self.challengers(remotes.unwrap_or(&Remotes::new())).into_iter().find(is_missing)
        {
            return Err(match self.left_out.contains_key(&name) {
                true => SpecError::Invalid(format!("{name} cannot play, and so has no gauntlet")),
                false => SpecError::unknown("player for the gauntlet", &name, names),
            });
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
            () if self.entrants.iter().any(Contender::is_human) => {
                "a human cannot play in a tournament".into()
            }
            () => return Ok(()),
        };
        Err(SpecError::Invalid(problem))
    }
}
