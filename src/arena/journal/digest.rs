//! The digest of a submission, by which a journal knows whether its code has changed.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::text;

/// A submission with more files than this has one sum for each folder.
const MAX_KEYS: usize = 64;
/// Of a longer file only this much and the length count.
const MAX_BYTES: u64 = 256 << 20;
/// The key that stands for every file without one.
const ANY_OTHER: &str = "*";
/// How the names end of what tools leave behind, and of what is plainly not code.
const IGNORED: [&str; 5] = ["/__pycache__", "/.git", "/.DS_Store", ".pyc", ".log"];

/// A folder's files as they were at one time, by their paths from `./`.
#[derive(Default)]
pub(crate) struct Files(BTreeMap<String, Version>);

struct Version {
    length_and_time: (u64, Option<SystemTime>),
    sum: String,
}

impl Files {
    /// Reads only the files that have been written since the `earlier` look. What cannot be read counts as empty.
    pub(crate) fn read(folder: &Path, earlier: &Self) -> Self {
        let (mut files, mut folders) = (BTreeMap::new(), vec![(folder.to_owned(), ".".to_owned())]);
        while let Some((folder, start)) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = format!("{start}/{}", entry.file_name().display());
                match entry.metadata() {
                    _ if IGNORED.iter().any(|end| path.ends_with(end)) => {}
                    Ok(metadata) if metadata.is_dir() => folders.push((entry.path(), path)),
                    Ok(metadata) => {
                        let length_and_time = (metadata.len(), metadata.modified().ok());
                        let sum = match earlier.0.get(&path) {
                            Some(known) if known.length_and_time == length_and_time => known.sum.clone(),
                            _ => sum_of(&entry.path(), &metadata).unwrap_or_default(),
                        };
                        files.insert(path, Version { length_and_time, sum });
                    }
                    Err(_) => {}
                }
            }
        }
        Self(files)
    }

    fn sum(&self, path: &str) -> Option<&str> {
        self.0.get(path).map(|version| &*version.sum)
    }
}

/// A link is not followed, and a pipe or a device is not opened.
fn sum_of(path: &Path, metadata: &Metadata) -> io::Result<String> {
    let mut hasher = Sha256::new_with_prefix(metadata.len().to_le_bytes());
    if metadata.is_symlink() {
        hasher.update(fs::read_link(path)?.as_os_str().as_encoded_bytes());
    } else if metadata.is_file() {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?.take(MAX_BYTES));
        while let block @ [_, ..] = file.fill_buf()? {
            hasher.update(block);
            let length = block.len();
            file.consume(length);
        }
    }
    Ok(hex(hasher))
}

fn hex(hasher: Sha256) -> String {
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A sum for each file, or for a folder if the key ends in `/`. It is `None` for what the player itself writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Digest(BTreeMap<String, Option<String>>);

impl Digest {
    pub(crate) fn of(files: &Files) -> Self {
        let down_to = |depth: usize| {
            let key =
                |path: &String| (folders(path).nth(depth).unwrap_or(path).to_owned(), Some(String::new()));
            files.0.keys().map(key).collect::<BTreeMap<_, _>>()
        };
        let keys = [usize::MAX, 3, 2, 1, 0].into_iter().map(down_to).find(|keys| keys.len() <= MAX_KEYS);
        let mut digest = Self(keys.unwrap_or_default());
        digest.add_up(files);
        digest
    }

    /// How `files` differ from those of the digest, in words.
    pub(crate) fn change(&self, files: &Files) -> Option<String> {
        let mut now = self.clone();
        now.add_up(files);
        let is_new = |path: &&String| self.key(path).is_none() && !self.0.contains_key(ANY_OTHER);
        let (path, change) = match self.differing_key(&now) {
            Some(key) if key.ends_with('/') || files.sum(key).is_some() => (key, "has changed"),
            Some(key) => (key, "is gone"),
            None => (&**files.0.keys().find(is_new)?, "is new"),
        };
        Some(format!("{} {change}", text::shorten(path, 200)))
    }

    /// A file or a folder in which two submissions differ.
    pub(crate) fn conflict<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        // A file that only one of them has may be the player's own, if that is known to write any.
        let never_writes = self.0.values().chain(other.0.values()).all(Option::is_some);
        let only_in = |one: &'a Self, other: &Self| one.0.keys().find(|key| other.key(key).is_none());
        let extra = only_in(self, other).or(only_in(other, self)).filter(|_| never_writes);
        self.differing_key(other).or(extra.map(String::as_str))
    }

    /// The files that had a sum in the `earlier` digest, and that the player has written since.
    pub(crate) fn excused_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        let was_code = |key: &str| earlier.0.get(key).is_some_and(Option::is_some);
        self.0.iter().filter(move |(key, sum)| sum.is_none() && was_code(key)).map(|(key, _)| &**key)
    }

    fn differing_key(&self, other: &Self) -> Option<&str> {
        let differs =
            |key, ours| other.0.get(key).and_then(Option::as_ref).is_some_and(|theirs| theirs != ours);
        self.0.iter().find_map(|(key, sum)| differs(key, sum.as_ref()?).then_some(&**key))
    }

    /// Takes what is different `now` for the player's own writing. If it `is_running`, so is any file that comes later,
    /// since the host may be killed before it looks again.
    pub(crate) fn excuse(&mut self, before: &Files, now: &Files, is_running: bool) {
        let mut has_too_many = false;
        for path in before.0.keys().chain(now.0.keys()) {
            let key = self.key(path).map(String::from);
            let is_excused = key.as_ref().is_some_and(|key| self.0[key].is_none());
            if is_excused || key.is_some() && before.sum(path) == now.sum(path) {
                continue;
            }
            let is_new = |folder: &&str| key.is_none() && !self.0.keys().any(|key| key.starts_with(folder));
            let own_key = || Some(folders(path).find(is_new).unwrap_or(path).to_owned());
            let written = if self.0.len() < 2 * MAX_KEYS { own_key() } else { key };
            has_too_many |= written.is_none();
            self.0.extend(written.map(|key| (key, None)));
        }
        self.0.remove(ANY_OTHER);
        self.0.extend((is_running || has_too_many).then(|| (ANY_OTHER.into(), None)));
        self.add_up(before);
    }

    /// The file's own key, or else that of the nearest folder around it.
    fn key<'a>(&self, path: &'a str) -> Option<&'a str> {
        folders(path).chain([path]).rfind(|&key| self.0.contains_key(key))
    }

    fn add_up(&mut self, files: &Files) {
        let mut hashers = BTreeMap::<_, Sha256>::new();
        for (path, version) in &files.0 {
            let hasher = hashers.entry(self.key(path).map(String::from)).or_default();
            hasher.update(format!("{path}\0{}", version.sum));
        }
        for (key, sum) in &mut self.0 {
            *sum = sum.take().map(|_| hex(hashers.remove(&Some(key.clone())).unwrap_or_default()));
        }
    }
}

/// The folders around a file, outermost first, each with its `/`.
fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..=end])
}
