//! Players for any game.

mod console;
mod contender;
mod guide;
pub(crate) mod hint;
mod human;
#[cfg(feature = "learning")]
mod models;
mod names;
mod random;
pub(crate) mod roster;
#[cfg(feature = "files")]
mod saved;
pub(crate) mod solutions;
mod specs;

pub use console::Console;
pub use contender::Contender;
pub(crate) use hint::Hint;
pub use human::Human;
pub(crate) use names::{MAX_NAME_CHARS, after_exec, shown, split_label, unique_names};
pub use random::Random;
pub use roster::Roster;
pub use solutions::Solutions;
pub use specs::PlayerListing;

#[cfg(feature = "learning")]
pub use crate::analysis::learning::Learned;
pub use crate::analysis::search::mcts::{ActionStats, Mcts};
pub use crate::analysis::search::minimax::{Choice, Minimax};
