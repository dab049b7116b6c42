//! Write a turn-based game's rules once, and get everything else: a runner, replays, property
//! tests with shrinking, fuzzing, a termination check, an exact solver, search players,
//! statistics, tournaments, a command line and a web page.
//!
//! A game is six methods of [`Game`]. Chance is an argument, so rules read as people say them:
//!
//! ```
//! use tabletop::analysis::Solver;
//! use tabletop::players::Random;
//! use tabletop::{Dice, Game, Outcome, Seat, Status, Table};
//!
//! /// Take one stone, or as many as a die shows. Whoever takes the last wins.
//! #[derive(Clone)]
//! struct Stones;
//!
//! impl Game for Stones {
//!     type State = (u32, Seat); // The stones left, and who is to move.
//!     type Action = bool; // Whether to roll.
//!     type View = Self::State;
//!
//!     fn seats(&self) -> usize { 2 }
//!     fn initial_state(&self, _: &mut impl Dice) -> Self::State { (3, 0) }
//!     fn view(&self, state: &Self::State, _: Seat) -> Self::View { *state }
//!
//!     fn status(&self, &(stones, mover): &Self::State) -> Status {
//!         match stones {
//!             0 => Status::Over(Outcome::winners(2, [1 - mover])),
//!             _ => Status::ToMove(mover),
//!         }
//!     }
//!
//!     fn legal_actions(&self, &(stones, _): &Self::State, out: &mut Vec<bool>) {
//!         if stones > 0 { out.extend([false, true]) }
//!     }
//!
//!     fn apply(&self, (stones, mover): &mut Self::State, rolls: bool, dice: &mut impl Dice) {
//!         *stones = stones.saturating_sub(if rolls { dice.roll(6) } else { 1 });
//!         *mover = 1 - *mover;
//!     }
//! }
//!
//! let outcome = Table::new(Stones, 1).play(&mut [Random, Random])?;
//! assert_eq!(outcome.shares().iter().sum::<f64>(), 1.0);
//!
//! let solution = Solver::new(Stones).solve()?;
//! assert!((solution.shares()[0] - 25.0 / 36.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Add [`Playable`] and an [`Entry`], and the other tools follow.
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | play and replay | [`Table`], [`Player`], [`players`], [`Record`] | |
//! | simulate, compare, solve, find an equilibrium, prove that it ends | [`analysis`] | |
//! | handle a game whose type is known only at run time | [`erased`] | |
//! | stop long work, as at Ctrl-C | [`interrupt`] | |
//! | test and fuzz the rules | `laws` | `laws` |
//! | seat programs, hold tournaments | `arena` | `arena` |
//! | play in a browser | `web` | `web` |
//! | get the command line | `cli` | `cli` |
//!
//! Seats count from 0 in code and in JSON, and from 1 in text for people.

// Some private items serve only a tool that can be left out. The full build still finds those that serve none.
#![cfg_attr(not(all(feature = "cli", feature = "web")), allow(dead_code, unused_imports))]

#[macro_use]
mod debug;

pub mod analysis;
#[cfg(feature = "arena")]
pub mod arena;
#[cfg(feature = "cli")]
pub mod builtin;
#[cfg(feature = "cli")]
pub mod cli;
pub mod dice;
pub mod erased;
pub mod games;
pub mod interrupt;
#[cfg(feature = "laws")]
pub mod laws;
pub mod players;
pub mod text;
#[cfg(feature = "web")]
pub mod web;

mod draws;
mod encoding;
mod entry;
mod game;
mod game_number;
mod history;
mod masking;
mod narration;
mod opening;
mod options;
mod outcome;
mod panics;
mod pile;
mod playable;
mod player;
mod record;
mod referee;
mod report;
mod samples;
mod scoring;
mod strategy;
mod sync;
mod table;
mod teams;

/// The version of `rand` whose `Rng` [`dice::Seeded`] implements.
pub use rand;

pub use dice::Dice;
pub use draws::Draws;
pub use encoding::Encoding;
pub use entry::{Advice, Entry, Metadata, Setup};
pub use game::{Bounded, Game, Imagine, Seat, Status};
pub use history::Event;
pub use options::{Options, SpecError};
pub use outcome::Outcome;
pub use pile::Pile;
pub use playable::{Picture, Playable, Scene};
pub use player::{Fault, Player, PlayerError, Turn};
pub use record::{Foul, Record, RecordError, ReplayError};
pub use report::PageReport;
pub use table::Table;
pub use table::error::PlayError;
pub use text::lines::Lines;

/// The Rust in the manual is compiled and run with the doctests.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guides/analysis.md")]
#[doc = include_str!("../docs/guides/search.md")]
#[doc = include_str!("../docs/guides/secrets.md")]
#[doc = include_str!("../docs/guides/training.md")]
#[doc = include_str!("../docs/tutorials/players.md")]
#[doc = include_str!("../docs/tutorials/studying.md")]
#[doc = include_str!("../docs/games/tsuro-story.md")]
struct Manual;
