//! Policy iteration: fix a choice in every position, find exactly what those choices are worth, and
//! improve them until nothing improves.

use super::elimination::Elimination;
use super::ties::{self, Tie};
use super::{Cycle, Stop};
use crate::analysis::SolveError;
use crate::analysis::solvers::open::values::beats;

/// After this number of rounds in which both seats improve at once, they take turns. That cannot go
/// round for ever if one's gain is the other's loss.
const SIMULTANEOUS_ROUNDS: usize = 20;
const MAX_ROUNDS: usize = 2000;

/// Solves the cycle, and returns a bound on the error.
pub(super) fn solve(cycle: &mut Cycle<'_>, elimination: &mut Elimination) -> Result<f64, Stop> {
    let (seats, mut ties) = (cycle.values.seats as u32, Vec::new());
    'rounds: for round in 0..MAX_ROUNDS {
        elimination.evaluate(cycle)?;
        let takes_turns = round >= SIMULTANEOUS_ROUNDS;
        if !takes_turns && improve(cycle, None, &mut ties) {
            continue;
        }
        let mut error = 0.0;
        for seat in 0..seats {
            if takes_turns && improve(cycle, Some(seat), &mut ties) {
                continue 'rounds;
            }
            match ties::settle(cycle, elimination, seat, &ties)? {
                Some(bound) => error += bound,
                None => continue 'rounds,
            }
        }
        return Ok(error);
    }
    Err(if cycle.has_one_objective() { Stop::TooSlow } else { Stop::Error(SolveError::Unstable) })
}

/// Switches to better choices, for one seat or for all, and returns whether any changed.
///
/// If none did, `ties` lists the other choices that are as good as the policy's.
fn improve(cycle: &mut Cycle<'_>, only: Option<u32>, ties: &mut Vec<Tie>) -> bool {
    let Cycle { component, values, policy, .. } = cycle;
    let mut changed = false;
    ties.clear();
    for (index, (node, current)) in component.nodes().zip(policy.iter_mut()).enumerate() {
        if node.choices.len() > 1 && only.is_none_or(|seat| seat == node.mover) {
            let column = values.payoff_column(node.mover as usize);
            let mut best = values.of_choice(component, *current, column);
            let old = *current;
            for choice in node.choices.clone().filter(|&choice| choice != old) {
                let value = values.of_choice(component, choice, column);
                if beats(best, value) {
                    continue;
                }
                // The first of equal choices is taken if that matters to another seat. Only gains are sure
                // to end, so that stops when the seats take turns.
                let differs = |column| {
                    let [a, b] = [choice, *current].map(|choice| values.of_choice(component, choice, column));
                    beats(a, b) || beats(b, a)
                };
                if beats(value, best)
                    || (only.is_none() && choice < *current && (0..values.columns).any(differs))
                {
                    (*current, best, changed) = (choice, value, true);
                } else if !changed {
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
