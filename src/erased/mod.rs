//! Games whose type is known only at run time.
//!
//! [`AnyGame`] is itself a [`Game`](crate::Game), whose states, actions and views are boxed. The
//! laws, the arena, the server and the commands are written for it alone, so they are compiled
//! once, in this crate. A user's crate compiles only the small adapters here, and the hot paths
//! that `hot_paths.rs` calls with the game's own types.

mod entry;
mod game;
mod hot_paths;
mod narration;
mod player;
mod value;

pub(crate) use entry::AnyEntry;
pub(crate) use entry::Listing;
pub(crate) use game::AnyGame;
pub(crate) use hot_paths::{ChartFormat, Lineup, SimulationPlan};
pub(crate) use narration::Told;
pub(crate) use narration::describe_event;
pub(crate) use narration::{Narration, describe_outcome};
pub(crate) use player::{ErasedPlayer, TypedPlayer};
pub(crate) use value::{AnyAction, AnyState, AnyView};
