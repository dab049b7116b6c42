//! The records and journals that were named when the server was started.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::body::Bytes;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::error::HttpError;
use super::journal::{Extract, Journal, has_fouled};
use super::work::blocking;
use crate::arena::{self, JournalError};
use crate::players::shown;
use crate::scoring::Scoring;
use crate::{Outcome, Record};

/// How many games a list shows at a time.
const PAGE: usize = 50;
/// The most players whose brief standings have results head to head.
const MAX_BRIEF_PLAYERS: usize = 32;

pub(super) struct ServedFile {
    path: PathBuf,
    /// `None` for a record. Requests queue here without holding a thread.
    followed: Option<Arc<Mutex<Followed>>>,
}

#[derive(Default)]
struct Followed {
    journal: Option<Journal>,
    /// The JSON of the whole standings and of the brief ones, which all requests share until the journal changes.
    standings: [Option<Bytes>; 2],
}

impl Followed {
    fn catch_up(&mut self, path: &Path) -> Result<(), JournalError> {
        let mark = |journal: &Option<Journal>| {
            journal.as_ref().map(|journal| (journal.end, journal.tally.settings().clone()))
        };
        let (before, result) = (mark(&self.journal), Journal::catch_up(&mut self.journal, path));
        if before != mark(&self.journal) {
            self.standings = Default::default();
        }
        result
    }
}

/// Where a record is, or may be.
pub(super) enum Source {
    File(PathBuf),
    Journal { number: u64, blocks: Extract, scoring: Scoring, damage: Option<JournalError> },
}

impl ServedFile {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let mut followed = arena::is_journal(path)?.then(Followed::default);
        let readable = match &mut followed {
            Some(followed) => followed.catch_up(path).map_err(HttpError::from),
            None => Source::File(path.into()).read().map(drop),
        };
        readable.map_err(|error| io::Error::other(error.1))?;
        Ok(Self { path: path.into(), followed: followed.map(|followed| Arc::new(followed.into())) })
    }

    pub(super) fn listing(&self) -> Value {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        json!({ "name": name, "journal": self.followed.is_some() })
    }

    /// Reads what is new in the journal, and gives it to `work` with how that went.
    async fn with_journal<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Followed, &Path, Result<(), JournalError>) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let followed =
            self.followed.clone().ok_or_else(|| HttpError::not_found("a record has no standings"))?;
        let (mut followed, path) = (followed.lock_owned().await, self.path.clone());
        blocking(move || {
            let caught_up = followed.catch_up(&path);
            work(&mut followed, &path, caught_up)
        })
        .await
    }

    /// The JSON of the standings, which is `null` before the tournament has begun.
    pub(super) async fn standings(&self, is_brief: bool) -> Result<Bytes, HttpError> {
        self.with_journal(move |Followed { journal, standings: cached }, _, caught_up| {
            caught_up?;
            if let Some(json) = &cached[usize::from(is_brief)] {
                return Ok(json.clone());
            }
            let mut standings = journal.as_ref().map(|journal| journal.tally.standings());
            let is_cut = |all: &&mut arena::Standings| is_brief && all.players.len() > MAX_BRIEF_PLAYERS;
            let rows = standings.iter_mut().filter(is_cut).flat_map(|standings| &mut standings.players);
            rows.for_each(|row| (row.head_to_head, row.pairings) = (Vec::new(), Vec::new()));
            // The reason can quote a player's source and the host's paths.
            let rows = standings.iter_mut().flat_map(|standings| &mut standings.players);
            rows.flat_map(|row| &mut row.problem).for_each(|problem| *problem = "left out".into());
            let json = serde_json::to_vec(&standings).map_err(HttpError::failed)?;
            Ok(cached[usize::from(is_brief)].insert(json.into()).clone())
        })
        .await
    }

    /// Finds a page of one player's games, or of those in which it fouled.
    pub(super) async fn games_of(
        &self,
        player: String,
        only_fouls: bool,
        skip: usize,
    ) -> Result<GameList, HttpError> {
        self.with_journal(move |followed, path, caught_up| {
            caught_up?;
            let find = |journal: &Journal| journal.around_player(path, &player, only_fouls, [skip, PAGE + 1]);
            Ok(GameList { found: followed.journal.as_ref().map(find), player, only_fouls })
        })
        .await
    }

    /// Finds the record, or a journal's game of this number.
    pub(super) async fn source(&self, number: u64) -> Result<Source, HttpError> {
        if self.followed.is_none() {
            return Ok(Source::File(self.path.clone()));
        }
        self.with_journal(move |followed, path, caught_up| match &followed.journal {
            Some(journal) => {
                let (blocks, scoring) =
                    (journal.around_game(path, number), journal.tally.settings().scoring());
                Ok(Source::Journal { number, blocks, scoring, damage: caught_up.err() })
            }
            None => Err(caught_up.err().map_or_else(|| no_such_game(number), HttpError::from)),
        })
        .await
    }
}

