//! A tournament's results, for people, programs and spreadsheets.

mod rating;
mod results;
mod table;
pub(crate) mod tally;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::arena::JournalError;
use crate::arena::journal::{Reader, Settings};
use crate::{Fault, text};
use results::{Order, Results};
use tally::Tally;

/// The most players in pooled journals.
const MAX_POOLED_PLAYERS: usize = 1000;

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
    /// The shards, from 1, for which no journal was read.
    pub missing_shards: Vec<u64>,
    /// The shards for which several were.
    pub repeated_shards: Vec<u64>,
    /// How many games were read again, and not counted again.
    pub repeated_games: u64,
    /// Every entrant, best share first, or best score if the game is played for scores. In a pool or a gauntlet the rating decides.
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
    /// Strength on the Elo scale, around a mean of 1500.
    pub rating: f64,
    /// A 95% interval for that rating.
    pub rating_ci95: [f64; 2],
    /// Fouls in all.
    pub fouls: u64,
    /// Fouls of each kind that occurred.
    pub fouls_by_kind: BTreeMap<Fault, u64>,
    /// Results against each player, in the order of [`Standings::players`].
    pub head_to_head: Vec<Meeting>,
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

impl Standings {
    /// Streams one journal, or the shards of one tournament. They may still be being written.
    ///
    /// # Errors
    ///
    /// If a journal is unreadable or damaged, or they are of different tournaments.
    pub fn read(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, JournalError> {
        Ok(read_tallies(&mut paths.into_iter().map(|path| path.as_ref().into()), false)?[0].standings())
    }

    /// Rates the journals of several tournaments together, whatever their seeds and players. A name is one player.
    ///
    /// # Errors
    ///
    /// If a journal is unreadable or damaged, or they differ in the game or its options.
    pub fn pool(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, JournalError> {
        let tallies = read_tallies(&mut paths.into_iter().map(|path| path.as_ref().into()), true)?;
        let names: BTreeSet<_> = tallies.iter().flat_map(|tally| &tally.results.names).cloned().collect();
        let (mut results, mut pooled) = (Results::new(names.into_iter().collect()), tallies[0].counts());
        tallies.iter().for_each(|tally| results.merge(&tally.results));
        for counts in tallies[1..].iter().map(Tally::counts) {
            pooled.games += counts.games;
            pooled.scheduled += counts.scheduled;
            pooled.repeated_games += counts.repeated_games;
            pooled.missing_shards.extend(counts.missing_shards);
            pooled.repeated_shards.extend(counts.repeated_shards);
        }
        Ok(Self { players: results.rows(Order::Rating), ..pooled })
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

/// Counts journals into a tally for each tournament, and gives at least one. Without `pools`, they must be of one.
fn read_tallies(paths: &mut dyn Iterator<Item = PathBuf>, pools: bool) -> Result<Vec<Tally>, JournalError> {
    let (mut tallies, mut last, mut players) = (Vec::<Tally>::new(), PathBuf::new(), BTreeSet::new());
    for path in paths {
        last = path;
        let mut reader = Reader::open(&last)?;
        // A shard with an empty journal counts as missing.
        let Some(settings) = reader.settings.clone() else { continue };
        let mismatch = |difference| JournalError::Mismatch { path: last.clone(), difference };
        // The shards of one tournament need not all have been extended yet.
        let difference = |tally: &Tally| {
            let shard = [settings.shard[0], tally.settings().shard[1]];
            settings.difference(&Settings { shard, games: settings.games, ..tally.settings().clone() })
        };
        let index = tallies.iter().position(|tally| difference(tally).is_none());
        if let Some(first) = tallies.first().filter(|_| index.is_none()) {
            let Settings { game, rules, options, .. } = first.settings().clone();
            let in_game = || settings.difference(&Settings { game, rules, options, ..settings.clone() });
            if pools { in_game() } else { difference(first) }.map_or(Ok(()), |found| Err(mismatch(found)))?;
        }
        players.extend(settings.players.iter().map(|player| player.name.clone()));
        if players.len() > MAX_POOLED_PLAYERS {
            return Err(mismatch(format!("with it there would be more than {MAX_POOLED_PLAYERS} players")));
        }
        match index {
            Some(index) => tallies[index].shards.push(settings.shard[0]),
            None => tallies.push(Tally::new(&settings)),
        }
        let index = index.unwrap_or(tallies.len() - 1);
        tallies[index].extend(settings.games);
        tallies[index].read(&mut reader)?;
    }
    let problem = "the journal is empty; its tournament has not begun".into();
    if tallies.is_empty() { Err(JournalError::Damaged { path: last, line: 1, problem }) } else { Ok(tallies) }
}
