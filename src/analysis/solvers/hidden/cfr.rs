//! An equilibrium for two seats, by counterfactual regret minimization (CFR).
//!
//! It is discounted CFR (Brown and Sandholm) with alternating updates, α = 2, β = 0 and γ = 3, and a
//! little of predictive CFR (Farina, Kroer and Sandholm). Only an exact exploitability stops it, so these
//! choices affect the speed alone.

use serde::{Deserialize, Serialize};

use super::sequence_form::{Decisions, Plan, SequenceForm, Strategy, require_constant_sum};
use crate::Seat;
use crate::analysis::floats::larger;
use crate::analysis::listing::positions::Id;
use crate::analysis::solvers::resources::WORK_PER_STATE;
use crate::analysis::{HiddenError, Progress, Resources};

/// How much the latest regret counts again, as a prediction of the next. With none, Kuhn poker and Goofspiel
/// need ten to a thousand times the iterations; with all of it, Leduc poker and Liar's Dice need two or three times.
const PREDICTION: f64 = 0.15;
/// A decision that the average strategy reaches less often than this was reached only by the first, poor
/// iterations, so it takes the latest strategy instead, which makes a better hint for a person who strays there.
const MIN_REACH: f64 = 1e-7;

/// The default tolerance, as a share of the range of the payoffs.
const TOLERANCE: f64 = 1e-4;

/// When to stop.
pub(super) struct Limits<'a> {
    pub(super) tolerance: Option<f64>,
    pub(super) counts_repetitions: bool,
    pub(super) max_states: usize,
    pub(super) resources: &'a Resources,
    pub(super) keeper: Option<&'a dyn Keeper>,
}

/// All that CFR needs to go on after some number of iterations.
#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    iterations: u32,
    /// For each side, its regrets, its strategy and its mean plan.
    learners: [[Vec<f64>; 3]; 2],
}

/// Where snapshots are kept, so that a search that is killed can go on.
pub(super) trait Keeper {
    /// The latest of an earlier search.
    fn take(&self) -> Option<Snapshot>;

    /// Keeps one, if that is due.
    fn offer(&self, snapshot: &dyn Fn() -> Snapshot) -> Result<(), HiddenError>;
}

impl Limits<'_> {
    /// The exploitability that is low enough, given a seat's lowest and highest payoff.
    pub(super) fn tolerance(&self, [low, high]: [f64; 2]) -> f64 {
        // Where every ending pays the same, any strategies will do, and only rounding can be exploited.
        let range = if high > low { high - low } else { f64::INFINITY };
        self.tolerance.unwrap_or((TOLERANCE * range).max(1e-12 * high.abs()))
    }
}

/// How far a search has come.
#[derive(Default)]
pub(super) struct Effort {
    pub(super) iterations: u64,
    /// The least exploitability that it found, if that is above the tolerance.
    pub(super) shortfall: Option<f64>,
}

