//! A strategy for every seat, and what each is worth.

use super::cfr::{self, Effort, Limits};
use super::cursor::Cursor;
use super::sequence_form::{SequenceForm, Strategy};
use super::tree::Tree;
use crate::analysis::HiddenError;
use crate::analysis::listing::memory;
use crate::{Outcome, Seat};

/// About what CFR needs for each history, beyond the tree.
const BYTES_TO_SOLVE: usize = 50;

pub(super) struct Profile {
    pub(super) strategies: Vec<Strategy>,
    pub(super) outcome: Outcome,
    /// What each seat could expect by changing its own strategy alone.
    pub(super) best_responses: Vec<f64>,
    pub(super) exploitability: f64,
    pub(super) error_bound: f64,
    pub(super) iterations: u64,
    /// The exploitability at which the search for an equilibrium ran out of work, if it did.
    pub(super) shortfall: Option<f64>,
}

impl Profile {
    /// Lists every history of a game, and solves it.
    pub(super) fn by_history(
        cursor: &mut dyn Cursor,
        best_seats: &[Seat],
        limits: &Limits<'_>,
    ) -> Result<(Tree, Self), HiddenError> {
        let tree = Tree::list(cursor, limits.max_states, limits.resources)?;
        memory::reserve(BYTES_TO_SOLVE * tree.histories, tree.histories)?;
        let fixed =
            (0..cursor.seats()).map(|seat| tree.fixed_strategy(seat, cursor)).collect::<Result<_, _>>()?;
        let mut method = ByHistory { form: &tree.form, limits, effort: Effort::default() };
        let profile = Self::solve(&mut method, fixed, best_seats)?;
        let Effort { iterations, shortfall } = method.effort;
        Ok((tree, Self { iterations, shortfall, ..profile }))
    }

    /// A seat that has no `fixed` strategy and is not among the `best_seats` plays as if all were.
    pub(super) fn solve(
        method: &mut dyn Method,
        fixed: Vec<Option<Strategy>>,
        best_seats: &[Seat],
    ) -> Result<Self, HiddenError> {
        let all_seats: Vec<Seat> = (0..fixed.len()).collect();
        let mut strategies: Vec<_> = all_seats.iter().map(|&seat| method.uniform(seat)).collect();
        if fixed.iter().flatten().count() + best_seats.len() < all_seats.len() {
            method.play_best(&all_seats, &mut strategies)?;
        }
        strategies =
            fixed.into_iter().zip(strategies).map(|(fixed, solved)| fixed.unwrap_or(solved)).collect();
        method.play_best(best_seats, &mut strategies)?;

        let (outcome, best_responses) = method.evaluate(&strategies)?;
        let is_equilibrium = best_seats.len() == 2;
        let judged = if is_equilibrium { best_seats } else { &all_seats };
        let gains = judged.iter().map(|&seat| (best_responses[seat] - outcome.payoffs()[seat]).max(0.0));
        let exploitability = gains.clone().sum::<f64>() / judged.len() as f64;
        // The true value lies between what the two seats can each be held to.
        let error_bound = if is_equilibrium { gains.fold(0.0, f64::max) } else { 0.0 };
        Ok(Self {
            strategies,
            outcome,
            best_responses,
            exploitability,
            error_bound,
            iterations: 0,
            shortfall: None,
        })
    }
}

/// A way to find strategies, and to value them.
pub(super) trait Method {
    fn uniform(&self, seat: Seat) -> Strategy;

    /// Has `seats` play their best against the other strategies.
    fn play_best(&mut self, seats: &[Seat], strategies: &mut [Strategy]) -> Result<(), HiddenError>;

    /// The expected outcome, and the payoff of each seat's best response.
    fn evaluate(&mut self, strategies: &[Strategy]) -> Result<(Outcome, Vec<f64>), HiddenError>;
}

/// The method for any game whose tree has been listed.
struct ByHistory<'a> {
    form: &'a SequenceForm,
    limits: &'a Limits<'a>,
    effort: Effort,
}

impl Method for ByHistory<'_> {
    fn uniform(&self, seat: Seat) -> Strategy {
        self.form.seats[seat].uniform()
    }

    fn play_best(&mut self, seats: &[Seat], strategies: &mut [Strategy]) -> Result<(), HiddenError> {
        let Self { form, limits, effort } = self;
        match *seats {
            [] => {}
            [seat] => strategies[seat] = form.best_response(seat, &form.plans(strategies)).1,
            [first, second] => {
                [strategies[first], strategies[second]] =
                    cfr::solve(form, [first, second], &form.plans(strategies), limits, effort)?;
            }
            _ => return Err(HiddenError::TooManyBest),
        }
        Ok(())
    }

    fn evaluate(&mut self, strategies: &[Strategy]) -> Result<(Outcome, Vec<f64>), HiddenError> {
        let plans = self.form.plans(strategies);
        let responses = (0..plans.len()).map(|seat| self.form.best_response(seat, &plans).0);
        Ok((self.form.expected_outcome(&plans), responses.collect()))
    }
}
