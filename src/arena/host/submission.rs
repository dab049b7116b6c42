//! A folder of entrants: a player for each subfolder, as the folders come out of an archive.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::shell;
use crate::erased::AnyGame;
use crate::players::{Contender, MAX_NAME_CHARS};
use crate::text;

/// The longest script whose line ends are mended. Linux allows one argument 128 KiB.
const MAX_SCRIPT_BYTES: u64 = 24 << 10;

#[derive(Clone)]
pub(crate) struct Submission {
    /// The line of shell that starts it.
    pub(super) command: String,
    pub(crate) folder: PathBuf,
}

/// A subfolder's player, and how that is started or why it cannot be.
pub(crate) type Found = (Contender<AnyGame>, Result<Submission, String>);

/// The submissions in `folder`, in order. A name that one of the `others` or an earlier one has gets a number.
pub(crate) fn read(folder: &Path, others: &[Contender<AnyGame>]) -> io::Result<Vec<Found>> {
    let in_folder =
        |problem: &dyn std::fmt::Display| io::Error::other(format!("{}: {problem}", folder.display()));
    let folders = subfolders(folder).map_err(|error| in_folder(&error))?;
    if folders.is_empty() {
        return Err(in_folder(&"it has no subfolder, and each entrant needs one"));
    }
    let mut taken: HashSet<_> = others.iter().map(|other| other.name.clone()).collect();
    let found = |folder: PathBuf| {
        let base =
            text::shorten(&folder.file_name().unwrap_or_default().to_string_lossy(), MAX_NAME_CHARS - 5);
        let name = text::numbered(&base, '#').find(|name| taken.insert(name.clone())).unwrap_or_default();
        let submission = program(folder).map_err(|error| text::plain(&error.to_string()));
        (Contender::of_kind(name, "exec:./run", None), submission)
    };
    Ok(folders.into_iter().map(found).collect())
}

/// Leaves out what archivers and version control add.
fn subfolders(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.is_dir() && name != "__MACOSX" && !name.as_encoded_bytes().starts_with(b".") {
            folders.push(path);
        }
    }
    folders.sort();
    Ok(folders)
}

fn program(folder: PathBuf) -> io::Result<Submission> {
    // A link in an archive could lead to any of the teacher's files.
    if folder.is_symlink() {
        return Err(io::Error::other("it is a link, and not a folder"));
    }
    let Ok(run) = fs::canonicalize(folder.join("run")) else {
        // An archive of a folder unpacks to a folder in a folder.
        return match &subfolders(&folder)?[..] {
            [only] => program(only.clone()),
            several if several.iter().any(|inner| inner.join("run").exists()) => Err(io::Error::other(
                "it has no file named `run`, but its subfolders do; is it the folder for --entrants?",
            )),
            _ => Err(io::Error::other("it has no file named `run`, without an extension")),
        };
    };
    let folder = fs::canonicalize(folder)?;
    if !run.is_file() || !run.starts_with(&folder) {
        return Err(io::Error::other("its `run` is not an ordinary file in the folder"));
    }
    Ok(Submission { command: command(&run)?, folder })
}

/// The line of shell that starts `run`, whatever its mode and its line ends.
fn command(run: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    File::open(run)?.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut start)?;
    let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
    if start.contains(&0) && !is_utf16 && !start.starts_with(b"#!") {
        return allow_execution(run).map(|()| "exec ./run".into());
    }
    let script = text::lines::decode(&start).replace("\r\n", "\n");
    let named = script.lines().next().and_then(|first| first.strip_prefix("#!"));
    let interpreter: Vec<_> = named.unwrap_or("sh").split_whitespace().collect();
    let is_shell = interpreter.iter().any(|word| word.ends_with("sh"));
    let interpreter = text::joined(interpreter.into_iter().map(shell::quote), " ");

    // Shells, unlike other interpreters, take a CR or a byte-order mark for part of a word.
    let needs_mending = is_utf16 || start.contains(&b'\r') || start.starts_with("\u{feff}".as_bytes());
    let can_be_mended = start.len() as u64 <= MAX_SCRIPT_BYTES && !script.contains('\0');
    let mended =
        (is_shell && needs_mending && can_be_mended).then(|| format!("-c {} ", shell::quote(&script)));
    Ok(format!("exec {interpreter} {}./run", mended.unwrap_or_default()))
}

#[cfg(unix)]
fn allow_execution(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = file.metadata()?.permissions().mode();
    let with_bit = fs::Permissions::from_mode(mode | 0o100);
    if mode & 0o100 == 0 { fs::set_permissions(file, with_bit) } else { Ok(()) }
}

#[cfg(not(unix))]
fn allow_execution(_: &Path) -> io::Result<()> {
    Ok(())
}
