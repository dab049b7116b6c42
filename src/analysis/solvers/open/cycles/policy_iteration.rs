//! Policy iteration: fix a choice in every position, find exactly what those choices are worth, and
//! improve them until nothing improves.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::elimination::Elimination;
use super::ties::{self, Tie};
use super::{Cycle, Stop, stalls};
use crate::Seat;
use crate::analysis::listing::graph::Node;
use crate::analysis::solvers::open::values::beats;
use crate::analysis::solvers::open::ways_in::WaysIn;

/// After this number of rounds in which all sides improve at once, they take turns. That cannot go
/// round for ever if one's gain is the other's loss.
const SIMULTANEOUS_ROUNDS: usize = 20;
const MAX_ROUNDS: usize = 2000;

/// Solves the cycle, and returns a bound on the error. `ways_in` is needed if the players can stall.
///
/// If the sides' best responses go round, it takes the policy on the way in which a single choice could gain least.
pub(super) fn solve(
    cycle: &mut Cycle<'_>,
    elimination: &mut Elimination,
    ways_in: Option<&WaysIn>,
) -> Result<f64, Stop> {
    let (sides, mut ties) = (cycle.choosers(), Vec::new());
    let (mut tried, mut best) = (FxHashSet::default(), (f64::INFINITY, Vec::new()));
    'rounds: for round in 0..MAX_ROUNDS {
        elimination.evaluate(cycle)?;
        let takes_turns = round >= SIMULTANEOUS_ROUNDS || cycle.can_stall();
        if !takes_turns && improve(cycle, None, &mut ties) {
            continue;
        }
        if round >= SIMULTANEOUS_ROUNDS {
            if !tried.insert(FxBuildHasher.hash_one(&cycle.policy)) {
                break;
            }
            let regret = regret(cycle);
            best = if regret < best.0 { (regret, cycle.policy.clone()) } else { best };
        }
        let mut error = 0.0;
        for &side in &sides {
            if takes_turns && improve(cycle, Some(side), &mut ties)
                || ways_in.is_some_and(|ways_in| {
                    stalls::stay(cycle, ways_in, side) || stalls::press_on(cycle, ways_in, side)
                })
            {
                continue 'rounds;
            }
            match ties::settle(cycle, elimination, side, &ties)? {
                Some(bound) => error += bound,
                None => continue 'rounds,
            }
        }
        return Ok(error);
    }
    if cycle.has_one_objective() {
        return Err(Stop::TooSlow);
    }
    (*cycle.policy, cycle.values.is_unsettled) = (best.1, true);
    elimination.evaluate(cycle).map(|()| 0.0)
}

/// What the movers could gain in one step by their best choices, over all the nodes.
fn regret(Cycle { component, values, policy, .. }: &Cycle<'_>) -> f64 {
    let gain = |(node, &chosen): (&Node, &u32)| {
        let payoff = |choice| values.worth(component, choice, node.mover as Seat).payoff;
        (payoff(values.first_best(component, node)) - payoff(chosen)).abs()
    };
    component.nodes().zip(policy.iter()).map(gain).sum()
}

/// Switches to better choices, for one side or for all, and returns whether any changed.
///
/// If none did, `ties` lists the other choices that are as good as the policy's.
fn improve(cycle: &mut Cycle<'_>, only: Option<Seat>, ties: &mut Vec<Tie>) -> bool {
    let Cycle { component, values, policy, teams, .. } = cycle;
    let mut changed = false;
    ties.clear();
    for (index, (node, current)) in component.nodes().zip(policy.iter_mut()).enumerate() {
        let mover = node.mover as Seat;
        if node.choices.len() > 1 && only.is_none_or(|side| teams.are_together(side, mover)) {
            let (mut best, old) = (values.worth(component, *current, mover), *current);
            for choice in node.choices.clone().filter(|&choice| choice != old) {
                let worth = values.worth(component, choice, mover);
                let order = worth.compare(best);
                // The first of equal choices is taken if that matters to another seat. Only gains are sure
                // to end, so that stops when the sides take turns.
                let differs = |column| {
                    let [a, b] = [choice, *current].map(|choice| values.of_choice(component, choice, column));
                    beats(a, b) || beats(b, a)
                };
                let comes_first =
                    || only.is_none() && choice < *current && (0..values.outcome_columns).any(differs);
                if order.is_gt() || order.is_eq() && comes_first() {
                    (*current, best, changed) = (choice, worth, true);
                } else if order.is_eq() && !changed {
                    ties.push(Tie { node: index, choice });
                }
            }
        }
        if changed {
            values.take(component, node.id, *current);
        }
    }
    changed
}
