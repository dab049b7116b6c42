//! Saying which file an error is about.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub(crate) fn in_path(path: &Path, problem: impl Display) -> io::Error {
    io::Error::other(format!("{}: {problem}", path.display()))
}
