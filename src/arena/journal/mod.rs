//! A journal, which is a tournament's file: a line of settings, and then a line for each finished game.

pub(crate) mod digest;
mod error;
mod reader;
mod settings;
pub(crate) mod writer;

pub use error::JournalError;
pub(crate) use reader::{Reader, Summary, is_blank, is_journal, refuse_journal};
pub use reader::{read_game, read_games};
pub(crate) use settings::{
    CAME_LATE, Entrant, FORMAT, MAX_ENTRANTS, MAX_GAMES, MAX_LEFT_OUT, MAX_SHARDS, SandboxSettings,
    Sandboxed, Settings,
};
