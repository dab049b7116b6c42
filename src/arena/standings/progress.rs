//! Which of a tournament's games have been counted.

use std::collections::HashMap;

use crate::arena::Standings;
use crate::arena::journal::Settings;
use crate::record::Body;
use crate::{Outcome, text};

pub(crate) struct Progress {
    settings: Settings,
    entrants: HashMap<String, usize>,
    /// One bit for each game that has been counted.
    counted: Vec<u64>,
    games: u64,
    games_in_shard: u64,
    repeated_games: u64,
    /// The shard of each journal that was read, and of how many.
    shards: Vec<[u64; 2]>,
}

impl Progress {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            entrants: settings.players.iter().map(|player| player.name.clone()).zip(0..).collect(),
            counted: vec![0; settings.games as usize / 64 + 1],
            games: 0,
            games_in_shard: 0,
            repeated_games: 0,
            shards: vec![settings.shard],
            settings: settings.clone(),
        }
    }

    /// Goes on with another journal of the tournament, which may have been extended further.
    pub(super) fn add_journal(&mut self, settings: &Settings) {
        self.shards.push(settings.shard);
        let games = self.settings.games.max(settings.games);
        self.replace_settings(Settings { games, ..settings.clone() });
    }

    /// The new settings must have the same players, and room for every game that has been counted.
    pub(super) fn replace_settings(&mut self, settings: Settings) {
        self.settings = settings;
        self.counted.resize(self.settings.games as usize / 64 + 1, 0);
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The index of the player of this name.
    pub(crate) fn entrant(&self, name: &str) -> Option<usize> {
        self.entrants.get(name).copied()
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    /// How many of the games counted belong to the settings' own shard.
    pub(crate) fn games_in_shard(&self) -> u64 {
        self.games_in_shard
    }

    pub(crate) fn has(&self, number: u64) -> bool {
        self.counted.get(number as usize / 64).is_some_and(|bits| bits >> (number % 64) & 1 == 1)
    }

    /// Marks a game as counted, and gives its outcome under the tournament's rule, unless it had been counted before.
    pub(super) fn count<S>(&mut self, game: &Body<S>) -> Result<Option<Outcome>, &'static str> {
        let is_ours = game.game == self.settings.game && game.options == self.settings.options;
        let number = game.number.filter(|number| is_ours && (1..=self.settings.games).contains(number));
        let number = number.ok_or("this game is not one of the tournament's")?;
        let seating: Option<Vec<_>> = game.players.iter().map(|name| self.entrant(name)).collect();
        let seating = seating.ok_or("this game has a player who is not in the tournament")?;
        let Some(outcome) = self.settings.outcome(game) else {
            // `simulate` also keeps the game at which it had to stop.
            return if self.settings.command.is_some() { Ok(None) } else { Err("this game is not finished") };
        };
        let is_own_table = self.settings.own_tables && seating.iter().all(|&player| player == seating[0]);
        if !is_own_table && (1..seating.len()).any(|seat| seating[..seat].contains(&seating[seat])) {
            return Err("this game has a player in two seats");
        }
        if self.has(number) {
            self.repeated_games += 1;
            return Ok(None);
        }
        self.counted[number as usize / 64] |= 1 << (number % 64);
        self.games += 1;
        self.games_in_shard += u64::from(self.settings.includes(number));
        Ok(Some(outcome))
    }

    /// The standings without their players.
    pub(super) fn counts(&self) -> Standings {
        let count = self.shards.iter().map(|[_, count]| *count).fold(1, u64::max);
        let mut times_read = vec![0; count as usize + 1];
        for shard in self.shards.iter().filter(|shard| shard[1] == count) {
            times_read[shard[0] as usize] += 1;
        }
        // A shard's first game has the shard's number, and in a pool another journal may have brought it.
        let is_missing = |&shard: &u64| times_read[shard as usize] == 0 && !self.has(shard);
        Standings {
            game: text::excerpt(&self.settings.game),
            games: self.games,
            scheduled: self.settings.games,
            opening: Some(self.settings.opening),
            missing_shards: (1..=count).filter(is_missing).collect(),
            repeated_shards: (1..=count).filter(|&shard| times_read[shard as usize] > 1).collect(),
            repeated_games: self.repeated_games,
            drawn: None,
            replaced: Vec::new(),
            exact: false,
            rivals: true,
            plays_for_scores: false,
            players: Vec::new(),
        }
    }
}
