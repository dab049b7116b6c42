//! An [`Entry`] of any game.

use super::AnyGame;
use crate::dice::Script;
use crate::entry::Metadata;
use crate::options::Values;
use crate::{Entry, Options, Playable, Record, ReplayError, SpecError, Table};
use crate::{options::Settings, players::PlayerListing};

pub(crate) trait AnyEntry: Send + Sync {
    fn meta(&self) -> &Metadata;
    fn is_solvable(&self) -> bool;
    fn is_searchable(&self) -> bool;
    /// The JavaScript of the game's [`Scene`](crate::Scene).
    fn script(&self) -> Option<&'static str>;
    /// Builds the game with a seat for each of `players`, if that number is known.
    fn build(&self, options: Options, players: Option<usize>) -> Result<AnyGame, SpecError>;
}

impl<G: Playable> AnyEntry for Entry<G> {
    fn meta(&self) -> &Metadata {
        &self.meta
    }

    fn is_solvable(&self) -> bool {
        self.as_state.is_some()
    }

    fn is_searchable(&self) -> bool {
        self.imagine.is_some()
    }

    fn script(&self) -> Option<&'static str> {
        self.scene.map(|(script, _)| script)
    }

    fn build(&self, options: Options, players: Option<usize>) -> Result<AnyGame, SpecError> {
        Ok(AnyGame::new(&self.setup_for(options, players)?))
    }
}

impl dyn AnyEntry {
    /// Builds the game from options as a record or a host gives them.
    pub(crate) fn restore(&self, values: &Values, players: usize) -> Result<AnyGame, SpecError> {
        self.build(Options::from_values(values)?, Some(players))
    }

    /// As [`Record::replay`].
    pub(crate) fn replay(
        &self,
        record: &Record,
        observer: &mut dyn FnMut(&Table<AnyGame, Script>),
    ) -> Result<Table<AnyGame, Script>, ReplayError> {
        record.check_rules(self.meta())?;
        let game = self.restore(&record.body.options, record.players().len())?;
        record.replay_in(game.clone(), &|action| game.read_action(&action.to_string()).ok(), observer)
    }
}

/// What `games` and the page show of a game.
#[derive(serde::Serialize)]
pub(crate) struct Listing {
    pub(crate) name: &'static str,
    pub(crate) aliases: Vec<&'static str>,
    pub(crate) about: &'static str,
    /// Each option with its value.
    pub(crate) options: Settings,
    pub(crate) players: Vec<PlayerListing>,
    opponent: &'static str,
    solvable: bool,
    searchable: bool,
}

impl dyn AnyEntry {
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let meta = self.meta();
        meta.aliases.iter().chain([&meta.name]).any(|own| own.eq_ignore_ascii_case(name))
    }
}

impl AnyGame {
    pub(crate) fn default_opponent(&self) -> &'static str {
        self.opponent().unwrap_or(if self.entry().is_searchable() { "mcts" } else { "random" })
    }

    pub(crate) fn listing(&self) -> Listing {
        let (entry, meta) = (self.entry(), self.entry().meta());
        Listing {
            name: meta.name,
            aliases: meta.aliases.clone(),
            about: meta.about,
            options: self.settings().clone(),
            players: self.list_players(),
            opponent: self.default_opponent(),
            solvable: entry.is_solvable(),
            searchable: entry.is_searchable(),
        }
    }
}
