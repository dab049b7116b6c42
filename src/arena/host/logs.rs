//! The folder of `--logs`: each outside player's standard error, and a transcript of its messages.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::arena::journal::refuse_journal;
use crate::arena::lock;
use crate::text;

/// The most bytes in one file. When it is full it becomes the `.old` file, so the latest output is always there.
const MAX_BYTES: u64 = 4 << 20;
const MAX_STEM_CHARS: usize = 48;

pub(crate) struct Logs {
    folder: PathBuf,
    began: Instant,
    /// By the player's name, with the stem of its files in lower case.
    players: Mutex<HashMap<String, (String, Arc<PlayerLog>)>>,
}

impl Logs {
    /// Makes the folder if need be.
    pub(crate) fn open(folder: &Path) -> io::Result<Arc<Self>> {
        fs::create_dir_all(folder).map_err(|error| in_file(folder, &error))?;
        Ok(Arc::new(Self { folder: folder.into(), began: Instant::now(), players: Mutex::default() }))
    }

    /// A player's log, whose files are named after it as far as a file's name allows.
    pub(crate) fn of(&self, name: &str) -> io::Result<Arc<PlayerLog>> {
        let mut players = lock(&self.players);
        if let Some((_, log)) = players.get(name) {
            return Ok(Arc::clone(log));
        }
        let safe = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' });
        let base: String = safe.take(MAX_STEM_CHARS).collect();
        let mut stems = text::numbered(&base, '-');
        // Some file systems ignore letter case.
        let stem = stems
            .find(|stem| players.values().all(|(taken, _)| *taken != stem.to_lowercase()))
            .unwrap_or(base.clone());
        let file = |kind| CappedFile::open(self.folder.join(format!("{stem}.{kind}.log")));
        let log = PlayerLog {
            messages: file("messages")?,
            stderr: file("stderr")?,
            began: self.began,
            token: Mutex::default(),
        };
        Ok(Arc::clone(&players.entry(name.into()).or_insert((stem.to_lowercase(), Arc::new(log))).1))
    }
}

pub(crate) struct PlayerLog {
    messages: CappedFile,
    stderr: CappedFile,
    began: Instant,
    token: Mutex<Option<String>>,
}

impl PlayerLog {
    /// From now on this token is left out, wherever it turns up.
    pub(crate) fn hide(&self, token: Option<&str>) {
        *lock(&self.token) = token.filter(|token| !token.is_empty()).map(str::to_owned);
    }

    /// Adds a line to the transcript, after the seconds since the run began and who said it.
    pub(crate) fn message(&self, speaker: &str, line: &str) {
        let line = text::plain(&self.without_token(line));
        self.messages.append(&format!("{:9.3} {speaker:7} {line}\n", self.began.elapsed().as_secs_f64()));
    }

    pub(crate) fn stderr(&self, bytes: &[u8]) {
        self.stderr.append(&self.without_token(&String::from_utf8_lossy(bytes)));
    }

    fn without_token(&self, text: &str) -> String {
        lock(&self.token).as_ref().map_or_else(|| text.to_owned(), |token| text.replace(token, "[token]"))
    }
}

/// It is opened for each write, since a large tournament has few file descriptors to spare.
struct CappedFile {
    path: PathBuf,
    bytes: Mutex<u64>,
}

impl CappedFile {
    fn open(path: PathBuf) -> io::Result<Self> {
        let checked = refuse_journal(&path).and_then(|()| refuse_journal(&path.with_extension("old")));
        let length = checked.and_then(|()| File::options().append(true).create(true).open(&path)?.metadata());
        Ok(Self { bytes: Mutex::new(length.map_err(|error| in_file(&path, &error))?.len()), path })
    }

    /// A failure is ignored, since a log must not cost a game.
    fn append(&self, text: &str) {
        let mut bytes = lock(&self.bytes);
        if *bytes + text.len() as u64 > MAX_BYTES {
            if fs::rename(&self.path, self.path.with_extension("old")).is_err() {
                return;
            }
            *bytes = 0;
        }
        *bytes += text.len() as u64;
        let _ = File::options()
            .append(true)
            .create(true)
            .open(&self.path)
            .and_then(|mut file| file.write_all(text.as_bytes()));
    }
}

fn in_file(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
