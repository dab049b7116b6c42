//! Why the solver for open games gives no answer.

use crate::analysis::Limit;

/// Why the [`Solver`](crate::analysis::Solver) gives no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The positions could not all be listed.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The seats may score points without end. The text has the steps of such a loop.
    #[error("points are gained or lost without end, by going round this loop: {0}")]
    Unbounded(String),
    /// The game has a [rule of repetition](crate::Draws::on_repetition), and a position can repeat by chance or with points.
    #[error(
        "a position can repeat by chance, by a random seat's choice or with points scored, so the odds of a draw by repetition depend on the whole history; simulate the game, or solve it without that rule"
    )]
    Repetition,
    /// A cycle is too large to solve directly, and play stays in it too long for iteration to bound its values.
    #[error(
        "play can stay so long in one large cycle of positions that its values could not be bounded within the limit on work"
    )]
    Unsettled,
    /// Many actions differ too little to tell apart, in a cycle where they can repeat often enough to matter.
    #[error(
        "play can stay in one cycle for so many moves that a gain too small to compute could decide the game, and too many of its actions are that close; make the cycle quicker to leave, or give that seat a fixed strategy"
    )]
    CloseActions,
    /// The game has running totals, but its seats do not play for their scores.
    #[error(
        "the rules are broken: `take_total` gives points, but the outcomes are not made by `Outcome::from_scores`"
    )]
    Totals,
    /// A fixed strategy reads the running totals, and with those in the positions there are too many.
    #[error("{0}, since a fixed strategy reads the running totals, which must then stay in the positions")]
    TotalsKept(Limit),
    /// The file that holds the solution could not be written or read, for this reason.
    #[error("{0}")]
    File(String),
}
