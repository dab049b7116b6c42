//! A game in sequence form: each seat's tree of decisions, and the endings that their sequences lead to.
//!
//! A sequence is all that one seat has chosen so far, and is known by its last choice. An ending's
//! chance is that of its dice, times each seat's chance of playing its sequence.

use std::ops::Range;

use crate::analysis::floats::{EMPTY, widen};
use crate::analysis::listing::positions::Id;
use crate::analysis::{HiddenError, Limit};
use crate::{Outcome, Seat};

/// The sequence of a seat that has not chosen yet.
pub(super) const ROOT: Id = 0;

/// For each of a seat's sequences, the chance of its last action once that decision is reached.
pub(super) type Strategy = Vec<f64>;
/// A realization plan: for each of a seat's sequences, the chance of all its actions.
pub(super) type Plan = Vec<f64>;

/// An information set, as the sequence that leads to it and those that its actions make.
#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub(super) parent: Id,
    first: Id,
    end: Id,
}

impl Decision {
    /// Whether there is only one legal action. That makes no new sequence.
    pub(super) fn is_forced(self) -> bool {
        self.first == self.end
    }

    #[inline]
    pub(super) fn sequences(self) -> Range<usize> {
        self.first as usize..self.end as usize
    }

    /// The seat's sequence after the legal action of this index.
    pub(super) fn sequence(self, action: usize) -> Id {
        if self.is_forced() { self.parent } else { self.first + action as Id }
    }
}

/// One seat's decisions that are not forced, each after the one that leads to it.
#[derive(Clone, Default)]
pub(super) struct Decisions(pub(super) Vec<Decision>);

impl Decisions {
    pub(super) fn sequences(&self) -> usize {
        self.0.last().map_or(1, |last| last.end as usize)
    }

    pub(super) fn add(&mut self, parent: Id, actions: usize) -> Decision {
        let first = self.sequences() as Id;
        let decision = Decision { parent, first, end: first + if actions > 1 { actions as Id } else { 0 } };
        self.0.extend((actions > 1).then_some(decision));
        decision
    }

    pub(super) fn uniform(&self) -> Strategy {
        let mut strategy = vec![1.0; self.sequences()];
        for sequences in self.0.iter().map(|decision| decision.sequences()) {
            strategy[sequences.clone()].fill(1.0 / sequences.len() as f64);
        }
        strategy
    }

    pub(super) fn plan(&self, strategy: &[f64]) -> Plan {
        let mut plan = strategy.to_vec();
        for decision in &self.0 {
            let reach = plan[decision.parent as usize];
            plan[decision.sequences()].iter_mut().for_each(|chance| *chance *= reach);
        }
        plan
    }

    /// The most that the seat can expect and a strategy that gets it, given what each sequence's own endings pay.
    pub(super) fn best_response(&self, mut payoffs: Vec<f64>) -> (f64, Strategy) {
        // The payoffs are weighted by chances, which can be tiny, so a tie is relative.
        let beats = |later: f64, earlier: f64| later - earlier > 1e-13 * earlier.abs();
        let mut strategy = vec![0.0; self.sequences()];
        strategy[ROOT as usize] = 1.0;
        for decision in self.0.iter().rev() {
            let better =
                |best: usize, other: usize| if beats(payoffs[other], payoffs[best]) { other } else { best };
            let best = decision.sequences().fold(decision.first as usize, better);
            strategy[best] = 1.0;
            payoffs[decision.parent as usize] += payoffs[best];
        }
        (payoffs[ROOT as usize], strategy)
    }
}

#[derive(Default)]
pub(super) struct SequenceForm {
    pub(super) seats: Vec<Decisions>,
    /// For each ending, the chance of its dice.
    chances: Vec<f64>,
    /// For each ending, a sequence for each seat.
    sequences: Vec<Id>,
    /// For each ending, its shares and then any scores.
    values: Vec<f64>,
    has_scores: bool,
    plays_for_scores: bool,
}

