//! Appending to a journal, so that a stop at any point loses no finished game.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Reader, Settings};
use crate::arena::JournalError;

/// The one process that may append to a journal.
pub(crate) struct Writer {
    path: PathBuf,
    /// `None` after a failed write: nothing may follow a partly written line.
    file: Option<File>,
    synced: Instant,
}

impl Writer {
    /// Locks the journal, creating it if need be, and changes nothing in it.
    pub(crate) fn lock(path: &Path) -> Result<(Self, Reader), JournalError> {
        let failed = JournalError::io(path);
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("a journal must be an ordinary file")));
        }
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(JournalError::Busy { path: path.into() }),
            Err(TryLockError::Error(error)) => return Err(failed(error)),
        }
        let reader = Reader::new(file.try_clone().map_err(failed)?, path)?;
        Ok((Self { path: path.into(), file: Some(file), synced: Instant::now() }, reader))
    }

    /// Removes a partly written line after what `reader` has read, and writes the settings if they are missing.
    pub(crate) fn prepare_to_append(
        &mut self,
        reader: &Reader,
        settings: &Settings,
    ) -> Result<(), JournalError> {
        if !reader.lines.is_utf8() {
            return Err(reader.damaged("the journal has been saved as UTF-16; save it as UTF-8 to resume it"));
        }
        self.with_file(|file| {
            if file.metadata()?.len() != reader.valid_end.0 {
                file.set_len(reader.valid_end.0)?;
            }
            let mut last = [b'\n'];
            if file.seek(SeekFrom::Start(reader.valid_end.0.saturating_sub(1)))? > 0 {
                io::Read::read_exact(file, &mut last)?;
            }
            file.write_all(if last == *b"\n" { b"" } else { b"\n" })
        })?;
        if reader.settings.is_none() { self.append(&line(settings)) } else { Ok(()) }
    }

    /// A killed process loses nothing that was appended. A power cut loses at most the last second.
    pub(crate) fn append(&mut self, line: &[u8]) -> Result<(), JournalError> {
        self.with_file(|file| file.write_all(line))?;
        if self.synced.elapsed() > Duration::from_secs(1) { self.sync() } else { Ok(()) }
    }

    pub(crate) fn sync(&mut self) -> Result<(), JournalError> {
        self.with_file(|file| file.sync_data())?;
        self.synced = Instant::now();
        Ok(())
    }

    fn with_file(&mut self, work: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), JournalError> {
        let done = self.file.as_mut().map_or_else(|| Err(io::Error::other("an earlier write failed")), work);
        self.file.take_if(|_| done.is_err());
        done.map_err(JournalError::io(&self.path))
    }
}

pub(crate) fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("settings and records hold only JSON");
    line.push(b'\n');
    line
}
