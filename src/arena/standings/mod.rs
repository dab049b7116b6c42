//! A tournament's results, for people, programs and spreadsheets.

pub(crate) mod journals;
mod pool;
mod progress;
mod rating;
mod report;
mod results;
mod tables;
pub(crate) mod tally;
mod versions;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use crate::arena::JournalError;
use crate::{Fault, text};
use journals::Journals;

/// The results of a tournament so far. It displays as a table, and serializes as `--json` prints it.
///
/// ```
/// use tabletop::arena::{Standings, Tournament};
/// use tabletop::{games::pig, players::Roster};
///
/// # let folder = tempfile::tempdir()?;
/// # let journal = folder.path().join("pig.jsonl");
/// let setup = pig::entry().setup("")?;
/// Tournament::new(&setup, Roster::new(&setup).lineup(["random", "chase"])?, 20).seed(1).run(&journal)?;
/// assert_eq!(Standings::read([&journal])?.players[0].name, "chase");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// The name of the game.
    pub game: String,
    /// How many games have been counted.
    pub games: u64,
    /// How many the whole tournament has, in all of its shards.
    pub scheduled: u64,
    /// How many random actions began each game, unless that differs among pooled tournaments.
    pub opening: Option<usize>,
    /// How many games were declared a draw for their length, if there is such a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawn: Option<u64>,
    /// The shards, from 1, for which no journal was read.
    pub missing_shards: Vec<u64>,
    /// The shards for which several were.
    pub repeated_shards: Vec<u64>,
    /// How many games were read again, and not counted again.
    pub repeated_games: u64,
    /// In a pool, the players who have an earlier version too, whose games do not count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<String>,
    /// Whether neither the rules nor the players used any chance, and every seating has been played. The shares and scores
    /// are then those of one game from each, and both ends of every interval are the figure itself.
    pub exact: bool,
    /// Whether any seats play against each other. They do not in a game for one, or for partners only.
    pub rivals: bool,
    /// Whether the game is played for scores. Without rivals, its shares then say nothing.
    pub plays_for_scores: bool,
    /// Every entrant, best share first, or best score if the game is played for scores. Where the players
    /// have met different opponents or partners, as in a pool or a gauntlet, the rating decides.
    pub players: Vec<Row>,
}

/// One entrant's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The place, from 1. Players who are level share one.
    pub rank: usize,
    /// The name, made safe for a terminal.
    pub name: String,
    /// Games played.
    pub games: u64,
    /// The mean share of the wins. A game with a foul gives the offender nothing.
    pub share: f64,
    /// A 95% interval for that share, low end first.
    pub ci95: [f64; 2],
    /// The mean score, if the game has scores. Where it is played for them, a foul scores 0, or the lowest at the table if that is less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// A 95% interval for that score, once there are two games whose scores differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_ci95: Option<[f64; 2]>,
    /// Strength around a mean of 1500, which allows for whom the player has met. A lead of 400 points is odds of ten to one
    /// or, in a game for scores or without rivals, one standard deviation of the payoffs.
    pub rating: f64,
    /// A 95% interval for that rating.
    pub rating_ci95: [f64; 2],
    /// Fouls in all.
    pub fouls: u64,
    /// Fouls of each kind that occurred.
    pub fouls_by_kind: BTreeMap<Fault, u64>,
    /// An outside player's mean time for a move, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_time_ms: Option<f64>,
    /// Its longest time for a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_time_ms: Option<f64>,
    /// Results against each player, in the order of [`Standings::players`].
    pub head_to_head: Vec<Meeting>,
    /// If all the seats are partners, the results with each player, itself included, in the order of [`Standings::players`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pairings: Vec<Pairing>,
    /// Why an entrant was left out, and so has no games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// One entrant's head-to-head results against another, in the games that both were in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Meeting {
    /// Games with the larger payoff: the share, or the score if the game is played for scores.
    pub wins: u64,
    /// Games with the same payoff, as when a third player won.
    pub ties: u64,
    /// Games with the smaller payoff.
    pub losses: u64,
}

/// Two partners' results, in the games that both were in. A player's pairing with itself is a table of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The number of games.
    pub games: u64,
    /// Their mean score or, if the game is not played for scores, their mean share. It is `None` without games.
    pub mean: Option<f64>,
}

impl Standings {
    /// Streams one journal, or the shards of one tournament. They may still be being written.
    ///
    /// # Errors
    ///
    /// If a journal is unreadable or damaged, or they are of different tournaments.
    pub fn read(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, JournalError> {
        let paths = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Journals { paths, ..Journals::default() }.standings()
    }

    /// Rates the journals of several tournaments together, whatever their seeds and players.
    ///
    /// A name is one player, and a game that is in several of the journals counts once. Of a program that has been
    /// mended, only the games of the latest version count.
    ///
    /// # Errors
    ///
    /// If a journal is unreadable or damaged, they differ in the game or its options, one name stands for two different
    /// built-in players, or the players fall into groups that no game links.
    pub fn pool(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, JournalError> {
        let paths = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Journals { paths, is_pool: true, ..Journals::default() }.standings()
    }

    /// What is missing or repeated, in sentences.
    pub fn warnings(&self) -> Vec<String> {
        let list = |shards: &[u64]| text::shorten(&text::joined(shards, ", "), 200);
        let warnings = [
            (!self.missing_shards.is_empty(), format!("missing shards: {}", list(&self.missing_shards))),
            (!self.repeated_shards.is_empty(), format!("repeated shards: {}", list(&self.repeated_shards))),
            (self.repeated_games > 0, format!("{} repeated games were counted once", self.repeated_games)),
            (
                self.games < self.scheduled,
                format!("{} of the {} games are missing", self.scheduled - self.games, self.scheduled),
            ),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
    }
}
