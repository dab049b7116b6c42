//! Write a turn-based game's rules once, and get everything else.

pub mod analysis;
#[cfg(feature = "arena")]
pub mod arena;
#[cfg(feature = "cli")]
pub mod builtin;
#[cfg(feature = "cli")]
pub mod cli;
pub mod dice;
pub mod games;
#[cfg(feature = "laws")]
pub mod laws;
pub mod players;
pub mod text;
#[cfg(feature = "web")]
pub mod web;

#[cfg(any(feature = "cli", feature = "web"))]
mod commentary;
mod display;
mod entry;
mod game;
mod history;
mod lines;
mod options;
mod outcome;
#[cfg(any(feature = "laws", feature = "arena"))]
mod panics;
mod player;
mod record;
mod table;

/// The version of `rand` whose `Rng` [`dice::Seeded`] implements.
pub use rand;

pub use dice::Dice;
pub use display::{Picture, Playable, Scene};
pub use entry::{Advice, Entry, Setup};
pub use game::{Bounded, Game, Imagine, Seat, Status};
pub use history::Event;
pub use lines::Lines;
pub use options::{Options, SpecError};
pub use outcome::Outcome;
pub use player::{Fault, Player, PlayerError, Turn};
pub use record::{Foul, Record, RecordError, ReplayError};
pub use table::{PlayError, Table};
