//! The folder in which tables outlast the server. `docs/reference/formats.md` describes its files.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::HttpError;
use super::ids::{Ids, key_of};
use super::settings::Settings;
use crate::arena::private;
use crate::record::FormatHeader;
use crate::{Seat, text};

const FORMAT: &str = "tabletop-table";
const VERSION: u32 = 1;
/// A table is deleted this long after its last change, or sooner if this many are newer.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MAX_TABLES: usize = 2000;
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    #[serde(flatten)]
    pub(super) settings: Settings,
    pub(super) ids: Ids,
    /// Of the rules, as a solution's file has it.
    pub(super) digest: Option<u32>,
    pub(super) left: Vec<Seat>,
    pub(super) rematch: Option<Ids>,
    pub(super) record: Value,
}

impl Saved {
    /// The parser's own words could quote a hand, so they are not passed on.
    pub(super) fn parse(json: &str) -> Result<Self, HttpError> {
        match serde_json::from_str(json) {
            Ok(FormatHeader { format, version }) if format == FORMAT && version > VERSION.into() => {
                Err(HttpError::gone("this game was saved by a later release; upgrade to open it"))
            }
            Ok(FormatHeader { format, .. }) if format == FORMAT => {
                serde_json::from_str(json).map_err(|_| damaged())
            }
            _ => Err(damaged()),
        }
    }
}

pub(super) fn damaged() -> HttpError {
    HttpError::gone("this game's file is damaged")
}

pub(super) struct Store(PathBuf);

impl Store {
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        private::create_folder(folder)?;
        tempfile::tempfile_in(folder)?;
        let store = Self(folder.into());
        store.prune();
        Ok(store)
    }

    fn path(&self, id: &str) -> Option<PathBuf> {
        Some(self.0.join(key_of(id)?).with_extension("table"))
    }

    /// The table that has this id, unless there is none or it has expired.
    pub(super) fn read(&self, id: &str) -> Result<Option<Saved>, HttpError> {
        let Some(path) = self.path(id).filter(|path| age(path).is_some_and(|age| age < MAX_AGE)) else {
            return Ok(None);
        };
        let json = File::open(path).and_then(|file| text::lines::read_whole(BufReader::new(file), MAX_BYTES));
        let unreadable = |error| HttpError::failed(format!("this game's file cannot be read: {error}"));
        let saved = Saved::parse(&json.map_err(unreadable)?)?;
        Ok(saved.ids.role_of(id).is_some().then_some(saved))
    }

    /// The file of the table that has this id, which no other server may use from now on.
    pub(super) fn claim(&self, id: &str) -> Result<TableFile, HttpError> {
        let path = self.path(id).ok_or_else(damaged)?;
        // Where no lock can be made, the game is still better played than refused.
        let lock = private::file().write(true).open(path.with_extension("lock")).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(HttpError::busy("this game is open in another server, which uses the same folder"));
        }
        Ok(TableFile { path, _lock: lock })
    }

    /// Deletes the tables that have expired, and no other file.
    pub(super) fn prune(&self) {
        let paths = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_table = |path: &PathBuf| {
            path.file_name().and_then(|name| self.path(name.to_str()?)).as_ref() == Some(path)
        };
        let mut tables = Vec::from_iter(paths.filter(is_table).filter_map(|path| Some((age(&path)?, path))));
        tables.sort();
        let kept = tables.partition_point(|(age, _)| *age < MAX_AGE).min(MAX_TABLES);
        tables[kept..].iter().for_each(|(_, path)| delete(path));
    }
}

fn age(path: &Path) -> Option<Duration> {
    Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

fn delete(table: &Path) {
    for extension in ["table", "draft", "lock"] {
        let _ = fs::remove_file(table.with_extension(extension));
    }
}

pub(super) struct TableFile {
    path: PathBuf,
    _lock: Option<File>,
}

impl TableFile {
    /// The new file takes the old one's place only once it is whole.
    pub(super) fn write(&self, table: &Saved) -> io::Result<()> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            format: &'a str,
            version: u32,
            #[serde(flatten)]
            table: &'a Saved,
        }
        let json = serde_json::to_vec(&Versioned { format: FORMAT, version: VERSION, table })?;
        let draft = self.path.with_extension("draft");
        let mut file = private::file().write(true).truncate(true).open(&draft)?;
        file.write_all(&json).and_then(|()| file.sync_data())?;
        fs::rename(draft, &self.path)
    }

    pub(super) fn delete(&self) {
        delete(&self.path);
    }
}
