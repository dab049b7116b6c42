//! A player's private copy of its own folder, in which it can write.
//!
//! An overlay would be simpler, but bubblewrap has those only from version 0.11.

use std::fs::{self, DirEntry};
use std::path::Path;

use crate::arena::host::shell;

/// Where the sandbox shows the folder from which the copy is made.
pub(super) const ORIGINAL: &str = "/.submission";
/// How much is copied each time that the player starts. Whatever else the folder has is linked.
const MAX_BYTES: u64 = 32 << 20;
/// Linux bounds the length of a command.
const MAX_NAME_BYTES: usize = 32 << 10;
/// What a file is taken to cost besides its content.
const FILE_BYTES: u64 = 8 << 10;

/// What becomes of a program's writing in its own folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writes {
    Refused,
    /// They go to a private copy.
    Discarded,
    Kept,
}

/// The lines of shell that fill the copy, from within it, and about how many bytes they put there.
pub(super) fn copy(folder: &Path) -> (String, u64) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut sized = Vec::from_iter(
        entries.filter_map(|entry| Some((size(&entry), entry.file_name().into_string().ok()?))),
    );
    sized.sort();
    let (mut bytes, mut small) = (0, String::new());
    for (size, name) in sized {
        if bytes + size > MAX_BYTES || small.len() > MAX_NAME_BYTES {
            break;
        }
        bytes += size;
        small += &format!(" {}", shell::quote(&name));
    }
    // `cp` does not find a file that is hidden from the player. A large log is left out, so that it can be begun anew.
    let script = format!(
        r#"(cd {ORIGINAL} && cp -RPp --{small} "$OLDPWD") 2>/dev/null
for entry in {ORIGINAL}/* {ORIGINAL}/.[!.]*; do
    name=./${{entry##*/}}
    [ -e "$entry" ] && [ ! -e "$name" ] || continue
    if [ -d "$entry" ]; then
        mkdir "$name" && find "$entry/" -mindepth 1 -maxdepth 1 ! -name '*.log' -exec ln -s -t "$name" {{}} +
    elif [ "$name" = "${{name%.log}}" ]; then
        ln -s "$entry" .
    fi
done 2>/dev/null
"#
    );
    (script, bytes)
}

/// It stops counting once an entry is too large to be copied.
fn size(entry: &DirEntry) -> u64 {
    let mut bytes = FILE_BYTES;
    match entry.metadata() {
        Ok(file) if file.is_dir() => {
            let mut inner = fs::read_dir(entry.path()).into_iter().flatten().flatten();
            while let Some(entry) = inner.next().filter(|_| bytes <= MAX_BYTES) {
                bytes += size(&entry);
            }
        }
        Ok(file) => bytes += file.len().min(MAX_BYTES),
        Err(_) => {}
    }
    bytes
}
