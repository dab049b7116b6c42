//! Counting a tournament's games, in any order, into its standings.

use std::ops::Deref;

use super::progress::Progress;
use super::results::Results;
use crate::arena::journal::{Reader, Settings};
use crate::arena::{JournalError, Standings};
use crate::record::Body;

pub(crate) struct Tally {
    progress: Progress,
    results: Results,
}

impl Tally {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut results = Results::default();
        settings.players.iter().for_each(|player| _ = results.enter(&player.name));
        results.leave_out(settings);
        Self { progress: Progress::new(settings), results }
    }

    /// Goes on with another shard, or says how its settings differ.
    pub(super) fn add_shard(&mut self, settings: &Settings) -> Result<(), String> {
        let ours =
            Settings { shard: [settings.shard[0], self.settings().shard[1]], ..self.settings().clone() };
        let conflict =
            || settings.players.iter().zip(&ours.players).find_map(|(theirs, ours)| theirs.conflict(ours));
        settings.difference(&ours).or_else(conflict).map_or(Ok(()), Err)?;
        self.progress.add_journal(settings);
        self.results.leave_out(settings);
        Ok(())
    }

    /// See [`Progress::replace_settings`].
    pub(crate) fn replace_settings(&mut self, settings: Settings) {
        self.results.leave_out(&settings);
        self.progress.replace_settings(settings);
    }

    /// Counts all the games that `reader` has left.
    pub(crate) fn read(&mut self, reader: &mut Reader) -> Result<(), JournalError> {
        while let Some((game, _)) = reader.game()? {
            self.add(&game).map_err(|problem| reader.damaged(problem))?;
        }
        Ok(())
    }

    /// Counts a game, unless it has been counted.
    pub(crate) fn add<S>(&mut self, game: &Body<S>) -> Result<(), &'static str> {
        self.progress.count(game)?.iter().for_each(|outcome| self.results.add(game, outcome));
        Ok(())
    }

    /// Whether the player has never been known to work, so that no machine is to blame if it does not start.
    pub(crate) fn is_broken(&self, name: &str) -> bool {
        self.settings().player(name).is_none_or(|player| player.broken)
            || self.results.has_always_crashed(name)
    }

    pub(crate) fn standings(&self) -> Standings {
        self.results.standings(&[self.settings()], self.counts())
    }
}

impl Deref for Tally {
    type Target = Progress;

    fn deref(&self) -> &Progress {
        &self.progress
    }
}
