//! Players for any game.

mod console;
mod hint;
mod human;
mod listing;
mod mcts;
mod minimax;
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
pub use mcts::{ActionStats, Mcts};
pub use minimax::{Choice, Minimax};
pub use random::Random;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use roster::split_label;
pub use roster::{Contender, Roster};
#[cfg(feature = "arena")]
pub(crate) use roster::{MAX_NAME_CHARS, lineup};

use std::time::{Duration, Instant};

/// When a search must stop: after its own time, or at the table's deadline.
fn earlier_deadline(time: Option<Duration>, deadline: Option<Instant>) -> Option<Instant> {
    time.and_then(|time| Instant::now().checked_add(time)).into_iter().chain(deadline).min()
}
