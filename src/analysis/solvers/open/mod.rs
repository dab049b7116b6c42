//! Exact shares and scores for a game without secrets.

mod cycles;
mod pass;
mod solution;
mod values;

use std::fmt;
use std::sync::Arc;

use crate::analysis::listing::space::{GameSpace, Policy};
use crate::analysis::search::alpha_beta::{Proof, prove};
use crate::analysis::{Limit, MAX_STATES};
use crate::entry::Evaluation;
use crate::{Game, Seat};
pub use solution::Solution;

/// Why the solver gives no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A proof by search was asked of a game whose entry does not say that it has no secrets.
    #[error("this needs a game with no hidden information, and this one is not registered as solvable")]
    Hidden,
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
    /// See [`Solver::ignore_totals`].
    #[error("{0}, since the running totals stay in the positions when a seat has a fixed strategy")]
    TotalsKept(Limit),
    /// A game with secrets can come back to a position, and so has endless histories.
    #[error("a position can repeat, and a game with secrets is solved by listing every way to play it")]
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
    /// [`Solver::search`] was asked of a game that it does not suit.
    #[error("a proof by search needs {0}")]
    NotProvable(&'static str),
}

/// How far a solver has come. It displays as a line for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The game's positions are being listed.
    #[non_exhaustive]
    Listing {
        /// How many have been so far.
        states: usize,
    },
    /// The values of a large cycle are being iterated.
    #[non_exhaustive]
    Iterating {
        /// How many positions the cycle has.
        states: usize,
        /// How far apart the upper and lower bounds on its values are. It is infinite until there are any.
        gap: f64,
    },
    /// A proof is being searched for.
    #[non_exhaustive]
    Searching {
        /// How many positions have been searched so far.
        states: u64,
    },
    /// An equilibrium is being approached.
    #[non_exhaustive]
    Converging {
        /// How many iterations have been run.
        iterations: u64,
        /// The exploitability after them.
        exploitability: f64,
    },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Listing { states } => write!(f, "{states} states listed"),
            Self::Searching { states } => write!(f, "{states} states searched"),
            Self::Iterating { states, gap: f64::INFINITY } => {
                write!(f, "a cycle of {states} states, with no bounds yet")
            }
            Self::Iterating { states, gap } => {
                write!(f, "a cycle of {states} states, with bounds {gap:.1e} apart")
            }
            Self::Converging { iterations, exploitability } => {
                write!(f, "exploitability {exploitability:.1e} after {iterations} iterations")
            }
        }
    }
}

pub(crate) type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// Works out each seat's exact share, and its score if the game has scores, to within 10⁻⁹.
///
/// A seat plays its best unless it is given a strategy: it maximises its own
/// [payoff](crate::Outcome::payoffs), knowing how
/// the others play, and among equally good actions takes the first that is legal.
///
/// ```
/// use tabletop::{analysis::Solver, games::Pig};
///
/// // Piglet: a coin, and a goal of two heads.
/// let solution = Solver::new(Pig::new(2, 4, 2)?).solve()?;
/// assert!((solution.shares()[0] - 4.0 / 7.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Solver<G: Game> {
    game: G,
    policies: Vec<(Seat, Policy<G>)>,
    start: Option<G::State>,
    max_states: usize,
    ignores_totals: bool,
    evaluation: Option<Evaluation<G>>,
    progress: OnProgress,
}

impl<S, G: Game<State = S, View = S>> Solver<G> {
    /// A solver for a game whose view is its state.
    pub fn new(game: G) -> Self {
        Self::new_unchecked(game)
    }
}

impl<G: Game> Solver<G> {
    /// For a caller who knows from the entry that the view is the state.
    pub(crate) fn new_unchecked(game: G) -> Self {
        Self {
            game,
            policies: Vec::new(),
            start: None,
            max_states: MAX_STATES,
            ignores_totals: false,
            evaluation: None,
            progress: Arc::new(|_| {}),
        }
    }

