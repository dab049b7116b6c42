//! Which files a sandbox shows.
//!
//! A folder that holds a secret is built anew from its other entries. Mounting something over the secret would not do:
//! that mount is lost when the file is replaced, as a journal is when it is extended.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use crate::arena::in_path;
use crate::arena::journal;

const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
/// How the names start of what the loader and common interpreters need in `/etc`.
const SETTINGS: [&str; 10] = [
    "alternatives",
    "crypto-policies",
    "java",
    "ld.so",
    "localtime",
    "mono",
    "perl",
    "php",
    "python",
    "racket",
];
/// bwrap takes at most 9,000 arguments.
const MAX_ARGUMENTS: usize = 8000;

#[derive(Default, Clone)]
pub(super) struct Mounts {
    hidden: Vec<PathBuf>,
    /// What is shown, with all that lies below it and is not hidden.
    roots: Vec<PathBuf>,
    arguments: Vec<OsString>,
    /// The folders that were built anew. They become read-only once they are full.
    rebuilt: Vec<PathBuf>,
}

impl Mounts {
    pub(super) fn new(own_folder: &Path, readable: &[PathBuf], hidden: &[PathBuf]) -> io::Result<Self> {
        let hidden = hidden.iter().map(|path| resolve(path)).collect::<io::Result<_>>()?;
        let mut mounts = Self { hidden, ..Self::default() };
        let settings = fs::read_dir("/etc")?.flatten().filter(|entry| {
            SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
        });
        let mut roots = Vec::from_iter(SYSTEM.map(PathBuf::from).into_iter().filter(|path| path.exists()));
        roots.extend(settings.map(|entry| entry.path()).chain([own_folder.into()]));
        for path in readable {
            roots.push(fs::canonicalize(path).map_err(|error| in_path(path, error))?);
        }
        // In this order a folder comes before all that is in it.
        roots.sort();
        roots.into_iter().try_for_each(|root| mounts.add_root(root))?;

        // A path that was given through a link must work as it was given.
        for given in readable {
            let (given, target) = (path::absolute(given)?, fs::canonicalize(given)?);
            if !mounts.shows(&given) && !given.iter().any(|part| part == "..") {
                mounts.push("--symlink", &[&target, &given]);
                mounts.roots.push(given);
            }
        }
        Ok(mounts)
    }

    pub(super) fn shows(&self, path: &Path) -> bool {
        let hides =
            |root| self.hidden.iter().any(|secret| secret.starts_with(root) && path.starts_with(secret));
        self.roots.iter().any(|root| path.starts_with(root) && !hides(root))
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = &std::ffi::OsStr> {
        let seal = self.rebuilt.iter().flat_map(|folder| ["--remount-ro".as_ref(), folder.as_os_str()]);
        self.arguments.iter().map(OsString::as_os_str).chain(seal)
    }

    fn add_root(&mut self, root: PathBuf) -> io::Result<()> {
        if self.hidden.contains(&root) {
            return Err(in_path(&root, "players would read this folder, which must be kept from them"));
        }
        if ["/tmp", "/dev/shm", "/proc"].iter().any(|private| Path::new(private).starts_with(&root)) {
            return Err(in_path(&root, "a sandbox has its own, so use a folder below it"));
        }
        if !self.shows(&root) {
            self.add(&root, &root)?;
            self.roots.push(root);
        }
        Ok(())
    }

    /// Shows what is at `path` in the sandbox's `place`.
    pub(super) fn add(&mut self, path: &Path, place: &Path) -> io::Result<()> {
        if let Ok(target) = fs::read_link(path) {
            self.push("--symlink", &[&target, place]);
        } else if !self.hidden.iter().any(|secret| secret.starts_with(path)) {
            self.push("--ro-bind-try", &[path, place]);
        } else {
            self.push("--tmpfs", &[place]);
            self.rebuilt.push(place.into());
            for entry in fs::read_dir(path).map_err(|error| in_path(path, error))? {
                let (entry, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
                if !self.hidden.contains(&entry) && !starts_as_a_journal(&entry) {
                    self.add(&entry, &place.join(name))?;
                }
                if self.arguments.len() > MAX_ARGUMENTS {
                    let problem = "too many files lie beside one that must be hidden; move that one";
                    return Err(in_path(path, problem));
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, option: &str, paths: &[&Path]) {
        self.arguments.push(option.into());
        self.arguments.extend(paths.iter().map(|&path| path.into()));
    }
}

/// A journal's copy, or another shard, holds the same seed.
fn starts_as_a_journal(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read =
        path.is_file() && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    is_read && String::from_utf8_lossy(&start).contains(journal::FORMAT)
}

/// The path without links, even if its end does not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    fs::canonicalize(&path).or_else(|error| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => Ok(resolve(parent)?.join(name)),
        _ => Err(in_path(&path, error)),
    })
}
