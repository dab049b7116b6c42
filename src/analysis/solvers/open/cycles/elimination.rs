//! The exact values of one policy in a cycle, by state elimination.
//!
//! This is sparse Gaussian elimination in the manner of Grassmann, Taksar and Heyman: a chance is never
//! found by subtracting from 1, so nothing cancels even if the cycle is left once in 10¹⁰⁰ rounds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Cycle, Stop};
use crate::analysis::SolveError;
use crate::analysis::listing::graph::Component;
use crate::analysis::listing::limit::MAX_INDEXED_STATES;
use crate::analysis::listing::transitions::Edge;
use crate::analysis::solvers::open::values::Values;

/// Below this, a chance of leaving has lost digits to underflow.
const MIN_CHANCE: f64 = 1e-290;

/// Nodes are eliminated in the component's order, and named here by their index in it.
///
/// An eliminated node has a chance of leaving the component before it reaches a later node, and an edge to
/// each later node that it may reach first. Its row of values holds the part that comes from leaving.
#[derive(Default)]
pub(super) struct Elimination {
    /// For each eliminated node: its chance of leaving, and its range of `edges`.
    reduced: Vec<(f64, [u32; 2])>,
    edges: Vec<Edge>,
    /// The edges of the node that is being eliminated: a chance for each node, and those nodes that have one.
    chances: Vec<f64>,
    targets: BinaryHeap<Reverse<u32>>,
    max_edges: usize,
    max_work: usize,
}

impl Elimination {
    /// Allows each node about `fill` edges on average.
    pub(super) fn limit(&mut self, component: &Component<'_>, fill: usize, max_states: usize) {
        self.max_edges =
            fill.saturating_mul(component.len() + 250).min(max_states.clamp(100_000, MAX_INDEXED_STATES) * 4);
        self.max_work = fill.saturating_mul(component.all_edges().len() + 2500);
    }

    /// Sets every node's row to the values of the policy.
    pub(super) fn evaluate(&mut self, cycle: &mut Cycle<'_>) -> Result<(), Stop> {
        self.reduced.clear();
        self.edges.clear();
        self.targets.clear();
        self.chances.clear();
        self.chances.resize(cycle.component.len(), 0.0);
        let mut work = 0;
        // With two columns, which is usual, the compiler keeps the sums in registers.
        let eliminated = match cycle.values.columns {
            2 => self.eliminate_all(cycle, &mut [0.0; 2], &mut work),
            columns => self.eliminate_all(cycle, &mut vec![0.0; columns], &mut work),
        };
        cycle.spend(work).and(eliminated)
    }

    #[inline(always)]
    fn eliminate_all(
        &mut self,
        cycle: &mut Cycle<'_>,
        sums: &mut [f64],
        work: &mut usize,
    ) -> Result<(), Stop> {
        let component = cycle.component;
        for (index, node) in component.nodes().enumerate() {
            let (values, choice) = (&*cycle.values, cycle.policy[index]);
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum = values.points(component, choice, column);
            }
            let mut leaves = 0.0;
            for &Edge { to, chance } in component.edges(choice) {
                match component.index_of(to) {
                    None => leaves += chance,
                    Some(earlier) if earlier < index => leaves += self.substitute(earlier, chance, work),
                    Some(later) => {
                        self.add_edge(later as u32, chance);
                        continue;
                    }
                }
                add_row(sums, chance, values, to);
            }
            *work += component.edges(choice).len();

            // A substitution can bring in edges to nodes that were eliminated since.
            let mut has_self_loop = false;
            while let Some(&Reverse(target)) = self.targets.peek().filter(|target| target.0 as usize <= index)
            {
                self.targets.pop();
                let (target, chance) = (target as usize, std::mem::take(&mut self.chances[target as usize]));
                if target == index {
                    has_self_loop = true;
                } else {
                    leaves += self.substitute(target, chance, work);
                    add_row(sums, chance, values, component.node(target).id);
                }
            }
            let first = self.edges.len();
            for Reverse(to) in self.targets.drain() {
                self.edges.push(Edge { to, chance: std::mem::take(&mut self.chances[to as usize]) });
            }
            if has_self_loop {
                let total = leaves + self.edges[first..].iter().map(|edge| edge.chance).sum::<f64>();
                if total >= MIN_CHANCE {
                    self.edges[first..].iter_mut().for_each(|edge| edge.chance /= total);
                    sums.iter_mut().chain([&mut leaves]).for_each(|sum| *sum /= total);
                } else {
                    // To the other nodes, reaching this one is as good as leaving.
                    sums.copy_from_slice(&never_left(cycle, index, sums.to_vec())?);
                    leaves = 1.0;
                }
            }
            cycle.values.row_mut(node.id)[..sums.len()].copy_from_slice(sums);
            self.reduced.push((leaves, [first as u32, self.edges.len() as u32]));
            if self.edges.len() > self.max_edges || *work > self.max_work {
                return Err(Stop::TooSlow);
            }
        }

        let values = &mut *cycle.values;
        // Back substitution: the last node has no edges left, so its row is already complete.
        for (node, &(_, [first, end])) in component.nodes().zip(&self.reduced).rev() {
            sums.copy_from_slice(&values.row(node.id)[..sums.len()]);
            for edge in &self.edges[first as usize..end as usize] {
                add_row(sums, edge.chance, values, component.node(edge.to as usize).id);
            }
            values.row_mut(node.id)[..sums.len()].copy_from_slice(sums);
        }
        Ok(())
    }

    /// Replaces an edge to an eliminated node by that node's own edges, and returns the chance of leaving by it.
    #[inline(always)]
    fn substitute(&mut self, node: usize, chance: f64, work: &mut usize) -> f64 {
        let (leaves, [first, end]) = self.reduced[node];
        for index in first..end {
            let edge = self.edges[index as usize];
            self.add_edge(edge.to, chance * edge.chance);
        }
        *work += (end - first) as usize;
        chance * leaves
    }

    #[inline(always)]
    fn add_edge(&mut self, to: u32, chance: f64) {
        let sum = &mut self.chances[to as usize];
        if *sum == 0.0 && chance > 0.0 {
            self.targets.push(Reverse(to));
        }
        *sum += chance;
    }
}

/// The row of a node to which play always comes back. `row` has the sums of one round.
#[cold]
fn never_left(cycle: &Cycle<'_>, root: usize, mut row: Vec<f64>) -> Result<Vec<f64>, Stop> {
    let (component, mut has_points) = (cycle.component, false);
    let (mut seen, mut waiting) = (FxHashSet::from_iter([root]), vec![root]);
    while let Some(choice) = waiting.pop().map(|index| cycle.policy[index]) {
        has_points |= component.scores(choice);
        for edge in component.edges(choice) {
            // If there is a way out after all, its chance was too small for a float.
            let next = component.index_of(edge.to).ok_or(Stop::Error(SolveError::Unsettled))?;
            waiting.extend(seen.insert(next).then_some(next));
        }
    }
    if cycle.values.is_counted.is_empty() {
        cycle.values.fill_endless(&mut row, cycle.drawn(root), has_points);
    } else if row[0] > 0.0 {
        row[0] = 1e100;
    }
    Ok(row)
}

#[inline(always)]
fn add_row(sums: &mut [f64], chance: f64, values: &Values, id: u32) {
    for (column, sum) in sums.iter_mut().enumerate() {
        *sum += chance * values.get(id, column);
    }
}
