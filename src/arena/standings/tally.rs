//! Counting a tournament's games, in any order, into its standings.

use std::collections::BTreeSet;
use std::ops::Deref;

use super::progress::Progress;
use super::results::Results;
use crate::Outcome;
use crate::arena::Standings;
use crate::arena::journal::Settings;
use crate::record::Body;

pub(crate) struct Tally {
    progress: Progress,
    results: Results,
    /// The players whose games do not count, and the number of those games so far.
    without: BTreeSet<String>,
    dropped: u64,
}

impl Tally {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self::without(settings, BTreeSet::new())
    }

    pub(super) fn without(settings: &Settings, without: BTreeSet<String>) -> Self {
        let (mut results, rest) = (Results::default(), settings.without(&without));
        rest.players.iter().for_each(|player| _ = results.enter(&player.name));
        results.leave_out(&rest);
        Self { progress: Progress::new(settings), results, without, dropped: 0 }
    }

    /// Goes on with another shard, or says how its settings differ.
    pub(super) fn add_shard(&mut self, settings: &Settings) -> Result<(), String> {
        let ours =
            Settings { shard: [settings.shard[0], self.settings().shard[1]], ..self.settings().clone() };
        let (theirs, rest) = (settings.without(&self.without), ours.without(&self.without));
        let conflict =
            || theirs.players.iter().zip(&rest.players).find_map(|(theirs, ours)| theirs.conflict(ours));
        settings.difference(&ours).or_else(conflict).map_or(Ok(()), Err)?;
        self.progress.add_journal(settings);
        self.results.leave_out(&theirs);
        Ok(())
    }

    /// See [`Progress::replace_settings`].
    pub(crate) fn replace_settings(&mut self, settings: Settings) {
        self.results.leave_out(&settings);
        self.progress.replace_settings(settings);
    }

    /// Counts a game and gives its outcome, unless it has been counted or does not count.
    pub(crate) fn add<S>(&mut self, game: &Body<S>) -> Result<Option<Outcome>, &'static str> {
        let mut outcome = self.progress.count(game)?;
        let is_dropped = outcome.take_if(|_| game.players.iter().any(|name| self.without.contains(name)));
        self.dropped += u64::from(is_dropped.is_some());
        Ok(outcome.inspect(|outcome| self.results.add(game, outcome)))
    }

    /// Whether the player has never been known to work, so that no machine is to blame if it does not start.
    pub(crate) fn is_broken(&self, name: &str) -> bool {
        self.settings().player(name).is_none_or(|player| player.broken)
            || self.results.has_always_crashed(name)
    }

    pub(crate) fn standings(&self) -> Standings {
        let mut counts = self.counts();
        (counts.games, counts.scheduled) = (counts.games - self.dropped, counts.scheduled - self.dropped);
        self.results.standings(&[self.settings().without(&self.without)], counts)
    }
}

impl Deref for Tally {
    type Target = Progress;

    fn deref(&self) -> &Progress {
        &self.progress
    }
}
