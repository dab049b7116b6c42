//! Players for any game.

mod console;
mod human;
mod mcts;
mod random;
mod roster;

pub use console::Console;
pub use human::Human;
pub use mcts::Mcts;
pub use random::Random;
pub use roster::{Contender, Roster};
#[cfg(feature = "arena")]
pub(crate) use roster::{Kind, LONGEST_NAME};
