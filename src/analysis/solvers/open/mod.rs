//! Exact shares and scores for a game without secrets.

mod cycles;
mod error;
mod iteration;
mod kept;
mod large_cycle;
mod lengths;
mod pass;
mod plan;
mod proof;
#[cfg(feature = "files")]
mod saved;
#[cfg(feature = "files")]
mod shelf;
mod size;
mod solution;
mod solved;
mod survey;
mod table;
mod values;
mod walks;
mod ways_in;

use std::sync::Arc;

use super::builder::SolverBuilder;
use super::termination::witness;
use crate::analysis::Limit;
use crate::analysis::listing::space::{GameSpace, Space};
use crate::entry::AsState;
use crate::strategy::{Evaluation, Policy};
use crate::teams::Teams;
use crate::{Draws, Game, Seat, panics, text};
pub use error::SolveError;
use kept::Kept;
use plan::Plan;
pub use proof::{Proof, ProofError};
pub use solution::{Prospect, Solution};
use solved::Solved;
use survey::{Ending, OnPause, Survey};
use table::Table;

/// Works out each seat's exact share, and its score if the game has scores, to within 10⁻⁹.
///
/// A seat plays its best unless it is given a strategy: it maximises its own
/// [payoff](crate::Outcome::payoffs), knowing how
/// the others play. Among equally good actions it wins soonest and loses latest, and otherwise takes the first that is legal.
/// Play that never ends is worth what a [draw](Draws) is.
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
    draws: Draws,
    /// Writes an action for a message.
    describe: fn(&G::Action) -> String,
}

impl<S, G: Game<State = S, View = S>> Solver<G> {
    /// A solver for a game whose view is its state.
    pub fn new(game: G) -> Self {
        Self::with(game, |view| view, None)
    }
}

impl<G: Game> Solver<G> {
    pub(crate) fn with(game: G, as_state: AsState<G>, evaluation: Option<Evaluation<G>>) -> Self {
        let (draws, describe) = (Draws::default(), |action: &G::Action| format!("{action:?}"));
        Self::with_method(
            game,
            Open { as_state, start: None, ignores_totals: false, evaluation, draws, describe },
        )
    }

    pub(crate) fn describing(mut self, describe: fn(&G::Action) -> String) -> Self {
        self.method.describe = describe;
        self
    }

    /// Allows for a rule of repetition. Without dice that changes no value, and with dice the solver refuses the game.
    ///
    /// A limit on the number of actions is no rule of the game, and is ignored.
    pub fn draws(mut self, draws: Draws) -> Self {
        self.method.draws = draws;
        self
    }

    /// Starts from this position, and values every action in it, whoever is to move.
    pub fn at(mut self, state: G::State) -> Self {
        self.method.start = Some(state);
        self
    }

