//! The folder of `--logs`: each outside player's standard error, and a transcript of its messages.

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};
use std::time::Instant;

use crate::arena::journal::refuse_journal;
use crate::arena::news::News;
use crate::arena::private;
use crate::sync::lock;
use crate::text;

/// The most bytes in one file. When it is full it becomes the `.old` file, so the latest output is always there.
const MAX_BYTES: u64 = 4 << 20;
const MAX_STEM_CHARS: usize = 48;

pub(crate) struct Logs {
    folder: PathBuf,
    began: Instant,
    news: News,
    players: Mutex<HashMap<String, Arc<PlayerLog>>>,
}

impl Logs {
    /// Makes the folder if need be.
    pub(crate) fn open(folder: &Path, news: &News) -> io::Result<Arc<Self>> {
        private::create_folder(folder).map_err(|error| in_file(folder, &error))?;
        let (began, players) = (Instant::now(), Mutex::default());
        Ok(Arc::new(Self { folder: folder.into(), began, news: news.clone(), players }))
    }

    pub(crate) fn of(&self, name: &str) -> io::Result<Arc<PlayerLog>> {
        let mut players = lock(&self.players);
        if let Some(log) = players.get(name) {
            return Ok(Arc::clone(log));
        }
        let stem = self.stem(name).map_err(|error| in_file(&self.folder, &error))?;
        let file = |kind| CappedFile::open(self.folder.join(format!("{stem}.{kind}.log")), &self.news);
        let (messages, stderr) = (file("messages")?, file("stderr")?);
        let log = PlayerLog { messages, stderr, began: self.began, token: Mutex::default() };
        Ok(Arc::clone(players.entry(name.into()).or_insert(Arc::new(log))))
    }

    /// How a player's files are named: after it, as far as a file's name allows. A hidden file says whose they are.
    fn stem(&self, name: &str) -> io::Result<String> {
        let safe = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' });
        for stem in text::numbered(&safe.take(MAX_STEM_CHARS).collect::<String>(), '-') {
            // Some file systems ignore letter case.
            let owner = self.folder.join(format!(".{}.owner", stem.to_lowercase()));
            // Logs without an owner could be those of any name with this stem.
            if stem != name && !owner.exists() && self.folder.join(format!("{stem}.messages.log")).exists() {
                continue;
            }
            match private::file().write(true).create_new(true).open(&owner) {
                Ok(mut file) => file.write_all(name.as_bytes())?,
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if fs::read(&owner)? != name.as_bytes() => continue,
                Err(_) => {}
            }
            return Ok(stem);
        }
        unreachable!("the stems never end")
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
    news: News,
    warning: Once,
}

impl CappedFile {
    fn open(path: PathBuf, news: &News) -> io::Result<Self> {
        let checked = refuse_journal(&path).and_then(|()| refuse_journal(&path.with_extension("old")));
        let length = checked.and_then(|()| private::file().append(true).open(&path)?.metadata());
        let bytes = Mutex::new(length.map_err(|error| in_file(&path, &error))?.len());
        Ok(Self { path, bytes, news: news.clone(), warning: Once::new() })
    }

    /// A failure is only reported, since a log must not cost a game.
    fn append(&self, text: &str) {
        if let Err(error) = self.try_append(text) {
            let warning = format!("warning: a log cannot be written: {}", in_file(&self.path, &error));
            self.warning.call_once(|| self.news.tell(&warning));
        }
    }

    fn try_append(&self, text: &str) -> io::Result<()> {
        let mut bytes = lock(&self.bytes);
        if *bytes + text.len() as u64 > MAX_BYTES {
            fs::rename(&self.path, self.path.with_extension("old"))?;
            *bytes = 0;
        }
        private::file().append(true).open(&self.path)?.write_all(text.as_bytes())?;
        *bytes += text.len() as u64;
        Ok(())
    }
}

fn in_file(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
