//! Several journals that the page shows as one. They are read whole for each question, since a later one can amend an earlier.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::SystemTime;

use crate::Record;
use crate::arena::{Counted, JournalError, Journals, Reader, Standings, read_game};
use crate::scoring::Scoring;
use crate::sync::lock;

/// A game's id is its number, plus this for each journal before its own.
const IDS_IN_JOURNAL: u64 = 1_000_000_000;

type Stamps = Vec<Option<(u64, SystemTime)>>;

pub(super) struct Pool {
    pub(super) journals: Journals,
    /// The latest standings, with each file's length and time when they were read.
    known: Mutex<(Stamps, Option<Standings>)>,
}

impl Pool {
    pub(super) fn new(journals: Journals) -> Self {
        Self { journals, known: Mutex::default() }
    }

    /// Shows `observe` each game that counts, with its id. There are no standings until some journal has begun.
    pub(super) fn read(
        &self,
        observe: &mut dyn FnMut(u64, Counted<'_>) -> Result<(), JournalError>,
    ) -> Result<Option<Standings>, JournalError> {
        let is_to_come =
            |path: &PathBuf| !path.exists() || Reader::open(path).is_ok_and(|it| it.settings.is_none());
        let (indices, paths): (Vec<u64>, Vec<_>) =
            (0..).zip(self.journals.paths.clone()).filter(|(_, path)| !is_to_come(path)).unzip();
        let id = |game: &Counted| indices[game.journal] * IDS_IN_JOURNAL + game.game.number.unwrap_or(0);
        let journals = Some(Journals { paths, ..self.journals.clone() }).filter(|it| !it.paths.is_empty());
        journals.map(|journals| journals.read(&mut |game| observe(id(&game), game))).transpose()
    }

    pub(super) fn standings(&self) -> Result<Option<Standings>, JournalError> {
        let stamp = |path| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let (mut known, stamps) = (lock(&self.known), self.journals.paths.iter().map(stamp).collect());
        if known.0 != stamps {
            *known = (stamps, self.read(&mut |_, _| Ok(()))?);
        }
        Ok(known.1.clone())
    }

    /// A game, with the rule of its tournament.
    pub(super) fn game(&self, id: u64) -> Result<Option<(Record, Option<Scoring>)>, JournalError> {
        let Some(path) = self.journals.paths.get((id / IDS_IN_JOURNAL) as usize) else { return Ok(None) };
        let (record, settings) = (read_game(path, id % IDS_IN_JOURNAL)?, Reader::open(path)?.settings);
        let is_left_out = record.players().iter().any(|name| self.journals.without.contains(name));
        Ok((!is_left_out).then(|| (record, settings.map(|settings| settings.scoring()))))
    }
}
