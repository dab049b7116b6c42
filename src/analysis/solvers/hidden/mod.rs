//! Exact values, best responses and equilibria for a game with secrets.
//!
//! The game's tree is listed once (`tree.rs`), into sequence form (`sequence_form.rs`). Nothing
//! after that touches the game, so only `cursor.rs` is compiled for each one.

mod cfr;
mod cursor;
mod information_set;
mod profile;
mod sample;
mod sequence_form;
mod solution;
mod tree;

use std::fmt;
use std::sync::Arc;

use super::open::OnProgress;
use crate::analysis::{MAX_STATES, Progress, SolveError};
use crate::strategy::{MixedStrategy, chances_of};
use crate::{Game, Seat};
use cursor::GameCursor;
pub use information_set::InformationSet;
use profile::{Play, Profile};
pub use solution::HiddenSolution;
use tree::Tree;

/// The exploitability at which the search for an equilibrium stops, unless it is told otherwise.
pub(crate) const TOLERANCE: f64 = 1e-4;

/// How a seat plays.
#[derive(Clone)]
pub(crate) enum HiddenPolicy<G: Game> {
    Best,
    Optimal,
    Random,
    Mixed(MixedStrategy<G>),
}

/// Solves a game with secrets, in which each seat knows only its [`InformationSet`].
///
/// A seat plays its best unless it is given a strategy. With no such seat the answer is the exact
/// expected outcome, and with one it is an exact best response. With two, whose
/// [payoffs](crate::Outcome::payoffs) have a constant sum, it is an equilibrium.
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
#[derive(Clone)]
#[doc(alias("CFR", "equilibrium", "Nash", "imperfect information"))]
pub struct HiddenSolver<G: Game> {
    game: G,
    policies: Vec<(Seat, HiddenPolicy<G>)>,
    tolerance: f64,
    max_states: usize,
    progress: OnProgress,
}

impl<G: Game> HiddenSolver<G> {
    /// A solver for any game whose positions cannot repeat.
    pub fn new(game: G) -> Self {
        let progress = Arc::new(|_| {});
        Self { game, policies: Vec::new(), tolerance: TOLERANCE, max_states: MAX_STATES, progress }
    }

    /// Has `seat` play a fixed strategy.
    #[must_use]
    pub fn strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> G::Action + Send + Sync + 'static,
    ) -> Self {
        self.mixed_strategy(seat, move |game, view| vec![(strategy(game, view), 1.0)])
    }

    /// Has `seat` play a mixed strategy, which gives actions with chances that add up to 1.
    #[must_use]
    pub fn mixed_strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> Vec<(G::Action, f64)> + Send + Sync + 'static,
    ) -> Self {
        self.policy(seat, HiddenPolicy::Mixed(Arc::new(strategy)))
    }

    /// Has `seat` pick among its legal actions at random.
    #[must_use]
    pub fn random(self, seat: Seat) -> Self {
        self.policy(seat, HiddenPolicy::Random)
    }

    /// Has `seat` play as it would if every seat played its best, however the others do play.
    #[must_use]
    pub fn optimal(self, seat: Seat) -> Self {
        self.policy(seat, HiddenPolicy::Optimal)
    }

    pub(crate) fn policy(mut self, seat: Seat, policy: HiddenPolicy<G>) -> Self {
        self.policies.push((seat, policy));
        self
    }

    /// Stops once an equilibrium's [exploitability](HiddenSolution::exploitability) is at most this.
    /// The default is 0.0001.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Gives up past this number of histories: a position counts once for each way to reach it.
    /// The work allowed for an equilibrium grows with this limit too.
    #[must_use]
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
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
    /// If positions can repeat, the game is too large, or the seats that play their best have no equilibrium
    /// that can be found: they are more than two, or their payoffs have no constant sum.
    pub fn solve(&self) -> Result<HiddenSolution<G>, SolveError> {
        Some(self.best_effort()?)
            .filter(|solution| solution.shortfall().is_none())
            .ok_or(SolveError::Tolerance)
    }

    /// As [`solve`](Self::solve), but if the work runs out before the [tolerance](Self::tolerance) is reached, it gives
    /// the least exploitable strategies that it has found.
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve).
    pub fn best_effort(&self) -> Result<HiddenSolution<G>, SolveError> {
        let game = &self.game;
        let mut policies = vec![&HiddenPolicy::Best; game.seats()];
        for (seat, policy) in &self.policies {
            *policies.get_mut(*seat).ok_or(SolveError::Strategy(*seat))? = policy;
        }
        let solved_seats = |policy: &&HiddenPolicy<G>| match policy {
            HiddenPolicy::Best => 1,
            HiddenPolicy::Optimal => game.seats(),
            _ => 0,
        };
        if game.seats() > 2 && policies.iter().map(solved_seats).sum::<usize>() > 2 {
            return Err(SolveError::TooManyBest);
        }

        let mut cursor = GameCursor::new(game);
        let tree = Tree::list(&mut cursor, self.max_states, &*self.progress)?;
        let labels = cursor.into_labels();
        let mut plays = Vec::new();
        for (seat, policy) in policies.into_iter().enumerate() {
            plays.push(match policy {
                HiddenPolicy::Best => Play::Best,
                HiddenPolicy::Optimal => Play::Optimal,
                HiddenPolicy::Random => Play::Fixed(tree.form.seats[seat].uniform()),
                HiddenPolicy::Mixed(strategy) => Play::Fixed(tree.strategy(seat, &|view, legal| {
                    chances_of(&labels.actions(legal), &strategy(game, labels.views.state(view)))
                })?),
            });
        }
        let limits = cfr::Limits::new(self.tolerance, self.max_states, &*self.progress);
        let profile = Profile::solve(&tree.form, plays, &limits)?;
        Ok(HiddenSolution::new(tree, labels, profile))
    }

    /// Whether a few random games suggest that every seat can play its best. It lists nothing.
    pub(crate) fn seems_feasible(&self) -> bool {
        self.game.seats() <= 2 && sample::seems_solvable(&mut GameCursor::new(&self.game), self.max_states)
    }
}

impl<G: Game> fmt::Debug for HiddenSolver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HiddenSolver")
            .field("tolerance", &self.tolerance)
            .field("max_states", &self.max_states)
            .finish_non_exhaustive()
    }
}
