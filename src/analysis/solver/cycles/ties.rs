//! Choices that seem as good as the policy's.
//!
//! A gain too small to see in one step can still decide the game, if the step repeats often enough. So
//! policy iteration ends only when the ties are shown not to matter, or have all been tried.

use super::elimination::Elimination;
use super::{Cycle, MAX_ERROR, Stop};
use crate::analysis::SolveError;

/// A bound on the rounding in one step's gain, in proportion to the values.
const ROUNDING: f64 = 4e-15;
/// The most visits to edges that bounding the steps may take, and that trying every combination may.
const MAX_WORK: usize = 20_000_000;

pub(super) struct Tie {
    /// The node's index in the component.
    pub(super) node: usize,
    pub(super) choice: u32,
    /// How much more the choice seems to be worth than the policy's. It may be negative.
    pub(super) gain: f64,
}

/// Returns a bound on what `seat` could gain by its ties, or `None` if it has changed the policy for the better.
pub(super) fn settle(
    cycle: &mut Cycle<'_>,
    elimination: &mut Elimination,
    seat: u32,
    ties: &[Tie],
) -> Result<Option<f64>, Stop> {
    let (component, column) = (cycle.component, cycle.values.payoff_column(seat as usize));
    let is_another_move = |tie: &&Tie| {
        let [chosen, other] = [cycle.policy[tie.node], tie.choice]
            .map(|choice| (component.edges(choice), cycle.values.points(component, choice, column)));
        component.node(tie.node).mover == seat && chosen != other
    };
    let ties: Vec<_> = ties.iter().filter(is_another_move).collect();
    if ties.is_empty() {
        return Ok(Some(0.0));
    }

    let scale = cycle.scale(column);
    let gain = ties.iter().map(|tie| tie.gain.abs()).fold(0.0, f64::max) + ROUNDING * scale;
    if let Some(steps) = bound_steps(cycle, &ties, MAX_ERROR * scale / gain) {
        return Ok(Some(gain * steps));
    }
    let bound = match room_to_improve(cycle, column).filter(|&room| room <= MAX_ERROR * scale) {
        Some(room) => Some(room),
        None => (!try_combinations(cycle, elimination, column, &ties)?).then_some(0.0),
    };
    // Taking the first of the tied choices everywhere might lose, so the solution remembers these.
    for tie in ties.iter().filter(|_| bound.is_some()) {
        let node = component.node(tie.node);
        cycle.values.best_actions.insert(node.id, cycle.policy[tie.node] - node.choices.start);
    }
    Ok(bound)
}

/// A bound on the expected steps in the component with any of the tied choices, if one below `max` is soon found.
fn bound_steps(cycle: &Cycle<'_>, ties: &[&Tie], max: f64) -> Option<f64> {
    let component = cycle.component;
    let mut steps = vec![0.0; component.len()];
    for _ in 0..(MAX_WORK / component.all_edges().len()).clamp(100, 2000) {
        let (mut ties, mut rise) = (ties.iter().peekable(), 0.0f64);
        for (index, &chosen) in cycle.policy.iter().enumerate() {
            let after = |choice: u32| -> f64 {
                component
                    .edges(choice)
                    .iter()
                    .filter_map(|edge| Some(edge.chance * steps[component.index_of(edge.to)?]))
                    .sum()
            };
            let tied = std::iter::from_fn(|| ties.next_if(|tie| tie.node == index));
            let longest = 1.0 + tied.map(|tie| after(tie.choice)).fold(after(chosen), f64::max);
            rise = rise.max(longest - std::mem::replace(&mut steps[index], longest));
        }
        // Every step now lowers `steps` by at least a half on average, so twice `steps` is a bound.
        if rise <= 0.5 {
            return Some(2.0 * steps.into_iter().fold(0.0, f64::max)).filter(|&bound| bound <= max);
        }
    }
    None
}

/// How far the lowest value in the component is below that of its best exit, unless points can add to that.
fn room_to_improve(cycle: &Cycle<'_>, column: usize) -> Option<f64> {
    let Cycle { component, values, .. } = cycle;
    let exits = component.all_edges().iter().filter(|edge| component.index_of(edge.to).is_none());
    let highest = exits.map(|edge| values.get(edge.to, column)).fold(f64::MIN, f64::max);
    let lowest = component.nodes().map(|node| values.get(node.id, column)).fold(f64::MAX, f64::min);
    let mut choices = component.nodes().flat_map(|node| node.choices.clone());
    choices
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
    let (original, margin) = (cycle.policy.clone(), MAX_ERROR / 10.0 * cycle.scale(column));
    let mut best = (sum(cycle), original.clone());
    for mut number in 1..combinations.ok_or(Stop::Error(SolveError::CloseActions))? {
        for ties in &nodes {
            let (node, digit) = (ties[0].node, number % (ties.len() + 1));
            cycle.policy[node] = digit.checked_sub(1).map_or(original[node], |tie| ties[tie].choice);
            number /= ties.len() + 1;
        }
        elimination.evaluate(cycle)?;
        if sum(cycle) > best.0 + margin {
            best = (sum(cycle), cycle.policy.clone());
        }
    }
    *cycle.policy = best.1;
    elimination.evaluate(cycle)?;
    Ok(*cycle.policy != original)
}
