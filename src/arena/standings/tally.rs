//! Counting a tournament's games, in any order, into its standings.

use std::collections::{BTreeMap, HashMap};

use super::rating;
use crate::analysis::Share;
use crate::arena::journal::{Reader, Settings};
use crate::arena::{JournalError, Meeting, Row, Standings};
use crate::record::Body;
use crate::{Fault, text};

pub(crate) struct Tally {
    settings: Settings,
    entrants: HashMap<String, usize>,
    /// One bit for each game that has been counted.
    counted: Vec<u64>,
    games: u64,
    repeated_games: u64,
    /// The shard of each journal that was read.
    pub(crate) shards: Vec<u64>,
    shares: Vec<Share>,
    plays_for_scores: bool,
    fouls: Vec<BTreeMap<Fault, u64>>,
    /// How often each entrant has finished ahead of each other, and level with it.
    ahead: Vec<Vec<u64>>,
    level: Vec<Vec<u64>>,
}

impl Tally {
    pub(crate) fn new(settings: &Settings) -> Self {
        let count = settings.players.len();
        Self {
            entrants: settings.players.iter().map(|player| player.name.clone()).zip(0..).collect(),
            counted: vec![0; settings.games as usize / 64 + 1],
            games: 0,
            repeated_games: 0,
            shards: vec![settings.shard[0]],
            shares: vec![Share::default(); count],
            plays_for_scores: false,
            fouls: vec![BTreeMap::new(); count],
            ahead: vec![vec![0; count]; count],
            level: vec![vec![0; count]; count],
            settings: settings.clone(),
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    pub(crate) fn has(&self, number: u64) -> bool {
        self.counted[number as usize / 64] >> (number % 64) & 1 == 1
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
        let is_ours = game.game == self.settings.game && game.options == self.settings.options;
        let number = game.number.filter(|number| is_ours && (1..=self.settings.games).contains(number));
        let number = number.ok_or("this game is not one of the tournament's")?;
        let seating: Option<Vec<_>> =
            game.players.iter().map(|name| self.entrants.get(name).copied()).collect();
        let seating = seating.ok_or("this game has a player who is not in the tournament")?;
        let outcome = game.tournament_outcome().ok_or("this game is not finished")?;
        if (1..seating.len()).any(|seat| seating[..seat].contains(&seating[seat])) {
            return Err("this game has a player in two seats");
        }
        if self.has(number) {
            self.repeated_games += 1;
            return Ok(());
        }

        self.counted[number as usize / 64] |= 1 << (number % 64);
        self.games += 1;
        for foul in &game.fouls {
            *self.fouls[seating[foul.seat]].entry(foul.kind).or_default() += 1;
        }
        self.plays_for_scores |= outcome.plays_for_scores();
        let payoffs = outcome.payoffs();
        for (seat, &entrant) in seating.iter().enumerate() {
            self.shares[entrant].add(&outcome, seat);
            for (&other, &theirs) in seating.iter().zip(payoffs).filter(|(other, _)| **other != entrant) {
                self.ahead[entrant][other] += u64::from(payoffs[seat] > theirs);
                self.level[entrant][other] += u64::from(payoffs[seat] == theirs);
            }
        }
        Ok(())
    }

    pub(crate) fn standings(&self) -> Standings {
        let name = |entrant: usize| text::shorten(&self.settings.players[entrant].name, 80);
        let mut order: Vec<_> = (0..self.shares.len()).collect();
        let payoff = |entrant: usize| match &self.shares[entrant] {
            results if self.plays_for_scores => results.score().unwrap_or(f64::MIN),
            results => results.mean(),
        };
        order.sort_by(|&a, &b| payoff(b).total_cmp(&payoff(a)).then_with(|| name(a).cmp(&name(b))));

        let ratings = rating::rate(&self.ahead, &self.level);
        let row = |&entrant: &usize| {
            let meeting = |&other: &usize| Meeting {
                wins: self.ahead[entrant][other],
                ties: self.level[entrant][other],
                losses: self.ahead[other][entrant],
            };
            Row {
                name: name(entrant),
                games: self.shares[entrant].games(),
                share: self.shares[entrant].mean(),
                ci95: self.shares[entrant].interval(),
                score: self.shares[entrant].score(),
                score_ci95: self.shares[entrant].score_interval(),
                rating: ratings[entrant],
                fouls: self.fouls[entrant].values().sum(),
                fouls_by_kind: self.fouls[entrant].clone(),
                head_to_head: order.iter().map(meeting).collect(),
            }
        };
        let shards_read = |times: fn(usize) -> bool| {
            let count = |shard: &u64| self.shards.iter().filter(|read| *read == shard).count();
            (1..=self.settings.shard[1]).filter(|shard| times(count(shard))).collect()
        };
        Standings {
            game: text::excerpt(&self.settings.game),
            games: self.games,
            scheduled: self.settings.games,
            missing_shards: shards_read(|times| times == 0),
            repeated_shards: shards_read(|times| times > 1),
            repeated_games: self.repeated_games,
            players: order.iter().map(row).collect(),
        }
    }
}

/// The standings of a journal that is growing. It reads each line only once.
#[cfg(feature = "web")]
#[derive(Default)]
pub(crate) struct Follower(Option<(Tally, (u64, usize))>);

#[cfg(feature = "web")]
impl Follower {
    /// The standings now, or `None` if the tournament has not begun.
    pub(crate) fn catch_up(&mut self, path: &std::path::Path) -> Result<Option<Standings>, JournalError> {
        let mut reader = Reader::open(path)?;
        let Some(settings) = reader.settings.clone() else {
            return Ok(None);
        };
        let length = path.metadata().map_or(0, |file| file.len());
        let earlier =
            self.0.take().filter(|(tally, valid_end)| tally.settings == settings && valid_end.0 <= length);
        let (mut tally, valid_end) = earlier.unwrap_or_else(|| (Tally::new(&settings), reader.valid_end));
        reader.skip_to(valid_end)?;
        tally.read(&mut reader)?;
        Ok(Some(self.0.insert((tally, reader.valid_end)).0.standings()))
    }
}
