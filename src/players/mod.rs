//! Players for any game.

mod console;
mod hint;
mod human;
mod listing;
mod random;
mod roster;

pub use console::Console;
pub(crate) use hint::Hint;
pub use human::Human;
pub(crate) use human::Prompter;
pub(crate) use listing::PlayerListing;
pub use random::Random;
pub(crate) use roster::split_label;
pub use roster::{Contender, Roster};
pub(crate) use roster::{MAX_NAME_CHARS, lineup};

pub use crate::analysis::search::mcts::{ActionStats, Mcts};
pub use crate::analysis::search::minimax::{Choice, Minimax};