/// One finished history.
pub(super) struct Ending<'a> {
    chance: f64,
    pub(super) sequences: &'a [Id],
    values: &'a [f64],
    pub(super) payoffs: &'a [f64],
}

impl Ending<'_> {
    /// The chance of the ending if the seats in `except` play towards it, and the others follow their plans.
    #[inline]
    pub(super) fn reach(&self, plans: &[Plan], except: &[Seat]) -> f64 {
        let others = (0..plans.len()).filter(|seat| !except.contains(seat));
        others.fold(self.chance, |chance, seat| chance * plans[seat][self.sequences[seat] as usize])
    }
}

impl SequenceForm {
    pub(super) fn new(seats: usize) -> Self {
        Self { seats: vec![Decisions::default(); seats], ..Self::default() }
    }

    pub(super) fn add_ending(
        &mut self,
        sequences: impl Iterator<Item = Id>,
        chance: f64,
        outcome: &Outcome,
    ) -> Result<(), HiddenError> {
        if self.chances.is_empty() {
            (self.has_scores, self.plays_for_scores) = outcome.scoring();
        }
        if !outcome.suits(self.seats.len()) || outcome.scoring() != (self.has_scores, self.plays_for_scores) {
            return Err(Limit::Outcome.into());
        }
        self.chances.push(chance);
        self.sequences.extend(sequences);
        self.values.extend_from_slice(outcome.values());
        Ok(())
    }

    fn columns(&self) -> usize {
        self.values.len() / self.chances.len()
    }

    pub(super) fn endings(&self) -> impl Iterator<Item = Ending<'_>> {
        let seats = self.seats.len();
        let first_payoff = if self.plays_for_scores { seats } else { 0 };
        let rows = self.sequences.chunks_exact(seats).zip(self.values.chunks_exact(self.columns()));
        self.chances.iter().zip(rows).map(move |(&chance, (sequences, values))| Ending {
            chance,
            sequences,
            values,
            payoffs: &values[first_payoff..],
        })
    }

    pub(super) fn plans(&self, strategies: &[Strategy]) -> Vec<Plan> {
        self.seats.iter().zip(strategies).map(|(seat, strategy)| seat.plan(strategy)).collect()
    }

    pub(super) fn expected_outcome(&self, plans: &[Plan]) -> Outcome {
        let mut sums = vec![0.0; self.columns()];
        for ending in self.endings() {
            let reach = ending.reach(plans, &[]);
            sums.iter_mut().zip(ending.values).for_each(|(sum, value)| *sum += reach * value);
        }
        let (shares, scores) = sums.split_at(self.seats.len());
        Outcome::from_parts(shares, Some(scores), self.plays_for_scores)
    }

    /// The most that `seat` can expect against the others' plans, and a strategy that gets it.
    pub(super) fn best_response(&self, seat: Seat, plans: &[Plan]) -> (f64, Strategy) {
        let mut payoffs = vec![0.0; self.seats[seat].sequences()];
        for ending in self.endings() {
            payoffs[ending.sequences[seat] as usize] += ending.reach(plans, &[seat]) * ending.payoffs[seat];
        }
        self.seats[seat].best_response(payoffs)
    }
}

/// Checks that two seats' payoffs have one sum in all the endings, and gives the first seat's lowest and highest.
pub(super) fn require_constant_sum(endings: impl Iterator<Item = [f64; 2]>) -> Result<[f64; 2], HiddenError> {
    let ([mut firsts, mut sums], mut scale) = ([EMPTY; 2], 0.0_f64);
    for [first, second] in endings {
        (firsts, sums) = (widen(firsts, [first; 2]), widen(sums, [first + second; 2]));
        scale = scale.max(first.abs()).max(second.abs());
    }
    if sums[1] - sums[0] > 1e-9 * scale { Err(HiddenError::SumVaries) } else { Ok(firsts) }
}
