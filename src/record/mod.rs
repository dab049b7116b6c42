//! The record of a game: versioned JSON that replays without a generator.

mod layout;
mod replay;
mod thinking;

use std::io::{self, BufRead};

use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::dice::Roll;
use crate::entry::Metadata;
use crate::history::History;
use crate::options::{Settings, Values};
use crate::teams::Teams;
use crate::{Dice, Fault, Game, Outcome, Playable, Seat, Setup, Table, text};

pub use replay::ReplayError;
pub(crate) use thinking::Thinking;

const FORMAT: &str = "tabletop-record";
const VERSION: u32 = 1;
/// The most bytes that a record may have.
pub(crate) const MAX_RECORD_BYTES: usize = 256 << 20;

/// A game, finished or not: its options, players, actions, rolls and outcome.
///
/// ```
/// use tabletop::{Record, Table, games::pig, players::Random};
///
/// let setup = pig::entry().setup("goal=20")?;
/// let mut table = Table::new(setup.game().clone(), 1);
/// table.play(&mut [Random, Random])?;
/// let json = Record::new(&setup, &table, ["Ann", "Bo"])?.to_json();
///
/// let again = Record::from_json(&json)?.replay(&pig::entry(), |_| {})?;
/// assert_eq!(again.state(), table.state());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) body: Body,
    /// The line on which each step stood in the text that it was read from.
    lines: Vec<usize>,
}

/// The JSON of a record. Standings read it with `S = IgnoredAny`, which skips the steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body<S = Vec<Step>> {
    format: String,
    version: u32,
    /// The game's number in its tournament, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) number: Option<u64>,
    pub(crate) game: String,
    rules: u32,
    pub(crate) options: Values,
    pub(crate) players: Vec<String>,
    #[serde(default, skip_serializing_if = "Teams::is_empty")]
    pub(crate) teams: Teams,
    opening: Vec<Roll>,
    pub(crate) steps: S,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) fouls: Vec<Foul>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) undos: Vec<Undo>,
    /// In a tournament's game with outside players, the time that each seat took. It is `None` for any other player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) thinking: Vec<Option<Thinking>>,
    /// The tag of this game's lines in the logs, if it was played with any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) run: Option<String>,
    /// In a journal, a hash of the last state, if neither the rules nor the players used any chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fixed_course: Option<u32>,
    /// The limit on the actions, if that ended the game as a draw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) draw_after: Option<usize>,
    // Spelt out so that a missing outcome is an error, and only `null` an unfinished game.
    #[serde(deserialize_with = "Option::deserialize", serialize_with = "write_shares")]
    pub(crate) outcome: Option<Outcome>,
    // A record's `outcome` is only the shares, so these two keys repeat the rest of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scores: Option<Vec<f64>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    plays_for_scores: bool,
}

fn write_shares<S: serde::Serializer>(outcome: &Option<Outcome>, serializer: S) -> Result<S::Ok, S::Error> {
    outcome.as_ref().map(Outcome::shares).serialize(serializer)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    seat: Seat,
    action: serde_json::Value,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rolls: Vec<Roll>,
}

/// Actions that a person took back. The record has only those that were taken in their place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Undo {
    pub(crate) seat: Seat,
    /// How many actions were left.
    pub(crate) step: usize,
    pub(crate) actions: usize,
}

/// A player's failure in a tournament game, after which a random player took its seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Foul {
    /// The offender.
    pub seat: Seat,
    /// How many actions had been taken by then.
    pub step: usize,
    /// The kind of failure.
    pub kind: Fault,
    /// What happened, in words.
    pub reason: String,
}

/// Why a record cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is not a record, or not a whole one.
    #[error("this is not a whole record: {0}")]
    Damaged(String),
    /// A later release wrote it, in the format of this number.
    #[error("this record is in format {0}, newer than this program's {VERSION}; upgrade to open it")]
    Newer(u64),
    /// An action has no JSON form.
    #[error("an action cannot be written as JSON: {0}")]
    Action(String),
    /// The game is so long that its record could not be read again.
    #[error("the game is too long to record: its record would be larger than 256 MiB")]
    TooLarge,
}

