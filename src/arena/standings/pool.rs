//! Counting the games of several tournaments together.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::results::Results;
use crate::arena::journal::{Settings, Summary};
use crate::arena::{JournalError, Standings};
use crate::options::split_spec;
use crate::{Outcome, text};

const MAX_PLAYERS: usize = 1000;

#[derive(Default)]
pub(super) struct Pool {
    tournaments: Vec<Tournament>,
    /// The index of the tournament whose journal is being read.
    current: usize,
    /// The players whose games in that journal do not count.
    without: BTreeSet<String>,
    dropped: u64,
    results: Results,
    /// By name, the player's description and the first journal that has it. A program has no description here.
    players: HashMap<String, (Option<String>, PathBuf)>,
    /// A hash of the seed, the opening, the number and the players of each game. Tournaments of one seed can have a game in common.
    games: HashSet<u64>,
    hasher: RandomState,
    /// How many more different games there are than the tournaments have counted. Two can share a game, and one that an
    /// earlier release began can have other games under the same numbers as its rerun.
    surplus: i64,
}

struct Tournament {
    progress: Progress,
    /// The players who count in none of its journals.
    absent: BTreeSet<String>,
}

impl Pool {
    /// Goes on with a journal, in which the games of these players do not count.
    pub(super) fn begin(
        &mut self,
        path: &Path,
        settings: &Settings,
        without: BTreeSet<String>,
    ) -> Result<(), JournalError> {
        self.admit(path, &settings.without(&without))?;
        // A rerun has the same dice and the same seats, whatever its clocks and shards.
        let identity = |it: &Settings| {
            let names = Vec::from_iter(it.players.iter().map(|player| player.name.clone()));
            (it.seed, it.opening, it.own_tables, it.gauntlet.clone(), it.command.clone(), names)
        };
        let is_same = |it: &Tournament| identity(it.progress.settings()) == identity(settings);
        let index = self.tournaments.iter().position(is_same);
        match index.map(|index| &mut self.tournaments[index]) {
            Some(Tournament { progress, absent }) => {
                progress.add_journal(settings);
                absent.retain(|name| without.contains(name));
            }
            None => self
                .tournaments
                .push(Tournament { progress: Progress::new(settings), absent: without.clone() }),
        }
        (self.current, self.without) = (index.unwrap_or(self.tournaments.len() - 1), without);
        Ok(())
    }

    /// As [`Tally::add`](super::tally::Tally::add), for a game of the latest journal.
    pub(super) fn add(
        &mut self,
        settings: &Settings,
        game: &Summary,
    ) -> Result<Option<Outcome>, &'static str> {
        let counted = self.tournaments[self.current].progress.count(game)?;
        if game.players.iter().any(|name| self.without.contains(name)) {
            self.dropped += u64::from(counted.is_some());
            return Ok(None);
        }
        let key = self.hasher.hash_one((
            settings.seed,
            settings.opening,
            &settings.command,
            game.number,
            &game.players,
        ));
        let outcome = settings.outcome(game).filter(|_| self.games.insert(key));
        self.surplus += i64::from(outcome.is_some()) - i64::from(counted.is_some());
        Ok(outcome.inspect(|outcome| self.results.add(game, outcome)))
    }

    /// Checks that a journal is of the pool's game, and that each of its names stands for the player that it did before.
    fn admit(&mut self, journal: &Path, settings: &Settings) -> Result<(), JournalError> {
        let Settings { game, rules, options, .. } =
            self.tournaments.first().map_or(settings, |first| first.progress.settings()).clone();
        if let Some(difference) = settings.difference(&Settings { game, rules, options, ..settings.clone() })
        {
            return Err(JournalError::Mismatch { path: journal.into(), difference });
        }
        self.results.leave_out(settings);
        for player in &settings.players {
            let built_in = player.spec.clone().filter(|_| !player.is_outside());
            let (known, path) =
                self.players.entry(player.name.clone()).or_insert((built_in.clone(), journal.into()));
            if !known
                .as_ref()
                .zip(built_in.as_ref())
                .map_or(*known == built_in, |(a, b)| is_same_player(a, b))
            {
                let describe = |spec: &Option<String>| {
                    spec.as_ref().map_or("a program".into(), |spec| format!("`{}`", text::excerpt(spec)))
                };
                let (name, known, new) = (text::excerpt(&player.name), describe(known), describe(&built_in));
                let (first, second) = (path.display(), journal.display());
                return Err(JournalError::Pool(format!(
                    "{name} is {known} in {first}, but {new} in {second}"
                )));
            }
            if self.results.enter(&player.name) >= MAX_PLAYERS {
                return Err(JournalError::Pool(format!("they have more than {MAX_PLAYERS} players")));
            }
        }
        Ok(())
    }

    /// The standings, once a journal has been read.
    pub(super) fn standings(&self) -> Result<Standings, JournalError> {
        let (first, others) = self.tournaments.split_first().expect("a journal has been read");
        let groups = self.results.groups();
        if !others.is_empty() && groups.len() > 1 {
            let groups =
                groups.iter().map(|names| format!("({})", text::shorten(&text::joined(names, ", "), 200)));
            let groups = text::shorten(&text::joined(groups, " and "), 1000);
            return Err(JournalError::Pool(format!(
                "no game links the groups {groups}, so their ratings cannot be compared"
            )));
        }
        let mut pooled = first.progress.counts();
        for counts in others.iter().map(|other| other.progress.counts()) {
            pooled.opening = pooled.opening.filter(|&opening| Some(opening) == counts.opening);
            pooled.games += counts.games;
            pooled.scheduled += counts.scheduled;
            pooled.repeated_games += counts.repeated_games;
            pooled.missing_shards.extend(counts.missing_shards);
            pooled.repeated_shards.extend(counts.repeated_shards);
        }
        pooled.games = pooled.games.saturating_add_signed(self.surplus).saturating_sub(self.dropped);
        pooled.scheduled = pooled.scheduled.saturating_add_signed(self.surplus).saturating_sub(self.dropped);
        pooled.repeated_games = pooled.repeated_games.saturating_add_signed(-self.surplus);
        let tournaments = self.tournaments.iter().map(|it| it.progress.settings().without(&it.absent));
        Ok(self.results.standings(&Vec::from_iter(tournaments), pooled))
    }
}

/// Whether two descriptions differ only in case, spaces, the order of the options, and a key that the first may omit.
fn is_same_player(a: &str, b: &str) -> bool {
    let ((a_kind, a), (b_kind, b)) = (split_spec(a), split_spec(b));
    let item = |item| Some(text::fold(item).replace(' ', "")).filter(|item| !item.is_empty());
    let [a, b] = [a, b].map(|list| Vec::from_iter(list.split(',').filter_map(item)));
    let is_spelt_out = |bare: &str, full: &str| full.split_once('=').is_some_and(|(_, value)| value == bare);
    let has = |item: &String| {
        b.iter().any(|other| item == other || is_spelt_out(item, other) || is_spelt_out(other, item))
    };
    a_kind == b_kind && a.len() == b.len() && a.iter().all(has)
}
