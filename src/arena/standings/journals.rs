//! Some journals that are counted together.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::pool::Pool;
use super::tally::Tally;
use super::{Standings, versions};
use crate::arena::JournalError;
use crate::arena::journal::{Reader, Settings, Summary};
use crate::players::shown;
use crate::{Outcome, Record, SpecError};

#[derive(Clone, Default)]
pub(crate) struct Journals {
    pub(crate) paths: Vec<PathBuf>,
    /// Whether they may be of several tournaments, and are not the shards of one.
    pub(crate) is_pool: bool,
    /// The players who are left out, with all their games.
    pub(crate) without: BTreeSet<String>,
}

/// A game that counts in the standings.
pub(crate) struct Counted<'a> {
    /// The index of its journal.
    pub(crate) journal: usize,
    pub(crate) game: &'a Summary,
    /// As it counts after any fouls.
    pub(crate) outcome: Outcome,
    pub(crate) settings: &'a Settings,
    line: &'a str,
    reader: &'a Reader,
}

impl Counted<'_> {
    pub(crate) fn record(&self) -> Result<Record, JournalError> {
        self.reader.record(self.line)
    }
}

type Observer<'a> = &'a mut dyn FnMut(Counted<'_>) -> Result<(), JournalError>;

/// A journal that has begun. Its reader is kept only if it is a pipe, since there can be too many files to keep open.
struct Begun {
    index: usize,
    settings: Settings,
    pipe: Option<Reader>,
}

impl Journals {
    pub(crate) fn standings(&self) -> Result<Standings, JournalError> {
        self.read(&mut |_| Ok(()))
    }

    /// Gives the standings, and shows `observe` each game that counts in them.
    pub(crate) fn read(&self, observe: Observer<'_>) -> Result<Standings, JournalError> {
        let begun = self.begun()?;
        let all = Vec::from_iter(begun.iter().map(|journal| &journal.settings));
        self.check_names(&all)?;
        let replaced = if self.is_pool { versions::replaced(&all) } else { vec![BTreeSet::new(); all.len()] };
        let (mut pool, mut tally) = (Pool::default(), None::<Tally>);
        for (Begun { index, settings, pipe }, replaced) in begun.into_iter().zip(&replaced) {
            let path = &self.paths[index];
            let mut reader = pipe.map_or_else(|| Reader::open(path), Ok)?;
            // A running tournament may have been extended in the meantime.
            let settings = &reader.settings.clone().unwrap_or(settings);
            let mismatch = |difference| JournalError::Mismatch { path: path.clone(), difference };
            match &mut tally {
                _ if self.is_pool => pool.begin(path, settings, replaced | &self.without)?,
                Some(tally) => tally.add_shard(settings).map_err(mismatch)?,
                None => tally = Some(Tally::without(settings, self.without.clone())),
            }
            while let Some((game, line)) = &reader.game()? {
                let added =
                    if let Some(tally) = &mut tally { tally.add(game) } else { pool.add(settings, game) };
                if let Some(outcome) = added.map_err(|problem| reader.damaged(problem))? {
                    observe(Counted { journal: index, game, outcome, settings, line, reader: &reader })?;
                }
            }
        }
        let standings = tally.map_or_else(|| pool.standings(), |tally| Ok(tally.standings()))?;
        let replaced = BTreeSet::from_iter(replaced.into_iter().flatten());
        Ok(Standings {
            replaced: replaced.difference(&self.without).map(|name| shown(name)).collect(),
            ..standings
        })
    }

    /// It fails if none has begun. A shard with an empty journal counts as missing.
    fn begun(&self) -> Result<Vec<Begun>, JournalError> {
        let mut begun = Vec::new();
        for (index, path) in self.paths.iter().enumerate() {
            let reader = Reader::open(path)?;
            let settings = reader.settings.clone();
            begun.extend(settings.map(|settings| Begun {
                index,
                settings,
                pipe: (!path.is_file()).then_some(reader),
            }));
        }
        if begun.is_empty() {
            let (path, problem) =
                (self.paths.last().cloned(), "the journal is empty; its tournament has not begun");
            return Err(JournalError::Damaged {
                path: path.unwrap_or_default(),
                line: 1,
                problem: problem.into(),
            });
        }
        Ok(begun)
    }

    /// A misspelt name would leave its player in the grades.
    fn check_names(&self, all: &[&Settings]) -> Result<(), JournalError> {
        let names =
            all.iter().flat_map(|it| it.players.iter().map(|player| &player.name).chain(it.left_out.keys()));
        let names = BTreeSet::from_iter(names);
        let Some(unknown) = self.without.iter().find(|name| !names.contains(name)) else { return Ok(()) };
        Err(JournalError::NoSuchPlayer(SpecError::unknown(
            "player",
            unknown,
            names.into_iter().map(|name| shown(name)),
        )))
    }
}