/// The keys that every record and journal starts with, whatever its version.
#[derive(Deserialize)]
pub(crate) struct FormatHeader {
    pub(crate) format: String,
    pub(crate) version: u64,
}

impl Record {
    /// Records the game at `table`, with the players' names in seat order.
    ///
    /// # Errors
    ///
    /// If an action cannot be written as JSON, the names do not match the seats, or the record would be too large to read.
    pub fn new<G: Playable, D: Dice>(
        setup: &Setup<G>,
        table: &Table<G, D>,
        names: impl IntoIterator<Item: Into<String>>,
    ) -> Result<Self, RecordError> {
        let names = names.into_iter().map(Into::into).collect();
        Self::of_table(&setup.entry.meta, &setup.settings, table, names)
    }

    pub(crate) fn of_table<G: Game<Action: Serialize>>(
        meta: &Metadata,
        settings: &Settings,
        table: &Table<G, impl Dice>,
        players: Vec<String>,
    ) -> Result<Self, RecordError> {
        if players.len() != table.game().seats() {
            return Err(RecordError::Damaged("it needs one name for each seat".into()));
        }
        if !table.has_start {
            return Err(RecordError::Damaged("the game was not played from its start".into()));
        }
        let mut record = Self::of_history(meta, settings, &table.history, players, table.outcome().cloned())?;
        (record.body.teams, record.body.draw_after) = (Teams::of(table.game()), table.watch.drawn_after());
        Ok(record)
    }

    pub(crate) fn of_history<A: Clone + Serialize>(
        meta: &Metadata,
        settings: &Settings,
        history: &History<A>,
        players: Vec<String>,
        outcome: Option<Outcome>,
    ) -> Result<Self, RecordError> {
        let step = |(seat, action, rolls): (Seat, &A, &[Roll])| {
            let action =
                serde_json::to_value(action).map_err(|error| RecordError::Action(error.to_string()))?;
            Ok(Step { seat, action, rolls: rolls.to_vec() })
        };
        let body: Body = Body {
            format: FORMAT.into(),
            version: VERSION,
            number: None,
            game: meta.name.clone(),
            rules: meta.rules_version,
            options: settings.values(),
            players,
            teams: Teams::default(),
            opening: history.rolls(0).to_vec(),
            steps: history.steps().map(step).collect::<Result<_, RecordError>>()?,
            fouls: Vec::new(),
            undos: Vec::new(),
            thinking: Vec::new(),
            run: None,
            fixed_course: None,
            draw_after: None,
            scores: outcome.as_ref().and_then(Outcome::scores).map(Vec::from),
            plays_for_scores: outcome.as_ref().is_some_and(Outcome::plays_for_scores),
            outcome,
        };
        // Only a long game is measured, since that takes as long as writing it. The margin is for any fouls.
        let is_long = body.steps.len() + history.roll_count() > 1000;
        if is_long && !layout::fits(&body, MAX_RECORD_BYTES - (1 << 20)) {
            return Err(RecordError::TooLarge);
        }
        Ok(Self { body, lines: Vec::new() })
    }

    /// Reads a record's file, however an editor has saved it.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is larger than 256 MiB, or as [`from_json`](Self::from_json).
    pub fn read(reader: impl BufRead) -> Result<Self, RecordError> {
        Self::from_json(&text::lines::read_whole(reader, MAX_RECORD_BYTES as u64)?)
    }

    /// Reads a record. Only [`replay`](Self::replay) checks it against the rules.
    ///
    /// # Errors
    ///
    /// If it is damaged, or newer than this release.
    pub fn from_json(json: &str) -> Result<Self, RecordError> {
        let json = json.trim_start_matches('\u{feff}').trim_end();
        Ok(Self { body: Body::parse(json)?, lines: lines_of_steps(json) })
    }

    /// The record as JSON, one step a line.
    pub fn to_json(&self) -> String {
        layout::by_lines(&self.body)
    }