impl Source {
    /// The record, with the rule of its tournament if that is known.
    pub(super) fn read(self) -> Result<(Record, Option<Scoring>), HttpError> {
        match self {
            Self::File(path) => {
                let file = BufReader::new(File::open(path).map_err(HttpError::not_found)?);
                Ok((Record::read(file).map_err(HttpError::invalid)?, None))
            }
            Self::Journal { number, blocks, scoring, damage } => match blocks.record(number)? {
                Some(record) => Ok((record, Some(scoring))),
                None => Err(damage.map_or_else(|| no_such_game(number), HttpError::from)),
            },
        }
    }
}

/// A page of a player's games that has been found, and not yet read.
pub(super) struct GameList {
    player: String,
    only_fouls: bool,
    /// The blocks, and how many of the player's games in them come before the page.
    found: Option<(Extract, usize)>,
}

impl GameList {
    /// The games, in the order in which they ended.
    pub(super) fn read(self) -> Result<Value, HttpError> {
        let mut games = Vec::new();
        if let Some((blocks, mut skip)) = self.found {
            blocks.find_map(|game, _, reader| {
                let names: Vec<_> = game.players.iter().map(|name| shown(name)).collect();
                let seat = names.iter().position(|name| *name == self.player);
                seat.filter(|&seat| !self.only_fouls || has_fouled(game, seat))?;
                if skip > 0 {
                    skip -= 1;
                    return None;
                }
                let fouls: Vec<_> =
                    game.fouls.iter().map(|foul| json!({ "seat": foul.seat, "kind": foul.kind })).collect();
                let outcome = reader.settings.as_ref().and_then(|settings| settings.outcome(game));
                let mut row =
                    json!({ "number": game.number, "names": names, "shares": outcome.as_ref().map(Outcome::shares), "fouls": fouls });
                if let Some(scores) = outcome.as_ref().and_then(Outcome::scores) {
                    row["scores"] = json!(scores);
                }
                if outcome.is_some_and(|outcome| game.teams.has_idle_shares(&outcome)) {
                    row["shares"] = Value::Null;
                }
                games.push(row);
                (games.len() > PAGE).then_some(())
            })?;
        }
        Ok(json!({ "more": games.len() > PAGE, "games": games[..games.len().min(PAGE)] }))
    }
}

fn no_such_game(number: u64) -> HttpError {
    HttpError::not_found(format!("the journal has no game {number}"))
}

/// The message leaves out the file's path, which a browser should not learn.
impl From<JournalError> for HttpError {
    fn from(error: JournalError) -> Self {
        match error {
            // The first line holds the seed, and an error could quote it.
            JournalError::Damaged { line: 1, .. } => {
                Self::invalid("the journal's first line is damaged, or from a later release")
            }
            JournalError::Damaged { line, problem, .. } => Self::invalid(format!("line {line}: {problem}")),
            JournalError::Io { error, .. } => Self::not_found(error),
            _ => Self::failed("the journal cannot be read"),
        }
    }
}
