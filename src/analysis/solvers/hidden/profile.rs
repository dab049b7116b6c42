//! A strategy for every seat, and what each is worth.

use super::cfr::{self, Effort, Limits};
use super::sequence_form::{SequenceForm, Strategy};
use crate::analysis::HiddenError;
use crate::{Outcome, Seat};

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
    /// A seat that has no `fixed` strategy and is not among the `best_seats` plays as if all were.
    pub(super) fn solve(
        form: &SequenceForm,
        fixed: Vec<Option<Strategy>>,
        best_seats: &[Seat],
        limits: &Limits<'_>,
    ) -> Result<Self, HiddenError> {
        let all_seats: Vec<Seat> = (0..fixed.len()).collect();
        let mut strategies: Vec<_> = form.seats.iter().map(|seat| seat.uniform()).collect();
        let mut effort = Effort::default();
        if fixed.iter().flatten().count() + best_seats.len() < all_seats.len() {
            play_best(form, &all_seats, &mut strategies, limits, &mut effort)?;
        }
        strategies =
            fixed.into_iter().zip(strategies).map(|(fixed, solved)| fixed.unwrap_or(solved)).collect();
        play_best(form, best_seats, &mut strategies, limits, &mut effort)?;

        let plans = form.plans(&strategies);
        let outcome = form.expected_outcome(&plans);
        let best_responses: Vec<_> =
            all_seats.iter().map(|&seat| form.best_response(seat, &plans).0).collect();
        let is_equilibrium = best_seats.len() == 2;
        let judged = if is_equilibrium { best_seats } else { &all_seats };
        let gains = judged.iter().map(|&seat| (best_responses[seat] - outcome.payoffs()[seat]).max(0.0));
        let exploitability = gains.clone().sum::<f64>() / judged.len() as f64;
        // The true value lies between what the two seats can each be held to.
        let error_bound = if is_equilibrium { gains.fold(0.0, f64::max) } else { 0.0 };
        let Effort { iterations, shortfall } = effort;
        Ok(Self { strategies, outcome, best_responses, exploitability, error_bound, iterations, shortfall })
    }
}

/// Has `seats` play their best against the other strategies.
fn play_best(
    form: &SequenceForm,
    seats: &[Seat],
    strategies: &mut [Strategy],
    limits: &Limits<'_>,
    effort: &mut Effort,
) -> Result<(), HiddenError> {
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
