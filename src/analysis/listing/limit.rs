//! The limits on listing a game's positions.

use crate::Seat;
use crate::masking::MASKED;

pub(super) const MAX_ROLLS: usize = 256;
pub(super) const MAX_WAYS: usize = 300_000;

/// A small budget of positions: that of hints, proofs and `check`, and of a solver that cannot tell how much memory is free.
pub const MAX_STATES: usize = 4_000_000;
/// Indices are 32 bits wide, and a walk may hold eight edges for each state.
pub(crate) const MAX_INDEXED_STATES: usize = 500_000_000;

/// Why a game's positions could not all be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// There are more than this many.
    #[error("the game has more than {0} states")]
    States(usize),
    /// There are more than this many, and they do not fit in the memory that the machine can spare.
    #[error("the game is too large for the memory that is free: it has more than {0} states")]
    Memory(u64),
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
    /// This seat, counted from 0, does not exist, or its strategy chose an illegal action or gave invalid chances.
    #[error(
        "seat {} has no legal strategy: it is not at the table, chose an illegal action, or gave chances that are negative or do not add up to 1",
        .0 + 1
    )]
    Strategy(Seat),
    /// A finished game has no valid outcome.
    #[error(
        "the rules are broken: an outcome is not one share from 0 to 1 for each seat, or its scores are invalid or of another kind than in other endings"
    )]
    Outcome,
    /// A mover's view has the state's type, but is not the state. The game then has secrets.
    #[error("{MASKED}")]
    Masked,
}

/// How many transitions, counting each fall of the dice, may be explored under a limit on states.
pub(crate) fn max_transitions(max_states: usize) -> u64 {
    (max_states.max(MAX_WAYS) as u64).saturating_mul(64)
}
