//! Players for any game.

mod console;
mod human;
mod listing;
mod mcts;
mod random;
mod roster;

pub use console::Console;
pub use human::Human;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use listing::Listing;
pub use mcts::Mcts;
pub use random::Random;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use roster::split_label;
pub use roster::{Contender, Roster};
#[cfg(feature = "arena")]
pub(crate) use roster::{Kind, MAX_NAME_CHARS};
