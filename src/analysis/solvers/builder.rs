//! The settings that every solver has.

use std::sync::Arc;

use crate::analysis::{Limit, Progress, Resources};
use crate::strategy::{Policies, Policy};
use crate::{Game, Seat};

/// A game to be solved by the method `M`, and how each seat plays. A seat plays its best unless it is told otherwise.
///
/// Use it as a [`Solver`](crate::analysis::Solver) or a [`HiddenSolver`](crate::analysis::HiddenSolver).
#[derive(Clone)]
#[must_use]
pub struct SolverBuilder<G: Game, M> {
    pub(super) game: G,
    pub(super) policies: Policies<G>,
    pub(super) resources: Resources,
    pub(super) method: M,
}

impl<G: Game, M> SolverBuilder<G, M> {
    pub(super) fn with_method(game: G, method: M) -> Self {
        Self { game, policies: Vec::new(), resources: Resources::default(), method }
    }

    /// Has `seat` play a fixed strategy.
    pub fn strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> G::Action + Send + Sync + 'static,
    ) -> Self {
        self.policy(seat, Policy::Pure(Arc::new(strategy)))
    }

    /// Has `seat` play a mixed strategy, which gives actions with chances that add up to 1.
    pub fn mixed_strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> Vec<(G::Action, f64)> + Send + Sync + 'static,
    ) -> Self {
        self.policy(seat, Policy::Mixed(Arc::new(move |game, view, _, _| strategy(game, view))))
    }

    /// Has `seat` pick among its legal actions at random.
    pub fn random(self, seat: Seat) -> Self {
        self.policy(seat, Policy::Random)
    }

    /// Has `seat` play as it would if every seat played its best, however the others do play.
    pub fn optimal(self, seat: Seat) -> Self {
        self.policy(seat, Policy::Optimal)
    }

    pub(crate) fn policies(self, policies: Policies<G>) -> Self {
        Self { policies, ..self }
    }

    fn policy(mut self, seat: Seat, policy: Policy<G>) -> Self {
        self.policies.push((seat, policy));
        self
    }

    /// Gives up past this number of [states](crate::analysis::Answer::states). The work that is allowed grows with this limit too.
    ///
    /// By default the limit is the memory that the machine can spare or, without the feature `os-memory`, [`MAX_STATES`](crate::analysis::MAX_STATES).
    /// A proof by search always has that smaller default.
    pub fn max_states(mut self, max_states: usize) -> Self {
        self.resources.max_states = Some(max_states);
        self
    }

    /// Uses at most this number of threads, and not one for each core. That never changes a value.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = Some(threads);
        self
    }

    /// Calls `report` now and then while it solves.
    pub fn progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.resources.progress = Arc::new(report);
        self
    }

    pub(crate) fn resources(self, resources: &Resources) -> Self {
        Self { resources: resources.clone(), ..self }
    }

    pub(super) fn policy_of_each_seat(&self) -> Result<Vec<Policy<G>>, Limit> {
        let mut policies = vec![Policy::Best; self.game.seats()];
        for (seat, policy) in &self.policies {
            *policies.get_mut(*seat).ok_or(Limit::Strategy(*seat))? = policy.clone();
        }
        Ok(policies)
    }
}
