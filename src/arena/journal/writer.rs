//! Appending to a journal, so that a stop at any point loses no finished game.

use std::collections::HashSet;
use std::fs::{self, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{Reader, Settings};
use crate::arena::news::News;
use crate::arena::{JournalError, private};

/// The one process that may append to a journal.
pub(crate) struct Writer {
    pub(crate) path: PathBuf,
    file: Handle,
    /// The length that the file should have. It is `None` after a failed write, since nothing may follow half a line.
    length: Option<u64>,
    synced: Instant,
    pub(crate) news: News,
}

impl Writer {
    /// Locks the journal, creating it if need be, and changes nothing in it.
    pub(crate) fn lock(path: &Path, news: &News) -> Result<(Self, Reader), JournalError> {
        let writer = Self::open(path, news)?;
        writer.read_from_start().map(|reader| (writer, reader))
    }

    /// Begins a journal in the place of whatever the file holds.
    pub(crate) fn create(path: &Path, settings: &Settings, news: &News) -> Result<Self, JournalError> {
        let mut writer = Self { length: Some(0), ..Self::open(path, news)? };
        writer.file.as_file().set_len(0).map_err(JournalError::io(path))?;
        writer.write(&line(settings)).map(|()| writer)
    }

    fn open(path: &Path, news: &News) -> Result<Self, JournalError> {
        let failed = JournalError::io(path);
        let file = private::file().read(true).write(true).open(path).map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("a journal must be an ordinary file")));
        }
        check_lock(file.try_lock(), path, news)?;
        let file = Handle::from_file(file).map_err(failed)?;
        Ok(Self { path: path.into(), file, length: None, synced: Instant::now(), news: news.clone() })
    }

    fn read_from_start(&self) -> Result<Reader, JournalError> {
        let file = self.file.as_file().try_clone().and_then(|mut file| file.rewind().map(|()| file));
        Reader::new(file.map_err(JournalError::io(&self.path))?, &self.path)
    }

    /// Removes a partly written line after what `reader` has read, and has the first line hold `settings`.
    pub(crate) fn prepare_to_append(
        &mut self,
        reader: &Reader,
        settings: &Settings,
    ) -> Result<(), JournalError> {
        if reader.lines.decoded.is_some() {
            return Err(reader.damaged("the journal has been saved as UTF-16; save it as UTF-8 to resume it"));
        }
        let (mut file, end) = (self.file.as_file(), reader.valid_end.0);
        let mut trim = || {
            if file.metadata()?.len() != end {
                file.set_len(end)?;
            }
            let mut last = [b'\n'];
            file.seek(SeekFrom::Start(end.saturating_sub(1)))?;
            if end > 0 {
                file.read_exact(&mut last)?;
            }
            file.write_all(if last == *b"\n" { b"" } else { b"\n" })?;
            file.stream_position()
        };
        self.length = Some(trim().map_err(JournalError::io(&self.path))?);
        match &reader.settings {
            None => self.write(&line(settings)),
            Some(earlier) if earlier != settings => self.replace_settings(settings),
            Some(_) => Ok(()),
        }
    }

    /// Writes a copy with another first line, which takes the journal's place only once it is whole.
    pub(crate) fn replace_settings(&mut self, settings: &Settings) -> Result<(), JournalError> {
        self.sync()?;
        // Reading moves the position at which the old file would be written.
        self.length = None;
        let games_start = self.read_from_start()?.valid_end.0;
        let replace = || {
            let target = fs::canonicalize(&self.path)?;
            let (mut old, copy) = (self.file.as_file(), NamedTempFile::new_in(target.with_file_name(""))?);
            // Whether this file system has locks is known by now.
            let _ = copy.as_file().try_lock();
            copy.as_file().set_permissions(old.metadata()?.permissions())?;
            let mut out = BufWriter::new(copy.as_file());
            out.write_all(&line(settings))?;
            old.seek(SeekFrom::Start(games_start))?;
            io::copy(&mut old, &mut out)?;
            out.into_inner()?.sync_data()?;
            let new = copy.persist(target)?;
            Ok((Some(new.metadata()?.len()), Handle::from_file(new)?))
        };
        (self.length, self.file) = replace().map_err(JournalError::io(&self.path))?;
        Ok(())
    }

    /// A killed process loses nothing that was appended. A power cut loses at most the last second.
    pub(crate) fn append(&mut self, line: &[u8]) -> Result<(), JournalError> {
        self.check_length()?;
        self.write(line)?;
        if self.synced.elapsed() > Duration::from_secs(1) { self.sync() } else { Ok(()) }
    }

    /// Makes sure that every game is on the disk, in the file that the path now leads to.
    pub(crate) fn sync(&mut self) -> Result<(), JournalError> {
        self.check_length()?;
        let is_replaced = Handle::from_path(&self.path)
            .map_or_else(|error| error.kind() == io::ErrorKind::NotFound, |now| now != self.file);
        if is_replaced {
            self.move_to_replacement()?;
        }
        self.file.as_file().sync_data().map_err(JournalError::io(&self.path))?;
        self.synced = Instant::now();
        Ok(())
    }

    fn check_length(&self) -> Result<(), JournalError> {
        let failed = JournalError::io(&self.path);
        let expected = self.length.ok_or_else(|| failed(io::Error::other("an earlier write failed")))?;
        let is_intact = self.file.as_file().metadata().map_err(failed)?.len() == expected;
        if is_intact { Ok(()) } else { Err(JournalError::Changed { path: self.path.clone() }) }
    }

    /// An editor saves by putting a new file in the old one's place. That file gets the games that it lacks.
    fn move_to_replacement(&mut self) -> Result<(), JournalError> {
        self.length = None;
        let (mut old, (mut writer, mut new)) = (self.read_from_start()?, Self::lock(&self.path, &self.news)?);
        let settings =
            old.settings.clone().filter(|ours| new.settings.as_ref().is_none_or(|theirs| theirs == ours));
        let settings = settings.ok_or_else(|| JournalError::Changed { path: self.path.clone() })?;
        let mut present = HashSet::new();
        while let Some((game, _)) = new.game()? {
            present.insert(game.number);
        }
        writer.prepare_to_append(&new, &settings)?;
        while let Some((game, line)) = old.game()? {
            if !present.contains(&game.number) {
                writer.write(&terminated(line))?;
            }
        }
        let path = self.path.display();
        self.news.tell(&format!("warning: {path} was replaced or removed; every game is in it again"));
        *self = writer;
        Ok(())
    }

    fn write(&mut self, line: &[u8]) -> Result<(), JournalError> {
        let length = self.length.take();
        self.file.as_file().write_all(line).map_err(JournalError::io(&self.path))?;
        self.length = length.map(|length| length + line.len() as u64);
        Ok(())
    }
}

/// Some network file systems have no locks, and a tournament is still better played than refused.
fn check_lock(locked: Result<(), TryLockError>, path: &Path, news: &News) -> Result<(), JournalError> {
    match locked {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Err(JournalError::Busy { path: path.into() }),
        Err(TryLockError::Error(error)) => {
            let advice = "so do not run two tournaments on it";
            news.tell(&format!("warning: {} cannot be locked ({error}), {advice}", path.display()));
        }
    }
    Ok(())
}

pub(crate) fn terminated(line: String) -> Vec<u8> {
    (line + "\n").into_bytes()
}

pub(crate) fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("settings and records hold only JSON");
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_file_system_without_locks_gets_a_warning() {
        let (tell, told) = mpsc::channel();
        let news = News::new(move |line| tell.send(line.to_owned()).unwrap());
        check_lock(Err(TryLockError::Error(io::ErrorKind::Unsupported.into())), Path::new("cup"), &news)
            .unwrap();
        assert!(told.try_recv().unwrap().starts_with("warning: cup cannot be locked"));
    }
}