    /// Leaves [running totals](Game::take_total) out of the positions even if a fixed strategy reads them.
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
        let (Self { method, .. }, mut policies) = (self, self.policy_of_each_seat()?);
        if policies.iter().any(|policy| matches!(policy, Policy::Optimal)) {
            let optimal =
                Arc::new(Self { policies: Vec::new(), ..self.clone() }.solve()?).strategy(method.as_state);
            let seats = policies.iter_mut().filter(|policy| matches!(policy, Policy::Optimal));
            seats.for_each(|policy| *policy = Policy::Pure(optimal.clone()));
        }
        self.with_exploitability(self.solve_with_or_without_totals(&policies)?, &policies)
    }

    fn with_exploitability(
        &self,
        mut solution: Solution<G>,
        policies: &[Policy<G>],
    ) -> Result<Solution<G>, SolveError> {
        if solution.kept.table.solved.values.is_unsettled {
            solution.answer.exploitability = self.exploitability(&solution, policies)?;
        }
        Ok(solution)
    }

    /// A fixed strategy sees the running totals if the positions can hold them, and otherwise must be found not to read them.
    fn solve_with_or_without_totals(&self, policies: &[Policy<G>]) -> Result<Solution<G>, SolveError> {
        let mut sample = GameSpace::new(&self.game, self.method.start.as_ref(), policies);
        if sample.takes_totals || self.method.ignores_totals {
            return self.solve_as(policies, true);
        }
        let has_totals = walks::list_sample(&mut sample)?;
        let ids = || 0..sample.len() as u32;
        let reads_totals =
            has_totals && panics::catch(|| ids().any(|id| sample.reads_totals(id))) != Ok(false);
        drop(sample);
        match (has_totals && !reads_totals).then(|| self.solve_as(policies, true)).transpose()? {
            // The totals would add only the shares, which say nothing without rivals.
            Some(without) if without.kept.table.solved.scores_in_cycles || self.game.seats() == 1 => {
                Ok(without)
            }
            without => {
                // With the totals the positions may have no end, so they get only a small budget if there is another answer.
                let resources =
                    if without.is_some() { self.resources.small() } else { self.resources.clone() };
                match self.clone().resources(&resources).solve_as(policies, false) {
                    Err(SolveError::Limit(
                        limit @ (Limit::States(_) | Limit::Moves(_) | Limit::Memory(_)),
                    )) if has_totals => without.ok_or(SolveError::TotalsKept(limit)),
                    with => with,
                }
            }
        }
    }

    fn solve_as(&self, policies: &[Policy<G>], takes_totals: bool) -> Result<Solution<G>, SolveError> {
        self.survey(self.plan(policies, takes_totals).with_symmetry(), None, None)
    }

    fn plan(&self, policies: &[Policy<G>], takes_totals: bool) -> Plan<G> {
        Plan {
            game: self.game.clone(),
            start: self.method.start.clone(),
            policies: policies.into(),
            takes_totals,
            counts_repetitions: self.method.draws.repetition.is_some(),
            uses_checkpoints: true,
            is_symmetric: false,
        }
    }

    fn empty_table(&self) -> Table<G::State> {
        Table::new(Solved::new(self.game.seats(), &Teams::of(&self.game)))
    }

    /// Solves the game, going on from a `table` if there is one.
    fn survey(
        &self,
        plan: Plan<G>,
        table: Option<Table<G::State>>,
        mut on_pause: Option<OnPause<'_, G>>,
    ) -> Result<Solution<G>, SolveError> {
        let mut table = table.unwrap_or_else(|| self.empty_table());
        match Survey::new(&plan, &self.resources).run(&mut table, &mut on_pause)? {
            Ending::Solved(answer) => {
                Ok(Solution { answer, kept: Kept::new(plan, table, None, &self.resources).into() })
            }
            Ending::Asymmetric => {
                drop(table);
                self.survey(Plan { is_symmetric: false, ..plan }, None, on_pause)
            }
            // Showing the loop needs every position.
            Ending::Unbounded(None) => {
                drop(table);
                self.survey(Plan { is_symmetric: false, uses_checkpoints: false, ..plan }, None, None)
            }
            Ending::Unbounded(Some(starts)) => {
                let (mut space, mut events) = (plan.whole_space(), Vec::new());
                space.positions = table.positions;
                for event in
                    walks::scoring_loop(&mut space, &starts.edges, &table.solved.values).unwrap_or_default()
                {
                    events.push(event.map(|(id, index)| (self.method.describe)(&space.action(id, index))));
                }
                Err(SolveError::Unbounded(text::joined(events.iter().map(witness::tell), "; ")))
            }
        }
    }

    /// Solves the game again for each seat that plays its best, against what `solution` has the others do.
    fn exploitability(&self, solution: &Solution<G>, policies: &[Policy<G>]) -> Result<f64, SolveError> {
        let (found, mut gains) = (Arc::new(solution.clone()).strategy(self.method.as_state), Vec::new());
        let is_best = |seat: &Seat| matches!(policies[*seat], Policy::Best);
        for seat in (0..policies.len()).filter(is_best) {
            let mut against = policies.to_vec();
            (0..policies.len())
                .filter(|other| is_best(other) && *other != seat)
                .for_each(|other| against[other] = Policy::Pure(found.clone()));
            let response = match self.solve_as(&against, solution.kept.plan.takes_totals) {
                Err(SolveError::Unbounded(_)) => f64::INFINITY,
                response => response?.outcome().payoffs()[seat],
            };
            gains.push((response - solution.outcome().payoffs()[seat]).max(0.0));
        }
        Ok(gains.iter().sum::<f64>() / gains.len() as f64)
    }
}

debug_fields!(<G> Open<G>, start);
debug_fields!(<G> Solver<G>, resources, method);
