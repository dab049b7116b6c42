//! The host's side: talking to players that are child processes or remote programs.

mod connection;
pub(crate) mod lobby;
pub(crate) mod player;
mod process;
pub(crate) mod tokens;
pub(crate) mod transport;
