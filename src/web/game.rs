//! One game's side of the server: opening its tables, and replaying its records.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::error::HttpError;
use super::frame::Frame;
use super::session::{AnySitting, MAX_ROLLS, MAX_STEPS, Sitting};
use crate::analysis::Solver;
use crate::arena::lock;
use crate::narration::Narration;
use crate::options::split_spec;
use crate::players::{Listing, Roster, split_label};
use crate::{Entry, Game, Playable, Record, Setup, SpecError, text};

/// The solver's limit here: enough for any of the built-in games as they come.
const MAX_STATES: usize = 1_500_000;
const MAX_SOLUTIONS: usize = 4;
/// The most that a player's option can be: its time in milliseconds, and any other number.
const MAX_MS: u64 = 5000;
const MAX_BUDGET: u64 = 200_000;

pub(super) trait AnyParlour: Send + Sync {
    fn has_name(&self, name: &str) -> bool;
    fn listing(&self) -> Result<Listing, SpecError>;
    fn script(&self) -> Option<&'static str>;
    fn open(
        &self,
        options: &str,
        players: &[String],
        seed: (u64, u64),
    ) -> Result<Box<dyn AnySitting>, HttpError>;
    fn replay(&self, record: &Record) -> Result<Value, HttpError>;
}

pub(super) struct Parlour<G: Game> {
    entry: Entry<G>,
    solutions: Arc<Solutions<G>>,
}

/// The few rosters that may hold a solution, so that memory is bounded whatever options are asked for.
pub(super) struct Solutions<G: Game>(Mutex<Vec<Roster<G>>>);

impl<G: Game> Solutions<G> {
    pub(super) fn roster(&self, setup: &Setup<G>) -> Result<Roster<G>, HttpError> {
        let mut rosters = lock(&self.0);
        if let Some(roster) = rosters.iter().find(|roster| roster.setup().values() == setup.values()) {
            return Ok(roster.clone());
        }
        if rosters.len() == MAX_SOLUTIONS {
            let unused = rosters.iter().position(|roster| !roster.is_shared());
            rosters.remove(unused.ok_or_else(|| {
                HttpError::busy(format!(
                    "{MAX_SOLUTIONS} solved variants of this game are in use; leave one of those games"
                ))
            })?);
        }
        let roster =
            Roster::with_solver(setup, Solver::new_unchecked(setup.game.clone()).max_states(MAX_STATES));
        rosters.push(roster.clone());
        Ok(roster)
    }
}

impl<G: Game> Parlour<G> {
    pub(super) fn new(entry: Entry<G>) -> Self {
        Self { entry, solutions: Arc::new(Solutions(Mutex::default())) }
    }
}

impl<G: Playable> AnyParlour for Parlour<G> {
    fn has_name(&self, name: &str) -> bool {
        self.entry.has_name(name)
    }

    fn listing(&self) -> Result<Listing, SpecError> {
        let mut listing = Listing::of(&self.entry)?;
        listing.players.retain(|offer| !offer.spec.starts_with("exec:"));
        Ok(listing)
    }

    fn script(&self) -> Option<&'static str> {
        self.entry.scene.map(|(script, _)| script)
    }

    fn open(
        &self,
        options: &str,
        players: &[String],
        seed: (u64, u64),
    ) -> Result<Box<dyn AnySitting>, HttpError> {
        let setup = self.entry.seated(options.parse()?, Some(players.len()))?;
        let kinds = players.iter().map(|spec| check_player(spec)).collect::<Result<Vec<_>, _>>()?;
        let roster = if kinds.iter().any(|kind| kind == "optimal") {
            self.solutions.roster(&setup)?
        } else {
            Roster::new(&setup)
        };
        Ok(Box::new(Sitting::new(&setup, &roster.lineup(players)?, Arc::clone(&self.solutions), seed)?))
    }

    fn replay(&self, record: &Record) -> Result<Value, HttpError> {
        let table = record.replay(&self.entry, |_| {}).map_err(HttpError::invalid)?;
        if record.steps() > MAX_STEPS || table.history.roll_count() > MAX_ROLLS {
            return Err(HttpError::too_large(format!(
                "the page replays up to {MAX_STEPS} actions and {MAX_ROLLS} rolls; use the replay command"
            )));
        }
        // An unfinished record may be of a game that is still being played.
        let (names, is_over) = (record.names(), record.outcome().is_some());
        let mut narration = Narration::new(if is_over { Vec::new() } else { (0..names.len()).collect() });
        let mut moments = Vec::new();
        let _ = record.replay(&self.entry, |table| {
            let fouls = record.describe_fouls(table.steps(), &names);
            let line = narration.follow(table, &names);
            let frame = Frame::of(&self.entry, table, &names, table.mover().unwrap_or(0), is_over);
            moments.push(frame.map(|frame| json!({ "frame": frame, "line": line, "fouls": fouls })));
        });
        Ok(json!({ "moments": moments.into_iter().collect::<Result<Vec<_>, _>>()? }))
    }
}

/// The kind of a player, if the page may ask for it.
fn check_player(spec: &str) -> Result<String, HttpError> {
    let (kind, options) = split_spec(split_label(spec).1);
    if kind == "exec" {
        return Err(HttpError::invalid("the page cannot start programs"));
    }
    for option in options.split(',') {
        let (key, value) = option.split_once('=').unwrap_or(("", option));
        let most = if text::fold(key) == "ms" { MAX_MS } else { MAX_BUDGET };
        if text::count(value).is_ok_and(|number| number > most) {
            return Err(HttpError::invalid(format!(
                "`{}` is past the page's limit of {most}",
                text::excerpt(option)
            )));
        }
    }
    Ok(kind)
}