    /// The name of the game.
    pub fn game(&self) -> &str {
        &self.body.game
    }

    /// The game's number in its tournament, from 1, if it was played in one.
    pub fn number(&self) -> Option<u64> {
        self.body.number
    }

    /// The players' names in seat order, as written: pass them through [`text::plain`] to print them.
    pub fn players(&self) -> &[String] {
        &self.body.players
    }

    /// The number of actions.
    pub fn steps(&self) -> usize {
        self.body.steps.len()
    }

    /// How the game ended by its rules, if it did.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.body.outcome.as_ref()
    }

    /// The fouls, in order. An offender gets no share, whatever the outcome says.
    pub fn fouls(&self) -> &[Foul] {
        &self.body.fouls
    }
}

impl<S> Body<S> {
    /// Whether the player in `seat` fouled, there or in another seat that it had.
    pub(crate) fn has_fouled(&self, seat: Seat) -> bool {
        self.fouls.iter().any(|foul| self.players[foul.seat] == self.players[seat])
    }
}

impl<S: for<'de> Deserialize<'de>> Body<S> {
    pub(crate) fn parse(json: &str) -> Result<Self, RecordError> {
        let damaged = |problem: &dyn ToString| RecordError::Damaged(text::shorten(&problem.to_string(), 300));
        let check = |format: &str, version: u64| match version {
            _ if format == "tabletop-journal" => Err(damaged(&"it is a tournament's journal")),
            _ if format != FORMAT => Err(damaged(&format!("its format is `{}`", text::excerpt(format)))),
            0 => Err(damaged(&"there is no format 0")),
            version if version > VERSION.into() => Err(RecordError::Newer(version)),
            _ => Ok(()),
        };
        let mut body: Self = serde_json::from_str(json).or_else(|error| {
            // A newer format may have any shape, and then its version is the more useful error.
            let mut headers = serde_json::Deserializer::from_str(json).into_iter::<FormatHeader>();
            if let Some(Ok(header)) = headers.next() {
                check(&header.format, header.version)?;
            }
            Err(match error.classify() {
                _ if json.trim().is_empty() => damaged(&"it is empty"),
                Category::Eof => damaged(&"it ends too soon"),
                Category::Syntax => damaged(&format!("it is not JSON ({error})")),
                _ => damaged(&error),
            })
        })?;
        check(&body.format, body.version.into())?;
        let seats = body.players.len();
        if body.outcome.as_ref().is_some_and(|outcome| !outcome.suits(seats)) {
            return Err(damaged(&"the outcome is not one share from 0 to 1 for each player"));
        }
        let with_scores = |outcome: Outcome| {
            Outcome::from_parts(outcome.shares(), body.scores.as_deref(), body.plays_for_scores)
        };
        body.outcome = body.outcome.map(with_scores);
        if body.outcome.as_ref().is_some_and(|outcome| !outcome.suits(seats)) {
            return Err(damaged(&"the scores are not one number within ±10⁹ for each player"));
        }
        if !body.teams.suits(seats) {
            return Err(damaged(&"the teams are not one number for each player"));
        }
        if body.fouls.iter().any(|foul| foul.seat >= seats) {
            return Err(damaged(&"a foul names a seat that is not at the table"));
        }
        if body.undos.iter().any(|undo| undo.seat >= seats) {
            return Err(damaged(&"an undo names a seat that is not at the table"));
        }
        Ok(body)
    }
}

fn lines_of_steps(json: &str) -> Vec<usize> {
    #[derive(Deserialize)]
    struct Places<'a> {
        #[serde(borrow)]
        steps: Vec<&'a RawValue>,
    }
    let steps = serde_json::from_str(json).map_or(Vec::new(), |places: Places| places.steps);
    let (mut line, mut counted) = (1, 0);
    let line_of = |step: &RawValue| {
        let start = step.get().as_ptr().addr() - json.as_ptr().addr();
        line += json[counted..start].matches('\n').count();
        counted = start;
        line
    };
    steps.into_iter().map(line_of).collect()
}
