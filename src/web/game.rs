//! One game that the server offers: starting its sessions, and replaying its records.

use std::sync::Arc;

use serde_json::{Value, json};

use super::error::HttpError;
use super::frame::Frame;
use super::limits::{MAX_ROLLS, MAX_STEPS, check_player};
use super::session::Session;
use super::solutions::{Solutions, limited};
use crate::erased::{AnyEntry, Listing, Narration};
use crate::{Record, SpecError};

pub(super) struct ServedGame {
    pub(super) entry: Arc<dyn AnyEntry>,
    solutions: Arc<Solutions>,
}

impl ServedGame {
    pub(super) fn new(entry: Arc<dyn AnyEntry>) -> Self {
        Self { entry, solutions: Arc::default() }
    }

    pub(super) fn listing(&self, options: &str) -> Result<Listing, SpecError> {
        let mut listing = limited(&self.entry.build(options.parse()?, None)?).listing();
        listing.players.retain(|player| !player.spec.starts_with("exec:"));
        Ok(listing)
    }

    pub(super) fn start(
        &self,
        options: &str,
        players: &[String],
        seed: (u64, u64),
    ) -> Result<Session, HttpError> {
        let mut game = self.entry.build(options.parse()?, Some(players.len()))?;
        let kinds = players.iter().map(|spec| check_player(spec)).collect::<Result<Vec<_>, _>>()?;
        if kinds.iter().any(|kind| kind == "optimal") {
            game = self.solutions.share(&game)?;
        }
        Session::new(&game, &game.lineup(players)?, Arc::clone(&self.solutions), seed)
    }

    pub(super) fn replay(&self, record: &Record) -> Result<Value, HttpError> {
        let table = self.entry.replay(record, &mut |_| {}).map_err(HttpError::invalid)?;
        if record.steps() > MAX_STEPS || table.history.roll_count() > MAX_ROLLS {
            return Err(HttpError::too_large(format!(
                "the page replays up to {MAX_STEPS} actions and {MAX_ROLLS} rolls; use the replay command"
            )));
        }
        // An unfinished record may be of a game that is still being played, so its secrets stay hidden.
        let (names, is_over) = (record.names(), record.outcome().is_some());
        let mut narration = Narration::new(if is_over { Vec::new() } else { (0..names.len()).collect() });
        let mut moments = Vec::new();
        let _ = self.entry.replay(record, &mut |table| {
            let fouls = record.describe_fouls(table.steps(), &names);
            let line = narration.follow(table, &names);
            let frame = Frame::of(table, &names, table.mover().unwrap_or(0), is_over);
            moments.push(frame.map(|frame| json!({ "frame": frame, "line": line, "fouls": fouls })));
        });
        Ok(json!({ "moments": moments.into_iter().collect::<Result<Vec<_>, _>>()? }))
    }
}
