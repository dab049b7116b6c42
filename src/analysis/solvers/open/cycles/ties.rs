//! Choices that seem as good as the policy's.
//!
//! A gain too small to see in one step can still decide the game, if the step repeats often enough. So
//! policy iteration ends only when the ties are shown not to matter, or have all been tried.

use super::elimination::Elimination;
use super::{Cycle, MAX_ERROR, NEGLIGIBLE, Stop};
use crate::Seat;
use crate::analysis::SolveError;
use crate::analysis::floats::range_of;
use crate::analysis::listing::transitions::Edge;
use crate::analysis::solvers::open::values::TIE;

/// A bound on the rounding in one step's gain, in proportion to the values that it is found from.
const ROUNDING: f64 = 2e-15;
/// A gain of this many times the rounding is certain.
const CERTAIN: f64 = 4.0;
/// The most visits to edges that trying every combination may take.
const MAX_WORK: usize = 20_000_000;
/// Past this expected number of steps, rounding hides a single one.
const MAX_STEPS: f64 = 1e13;

/// A choice that is within `TIE` of the policy's.
pub(super) struct Tie {
    /// The node's index in the component.
    pub(super) node: usize,
    pub(super) choice: u32,
}

/// Returns a bound on what `side` could gain by its ties, or `None` if it has changed the policy for the better.
pub(super) fn settle(
    cycle: &mut Cycle<'_>,
    elimination: &mut Elimination,
    side: Seat,
    ties: &[Tie],
) -> Result<Option<f64>, Stop> {
    let (component, column) = (cycle.component, cycle.values.payoff_column(side));
    let is_another_move = |tie: &&Tie| {
        let [chosen, other] = [cycle.policy[tie.node], tie.choice]
            .map(|choice| (component.edges(choice), cycle.values.points(component, choice, column)));
        let is_bounded = |edges: &[Edge]| edges.iter().all(|edge| cycle.values.unbounded(edge.to) == 0.0);
        cycle.is_of(component.node(tie.node), side)
            && chosen != other
            && is_bounded(chosen.0)
            && is_bounded(other.0)
    };
    let ties: Vec<_> = ties.iter().filter(is_another_move).collect();
    if ties.is_empty() {
        return Ok(Some(0.0));
    }

    let (scale, has_complement) = (cycle.scale(column), has_constant_shares(cycle));
    let (mut close, mut max_gain, mut is_improved) = (Vec::new(), 0.0f64, false);
    for &tie in &ties {
        let (gain, size) = gain(cycle, tie, column, has_complement);
        let rounding = ROUNDING * size.unwrap_or(scale);
        if gain > CERTAIN * rounding {
            (cycle.policy[tie.node], is_improved) = (tie.choice, true);
        } else if gain + rounding > 0.0 {
            close.push(tie);
            max_gain = max_gain.max(gain + rounding);
        }
    }
    if is_improved {
        return Ok(None);
    }

    let max_error = MAX_ERROR * scale;
    let bound = if close.is_empty() {
        Some(0.0)
    } else if let Some(steps) = bound_steps(cycle, elimination, column, &close, max_error / max_gain)? {
        Some(max_gain * steps)
    } else if let Some(room) = room_to_improve(cycle, column).filter(|&room| room <= max_error) {
        Some(room)
    } else {
        (!try_combinations(cycle, elimination, column, &close)?).then_some(0.0)
    };
    Ok(bound)
}

/// Whether there are several seats, whose shares have the same sum however the cycle is left.
fn has_constant_shares(cycle: &Cycle<'_>) -> bool {
    let values = &*cycle.values;
    let [low, high] = range_of(cycle.ending_rows().map(|row| row[..values.seats].iter().sum()));
    values.seats > 1 && high - low <= TIE
}

/// What a tied choice gains in one step and, for a share, the size of the values that this is found from.
///
/// Elimination finds a share to full precision however small it is. So near 1, with `has_complement`,
/// a gain is taken from the other seats' small shares.
fn gain(cycle: &Cycle<'_>, tie: &Tie, column: usize, has_complement: bool) -> (f64, Option<f64>) {
    let Cycle { component, values, policy, .. } = cycle;
    let choices = [policy[tie.node], tie.choice];
    let [old, new] = choices.map(|choice| values.of_choice(component, choice, column));
    if column >= values.seats {
        return (new - old, None);
    }
    let others = || (0..values.seats).filter(|&other| other != column);
    let [old_rest, new_rest]: [f64; 2] =
        choices.map(|choice| others().map(|other| values.of_choice(component, choice, other)).sum());
    match has_complement && old_rest < old {
        true => (old_rest - new_rest, Some(old_rest.max(new_rest))),
        false => (new - old, Some(old.max(new))),
    }
}

