//! Starting a submission's `run` or `build`, however that was saved.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::arena::host::shell;
use crate::text;

/// The longest script whose line ends are mended. Linux allows one argument 128 KiB.
const MAX_SCRIPT_BYTES: u64 = 24 << 10;

/// Whether the folder has something of this name. A subfolder does not count, since many are called `build`.
pub(super) fn exists(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok_and(|file| !file.is_dir())
}

/// The line of shell that starts this file of the folder, whatever its mode and its line ends.
pub(super) fn command(folder: &Path, name: &str) -> io::Result<String> {
    let file =
        fs::canonicalize(folder.join(name)).ok().filter(|file| file.is_file() && file.starts_with(folder));
    let file =
        file.ok_or_else(|| io::Error::other(format!("its `{name}` is not an ordinary file in the folder")))?;
    let mut start = Vec::new();
    File::open(&file)?.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut start)?;
    let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
    if start.contains(&0) && !is_utf16 && !start.starts_with(b"#!") {
        return allow_execution(&file).map(|()| format!("exec ./{name}"));
    }
    let script = text::lines::decode(&start).replace("\r\n", "\n");
    let named = script.lines().next().and_then(|first| first.strip_prefix("#!"));
    if named.is_some_and(|line| line.contains('\0')) {
        return Err(io::Error::other(format!("the first line of its `{name}` is not text")));
    }
    let interpreter: Vec<_> = named.unwrap_or("sh").split_whitespace().collect();
    let is_shell = interpreter.iter().any(|word| word.ends_with("sh"));
    let interpreter = text::joined(interpreter.into_iter().map(shell::quote), " ");

    // Shells, unlike other interpreters, take a CR or a byte-order mark for part of a word.
    let needs_mending = is_utf16 || start.contains(&b'\r') || start.starts_with("\u{feff}".as_bytes());
    let can_be_mended = start.len() as u64 <= MAX_SCRIPT_BYTES && !script.contains('\0');
    let mended =
        (is_shell && needs_mending && can_be_mended).then(|| format!("-c {} ", shell::quote(&script)));
    Ok(format!("exec {interpreter} {}./{name}", mended.unwrap_or_default()))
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
