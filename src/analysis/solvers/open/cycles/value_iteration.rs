//! Value iteration with a proof of its error, for a cycle that is too tangled to eliminate.
//!
//! Gauss-Seidel sweeps, with Anderson acceleration, give a guess `v`. That a sweep changes little says
//! nothing of the error, so the guess is then verified, as in Hartmanns and Kaminski's optimistic value
//! iteration: if one step of best play raises no value of `v + ε w` and lowers none of `v - ε w`, the
//! true values lie between the two. Here `w` is the expected number of steps left in the cycle, under any
//! choices that are nearly best, since that is how a small error in each step adds up. If such choices can stay for ever,
//! there is no `w`, and so this method never takes one of several fixed points for the true one.

use super::anderson::Anderson;
use super::{Cycle, MAX_ERROR, Stop};
use crate::analysis::Progress;
use crate::analysis::listing::graph::Node;
use crate::analysis::solvers::open::values::TIE;

/// The error to aim for, in proportion to the values. `MAX_ERROR` is accepted where rounding allows no better.
const TARGET_ERROR: f64 = 5e-13;
/// A change this small, in proportion to the values, may be only rounding.
const MIN_CHANGE: f64 = 4e-15;
/// The bounds are worked out after this many sweeps, if the changes give no reason to do it sooner.
const SWEEPS_PER_CHECK: usize = 16;
/// How many best responses each side may take, where their payoffs are unrelated.
const MAX_RESPONSES: usize = 20;

/// Whether a seat raises the column that is being iterated, lowers it, or keeps to the policy.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Max,
    Min,
    Fixed,
}

#[derive(Default)]
pub(super) struct ValueIteration {
    /// By position: `v` and `w`. Only the component and its exits have theirs set.
    table: Vec<[f64; 2]>,
    /// The same for each choice of one node, with `v` as its mover sees it.
    choices: Vec<[f64; 2]>,
}

/// One column that is being iterated.
struct Task<'a> {
    column: usize,
    roles: Vec<Role>,
    max_sweeps: usize,
    progress: &'a dyn Fn(Progress),
}