/// The least exploitable strategies that are found for two seats. Any other seat follows its plan.
pub(super) fn solve(
    form: &SequenceForm,
    seats: [Seat; 2],
    plans: &[Plan],
    limits: &Limits<'_>,
    effort: &mut Effort,
) -> Result<[Strategy; 2], HiddenError> {
    let reached = || form.endings().filter(|ending| ending.reach(plans, &seats) > 0.0);
    let range = require_constant_sum(reached().map(|ending| seats.map(|seat| ending.payoffs[seat])))?;
    let (entries, tolerance) = (zero_sum_entries(form, seats, plans), limits.tolerance(range));
    let decisions = seats.map(|seat| &form.seats[seat]);
    let mut learners = [0, 1].map(|side| {
        Learner::new(decisions[side], Matrix::new(&entries, side, decisions[1 - side].sequences()))
    });
    let size = 2 * entries.len() + decisions[0].sequences() + decisions[1].sequences();
    drop(entries);

    // A tiny game's iteration still costs about as much as a hundred visits.
    let work = (limits.resources.work_for(size / 4) as u64).saturating_mul(WORK_PER_STATE);
    let earlier = limits.keeper.and_then(Keeper::take).map_or(0, |snapshot| snapshot.restore(&mut learners));
    let (last, mut next_check) = (earlier + (work / (size as u64 + 100)).max(1), 1);
    while next_check <= earlier {
        next_check = check_after(next_check);
    }
    effort.iterations += earlier;
    let (mut best, mut least) = (decisions.map(Decisions::uniform), f64::INFINITY);
    for iteration in earlier + 1..=last {
        effort.iterations += 1;
        let [first, second] = &mut learners;
        first.update(&second.plan, iteration);
        second.update(&first.plan, iteration);
        if iteration == next_check || iteration == last {
            let strategies = [first.average(), second.average()];
            let gain =
                |side: usize| learners[side].best_payoff(&decisions[1 - side].plan(&strategies[1 - side]));
            let exploitability = gain(0).midpoint(gain(1));
            crate::interrupt::check();
            (limits.resources.progress)(Progress::Converging { iterations: iteration, exploitability });
            if exploitability <= tolerance {
                return Ok(strategies);
            }
            if exploitability < least {
                (best, least) = (strategies, exploitability);
            }
            limits
                .keeper
                .iter()
                .try_for_each(|keeper| keeper.offer(&|| Snapshot::new(iteration, &learners)))?;
            next_check = check_after(iteration);
        }
    }
    effort.shortfall = Some(least);
    Ok(best)
}

/// A check costs about two iterations.
fn check_after(iteration: u64) -> u64 {
    iteration + 4 + iteration / 16
}

impl Snapshot {
    fn new(iterations: u64, learners: &[Learner<'_>; 2]) -> Self {
        let lists =
            |learner: &Learner<'_>| [&learner.regrets, &learner.strategy, &learner.mean_plan].map(Vec::clone);
        Self {
            iterations: iterations.try_into().unwrap_or(u32::MAX),
            learners: learners.each_ref().map(lists),
        }
    }

    /// Gives the number of iterations that have been run, which is 0 if it is of another tree.
    fn restore(self, learners: &mut [Learner<'_>; 2]) -> u64 {
        let fits =
            |side: usize| self.learners[side].iter().all(|list| list.len() == learners[side].regrets.len());
        if !(fits(0) && fits(1)) {
            return 0;
        }
        for (learner, [regrets, strategy, mean_plan]) in learners.iter_mut().zip(self.learners) {
            learner.plan = learner.decisions.plan(&strategy);
            (learner.regrets, learner.strategy, learner.mean_plan) = (regrets, strategy, mean_plan);
        }
        self.iterations.into()
    }
}

/// A sequence of each side, and what the first side wins by them, weighted by the chance of the rest.
type Entry = ([Id; 2], f64);

/// The endings, with the constant taken out of the payoffs so that they add up to 0.
fn zero_sum_entries(form: &SequenceForm, seats: [Seat; 2], plans: &[Plan]) -> Vec<Entry> {
    let mut entries = Vec::<Entry>::new();
    for ending in form.endings() {
        let ([first, second], reach) = (seats.map(|seat| ending.payoffs[seat]), ending.reach(plans, &seats));
        if reach == 0.0 {
            continue;
        }
        let (sequences, payoff) = (seats.map(|seat| ending.sequences[seat]), reach * (first - second) / 2.0);
        match entries.last_mut() {
            Some(last) if last.0 == sequences => last.1 += payoff,
            _ => entries.push((sequences, payoff)),
        }
    }
    entries
}

/// One side's payoffs, with a row for each of the rival's sequences, since the rival soon plays few of them.
struct Matrix {
    /// Row `r` has the entries from `bounds[r]` to `bounds[r + 1]`.
    bounds: Vec<u32>,
    columns: Vec<Id>,
    payoffs: Vec<f64>,
}

impl Matrix {
    fn new(entries: &[Entry], side: usize, rows: usize) -> Self {
        let mut bounds = vec![0; rows + 1];
        entries.iter().for_each(|(sequences, _)| bounds[sequences[1 - side] as usize] += 1);
        (0..rows).for_each(|row| bounds[row + 1] += bounds[row]);
        let (mut columns, mut payoffs) = (vec![0; entries.len()], vec![0.0; entries.len()]);
        for &(sequences, payoff) in entries {
            let bound = &mut bounds[sequences[1 - side] as usize];
            *bound -= 1;
            columns[*bound as usize] = sequences[side];
            payoffs[*bound as usize] = if side == 0 { payoff } else { -payoff };
        }
        Self { bounds, columns, payoffs }
    }

    /// Adds to `sums` what each sequence's own endings pay against the rival's plan.
    fn multiply(&self, rival: &[f64], sums: &mut [f64]) {
        for (&reach, bounds) in rival.iter().zip(self.bounds.windows(2)).filter(|(reach, _)| **reach > 0.0) {
            let row = bounds[0] as usize..bounds[1] as usize;
            for (&column, payoff) in self.columns[row.clone()].iter().zip(&self.payoffs[row]) {
                sums[column as usize] += reach * payoff;
            }
        }
    }
}

/// One side's regret minimizer. Each list has an entry for each of its sequences.
struct Learner<'a> {
    decisions: &'a Decisions,
    matrix: Matrix,
    regrets: Vec<f64>,
    strategy: Strategy,
    plan: Plan,
    /// The weighted mean of the plans so far.
    mean_plan: Plan,
    /// Counterfactual values.
    values: Vec<f64>,
}

impl<'a> Learner<'a> {
    fn new(decisions: &'a Decisions, matrix: Matrix) -> Self {
        let (strategy, zeros) = (decisions.uniform(), vec![0.0; decisions.sequences()]);
        let plan = decisions.plan(&strategy);
        let (regrets, mean_plan) = (zeros.clone(), plan.clone());
        Self { decisions, matrix, regrets, values: zeros, mean_plan, strategy, plan }
    }

