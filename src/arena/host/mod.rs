//! The host's side: talking to players that are child processes or remote programs.

mod connection;
pub(super) mod copies;
pub(crate) mod launcher;
pub(crate) mod lobby;
pub(crate) mod logs;
pub(crate) mod outsider;
mod patience;
mod process;
pub(crate) mod program;
pub(crate) mod sandbox;
pub(crate) mod shell;
pub(crate) mod slot;
mod stderr;
pub(crate) mod submission;
pub(crate) mod timer;
pub(crate) mod tokens;
pub(crate) mod transport;
