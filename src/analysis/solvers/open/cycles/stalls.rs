//! What policy iteration needs where the players can stay in a cycle for ever.
//!
//! Waiting changes no value in one step, so no comparison of single choices shows who wants it. A side that is worse off
//! than in endless play should stay for ever if it can, and one that is better off must make progress.

use std::collections::VecDeque;

use super::Cycle;
use crate::Seat;
use crate::analysis::solvers::open::values::Worth;
use crate::analysis::solvers::open::ways_in::WaysIn;

/// The most sweeps that make a first policy.
const MAX_FIRST_SWEEPS: usize = 1000;

/// Makes a first policy by sweeps from the values of endless play, which without dice find the best one.
pub(super) fn guess(cycle: &mut Cycle<'_>, ways_in: &WaysIn) {
    let component = cycle.component;
    for (index, node) in component.nodes().enumerate() {
        let drawn = cycle.drawn(index).to_vec();
        cycle.values.row_mut(node.id).fill(0.0);
        cycle.values.row_mut(node.id)[..drawn.len()].copy_from_slice(&drawn);
    }
    cycle.policy.clear();
    cycle.policy.extend(component.nodes().map(|node| node.choices.start));
    let (last, mut quiet) = (component.len() - 1, 0);
    // Sweeping both ways carries a value along a chain in either direction.
    for sweep in 0..MAX_FIRST_SWEEPS {
        quiet += 1;
        for index in (0..=last).map(|index| if sweep % 2 == 0 { index } else { last - index }) {
            let (node, current) = (component.node(index), &mut cycle.policy[index]);
            let best = cycle.values.first_best(component, node);
            if !cycle.values.are_alike(component, best, *current) {
                (*current, quiet) = (best, 0);
            }
            cycle.values.take(component, node.id, *current);
        }
        if quiet > 2 {
            break;
        }
    }
    cycle.choosers().into_iter().for_each(|side| _ = press_on(cycle, ways_in, side));
}

/// How a node stands for `side` against endless play.
fn against_endless(cycle: &Cycle<'_>, index: usize, side: Seat) -> std::cmp::Ordering {
    let (values, id) = (&cycle.values, cycle.component.node(index).id);
    let drift = if values.has_drifts() { values.get(id, values.drift_column(side)) } else { 0.0 };
    let endless = Worth { drift: 0.0, payoff: cycle.drawn(index)[values.payoff_column(side)] };
    Worth { drift, payoff: values.payoffs(id)[side] }.compare(endless)
}

/// Has `side` stay for ever wherever it can and would gain by that, against the others' policy. It says whether that changed any choice.
pub(super) fn stay(cycle: &mut Cycle<'_>, ways_in: &WaysIn, side: Seat) -> bool {
    let (component, values) = (cycle.component, &*cycle.values);
    let is_open = |index: usize, choice: u32| {
        let (node, chosen) = (component.node(index), cycle.policy[index]);
        let worth = |choice| values.worth(component, choice, side);
        match cycle.is_of(node, side) {
            // Only a loop without points is sure to be better than one that loses them.
            is_own if values.unbounded(node.id) > 0.0 => {
                (is_own || choice == chosen) && !component.scores(choice)
            }
            true => worth(choice).compare(worth(chosen)).is_eq(),
            false => choice == chosen,
        }
    };
    let mut escape =
        Escape::new(cycle, &|index| against_endless(cycle, index, side).is_lt(), &is_open, &|_| true);
    escape.spread(cycle, ways_in);
    let mut has_changed = false;
    for (index, node) in component.nodes().enumerate().filter(|&(index, _)| escape.needs[index] > 0) {
        if !escape.is_waiting[escape.place(cycle.policy[index])] {
            let stays = node.choices.clone().find(|&choice| escape.is_waiting[escape.place(choice)]);
            (cycle.policy[index], has_changed) = (stays.expect("the node has a way to stay"), true);
        }
    }
    has_changed
}