    /// Has `seat` play a fixed strategy.
    #[must_use]
    pub fn strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> G::Action + Send + Sync + 'static,
    ) -> Self {
        self.policy(seat, Policy::Fixed(Arc::new(strategy)))
    }

    /// Has `seat` play a mixed strategy, which gives actions with chances that add up to 1.
    #[must_use]
    pub fn mixed_strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> Vec<(G::Action, f64)> + Send + Sync + 'static,
    ) -> Self {
        self.policy(seat, Policy::Mixed(Arc::new(strategy)))
    }

    /// Has `seat` pick among its legal actions at random.
    #[must_use]
    pub fn random(self, seat: Seat) -> Self {
        self.policy(seat, Policy::Random)
    }

    pub(crate) fn policy(mut self, seat: Seat, policy: Policy<G>) -> Self {
        self.policies.push((seat, policy));
        self
    }

    /// Starts from this position, and values every action in it, whoever is to move.
    #[must_use]
    pub fn at(self, state: G::State) -> Self {
        Self { start: Some(state), ..self }
    }

    /// Gives up past this number of positions. Each takes its own size, 8 bytes for each
    /// share and score, and about 30 more. The work allowed for one cycle grows with this limit too.
    #[must_use]
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// Leaves [running totals](Game::take_total) out of the positions even if a seat has a fixed strategy.
    /// The strategies then see totals of 0.
    #[must_use]
    pub fn ignore_totals(self) -> Self {
        Self { ignores_totals: true, ..self }
    }

    /// Has [`search`](Self::search) try the most promising actions first, by an estimate as in
    /// [`Entry::evaluation`](crate::Entry::evaluation). It changes only how long a proof takes.
    #[must_use]
    pub fn evaluation(self, evaluate: fn(&G, &G::State, Seat) -> f64) -> Self {
        Self { evaluation: Some(evaluate), ..self }
    }

    /// Calls `report` now and then while it solves.
    #[must_use]
    pub fn progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(report), ..self }
    }

    /// Solves the game.
    ///
    /// # Errors
    ///
    /// As soon as it finds that there is no exact answer, or none within the limits.
    pub fn solve(&self) -> Result<Solution<G>, SolveError> {
        let (game, seats) = (&self.game, self.game.seats());
        let mut policies = vec![Policy::Best; seats];
        for (seat, policy) in &self.policies {
            *policies.get_mut(*seat).ok_or(SolveError::Strategy(*seat))? = policy.clone();
        }
        let best_seats = policies.iter().filter(|policy| matches!(policy, Policy::Best)).count();
        let mut space = GameSpace::new(game, self.start.as_ref(), &policies);
        space.takes_totals |= self.ignores_totals;
        let solved =
            pass::solve(&mut space, best_seats, self.start.is_some(), self.max_states, &*self.progress);
        let solved = solved.map_err(|error| match error {
            SolveError::Limit(limit @ (Limit::States(_) | Limit::Moves(_))) if space.has_totals() => {
                SolveError::TotalsKept(limit)
            }
            error => error,
        })?;
        Ok(Solution {
            game: game.clone(),
            takes_totals: space.takes_totals,
            positions: space.positions,
            solved,
        })
    }

    /// Proves how a game for two without chance ends, by alpha-beta search and without listing its positions.
    ///
    /// It keeps about [`max_states`](Self::max_states) positions, in 32 bytes each, and searches up to
    /// a thousand times as many.
    ///
    /// # Errors
    ///
    /// If a seat has a strategy, the game is of another kind, or there is no proof within the limits.
    pub fn search(&self) -> Result<Proof<G>, SolveError> {
        if self.policies.iter().any(|(_, policy)| !matches!(policy, Policy::Best)) {
            return Err(SolveError::NotProvable("both seats to play their best"));
        }
        prove(&self.game, self.start.as_ref(), self.evaluation, self.max_states, &*self.progress)
    }
}

impl<G: Game> fmt::Debug for Solver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("start", &self.start)
            .field("max_states", &self.max_states)
            .finish_non_exhaustive()
    }
}
