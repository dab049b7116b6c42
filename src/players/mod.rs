//! Players for any game.

mod console;
mod hint;
mod human;
mod listing;
mod mcts;
mod random;
mod roster;

pub use console::Console;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use hint::Hint;
pub use human::Human;
#[cfg(feature = "cli")]
pub(crate) use human::Prompter;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use listing::PlayerListing;
pub use mcts::Mcts;
pub use random::Random;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use roster::split_label;
pub use roster::{Contender, Roster};
#[cfg(feature = "arena")]
pub(crate) use roster::{MAX_NAME_CHARS, lineup};
