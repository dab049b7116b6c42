//! Solving a component by [iteration](super::super::iteration), one column of its values at a time.

use super::{Cycle, Stop};
use crate::analysis::listing::graph::Node;
use crate::analysis::solvers::open::iteration::{End, Equations, Iteration, Source};
use crate::analysis::solvers::open::values::TIE;
use crate::analysis::{Resources, SolveError};

/// How many best responses each side may take, where their payoffs are unrelated.
const MAX_RESPONSES: usize = 20;

/// Whether a seat raises the column that is being iterated, lowers it, or keeps to the policy.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Max,
    Min,
    Fixed,
}

/// How much a column may take.
#[derive(Clone, Copy)]
pub(super) struct ValueIteration<'a> {
    pub(super) max_sweeps: usize,
    pub(super) resources: &'a Resources,
}

/// One column that is being iterated.
struct Task {
    column: usize,
    roles: Vec<Role>,
}

impl Task {
    /// The sign of the column to a node's mover, and the choices that it may take.
    fn choices(&self, node: &Node, chosen: u32) -> (f64, std::ops::Range<u32>) {
        match self.roles[node.mover as usize] {
            Role::Max => (1.0, node.choices.clone()),
            Role::Min => (-1.0, node.choices.clone()),
            Role::Fixed => (1.0, chosen..chosen + 1),
        }
    }
}

impl ValueIteration<'_> {
    /// Solves the cycle, and returns a bound on the error.
    pub(super) fn solve(self, cycle: &mut Cycle<'_>) -> Result<f64, Stop> {
        // A bound on the scores says nothing of a drift.
        if cycle.exits().any(|exit| cycle.values.unbounded(exit) > 0.0) {
            cycle.spend(self.max_sweeps.saturating_mul(cycle.component.all_edges().len()))?;
            return Err(Stop::TooSlow);
        }
        let (choosers, teams, seats) = (cycle.choosers(), cycle.teams, cycle.values.seats);
        let task = |cycle: &Cycle<'_>, side, others| {
            let roles = (0..seats)
                .map(|seat| if teams.are_together(seat, side) { Role::Max } else { others })
                .collect();
            Task { column: cycle.values.payoff_column(side), roles }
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
        self.evaluate(cycle, known)
    }

    /// Sets every column to the values of the policy, and returns a bound on the error. One may be `known` already, with its bound.
    pub(super) fn evaluate(self, cycle: &mut Cycle<'_>, known: Option<(usize, f64)>) -> Result<f64, Stop> {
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
                self.iterate(cycle, &Task { column, roles })?
            });
        }
        Ok(errors.into_iter().flatten().fold(0.0, f64::max))
    }

    /// Iterates one column until its error is proved small, sets the policy to its best choices, and returns the bound.
    fn iterate(self, cycle: &mut Cycle<'_>, task: &Task) -> Result<f64, Stop> {
        let (component, column, edges) = (cycle.component, task.column, cycle.component.all_edges().len());
        let signs = Vec::from_iter(component.nodes().map(|node| task.choices(node, 0).0));
        let guess = Vec::from_iter(
            component.nodes().zip(&signs).map(|(node, sign)| sign * cycle.values.get(node.id, column)),
        );
        let equations = Some(equations(cycle, task, &signs)).filter(Equations::fits);
        let mut iteration =
            Iteration::new(equations.ok_or(Stop::Error(SolveError::Unsettled))?, &guess, self.resources);
        drop(guess);
        let error = iteration.solve(self.max_sweeps.min((cycle.work_left / edges as u64) as usize + 1));
        let spent = cycle.spend(iteration.count.saturating_mul(edges));
        // A later attempt goes on from these values.
        for (index, node) in component.nodes().enumerate() {
            cycle.values.row_mut(node.id)[column] = signs[index] * iteration.value(index);
        }
        let error = error.ok_or(spent.err().unwrap_or(Stop::TooSlow))?;

        let tie = TIE * cycle.scale(column);
        for (node, chosen) in
            component.nodes().zip(cycle.policy.iter_mut()).filter(|(node, _)| node.choices.len() > 1)
        {
            let (sign, choices) = task.choices(node, *chosen);
            let worths =
                choices.map(|choice| (choice, sign * cycle.values.of_choice(component, choice, column)));
            *chosen = worths
                .reduce(|best, next| if next.1 > best.1 + tie { next } else { best })
                .map_or(*chosen, |best| best.0);
        }
        Ok(error)
    }
}

/// An equation for each node, whose unknown is its value times its sign.
fn equations(cycle: &Cycle<'_>, task: &Task, signs: &[f64]) -> Equations {
    let (component, mut equations) = (cycle.component, Equations::new());
    for (node, &chosen) in component.nodes().zip(cycle.policy.iter()) {
        let (sign, choices) = task.choices(node, chosen);
        for choice in choices {
            let (mut settled, mut stays) = (cycle.values.points(component, choice, task.column), false);
            for edge in component.edges(choice) {
                match component.index_of(edge.to) {
                    None => settled += edge.chance * cycle.values.get(edge.to, task.column),
                    Some(to) => {
                        equations.push(sign * signs[to] * edge.chance, Source::Unknown(to as u32));
                        stays = true;
                    }
                }
            }
            if settled != 0.0 || !stays {
                equations.push(sign, Source::Constant(settled));
            }
            equations.end(End::Choice);
        }
        equations.end(End::Equation);
    }
    equations
}