impl ValueIteration {
    /// Solves the cycle, with at most `max_sweeps` for a column, and returns a bound on the error.
    pub(super) fn solve(
        &mut self,
        cycle: &mut Cycle<'_>,
        max_sweeps: usize,
        progress: &dyn Fn(Progress),
    ) -> Result<f64, Stop> {
        // A bound on the scores says nothing of a drift.
        if cycle.exits().any(|exit| cycle.values.unbounded(exit) > 0.0) {
            cycle.spend(max_sweeps.saturating_mul(cycle.component.all_edges().len()))?;
            return Err(Stop::TooSlow);
        }
        let (choosers, teams, seats) = (cycle.choosers(), cycle.teams, cycle.values.seats);
        let task = |cycle: &Cycle<'_>, side, others| {
            let roles = (0..seats)
                .map(|seat| if teams.are_together(seat, side) { Role::Max } else { others })
                .collect();
            Task { column: cycle.values.payoff_column(side), roles, max_sweeps, progress }
        };
        let mut known = None;
        if !cycle.has_one_objective() {
            // Each side takes its best response in turn, until none changes a choice.
            let mut unchanged = 0;
            for &side in choosers.iter().cycle().take(MAX_RESPONSES * choosers.len()) {
                let before = cycle.policy.clone();
                self.iterate(cycle, &task(cycle, side, Role::Fixed))?;
                unchanged = if *cycle.policy == before { unchanged + 1 } else { 1 };
                if unchanged == choosers.len() {
                    break;
                }
            }
            cycle.values.is_unsettled |= unchanged < choosers.len();
        } else if let Some(&first) = choosers.first() {
            let task = task(cycle, first, Role::Min);
            known = Some((task.column, self.iterate(cycle, &task)?));
        }
        self.evaluate(cycle, known, max_sweeps, progress)
    }

    /// Sets every column to the values of the policy, and returns a bound on the error. One may be `known` already, with its bound.
    pub(super) fn evaluate(
        &mut self,
        cycle: &mut Cycle<'_>,
        known: Option<(usize, f64)>,
        max_sweeps: usize,
        progress: &dyn Fn(Progress),
    ) -> Result<f64, Stop> {
        let (component, mut errors) = (cycle.component, vec![None; cycle.values.columns]);
        known.into_iter().for_each(|(column, error)| errors[column] = Some(error));
        for column in 0..errors.len() {
            let is_outcome = column < cycle.values.outcome_columns;
            let mut done = (0..cycle.values.outcome_columns)
                .filter(|_| is_outcome)
                .filter_map(|other| Some((other, errors[other]?)));
            errors[column] = Some(if let Some(error) = errors[column] {
                error
            } else if let Some((other, error, (sum, spread))) =
                done.find_map(|(other, error)| Some((other, error, cycle.constant_sum([column, other])?)))
            {
                component.nodes().for_each(|node| {
                    cycle.values.row_mut(node.id)[column] = sum - cycle.values.get(node.id, other)
                });
                error + spread
            } else if !is_outcome && cycle.exits().all(|exit| cycle.values.get(exit, column) == 0.0) {
                // The bounds on an earlier column have shown that play leaves the cycle.
                component.nodes().for_each(|node| cycle.values.row_mut(node.id)[column] = 0.0);
                0.0
            } else {
                let roles = vec![Role::Fixed; cycle.values.seats];
                self.iterate(cycle, &Task { column, roles, max_sweeps, progress })?
            });
        }
        Ok(errors.into_iter().flatten().fold(0.0, f64::max))
    }

    /// Iterates one column until its error is proved small, and returns that bound.
    fn iterate(&mut self, cycle: &mut Cycle<'_>, task: &Task<'_>) -> Result<f64, Stop> {
        let component = cycle.component;
        let positions = component.all_edges().iter().map(|edge| edge.to as usize + 1).max().unwrap_or(0);
        self.table.resize(self.table.len().max(positions), [0.0; 2]);
        for edge in component.all_edges() {
            self.table[edge.to as usize] = [cycle.values.get(edge.to, task.column), 0.0];
        }

        // A sweep reads only the loop heads before it writes them, so they are all that is extrapolated.
        let heads: Vec<_> =
            component.nodes().filter(|node| node.is_loop_head).map(|node| node.id as usize).collect();
        let mut input: Vec<_> = heads.iter().map(|&head| self.table[head][0]).collect();
        let (mut anderson, mut near, mut next_check) = (Anderson::default(), 0.0, 0);
        for sweep in 1..=task.max_sweeps {
            cycle.spend(component.all_edges().len())?;
            let Swept { change, scale, steps } = self.sweep(cycle, task, near);
            let seems_done = change <= scale * (TARGET_ERROR / steps).max(MIN_CHANGE);
            if (seems_done && sweep >= next_check) || sweep % SWEEPS_PER_CHECK == 0 {
                let error = steps * self.verify(cycle, task, scale);
                (task.progress)(Progress::Iterating { states: component.len(), gap: 2.0 * error });
                // If the changes never get small enough, the last check accepts what there is.
                if error <= MAX_ERROR * scale && (seems_done || sweep + SWEEPS_PER_CHECK > task.max_sweeps) {
                    for node in component.nodes() {
                        cycle.values.row_mut(node.id)[task.column] = self.table[node.id as usize][0];
                    }
                    return Ok(error);
                }
                next_check = if seems_done { sweep + 4 } else { sweep };
            }
            near = 8.0 * steps * change.max(TIE * scale);
            input = anderson.next(&input, heads.iter().map(|&head| self.table[head][0]).collect());
            heads.iter().zip(&input).for_each(|(&head, &value)| self.table[head][0] = value);
        }
        Err(Stop::TooSlow)
    }

    /// `v` and `w` after a choice, without counting its own step.
    #[inline(always)]
    fn after(&self, cycle: &Cycle<'_>, choice: u32, column: usize) -> [f64; 2] {
        let start = [cycle.values.points(cycle.component, choice, column), 0.0];
        cycle.component.edges(choice).iter().fold(start, |[v, w], edge| {
            let next = self.table[edge.to as usize];
            [v + edge.chance * next[0], w + edge.chance * next[1]]
        })
    }

    /// Fills `self.choices` with those that a node's mover may take. Returns the sign of `v` to it, and its best `v`.
    #[inline(always)]
    fn weigh(&mut self, cycle: &Cycle<'_>, task: &Task<'_>, node: &Node, chosen: u32) -> (f64, f64) {
        let (sign, choices) = match task.roles[node.mover as usize] {
            Role::Max => (1.0, node.choices.clone()),
            Role::Min => (-1.0, node.choices.clone()),
            Role::Fixed => (1.0, chosen..chosen + 1),
        };
        self.choices.clear();
        let mut best = f64::MIN;
        for choice in choices {
            let [v, w] = self.after(cycle, choice, task.column);
            self.choices.push([sign * v, w]);
            best = larger(best, sign * v);
        }
        (sign, best)
    }

    /// Updates every node once. `w` follows the longest of the choices within `near` of the best.
    fn sweep(&mut self, cycle: &Cycle<'_>, task: &Task<'_>, near: f64) -> Swept {
        let mut swept = Swept { change: 0.0, scale: 1.0, steps: 0.0 };
        for (node, &chosen) in cycle.component.nodes().zip(cycle.policy.iter()) {
            let (sign, best) = self.weigh(cycle, task, node, chosen);
            let steps = 1.0
                + self.choices.iter().map(|&[v, w]| if v >= best - near { w } else { 0.0 }).fold(0.0, larger);
            let [old, _] = std::mem::replace(&mut self.table[node.id as usize], [sign * best, steps]);
            swept.change = larger(swept.change, (sign * best - old).abs());
            swept.scale = larger(swept.scale, best.abs());
            swept.steps = larger(swept.steps, steps);
        }
        swept
    }

    /// Sets the policy to the best choices, and returns the least ε that proves the bounds, or infinity.
    fn verify(&mut self, cycle: &mut Cycle<'_>, task: &Task<'_>, scale: f64) -> f64 {
        let (mut low, mut high) = (0.0f64, f64::INFINITY);
        // Requires that `gain <= ε * fall`, where `fall` is by how much a step lowers `w`.
        let mut require = |gain: f64, fall: f64| match (gain / fall, fall > 0.0) {
            (ratio, _) if ratio.is_nan() => low = f64::INFINITY,
            (ratio, true) => low = low.max(ratio),
            (ratio, false) => high = high.min(if gain > 0.0 { -1.0 } else { ratio.abs() }),
        };
        for (index, node) in cycle.component.nodes().enumerate() {
            let (sign, best) = self.weigh(cycle, task, node, cycle.policy[index]);
            let is_fixed = task.roles[node.mover as usize] == Role::Fixed;
            let first = if is_fixed { cycle.policy[index] } else { node.choices.start };
            let chosen = self.choices.iter().position(|&[v, _]| v >= best - TIE * scale).unwrap_or(0);
            cycle.policy[index] = first + chosen as u32;

            let [v, w] = self.table[node.id as usize];
            for (choice, &[value, steps]) in (first..).zip(&self.choices) {
                let rounding = (cycle.component.edges(choice).len() + 2) as f64 * f64::EPSILON * scale;
                // No choice may gain the mover too much, and the chosen one may not lose it too much.
                let gain =
                    if choice == cycle.policy[index] { (value - sign * v).abs() } else { value - sign * v };
                require(gain + rounding, w - steps);
            }
        }
        if low <= high { low } else { f64::INFINITY }
    }
}

/// The largest of each in one sweep.
struct Swept {
    change: f64,
    /// The size of a value, and at least 1.
    scale: f64,
    steps: f64,
}

/// As `f64::max`, but a single instruction, since it need not skip a NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
