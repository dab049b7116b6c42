//! The records and journals that were named when the server was started.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::body::Bytes;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::error::HttpError;
use super::journal::Journal;
use super::pool::Pool;
use super::results::{GameList, PAGE, standings_json};
use super::work::blocking;
use crate::arena::{self, JournalError};
use crate::scoring::Scoring;
use crate::{Record, text};

pub(super) enum ServedFile {
    Record(PathBuf),
    /// Requests queue for it without holding a thread.
    Journal(PathBuf, Arc<Mutex<Option<Journal>>>),
    Pool(Arc<Pool>),
}

/// Reading that is left for a queue, now that it is known where to look.
pub(super) type Job<T> = Box<dyn FnOnce() -> Result<T, HttpError> + Send>;
/// A record, with the rule of its tournament if that is known.
pub(super) type Replayable = (Record, Option<Scoring>);

impl ServedFile {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let refuse = |error: HttpError| io::Error::other(error.1);
        if !is_journal(path)? {
            return read_record(path).map(|_| Self::Record(path.into())).map_err(refuse);
        }
        let mut journal = None;
        Journal::catch_up(&mut journal, path).map_err(|error| refuse(error.into()))?;
        Ok(Self::Journal(path.into(), Arc::new(journal.into())))
    }

    pub(super) fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Record(path) | Self::Journal(path, _) => std::slice::from_ref(path),
            Self::Pool(pool) => &pool.journals.paths,
        }
    }

    pub(super) fn listing(&self) -> Value {
        let names = self.paths().iter().map(|path| path.file_name().unwrap_or_default().display());
        json!({ "name": text::shorten(&text::joined(names, " + "), 200), "journal": !matches!(self, Self::Record(_)) })
    }

    /// Reads what is new in the journal, and gives it to `work` with how that went.
    async fn with_journal<T: Send + 'static>(
        &self,
        work: impl FnOnce(Option<&mut Journal>, &Path, Result<(), JournalError>) -> Result<T, HttpError>
        + Send
        + 'static,
    ) -> Result<T, HttpError> {
        let Self::Journal(path, journal) = self else {
            return Err(HttpError::not_found("a record has no standings"));
        };
        let (mut journal, path) = (Arc::clone(journal).lock_owned().await, path.clone());
        blocking(move || {
            let caught_up = Journal::catch_up(&mut journal, &path);
            work(journal.as_mut(), &path, caught_up)
        })
        .await
    }

    pub(super) async fn standings(&self, is_brief: bool) -> Result<Bytes, HttpError> {
        if let Self::Pool(pool) = self {
            let pool = Arc::clone(pool);
            return blocking(move || Ok(standings_json(pool.standings()?, is_brief)?.into())).await;
        }
        self.with_journal(move |journal, _, caught_up| {
            caught_up?;
            let Some(Journal { tally, standings, .. }) = journal else {
                return Ok(standings_json(None, true)?.into());
            };
            let known = &mut standings[usize::from(is_brief)];
            let json = known
                .take()
                .map_or_else(|| standings_json(Some(tally.standings()), is_brief).map(Bytes::from), Ok)?;
            Ok(known.insert(json).clone())
        })
        .await
    }

    /// Finds the games of a list, in the order in which they ended.
    pub(super) async fn fill(&self, mut list: GameList) -> Result<Job<Vec<u8>>, HttpError> {
        if let Self::Pool(pool) = self {
            let pool = Arc::clone(pool);
            return Ok(Box::new(move || {
                pool.read(&mut |id, counted| {
                    list.offer(id, counted.game, Some(&counted.outcome));
                    Ok(())
                })?;
                Ok(list.to_json())
            }));
        }
        self.with_journal(move |journal, path, caught_up| {
            caught_up?;
            let around = |journal: &mut Journal| {
                journal.around_player(path, &list.player, list.only_fouls, [list.skip, PAGE + 1])
            };
            let found = journal.map(around);
            Ok(Box::new(move || {
                if let Some((blocks, skip)) = found {
                    list.skip = skip;
                    blocks.find_map(|game, _, reader| {
                        let outcome = reader.settings.as_ref().and_then(|settings| settings.outcome(game));
                        list.offer(game.number.unwrap_or(0), game, outcome.as_ref());
                        list.is_full().then_some(())
                    })?;
                }
                Ok(list.to_json())
            }) as _)
        })
        .await
    }

    /// Finds the record, or the game that has this id. In a single journal that is its number.
    pub(super) async fn game(&self, id: u64) -> Result<Job<Replayable>, HttpError> {
        match self {
            Self::Record(path) => {
                let path = path.clone();
                Ok(Box::new(move || Ok((read_record(&path)?, None))))
            }
            Self::Pool(pool) => {
                let pool = Arc::clone(pool);
                Ok(Box::new(move || pool.game(id)?.ok_or_else(|| no_such_game(id))))
            }
            Self::Journal(..) => {
                self.with_journal(move |journal, path, caught_up| {
                    let lack = move || caught_up.err().map_or_else(|| no_such_game(id), HttpError::from);
                    let Some(journal) = journal else { return Err(lack()) };
                    let (blocks, scoring) =
                        (journal.around_game(path, id), journal.tally.settings().scoring());
                    Ok(Box::new(move || Ok((blocks.record(id)?.ok_or_else(lack)?, Some(scoring)))) as _)
                })
                .await
            }
        }
    }
}

/// Whether a file is a journal, or is not there yet in a folder where a tournament could write it.
pub(crate) fn is_journal(path: &Path) -> io::Result<bool> {
    let has_folder = || std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(Path::is_dir));
    arena::is_journal(path).or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound && has_folder() { Ok(true) } else { Err(error) }
    })
}

pub(super) fn read_record(path: &Path) -> Result<Record, HttpError> {
    Record::read(BufReader::new(File::open(path).map_err(HttpError::not_found)?)).map_err(HttpError::invalid)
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
            JournalError::NoSuchGame { number, .. } => no_such_game(number),
            JournalError::Pool(_) | JournalError::Mismatch { .. } | JournalError::NoSuchPlayer(_) => {
                Self::invalid("these journals cannot be counted together; the standings command says why")
            }
            _ => Self::failed("the journal cannot be read"),
        }
    }
}
