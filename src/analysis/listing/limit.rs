//! The limits on listing a game's positions.

use super::all_rolls::{MAX_ROLLS, MAX_WAYS};

/// How many positions the solver and the termination check list, unless told otherwise.
pub const MAX_STATES: usize = 4_000_000;

/// Why a game's positions could not all be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// There are more than this many.
    #[error("the game has more than {0} states")]
    States(usize),
    /// The states have too many moves and rolls between them, for the number of states allowed.
    #[error("the game has too many moves and rolls for a limit of {0} states")]
    Moves(usize),
    /// One step does not stop rolling, as when ties are rolled again.
    #[error("one step can take more than {MAX_ROLLS} rolls")]
    Rolls,
    /// One step has too many sequences of rolls.
    #[error("the dice of one step can fall in more than {MAX_WAYS} ways")]
    Ways,
    /// The rules broke the contract of [`Game`](crate::Game).
    #[error("the rules are broken: a running game has no real seat to move, or no legal action")]
    Rules,
    /// A count of move sequences of this length does not fit 64 bits.
    #[error("there are more than 2⁶⁴ sequences of {0} moves")]
    Sequences(usize),
    /// A game with secrets has more than this many histories.
    #[error("the game has more than {0} states, counting each once for every way to reach it")]
    Histories(usize),
    /// A proof was not finished after searching this many positions.
    #[error("there was no proof after searching {0} states")]
    Searched(u64),
    /// One game can have more than this many actions.
    #[error("play can go on for more than {0} actions, and perhaps for ever")]
    Length(usize),
    /// A game with secrets has more than this many different actions.
    #[error("the game has more than {0} different actions")]
    Actions(usize),
}

/// How many transitions, counting each fall of the dice, may be explored under a limit on states.
pub(crate) fn max_transitions(max_states: usize) -> u64 {
    (max_states.max(MAX_WAYS) as u64).saturating_mul(64)
}
