//! A tournament's results, for people, programs and spreadsheets.

mod rating;
pub(crate) mod tally;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use crate::arena::JournalError;
use crate::arena::journal::{Reader, Settings};
use crate::text::score;
use crate::{Fault, text};
use tally::Tally;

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
    /// Every entrant, best share first, or best score if the game is played for scores.
    pub players: Vec<Row>,
}

/// One entrant's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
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
    /// A 95% interval for that score, once there are two games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_ci95: Option<[f64; 2]>,
    /// Strength on the Elo scale, around a mean of 1500.
    pub rating: f64,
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
        let mut tally: Option<Tally> = None;
        let mut last = std::path::PathBuf::new();
        for path in paths {
            last = path.as_ref().into();
            let mut reader = Reader::open(&last)?;
            // A shard with an empty journal counts as missing.
            let Some(settings) = reader.settings.clone() else { continue };
            if let Some(tally) = &mut tally {
                let shard = [settings.shard[0], tally.settings().shard[1]];
                if let Some(difference) = settings.difference(&Settings { shard, ..tally.settings().clone() })
                {
                    return Err(JournalError::Mismatch { path: last, difference });
                }
                tally.shards.push(shard[0]);
            }
            tally.get_or_insert_with(|| Tally::new(&settings)).read(&mut reader)?;
        }
        let empty = || JournalError::Damaged {
            path: last,
            line: 1,
            problem: "the journal is empty; its tournament has not begun".into(),
        };
        Ok(tally.ok_or_else(empty)?.standings())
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

    /// The table as CSV. No name in it can become a formula.
    pub fn to_csv(&self) -> String {
        const KINDS: [Fault; 5] =
            [Fault::Illegal, Fault::Unreadable, Fault::Timeout, Fault::Crash, Fault::Disconnect];
        let has_scores = self.players.iter().any(|row| row.score.is_some());
        let mut csv = format!(
            "rank,name,games,share,ci95_low,ci95_high,rating,fouls,{},other{}\n",
            text::joined(KINDS, ","),
            if has_scores { ",score,score_ci95_low,score_ci95_high" } else { "" }
        );
        for (rank, row) in (1..).zip(&self.players) {
            let Row { games, share, ci95: [low, high], rating, fouls, .. } = row;
            let counts = KINDS.map(|kind| row.fouls_by_kind.get(&kind).copied().unwrap_or(0));
            let kinds = text::joined(counts.into_iter().chain([fouls - counts.iter().sum::<u64>()]), ",");
            csv += &format!(
                "{rank},{},{games},{share:.6},{low:.6},{high:.6},{rating:.1},{fouls},{kinds}",
                text::csv_cell(&row.name)
            );
            if has_scores {
                for score in
                    [row.score, row.score_ci95.map(|ends| ends[0]), row.score_ci95.map(|ends| ends[1])]
                {
                    csv += &score.map_or(",".into(), |score| format!(",{score:.6}"));
                }
            }
            csv.push('\n');
        }
        csv
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.players.iter().map(|row| row.name.chars().count()).fold(6, usize::max);
        writeln!(f, "{}: {} of {} games\n", self.game, self.games, self.scheduled)?;
        let scores: Vec<_> = self.players.iter().map(|row| (row.score, row.score_ci95)).collect();
        let scores = score::columns(&scores);
        writeln!(f, "  #  {:width$}    games  {}share  95% interval   rating  fouls", "player", scores[0])?;
        for ((rank, row), score) in (1..).zip(&self.players).zip(&scores[1..]) {
            let Row { name, games, share, ci95: [low, high], rating, .. } = row;
            let fouls =
                text::joined(row.fouls_by_kind.iter().map(|(kind, count)| format!("{count} {kind}")), ", ");
            let fouls = if fouls.is_empty() { "0" } else { &fouls };
            writeln!(
                f,
                "{rank:3}  {name:width$} {games:8}  {score}{share:.3}  {low:.3} to {high:.3} {rating:6.0}  {fouls}"
            )?;
        }

        writeln!(
            f,
            "\nHead to head: how often, in percent, the row finished ahead of the column. A tie counts half."
        )?;
        writeln!(
            f,
            "     {:width$}{}",
            "",
            (1..=self.players.len()).map(|rank| format!("{rank:4}")).collect::<String>()
        )?;
        for (rank, row) in (1..).zip(&self.players) {
            let percent = |&Meeting { wins, ties, losses }: &Meeting| match wins + ties + losses {
                0 => "   .".to_owned(),
                games => format!("{:4.0}", (100 * wins + 50 * ties) as f64 / games as f64),
            };
            writeln!(
                f,
                "{rank:3}  {:width$}{}",
                row.name,
                row.head_to_head.iter().map(percent).collect::<String>()
            )?;
        }
        Ok(())
    }
}
