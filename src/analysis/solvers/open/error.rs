//! Why the solver for open games gives no answer.

use crate::analysis::Limit;

/// Why the [`Solver`](crate::analysis::Solver) gives no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The positions could not all be listed.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The players can play for ever, so there is no outcome to expect.
    #[error("the game can stall: the players can keep it going for ever")]
    CanStall,
    /// Several of three or more seats were to play their best, and positions repeat.
    #[error(
        "with three or more seats and positions that repeat, best play is not defined; give all seats but one a fixed strategy"
    )]
    Crowded,
    /// The two seats' shares do not add up to a constant, and each kept answering the other.
    #[error("best play never settles: each seat's best response keeps changing the other's")]
    Unstable,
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
    /// A fixed strategy kept the running totals in the positions, and then there were too many.
    /// See [`Solver::ignore_totals`](crate::analysis::Solver::ignore_totals).
    #[error("{0}, since the running totals stay in the positions when a seat has a fixed strategy")]
    TotalsKept(Limit),
}
