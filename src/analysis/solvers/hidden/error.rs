//! Why the solver for games with secrets gives no answer.

use crate::analysis::Limit;

/// Why the [`HiddenSolver`](crate::analysis::HiddenSolver) gives no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HiddenError {
    /// The positions could not all be listed.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// A game with secrets can come back to a position, and has other secrets than sealed rounds, may never end, or has a rule of repetition.
    #[error(
        "a position can repeat, and the solver for secrets allows that only in a game of sealed rounds that is sure to end without a rule of repetition"
    )]
    Repeats,
    /// More than two seats of a game with secrets were to play their best.
    #[error("in a game with secrets, best play can be found for at most two seats")]
    TooManyBest,
    /// The two seats that were to play their best, in a game with secrets, have payoffs whose sum varies.
    #[error(
        "in a game with secrets, two seats can play their best only if their results have a constant sum"
    )]
    SumVaries,
    /// The search for an equilibrium used up its work first.
    #[error("the exploitability did not fall to the tolerance within the limit on work")]
    Tolerance,
    /// The game has more than this many histories.
    #[error("the game has more than {0} states, counting each once for every way to reach it")]
    Histories(usize),
    /// One game can have more than this many actions.
    #[error("play can go on for more than {0} actions, and perhaps for ever")]
    Length(usize),
    /// The game has more than this many different actions.
    #[error("the game has more than {0} different actions")]
    Actions(usize),
    /// The file that holds the solution could not be written or read, for this reason.
    #[error("{0}")]
    File(String),
}
