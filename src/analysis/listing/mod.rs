//! Listing a game's positions, by running its rules for every fall of the dice.

pub(crate) mod all_rolls;
pub(crate) mod graph;
pub(crate) mod limit;
pub(crate) mod marks;
pub(crate) mod memory;
pub(crate) mod perft;
pub(crate) mod positions;
pub(crate) mod reachable;
pub(crate) mod space;
pub(crate) mod successors;
pub(crate) mod symmetry;
pub(crate) mod transitions;
pub(crate) mod traps;
