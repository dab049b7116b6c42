//! Exact shares and scores for a game without secrets.

mod cycles;
mod error;
mod pass;
mod solution;
mod values;

use std::sync::Arc;

use super::answer::{Answer, has_answer};
use super::builder::SolverBuilder;
use crate::analysis::Limit;
use crate::analysis::listing::space::GameSpace;
use crate::analysis::search::alpha_beta::proof::{ProofError, prove};
use crate::entry::{AsState, Evaluation};
use crate::strategy::Policy;
use crate::{Game, Seat, masking};
pub use error::SolveError;
pub use solution::Solution;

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
pub type Solver<G> = SolverBuilder<G, Open<G>>;

/// The method of a [`Solver`].
#[derive(Clone)]
pub struct Open<G: Game> {
    as_state: AsState<G>,
    start: Option<G::State>,
    ignores_totals: bool,
    evaluation: Option<Evaluation<G>>,
}

/// What [`Solver::search`] proved.
#[derive(Clone)]
pub struct Proof<G: Game> {
    pub(crate) answer: Answer,
    /// One game of best play: each action from the start to the ending that was proved.
    pub line: Vec<G::Action>,
}

impl<S, G: Game<State = S, View = S>> Solver<G> {
    /// A solver for a game whose view is its state.
    pub fn new(game: G) -> Self {
        Self::with(game, |view| view, None)
    }
}

impl<G: Game> Solver<G> {
    pub(crate) fn with(game: G, as_state: AsState<G>, evaluation: Option<Evaluation<G>>) -> Self {
        Self::with_method(game, Open { as_state, start: None, ignores_totals: false, evaluation })
    }

    /// Starts from this position, and values every action in it, whoever is to move.
    pub fn at(mut self, state: G::State) -> Self {
        self.method.start = Some(state);
        self
    }

    /// Leaves [running totals](Game::take_total) out of the positions even if a seat has a fixed strategy.
    /// The strategies then see totals of 0.
    pub fn ignore_totals(mut self) -> Self {
        self.method.ignores_totals = true;
        self
    }

    /// Has [`search`](Self::search) try the most promising actions first, by an estimate as in
    /// [`Entry::evaluation`](crate::Entry::evaluation). It changes only how long a proof takes.
    pub fn evaluation(mut self, value: impl Fn(&G, &G::State, Seat) -> f64 + Send + Sync + 'static) -> Self {
        self.method.evaluation = Some(Arc::new(value));
        self
    }

    /// Solves the game.
    ///
    /// # Errors
    ///
    /// As soon as it finds that there is no exact answer, or none within the limits.
    pub fn solve(&self) -> Result<Solution<G>, SolveError> {
        let (Self { game, method, .. }, mut policies) = (self, self.policy_of_each_seat()?);
        if policies.iter().any(|policy| matches!(policy, Policy::Optimal)) {
            let optimal =
                Arc::new(Self { policies: Vec::new(), ..self.clone() }.solve()?).strategy(method.as_state);
            let seats = policies.iter_mut().filter(|policy| matches!(policy, Policy::Optimal));
            seats.for_each(|policy| *policy = Policy::Pure(optimal.clone()));
        }
        let best_seats = policies.iter().filter(|policy| matches!(policy, Policy::Best)).count();
        let mut space = GameSpace::new(game, method.start.as_ref(), &policies);
        space.takes_totals |= method.ignores_totals;
        space.must_be_open = true;
        let solved =
            pass::solve(&mut space, best_seats, method.start.is_some(), self.max_states, &*self.progress);
        let (outcome, values) = solved.map_err(|error| match error {
            SolveError::Limit(limit @ (Limit::States(_) | Limit::Moves(_))) if space.has_totals() => {
                SolveError::TotalsKept(limit)
            }
            error => error,
        })?;
        let GameSpace { positions, takes_totals, .. } = space;
        let answer = Answer { outcome, states: positions.len(), error_bound: values.error };
        Ok(Solution { answer, game: game.clone(), takes_totals, positions, values })
    }

    /// Proves how a game for two without chance ends, by alpha-beta search and without listing its positions.
    ///
    /// It keeps about [`max_states`](Self::max_states) positions, in 32 bytes each, and searches up to
    /// a thousand times as many.
    ///
    /// # Errors
    ///
    /// If a seat has a strategy, the game is of another kind, or there is no proof within the limits.
    pub fn search(&self) -> Result<Proof<G>, ProofError> {
        if self.policies.iter().any(|(_, policy)| !matches!(policy, Policy::Best)) {
            return Err(ProofError::Needs("both seats to play their best"));
        }
        if masking::shows_in_samples(&self.game) {
            return Err(Limit::Masked.into());
        }
        let Open { start, evaluation, .. } = self.method.clone();
        let (outcome, line, states) = prove(&self.game, start, evaluation, self.max_states, &*self.progress)?;
        Ok(Proof { answer: Answer { outcome, states: states as usize, error_bound: 0.0 }, line })
    }
}

has_answer!(Proof);
debug_fields!(<G> Open<G>, start);
debug_fields!(<G> Solver<G>, max_states, method);
