//! The folder of `--logs`: each outside player's standard error, and a transcript of its messages.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};
use std::time::Instant;

use crate::arena::in_path;
use crate::arena::journal::{MAX_ENTRANTS, refuse_journal};
use crate::arena::news::News;
use crate::arena::private;
use crate::sync::lock;
use crate::{Record, dice, text};

/// The most bytes in one file. When it is full it becomes the `.old` file, so the latest output is always there.
const MAX_BYTES: u64 = 4 << 20;
const MAX_STEM_CHARS: usize = 48;

/// A point in a run: the number of a game, and how many actions have been taken in it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    pub(super) game: u64,
    pub(super) step: usize,
}

pub(crate) struct Logs {
    folder: PathBuf,
    /// Tells this run's games from those of the same numbers in other runs. Their records have it too.
    pub(crate) run: String,
    began: Instant,
    news: News,
    players: Mutex<HashMap<String, Arc<PlayerLog>>>,
}

impl Logs {
    /// Makes the folder if need be.
    pub(crate) fn open(folder: &Path, news: &News) -> io::Result<Arc<Self>> {
        private::create_folder(folder).map_err(|error| in_path(folder, error))?;
        let (began, players) = (Instant::now(), Mutex::default());
        let run = format!("{:06x}", dice::fresh_seed()? & 0xff_ffff);
        Ok(Arc::new(Self { folder: folder.into(), run, began, news: news.clone(), players }))
    }

    pub(crate) fn of(&self, name: &str) -> io::Result<Arc<PlayerLog>> {
        let mut players = lock(&self.players);
        if let Some(log) = players.get(name) {
            return Ok(Arc::clone(log));
        }
        let stem = self.stem(name).map_err(|error| in_path(&self.folder, error))?;
        let file = |kind| CappedFile::open(self.folder.join(format!("{stem}.{kind}.log")), &self.news);
        let (messages, stderr) = (file("messages")?, file("stderr")?);
        let (run, began, token, open_line) =
            (self.run.clone(), self.began, Mutex::default(), Mutex::default());
        let log = PlayerLog { messages, stderr, run, began, token, open_line };
        Ok(Arc::clone(players.entry(name.into()).or_insert(Arc::new(log))))
    }

    /// How a player's files are named: after it, as far as a file's name allows. A hidden file says whose they are.
    fn stem(&self, name: &str) -> io::Result<String> {
        for (stem, owner) in stems(&self.folder, name) {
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

/// The stems that a player's files may have, each with the file that says who has it.
fn stems(folder: &Path, name: &str) -> impl Iterator<Item = (String, PathBuf)> {
    let safe = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' });
    text::numbered(&safe.take(MAX_STEM_CHARS).collect::<String>(), '-').map(move |stem| {
        // Some file systems ignore letter case.
        let owner = folder.join(format!(".{}.owner", stem.to_lowercase()));
        (stem, owner)
    })
}

/// One player's files in a folder of logs and in its shards' folders, with each older log before the newer.
pub(crate) fn files_of(folder: &Path, name: &str) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| in_path(folder, error))?.flatten();
    let shards = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("shard-"));
    let mut files = Vec::new();
    for folder in shards.map(|entry| entry.path()).chain([folder.into()]) {
        let is_ours =
            |(_, owner): &(String, PathBuf)| fs::read(owner).is_ok_and(|owner| owner == name.as_bytes());
        if let Some((stem, owner)) = stems(&folder, name).take(MAX_ENTRANTS).find(is_ours) {
            let logs = ["messages.old", "messages.log", "stderr.old", "stderr.log"];
            files.extend(logs.map(|end| folder.join(format!("{stem}.{end}"))).into_iter().chain([owner]));
        }
    }
    files.retain(|file| file.is_file());
    Ok(files)
}

/// By step, the lines that the players of a record printed to standard error, each with who printed it.
pub(crate) fn printed(folder: &Path, record: &Record) -> io::Result<BTreeMap<usize, Vec<[String; 2]>>> {
    let (mut steps, number) = (BTreeMap::<_, Vec<_>>::new(), record.number().unwrap_or(1));
    let label = format!("[{} game {number} step ", record.body.run.as_deref().unwrap_or_default());
    let is_stderr =
        |file: &PathBuf| file.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".stderr"));
    for name in BTreeSet::from_iter(record.players()) {
        for file in files_of(folder, name)?.into_iter().filter(is_stderr) {
            let log = fs::read(&file).map_err(|error| in_path(&file, error))?;
            for line in String::from_utf8_lossy(&log).lines() {
                if let Some((step, line)) = line.strip_prefix(&label).and_then(|rest| rest.split_once("] "))
                    && let Ok(step) = step.parse()
                {
                    steps.entry(step).or_default().push([&**name, line].map(text::plain));
                }
            }
        }
    }
    Ok(steps)
}

pub(crate) struct PlayerLog {
    messages: CappedFile,
    stderr: CappedFile,
    /// The label of the last line of standard error, if that line has not ended.
    open_line: Mutex<Option<String>>,
    run: String,
    began: Instant,
    token: Mutex<Option<String>>,
}

impl PlayerLog {
    /// From now on this token is left out, wherever it turns up.
    pub(crate) fn hide(&self, token: Option<&str>) {
        *lock(&self.token) = token.filter(|token| !token.is_empty()).map(str::to_owned);
    }

    /// Adds a line to the transcript, after the seconds since the run began and who said it.
    pub(crate) fn message(&self, moment: Option<Moment>, speaker: &str, line: &str) {
        let (label, line) = (self.label(moment), text::plain(&self.without_token(line)));
        self.messages
            .append(&format!("{:9.3} {label}{speaker:7} {line}\n", self.began.elapsed().as_secs_f64()));
    }

    pub(crate) fn stderr(&self, moment: Option<Moment>, bytes: &[u8]) {
        let (label, mut open_line, mut labelled) = (self.label(moment), lock(&self.open_line), String::new());
        for part in self.without_token(&String::from_utf8_lossy(bytes)).split_inclusive('\n') {
            match open_line.take() {
                Some(open) if open == label => {}
                Some(_) => labelled += &format!("\n{label}"),
                None => labelled += &label,
            }
            labelled += part;
            *open_line = (!part.ends_with('\n')).then(|| label.clone());
        }
        self.stderr.append(&labelled);
    }

    fn label(&self, moment: Option<Moment>) -> String {
        moment
            .map(|Moment { game, step }| format!("[{} game {game} step {step}] ", self.run))
            .unwrap_or_default()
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
        let bytes = Mutex::new(length.map_err(|error| in_path(&path, error))?.len());
        Ok(Self { path, bytes, news: news.clone(), warning: Once::new() })
    }

    /// A failure is only reported, since a log must not cost a game.
    fn append(&self, text: &str) {
        if let Err(error) = self.try_append(text) {
            let warning = format!("warning: a log cannot be written: {}", in_path(&self.path, error));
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