    fn update(&mut self, rival: &[f64], iteration: u64) {
        let t = iteration as f64;
        self.values.fill(0.0);
        self.matrix.multiply(rival, &mut self.values);
        self.match_regrets(t * t / (t * t + 1.0));

        let ratio = t / (t + 1.0);
        let kept = (ratio * ratio) * (ratio * ratio);
        self.plan = self.decisions.plan(&self.strategy);
        for (mean, reach) in self.mean_plan.iter_mut().zip(&self.plan) {
            *mean = reach + kept * (*mean - reach);
        }
    }

    /// Adds up each decision's regrets, from the last decision back, and plays in proportion to them.
    fn match_regrets(&mut self, positive_discount: f64) {
        for decision in self.decisions.0.iter().rev() {
            let values = &self.values[decision.sequences()];
            // There is nothing to learn where the rival never leads.
            if values.iter().all(|&value| value == 0.0) {
                continue;
            }
            let (regrets, strategy) =
                (&mut self.regrets[decision.sequences()], &mut self.strategy[decision.sequences()]);
            let expected: f64 = values.iter().zip(&*strategy).map(|(value, chance)| value * chance).sum();
            let mut total = 0.0;
            for ((regret, weight), value) in regrets.iter_mut().zip(&mut *strategy).zip(values) {
                let sum = *regret + (value - expected);
                *regret = larger(sum * positive_discount, sum * 0.5);
                *weight = larger(*regret + PREDICTION * (value - expected), 0.0);
                total += *weight;
            }
            if total > 0.0 {
                strategy.iter_mut().for_each(|weight| *weight /= total);
            } else {
                strategy.fill(1.0 / values.len() as f64);
            }
            self.values[decision.parent as usize] += expected;
        }
    }

    /// The average strategy, which is what converges.
    fn average(&self) -> Strategy {
        let mut average = self.strategy.clone();
        for decision in &self.decisions.0 {
            let reaches = &self.mean_plan[decision.sequences()];
            let total: f64 = reaches.iter().sum();
            if total > MIN_REACH {
                for (chance, reach) in average[decision.sequences()].iter_mut().zip(reaches) {
                    *chance = reach / total;
                }
            }
        }
        average
    }

    /// What a best response wins against the rival's plan.
    fn best_payoff(&self, rival: &[f64]) -> f64 {
        let mut payoffs = vec![0.0; self.decisions.sequences()];
        self.matrix.multiply(rival, &mut payoffs);
        self.decisions.best_response(payoffs).0
    }
}
