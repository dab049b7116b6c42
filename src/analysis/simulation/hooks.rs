//! What the command line adds to a run of games: keeping them, and beginning them from a record.
//!
//! A history is passed as `dyn Any`, so that one plan serves the erased game and the game's own type.

use std::any::Any;

use crate::{Foul, Outcome};

#[derive(Clone, Copy, Default)]
pub(crate) struct Hooks<'a> {
    pub(crate) keep: Option<&'a (dyn Fn(Kept<'_>) + Sync)>,
    /// The `History` with which each game of a simulation begins.
    pub(crate) start: Option<&'a (dyn Any + Sync)>,
}

/// The game that this thread has just played.
pub(crate) struct Kept<'a> {
    /// The player in each seat.
    pub(crate) seating: &'a [usize],
    /// Its `History`.
    pub(crate) history: &'a dyn Any,
    /// `None` if a player could not go on.
    pub(crate) outcome: Option<&'a Outcome>,
    pub(crate) drawn_after: Option<usize>,
    pub(crate) fouls: &'a [Foul],
}

debug_fields!(Hooks<'_>);
