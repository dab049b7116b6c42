//! A player's private copy of its own folder, in which it can write.
//!
//! An overlay would be simpler, but bubblewrap has those only from version 0.11.

use std::fs::{self, DirEntry};
use std::path::Path;

use crate::arena::host::shell;
use crate::text;

/// Where the sandbox shows the folder from which the copy is made.
pub(super) const ORIGINAL: &str = "/.submission";
/// How much is copied each time that the player starts. Whatever else the folder has is linked.
const MAX_BYTES: u64 = 32 << 20;
const MAX_ENTRIES: usize = 200;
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
    let mut bytes = 0;
    let fits = |(size, _): &&(u64, String)| {
        let has_room = bytes + size <= MAX_BYTES;
        bytes += if has_room { *size } else { 0 };
        has_room
    };
    let small = sized.iter().take(MAX_ENTRIES).take_while(fits);
    let small = text::joined(small.map(|(_, name)| shell::quote(&format!("{ORIGINAL}/{name}"))), " ");
    // `cp` does not find a file that is hidden from the player.
    let script = format!(
        r#"cp -RPp {small} . 2>/dev/null
for entry in {ORIGINAL}/* {ORIGINAL}/.[!.]*; do [ ! -e "$entry" ] || [ -e "./${{entry##*/}}" ] || ln -s "$entry" .; done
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