/// A bound on the expected steps in the component with any of the tied choices, if there is one below `max`.
///
/// This is policy iteration too, for the policy that stays longest. Where the players can stall, a step does not count
/// if it leads only to the value that it starts from, since no number of those can gain anything.
fn bound_steps(
    cycle: &mut Cycle<'_>,
    elimination: &mut Elimination,
    column: usize,
    ties: &[&Tie],
    max: f64,
) -> Result<Option<f64>, Stop> {
    /// A choice is switched only if it adds more steps than this, so the bound allows for as much in every step.
    const SLACK: f64 = 0.1;
    let (component, original) = (cycle.component, cycle.policy.clone());
    cycle.steps.make_room(cycle.values.positions());
    cycle.steps.is_counted.resize(component.all_choices().end as usize, true);
    for node in component.nodes() {
        let (values, own) = (&*cycle.values, cycle.values.get(node.id, column));
        let is_level = |edge: &Edge| (values.get(edge.to, column) - own).abs() <= TIE * own.abs().max(1e-3);
        for choice in node.choices.clone() {
            let is_idle = cycle.can_stall()
                && values.points(component, choice, column) == 0.0
                && component.edges(choice).iter().all(is_level);
            cycle.steps.is_counted[choice as usize] = !is_idle;
        }
    }
    std::mem::swap(cycle.values, cycle.steps);
    let bound = loop {
        if let Err(stop) = elimination.evaluate(cycle) {
            break Err(stop);
        }
        let bound = cycle.scale(0) / (1.0 - SLACK);
        if bound > max.min(MAX_STEPS) {
            break Ok(None);
        }
        let mut changed = false;
        for tie in ties {
            for choice in [original[tie.node], tie.choice] {
                let steps = |choice| cycle.values.of_choice(component, choice, 0);
                let (new, old) = (steps(choice), steps(cycle.policy[tie.node]));
                if new
                    > old
                        + if cycle.values.is_counted[choice as usize] { SLACK } else { 1e-12 * old.max(1.0) }
                {
                    (cycle.policy[tie.node], changed) = (choice, true);
                }
            }
        }
        if !changed {
            break Ok(Some(bound));
        }
    };
    // To later components these positions are exits, after which no step counts.
    component.nodes().for_each(|node| cycle.values.row_mut(node.id).fill(0.0));
    std::mem::swap(cycle.values, cycle.steps);
    *cycle.policy = original;
    bound
}

/// How far the lowest value in the component is below that of its best exit, unless points can add to that.
fn room_to_improve(cycle: &Cycle<'_>, column: usize) -> Option<f64> {
    let Cycle { component, values, .. } = cycle;
    let highest = cycle.ending_rows().map(|row| row[column]).fold(f64::MIN, f64::max);
    let lowest = component.nodes().map(|node| values.get(node.id, column)).fold(f64::MAX, f64::min);
    component
        .all_choices()
        .all(|choice| values.points(component, choice, column) <= 0.0)
        .then_some((highest - lowest).max(0.0))
}

/// Evaluates every combination of the tied choices, keeps the best, and returns whether that is a new one.
fn try_combinations(
    cycle: &mut Cycle<'_>,
    elimination: &mut Elimination,
    column: usize,
    ties: &[&Tie],
) -> Result<bool, Stop> {
    let nodes: Vec<_> = ties.chunk_by(|a, b| a.node == b.node).collect();
    let combinations = nodes.iter().try_fold(1usize, |count, ties| count.checked_mul(ties.len() + 1));
    let combinations = combinations.filter(|&count| count <= MAX_WORK / cycle.component.all_edges().len());

    // The best policy is best in every position at once, so it has the highest sum of values.
    let sum = |cycle: &Cycle<'_>| {
        cycle.component.nodes().map(|node| cycle.values.get(node.id, column)).sum::<f64>()
    };
    let unbounded = |cycle: &Cycle<'_>| {
        cycle.component.nodes().filter(|node| cycle.values.unbounded(node.id) > 0.0).count()
    };
    let max_unbounded = unbounded(cycle);
    let (original, margin) = (cycle.policy.clone(), NEGLIGIBLE * cycle.scale(column));
    let mut best = (sum(cycle), original.clone());
    for mut number in 1..combinations.ok_or(Stop::Error(SolveError::CloseActions))? {
        for ties in &nodes {
            let (node, digit) = (ties[0].node, number % (ties.len() + 1));
            cycle.policy[node] = digit.checked_sub(1).map_or(original[node], |tie| ties[tie].choice);
            number /= ties.len() + 1;
        }
        elimination.evaluate(cycle)?;
        if sum(cycle) > best.0 + margin && unbounded(cycle) <= max_unbounded {
            best = (sum(cycle), cycle.policy.clone());
        }
    }
    *cycle.policy = best.1;
    elimination.evaluate(cycle)?;
    Ok(*cycle.policy != original)
}
