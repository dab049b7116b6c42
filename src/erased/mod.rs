//! Games whose type is known only at run time.
//!
//! [`AnyGame`] is itself a [`Game`](crate::Game), whose states, actions and views are boxed. The laws, the arena, the
//! server and the commands are written for it alone, so they are compiled once, in this crate. A user's crate compiles
//! only small adapters, and the tools that would be too slow on boxed values.
//!
//! ```
//! use tabletop::erased::AnyEntry;
//! use tabletop::games::{pig, tsuro};
//! use tabletop::{Table, players::Solutions};
//!
//! for entry in [AnyEntry::from(pig::entry()), tsuro::entry().into()] {
//!     let game = entry.setup("seats=2".parse()?, None)?;
//!     let lineup = game.lineup(&["random", "mcts:playouts=10"], &Solutions::new(1))?;
//!     let mut table = Table::new(game.clone(), 1);
//!     table.play(&mut [lineup[0].player()?, lineup[1].player()?])?;
//!     println!("{}", game.show(&table.view(0), &["Ann".into(), "Bo".into()]));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod entry;
mod game;
mod player;
mod rules;
#[cfg(feature = "files")]
pub(crate) mod saved;
mod tools;
#[cfg(feature = "cli")]
mod training;
mod value;

pub use entry::AnyEntry;
pub use game::{AnyGame, Rules};
pub(crate) use game::{AnySolution, ChartFormat};
pub(crate) use player::{ErasedPlayer, TypedPlayer};
#[cfg(feature = "cli")]
pub(crate) use training::AnyTrainer;
pub use value::{AnyAction, AnyState, AnyView};
