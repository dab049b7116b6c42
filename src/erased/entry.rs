//! An [`Entry`] of any game.

use std::sync::Arc;

use super::game::AnyGame;
use crate::dice::Script;
use crate::options::Values;
use crate::{Entry, Metadata, Options, Playable, Record, ReplayError, Setup, SpecError, Table};

type Replay = Table<AnyGame, Script>;
type Build = dyn Fn(Options, Option<usize>) -> Result<AnyGame, SpecError> + Send + Sync;

/// An [`Entry`] of any game.
#[derive(Clone)]
pub struct AnyEntry {
    meta: Metadata,
    build: Arc<Build>,
    forbids_paths: bool,
}

impl<G: Playable> From<Entry<G>> for AnyEntry {
    fn from(entry: Entry<G>) -> Self {
        Self::new(entry, AnyGame::new)
    }
}

impl AnyEntry {
    pub(crate) fn new<G: Playable>(entry: Entry<G>, erase: fn(&Setup<G>) -> AnyGame) -> Self {
        let (meta, entry) = (entry.meta.clone(), Arc::new(entry));
        let build = move |options, players| Ok(erase(&Setup::new(Arc::clone(&entry), options, players)?));
        Self { meta, build: Arc::new(build), forbids_paths: false }
    }

    /// The game's name, and what else does not depend on its options.
    pub fn meta(&self) -> &Metadata {
        &self.meta
    }

    /// Builds the game as [`Entry::setup`] does, with a seat for each of `players` if that number is known.
    pub fn setup(&self, mut options: Options, players: Option<usize>) -> Result<AnyGame, SpecError> {
        options.settings.forbids_paths = self.forbids_paths;
        (self.build)(options, players)
    }

    /// Replays a record as [`Record::replay`] does, with the same errors.
    pub fn replay(&self, record: &Record, observer: &mut dyn FnMut(&Replay)) -> Result<Replay, ReplayError> {
        record.check_rules(&self.meta)?;
        self.restore(&record.body.options, record.players().len())?.replay(record, observer)
    }

    /// The same entry, for options that come from somebody who may or may not name the user's files.
    pub(crate) fn with_paths(self, are_allowed: bool) -> Self {
        Self { forbids_paths: !are_allowed, ..self }
    }

    /// Builds the game from options as a record or a host gives them.
    pub(crate) fn restore(&self, values: &Values, players: usize) -> Result<AnyGame, SpecError> {
        self.setup(Options::from_values(values)?, Some(players))
    }

    /// Builds the game from options that include its number of seats.
    pub(crate) fn with_values(&self, values: &Values) -> Result<AnyGame, SpecError> {
        self.setup(Options::from_values(values)?, None)
    }

    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.meta.aliases.iter().chain([&self.meta.name]).any(|own| own.to_lowercase() == name.to_lowercase())
    }
}

impl AnyGame {
    /// Replays a record that was made of this game, with these options.
    pub(crate) fn replay(
        &self,
        record: &Record,
        see: &mut dyn FnMut(&Replay),
    ) -> Result<Replay, ReplayError> {
        record.replay_in(
            (self.clone(), self.meta()),
            &|action| self.read_action(&action.to_string()).ok(),
            see,
        )
    }

    /// What `games` and the page show of it.
    pub(crate) fn listing(&self, players: &[crate::players::PlayerListing]) -> serde_json::Value {
        let Metadata { name, aliases, about, is_solvable, is_searchable, .. } = self.meta();
        serde_json::json!({
            "name": name, "aliases": aliases, "about": about, "options": self.settings(), "players": players,
            "opponent": self.opponent(), "solvable": is_solvable, "searchable": is_searchable,
        })
    }
}

debug_fields!(AnyEntry, meta);
