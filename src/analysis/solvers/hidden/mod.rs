//! Exact values, best responses and equilibria for a game with secrets.
//!
//! The game's tree is listed once (`tree.rs`), into sequence form (`sequence_form.rs`). Nothing
//! after that touches the game. A game whose only secrets are
//! sealed actions is solved by position instead (`rounds/`).

mod cfr;
mod cursor;
mod error;
mod profile;
#[cfg(feature = "lp")]
mod rounds;
mod sample;
#[cfg(feature = "files")]
mod saved;
mod sequence_form;
mod solution;
mod tree;

use super::builder::SolverBuilder;
use crate::analysis::MAX_STATES;
use crate::analysis::listing::memory;
use crate::strategy::Policy;
use crate::{Draws, Game};
use cursor::GameCursor;
pub use error::HiddenError;
use profile::Profile;
pub use solution::HiddenSolution;

/// Solves a game with secrets, in which each seat knows only its [`InformationSet`](crate::analysis::InformationSet).
///
/// A seat plays its best unless it is given a strategy. With no such seat the answer is the exact
/// expected outcome, and with one it is an exact best response. With two, whose
/// [payoffs](crate::Outcome::payoffs) have a constant sum, it is an equilibrium.
///
/// With the feature `lp`, a game for two whose only secrets are simultaneous moves is solved exactly, as a matrix game at each position.
///
/// ```
/// use tabletop::{analysis::HiddenSolver, games::LiarsDice};
///
/// let game = LiarsDice::new(2, 1, 4)?;
/// let equilibrium = HiddenSolver::new(game).solve()?;
/// assert!((equilibrium.shares()[0] - 17.0 / 32.0).abs() < 2e-4);
///
/// let against_random = HiddenSolver::new(game).random(1).solve()?;
/// assert!((against_random.shares()[0] - 0.841_852_678_571).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("CFR", "equilibrium", "Nash", "imperfect information"))]
pub type HiddenSolver<G> = SolverBuilder<G, Hidden>;

/// The method of a [`HiddenSolver`].
#[derive(Clone, Debug)]
pub struct Hidden {
    tolerance: Option<f64>,
    counts_repetitions: bool,
}

impl<G: Game> HiddenSolver<G> {
    /// A solver for any game.
    pub fn new(game: G) -> Self {
        Self::with_method(game, Hidden { tolerance: None, counts_repetitions: false })
    }

    /// Stops once an equilibrium's [exploitability](crate::analysis::Answer::exploitability) is at most this.
    /// The default is 0.0001 of the range from a seat's lowest payoff to its highest.
    pub fn tolerance(self, tolerance: f64) -> Self {
        self.tolerance_or_default(Some(tolerance))
    }

    pub(crate) fn tolerance_or_default(mut self, tolerance: Option<f64>) -> Self {
        self.method.tolerance = tolerance;
        self
    }

    /// Allows for a rule of repetition, under which it refuses a game whose positions can repeat.
    pub fn draws(mut self, draws: Draws) -> Self {
        self.method.counts_repetitions = draws.repetition.is_some();
        self
    }

    /// Solves the game.
    ///
    /// # Errors
    ///
    /// If positions can repeat, the game is too large, or the seats that play their best have no equilibrium
    /// that can be found: they are more than two, or their payoffs have no constant sum.
    pub fn solve(&self) -> Result<HiddenSolution<G>, HiddenError> {
        Some(self.best_effort()?)
            .filter(|solution| solution.shortfall().is_none())
            .ok_or(HiddenError::Tolerance)
    }

    /// As [`solve`](Self::solve), but if the work runs out before the [tolerance](Self::tolerance) is reached, it gives
    /// the least exploitable strategies that it has found.
    pub(crate) fn best_effort(&self) -> Result<HiddenSolution<G>, HiddenError> {
        self.best_effort_with(None)
    }

    fn best_effort_with(&self, keeper: Option<&dyn cfr::Keeper>) -> Result<HiddenSolution<G>, HiddenError> {
        let (game, policies) = (&self.game, self.policy_of_each_seat()?);
        let best_seats =
            Vec::from_iter((0..game.seats()).filter(|&seat| matches!(policies[seat], Policy::Best)));
        let has_optimal = policies.iter().any(|policy| matches!(policy, Policy::Optimal));
        if game.seats() > 2 && (has_optimal || best_seats.len() > 2) {
            return Err(HiddenError::TooManyBest);
        }

        let cursor = || GameCursor::new(game, &policies);
        #[cfg(feature = "lp")]
        if let Some(sample) = rounds::sample(&mut cursor(), &self.stop_at(false))
            && let (mut cursor, limits) = (cursor(), self.stop_at(sample.seems_small()))
            && let Some((tree, profile)) = rounds::solve(&mut cursor, &best_seats, &limits)?
        {
            return Ok(HiddenSolution::new(tree, cursor.into_labels(), profile));
        }
        let may_fit = |histories: f64| {
            histories < MAX_STATES as f64
                || memory::spare().is_some_and(|spare| histories * 15.0 < spare as f64)
        };
        let limits = self.stop_at(sample::of(&mut cursor()).is_some_and(|sample| may_fit(sample.histories)));
        let mut cursor = cursor();
        let (tree, profile) =
            Profile::by_history(&mut cursor, &best_seats, &cfr::Limits { keeper, ..limits })?;
        Ok(HiddenSolution::new(tree, cursor.into_labels(), profile))
    }

    /// Only a game that `may_fit` gets all the memory, so that any other is refused soon.
    fn stop_at(&self, may_fit: bool) -> cfr::Limits<'_> {
        let resources = &self.resources;
        let max_states = if may_fit { resources.states() } else { resources.small().states() };
        let Hidden { tolerance, counts_repetitions } = self.method;
        cfr::Limits { tolerance, counts_repetitions, max_states, resources, keeper: None }
    }

    /// Whether a few random games suggest that every seat can play its best, within a small budget. It lists nothing.
    pub(crate) fn seems_feasible(&self) -> bool {
        let (cursor, limits) = (|| GameCursor::new(&self.game, &[]), self.stop_at(false));
        #[cfg(feature = "lp")]
        if rounds::sample(&mut cursor(), &limits)
            .is_some_and(|sample| sample.seems_small() && sample.has_constant_sum)
        {
            return true;
        }
        let is_small = |sample: sample::Sample| {
            sample.has_constant_sum && sample.histories <= 4.0 * limits.max_states as f64
        };
        self.game.seats() <= 2 && sample::of(&mut cursor()).is_some_and(is_small)
    }
}

debug_fields!(<G> HiddenSolver<G>, resources, method);
