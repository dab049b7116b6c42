//! A record as the page replays it: a frame for each step.

use serde::Serialize;

use super::error::HttpError;
use super::frame::Frame;
use super::limits::{MAX_REPLAY_BYTES, MAX_ROLLS, MAX_STEPS};
use crate::erased::AnyEntry;
use crate::narration::{Narration, Told};
use crate::scoring::Scoring;
use crate::{Foul, Record};

#[derive(Serialize)]
struct Moment<'a> {
    frame: Frame,
    line: Option<&'a str>,
    #[serde(rename = "move")]
    told: Option<&'a Told>,
    fouls: Vec<String>,
}

/// The JSON of a replay. `scoring` is the rule of the record's tournament, if that is known.
pub(super) fn to_json(
    entry: &AnyEntry,
    record: &Record,
    scoring: Option<Scoring>,
) -> Result<Vec<u8>, HttpError> {
    let too_large = || {
        let megabytes = MAX_REPLAY_BYTES >> 20;
        HttpError::too_large(format!(
            "the page replays up to {MAX_STEPS} actions, {MAX_ROLLS} rolls and {megabytes} MiB of frames; use the replay command"
        ))
    };
    let table = entry.replay(record, &mut |_| {}).map_err(HttpError::invalid)?;
    if record.steps() > MAX_STEPS || table.history.roll_count() > MAX_ROLLS {
        return Err(too_large());
    }

    // An unfinished record may be of a game that is still being played, so its secrets stay hidden.
    let (names, is_over) = (record.names(), record.outcome().is_some());
    let mut narration =
        if is_over { Narration::of_everything(names.len()) } else { Narration::for_seats(&[], names.len()) };
    // Each moment is written at once: as a tree of values it would take ten times the memory.
    let (rules, number) = (serde_json::json!(entry.meta().about), serde_json::json!(record.number()));
    let mut json = format!(r#"{{"rules":{rules},"number":{number},"moments":["#).into_bytes();
    let mut result = Ok(());
    let _ = entry.replay(record, &mut |table| {
        let mut write = || {
            let told = narration.follow(table, &names);
            let mut frame = Frame::of(table, &names, &narration, table.mover().unwrap_or(0), is_over)?;
            if table.outcome().is_some() {
                frame.count_fouls(record, scoring);
            }
            let (told, fouls) =
                (told.as_ref(), record.describe_incidents(table.steps(), &names, Foul::public_reason));
            json.extend((table.steps() > 0).then_some(b','));
            let moment = Moment { frame, line: told.map(|told| &*told.line), told, fouls };
            serde_json::to_writer(&mut json, &moment).map_err(HttpError::failed)?;
            if json.len() > MAX_REPLAY_BYTES { Err(too_large()) } else { Ok(()) }
        };
        if result.is_ok() {
            result = write();
        }
    });
    json.extend(b"]}");
    result.map(|()| json)
}
