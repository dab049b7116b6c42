//! Reading a game from a record or a journal, and going on from a point in it.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::registry::Registry;
use super::{Context, Error};
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::history::History;
use crate::options::split_spec;
use crate::{Game, Record, Seat, arena, text};

const HEADING: &str = "Options for going on from a record";

/// The record in a file, or the game of this number in a journal.
pub(super) fn read(path: &Path, number: Option<u64>) -> Result<Record, Error> {
    let in_file = |error: io::Error| Error::in_file(path, error);
    let record = match (arena::is_journal(path).map_err(in_file)?, number) {
        (true, Some(number)) => arena::read_game(path, number)?,
        (true, None) if !arena::is_blank(path) => {
            let advice = "is a journal; pick one of its games, as in --game 1";
            return Err(Error::usage(format!("{} {advice}", path.display())));
        }
        _ => Record::read(BufReader::new(File::open(path).map_err(in_file)?))
            .map_err(|error| Error::in_file(path, error))?,
    };
    if number.is_some_and(|number| number != record.number().unwrap_or(1)) {
        return Err(Error::usage(format!("{} holds only one game; leave out --game", path.display())));
    }
    Ok(record)
}

#[derive(Clone, clap::Args)]
pub(super) struct FromArgs {
    /// Go on from a point of this record or journal; it needs no GAME, and one PLAYER alone takes the seat that is to move
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub(super) from: Option<PathBuf>,
    /// Which game of a journal, counting from 1
    #[arg(long = "game", value_name = "I", requires = "from", value_parser = Context::count::<u64>(1, u64::MAX), help_heading = HEADING)]
    number: Option<u64>,
    /// After how many actions [default: all those of an unfinished game]
    #[arg(long, value_name = "K", requires = "from", value_parser = Context::count::<usize>(0, u32::MAX.into()), help_heading = HEADING)]
    step: Option<usize>,
}

/// A point of a recorded game at which a seat is to move.
#[derive(Clone)]
pub(super) struct Start {
    pub(super) game: AnyGame,
    pub(super) history: History<AnyAction>,
    pub(super) state: AnyState,
    mover: Seat,
    /// The players that the command names.
    pub(super) players: Vec<String>,
}

impl FromArgs {
    /// The point that was asked for, if any. `first` is the command's first argument, which may be a game or a player.
    pub(super) fn start(
        &self,
        registry: &Registry,
        first: &str,
        players: &[String],
    ) -> Result<Option<Start>, Error> {
        let Some(path) = &self.from else { return Ok(None) };
        let record = read(path, self.number)?;
        let entry = &registry.find(record.game()).map_err(|error| Error::in_file(path, error))?.entry;
        let (step, mut point) = (self.step.unwrap_or(record.steps()), None);
        let end = entry.replay(&record, &mut |table| {
            if let Some(mover) = table.mover().filter(|_| table.steps() == step) {
                point = Some((table.history.clone(), table.state().clone(), mover));
            }
        });
        let game = end.map_err(|error| Error::in_file(path, error))?.game().clone();
        let (history, state, mover) = point.ok_or_else(|| {
            let last = record.steps().saturating_sub(record.outcome().is_some().into());
            Error::usage(format!(
                "that game has {} actions, so give a --step from 0 to {last}",
                record.steps()
            ))
        })?;

        let mut players = players.to_vec();
        if let Ok(named) = registry.find(first) {
            let has_options = !text::trim(split_spec(first).1).is_empty();
            let is_other =
                has_options && registry.build(first, game.seats())?.to_string() != game.to_string();
            if is_other || named.entry.meta().name != game.name() {
                return Err(Error::usage(format!(
                    "the record is of {game}; leave out `{}`",
                    text::excerpt(first)
                )));
            }
        } else if !first.is_empty() {
            players.insert(0, first.into());
        }
        if ![0, 1, game.seats()].contains(&players.len()) {
            let (seats, named) = (game.seats(), players.len());
            return Err(Error::usage(format!(
                "that game has {seats} seats, so name {seats} players or one, and not {named}"
            )));
        }
        Ok(Some(Start { game, history, state, mover, players }))
    }
}

impl Start {
    /// A player for each seat: those that were named, or else the one named or `own` for the mover, and `other` for the rest.
    pub(super) fn seated(&self, own: &str, other: &str) -> Vec<String> {
        let own = self.players.first().map_or(own, String::as_str);
        let by_default =
            (0..self.game.seats()).map(|seat| if seat == self.mover { own } else { other }.into());
        if self.players.len() > 1 { self.players.clone() } else { by_default.collect() }
    }
}
