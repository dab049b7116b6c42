//! Reading a journal, which may still be growing.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::error::JournalError;
use super::settings::{FORMAT, Settings};
use crate::record::{Body, FormatHeader, MAX_RECORD_BYTES};
use crate::{Lines, Record, text};

/// A game without its steps, which is all that standings need.
pub(crate) type Summary = Body<IgnoredAny>;

/// Streams a journal, which may still be growing.
pub(crate) struct Reader {
    path: PathBuf,
    pub(crate) lines: Lines<BufReader<File>>,
    /// `None` until the first line has been written whole.
    pub(crate) settings: Option<Settings>,
    /// Where the valid lines read so far end, in bytes and in lines.
    pub(crate) valid_end: (u64, usize),
    /// Whether the line read last had no newline.
    is_unterminated: bool,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self, JournalError> {
        Self::new(File::open(path).map_err(JournalError::io(path))?, path)
    }

    pub(crate) fn new(file: File, path: &Path) -> Result<Self, JournalError> {
        let lines = Lines::new(BufReader::with_capacity(1 << 16, file), MAX_RECORD_BYTES);
        let mut reader =
            Self { path: path.into(), lines, settings: None, valid_end: (0, 0), is_unterminated: false };
        let start = format!("{{\"format\":\"{FORMAT}\"");
        if let Some(line) = reader.line()? {
            match Settings::parse(&line) {
                Ok(settings) => reader.settings = Some(settings),
                Err(_)
                    if reader.is_unterminated
                        && is_cut_short(&line)
                        && (line.starts_with(&start) || start.starts_with(&line)) =>
                {
                    return Ok(reader);
                }
                Err(problem) => return Err(reader.damaged(problem)),
            }
            reader.accept();
        }
        Ok(reader)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Continues from the `valid_end` of an earlier reader of the same file.
    pub(crate) fn skip_to(&mut self, valid_end: (u64, usize)) -> Result<(), JournalError> {
        self.valid_end = valid_end;
        self.lines.skip_to(valid_end.0, valid_end.1).map_err(JournalError::io(&self.path))
    }

    fn line(&mut self) -> Result<Option<String>, JournalError> {
        while let Some(bytes) = self.lines.read_bytes().map_err(JournalError::io(&self.path))? {
            self.is_unterminated = !bytes.ends_with(b"\n");
            let line = match String::from_utf8(bytes) {
                Ok(line) => line,
                // A line that is still being written can end within a character.
                Err(error) if self.is_unterminated => String::from_utf8_lossy(error.as_bytes()).into(),
                Err(_) => {
                    return Err(self.damaged("it is not UTF-8; if an editor has saved it, save it as UTF-8"));
                }
            };
            if !text::trim(&line).is_empty() {
                return Ok(Some(text::trim(&line).into()));
            }
        }
        Ok(None)
    }

    fn accept(&mut self) {
        self.valid_end = (self.lines.offset, self.lines.number());
    }

    pub(crate) fn damaged(&self, problem: impl ToString) -> JournalError {
        let (path, line) = (self.path.clone(), self.lines.number());
        JournalError::Damaged { path, line, problem: problem.to_string() }
    }

    pub(crate) fn record(&self, line: &str) -> Result<Record, JournalError> {
        Ok(Record::from_json(line).map_err(|error| self.damaged(error))?.found_on_line(self.lines.number()))
    }

    /// The next game, and its line. A last line that was only partly written is ignored.
    pub(crate) fn game(&mut self) -> Result<Option<(Summary, String)>, JournalError> {
        let Some(line) = self.line()?.filter(|_| self.settings.is_some()) else { return Ok(None) };
        match Summary::parse(&line) {
            Ok(game) => {
                self.accept();
                Ok(Some((game, line)))
            }
            Err(error) => {
                let error = self.damaged(error);
                let is_partial = self.is_unterminated || (is_cut_short(&line) && self.line()?.is_none());
                if is_partial { Ok(None) } else { Err(error) }
            }
        }
    }
}

fn is_cut_short(json: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(json).is_err_and(|error| error.is_eof())
}

/// Whether a file is a journal, even an empty or a damaged one, and not a record.
pub(crate) fn is_journal(path: &Path) -> io::Result<bool> {
    // A pipe can be read only once, and a journal is read again for each question.
    if !path.metadata()?.is_file() {
        return Ok(false);
    }
    let mut lines = Lines::new(BufReader::new(File::open(path)?), MAX_RECORD_BYTES);
    while let Some(line) = lines.read_bytes()? {
        let line = String::from_utf8_lossy(&line);
        if !text::trim(&line).is_empty() {
            return Ok(serde_json::from_str::<FormatHeader>(text::trim(&line))
                .is_ok_and(|header| header.format == FORMAT));
        }
    }
    Ok(true)
}

/// Whether a file has no room for more than a byte-order mark and a line's end.
pub(crate) fn is_blank(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() <= 8)
}

/// Fails if writing to this path would destroy a journal.
pub(crate) fn refuse_journal(path: &Path) -> io::Result<()> {
    // An empty file is a journal only if a tournament has locked it, as while it waits for its players.
    let is_locked =
        || File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)));
    if is_journal(path).unwrap_or(false) && (!is_blank(path) || is_locked()) {
        return Err(io::Error::other(
            "this is a tournament's journal, and is left as it is; name another file",
        ));
    }
    Ok(())
}

/// Streams the records of a journal, in the order in which their games ended.
///
/// # Errors
///
/// If the journal cannot be opened. A damaged line is the last item, as an error.
pub fn read_games<P: AsRef<Path>>(
    path: P,
) -> Result<impl Iterator<Item = Result<Record, JournalError>> + use<P>, JournalError> {
    let (mut reader, mut has_failed) = (Reader::open(path.as_ref())?, false);
    Ok(std::iter::from_fn(move || {
        let game = (!has_failed).then(|| reader.game())?.transpose()?;
        Some(game.and_then(|(_, line)| reader.record(&line)).inspect_err(|_| has_failed = true))
    }))
}

/// The record of one game of a journal, by its number from 1.
///
/// # Errors
///
/// If the journal cannot be read as far as that game, or does not have it.
pub fn read_game(path: impl AsRef<Path>, number: u64) -> Result<Record, JournalError> {
    let mut reader = Reader::open(path.as_ref())?;
    while let Some((game, line)) = reader.game()? {
        if game.number == Some(number) {
            return reader.record(&line);
        }
    }
    Err(JournalError::NoSuchGame { path: reader.path, number })
}
