//! Newton's method, for a component in which every cycle passes through one position: a turn that can be lost, say.
//!
//! Under any policy, each value is then a linear function of that loop head's. One sweep takes the best choices for a
//! guess at the head's values and carries those functions along, which gives the policy's exact values as the next
//! guess. It is policy iteration in a third of the time. It leaves ties, and all else that is hard, to the other methods.

use crate::analysis::listing::graph::Component;
use crate::analysis::listing::transitions::Edge;
use crate::analysis::solvers::open::values::{TIE, Values};

const MAX_SWEEPS: usize = 8;
/// A cycle that is left more rarely than this goes to the methods that guard against underflow.
const MIN_CHANCE: f64 = 1e-100;

/// The two columns' values that come from leaving the component, the chance of leaving it, and that of reaching the head first.
type Linear = [f64; 4];
const AT_HEAD: Linear = [0.0, 0.0, 0.0, 1.0];

#[derive(Default)]
pub(super) struct Newton {
    /// For each node, its mover's column and its number of choices.
    nodes: Vec<(u32, u32)>,
    /// For each choice, what its edges out of the component give, and its number of other edges.
    choices: Vec<(Linear, u32)>,
    /// The edges that stay inside, each to an index in the component.
    edges: Vec<Edge>,
    /// For each node, whether the players can be sure to come back to the head from it.
    can_stay: Vec<bool>,
    lines: Vec<Linear>,
    /// The values of the last component's head. They are the first guess, since neighbouring cycles are often alike.
    head: [f64; 2],
}

impl Newton {
    /// Solves the component if it can, and says whether it did.
    pub(super) fn solve(&mut self, component: &Component<'_>, values: &mut Values) -> bool {
        if values.columns != 2 || values.outcome_columns != 2 || !self.load(component, values) {
            return false;
        }
        for _ in 0..MAX_SWEEPS {
            let (guess, lead) = (self.head, self.sweep());
            let [first, second, leaves, _] = self.lines[component.len() - 1];
            self.head = if leaves > MIN_CHANCE { [first / leaves, second / leaves] } else { return false };
            // No lead changes by more than the head's values do. If every one survives that, the policy is the best.
            let change = (self.head[0] - guess[0]).abs().max((self.head[1] - guess[1]).abs());
            if lead > change {
                for (node, line) in component.nodes().zip(&self.lines) {
                    values
                        .row_mut(node.id)
                        .copy_from_slice(&[0, 1].map(|column| line[column] + line[3] * self.head[column]));
                }
                return true;
            }
            if change == 0.0 {
                break;
            }
        }
        false
    }

    /// Copies the component, unless it has several loop heads or the players can stay in it for ever.
    fn load(&mut self, component: &Component<'_>, values: &Values) -> bool {
        let last = component.len() - 1;
        if component.nodes().take(last).any(|node| node.is_loop_head) {
            return false;
        }
        values.preload(component.all_edges().iter().map(|edge| edge.to));
        let Self { nodes, choices, edges, can_stay, lines, .. } = self;
        nodes.clear();
        choices.clear();
        edges.clear();
        can_stay.clear();
        can_stay.resize(last + 1, true);
        lines.resize(last + 1, AT_HEAD);
        for (index, node) in component.nodes().enumerate() {
            let mut has_way_to_stay = false;
            for choice in node.choices.clone() {
                let [mut first, mut second] = [0, 1].map(|column| values.points(component, choice, column));
                let (mut leaves, mut stays, start) = (0.0, true, edges.len());
                for &Edge { to, chance } in component.edges(choice) {
                    if let Some(inside) = component.index_of(to) {
                        edges.push(Edge { to: inside as u32, chance });
                        stays &= can_stay[inside];
                    } else {
                        let row = values.pair(to);
                        (first, second, leaves, stays) =
                            (first + chance * row[0], second + chance * row[1], leaves + chance, false);
                    }
                }
                choices.push(([first, second, leaves, 0.0], (edges.len() - start) as u32));
                has_way_to_stay |= stays;
            }
            can_stay[index] = has_way_to_stay;
            nodes.push((values.payoff_column(node.mover as usize) as u32, node.choices.len() as u32));
        }
        !can_stay[last]
    }

    /// Takes the best choices for the guess, and gives the least by which one choice led another, beyond a tie.
    fn sweep(&mut self) -> f64 {
        let Self { nodes, lines, head, .. } = self;
        let (mut choices, mut edges, mut lead) = (self.choices.iter(), &self.edges[..], f64::INFINITY);
        lines[nodes.len() - 1] = AT_HEAD;
        for (index, &(column, count)) in nodes.iter().enumerate() {
            let (column, mut best) = (column as usize % 2, (f64::MIN, AT_HEAD));
            for &(mut line, inside) in choices.by_ref().take(count as usize) {
                let own;
                (own, edges) = edges.split_at(inside as usize);
                for edge in own {
                    let next = &lines[edge.to as usize];
                    line = std::array::from_fn(|part| line[part] + edge.chance * next[part]);
                }
                let value = if column == 0 { line[0] } else { line[1] } + line[3] * head[column];
                let gap = (value - best.0).abs() - TIE * (value.abs() + 1.0);
                lead = if gap < lead { gap } else { lead };
                if value > best.0 {
                    best = (value, line);
                }
            }
            lines[index] = best.1;
        }
        lead
    }
}