/// Where `side` is better off than in endless play, has it take choices that make progress whichever of their equal
/// choices the others take. It says whether that changed any.
pub(super) fn press_on(cycle: &mut Cycle<'_>, ways_in: &WaysIn, side: Seat) -> bool {
    let (component, values) = (cycle.component, &*cycle.values);
    let is_ahead = |index| {
        against_endless(cycle, index, side).is_gt() && values.unbounded(component.node(index).id) == 0.0
    };
    let is_open = |index: usize, choice| values.are_alike(component, choice, cycle.policy[index]);
    let mut escape =
        Escape::new(cycle, &is_ahead, &is_open, &|index| !cycle.is_of(component.node(index), side));
    escape.spread(cycle, ways_in);
    escape.switches.iter().for_each(|&(index, choice)| cycle.policy[index] = choice);
    !escape.switches.is_empty()
}

/// Finds the nodes of a region from which play may leave it (the attractor of all that is outside).
struct Escape {
    /// For each node, how many more of its open choices must be found to lead out. It is 0 once the node does.
    needs: Vec<u32>,
    needs_all: Vec<bool>,
    /// For each choice, whether it is open and has not been found to lead out.
    is_waiting: Vec<bool>,
    first_choice: u32,
    /// The nodes that lead out only by another choice than the policy's, with that choice.
    switches: Vec<(usize, u32)>,
}

impl Escape {
    /// A node leads out if one of its open choices may or, with `needs_all`, if each of them may.
    fn new(
        cycle: &Cycle<'_>,
        is_in_region: &dyn Fn(usize) -> bool,
        is_open: &dyn Fn(usize, u32) -> bool,
        needs_all: &dyn Fn(usize) -> bool,
    ) -> Self {
        let (nodes, choices) = (cycle.component.len(), cycle.component.all_choices());
        let (needs, needs_all) = (vec![0; nodes], (0..nodes).map(needs_all).collect());
        let mut escape = Self {
            needs,
            needs_all,
            is_waiting: vec![false; choices.len()],
            first_choice: choices.start,
            switches: Vec::new(),
        };
        for index in (0..nodes).filter(|&index| is_in_region(index)) {
            for choice in cycle.component.node(index).choices.clone().filter(|&choice| is_open(index, choice))
            {
                escape.is_waiting[(choice - choices.start) as usize] = true;
                escape.needs[index] = if escape.needs_all[index] { escape.needs[index] + 1 } else { 1 };
            }
        }
        escape
    }

    fn place(&self, choice: u32) -> usize {
        (choice - self.first_choice) as usize
    }

    fn spread(&mut self, cycle: &Cycle<'_>, ways_in: &WaysIn) {
        let (component, mut queue) = (cycle.component, VecDeque::new());
        // A switch waits until nothing else leads out, so that a policy which makes progress is left as it is.
        let push =
            |queue: &mut VecDeque<_>, needs_all: &[bool], (index, choice): (usize, u32)| match needs_all
                [index]
                || choice == cycle.policy[index]
            {
                true => queue.push_front((index, choice)),
                false => queue.push_back((index, choice)),
            };
        for (index, node) in component.nodes().enumerate().filter(|&(index, _)| self.needs[index] > 0) {
            let leads_out = |&choice: &u32| {
                component
                    .edges(choice)
                    .iter()
                    .any(|edge| component.index_of(edge.to).is_none_or(|to| self.needs[to] == 0))
            };
            node.choices
                .clone()
                .filter(leads_out)
                .for_each(|choice| push(&mut queue, &self.needs_all, (index, choice)));
        }
        while let Some((index, choice)) = queue.pop_front() {
            let place = self.place(choice);
            if self.needs[index] > 0 && std::mem::take(&mut self.is_waiting[place]) {
                self.needs[index] -= 1;
                self.switches.extend(
                    (!self.needs_all[index] && choice != cycle.policy[index]).then_some((index, choice)),
                );
                if self.needs[index] == 0 {
                    ways_in.to(index).for_each(|way| push(&mut queue, &self.needs_all, way));
                }
            }
        }
    }
}
