//! Solving a component in which positions repeat.
//!
//! `newton.rs` is quickest, but takes only the simplest shape. For the rest there are two methods, and each is given
//! more work in turn until one succeeds.
//!
//! - `policy_iteration.rs` is exact however rarely the cycle is left. It suits a component with few
//!   loop heads or a simple shape, since `elimination.rs` fills in on any other.
//! - `value_iteration.rs` suits any shape, but needs more sweeps the longer play stays in the cycle.
//!
//! Where the players can stay in the cycle for ever, `stalls.rs` adds to policy iteration.

mod elimination;
mod newton;
mod policy_iteration;
mod stalls;
mod ties;
mod value_iteration;

use super::SolveError;
use super::iteration::{MAX_ERROR, NEGLIGIBLE};
use super::lengths::Lengths;
use super::values::Values;
use super::ways_in::WaysIn;
use crate::Seat;
use crate::analysis::Resources;
use crate::analysis::floats::range_of;
use crate::analysis::listing::graph::{Component, Node};
use crate::analysis::listing::marks::Marks;
use crate::analysis::listing::memory;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;
use crate::analysis::listing::traps::Traps;
use crate::analysis::solvers::resources::WORK_PER_STATE;
use crate::draws::drawn;
use crate::teams::Teams;
use elimination::Elimination;
use newton::Newton;
use value_iteration::ValueIteration;

const MIN_WORK: u64 = 10_000_000;
/// About what the methods need for a component, beyond the component itself.
const BYTES_PER_EDGE: usize = 40;

/// Buffers and settings that serve one component after another.
pub(super) struct Cycles<'a> {
    teams: Teams,
    resources: &'a Resources,
    policy: Vec<u32>,
    steps: Values,
    elimination: Elimination,
    newton: Newton,
    traps: Traps,
    last_head: Id,
    /// The positions that must be kept with the checkpoints. Those that are left then cannot repeat, and have an obvious best choice.
    pub(super) needed: Marks,
}

/// A component that is being solved.
struct Cycle<'a> {
    component: &'a Component<'a>,
    values: &'a mut Values,
    /// A table in which to count steps.
    steps: &'a mut Values,
    /// The current choice of each node.
    policy: &'a mut Vec<u32>,
    teams: &'a Teams,
    /// The values of endless play at each node, or once if they are the same at all. It is empty if play must leave the cycle.
    drawn: Vec<f64>,
    /// How many more edges may be visited.
    work_left: u64,
}

/// Why a method stopped without an answer.
enum Stop {
    /// It needs more work than it was given, so the other method should try.
    TooSlow,
    Error(SolveError),
}

impl Cycle<'_> {
    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work_left = self.work_left.checked_sub(work as u64).ok_or(Stop::Error(SolveError::Unsettled))?;
        Ok(())
    }

    /// The size of the values in a column, and at least 1.
    fn scale(&self, column: usize) -> f64 {
        self.component.nodes().map(|node| self.values.get(node.id, column).abs()).fold(1.0, f64::max)
    }

    fn can_stall(&self) -> bool {
        !self.drawn.is_empty()
    }

    fn drawn(&self, node: usize) -> &[f64] {
        let columns = self.values.outcome_columns;
        &self.drawn[node * columns % self.drawn.len()..][..columns]
    }

    /// Whether a node's mover is `side` or a partner of it. Partners have the same payoff, and so choose as one.
    fn is_of(&self, node: &Node, side: Seat) -> bool {
        self.teams.are_together(node.mover as Seat, side)
    }

    /// The first seat of each side that has a choice to make.
    fn choosers(&self) -> Vec<Seat> {
        let is_first = |&seat: &Seat| !(0..seat).any(|earlier| self.teams.are_together(earlier, seat));
        let chooses = |&side: &Seat| {
            self.component.nodes().any(|node| self.is_of(node, side) && node.choices.len() > 1)
        };
        (0..self.values.seats).filter(is_first).filter(chooses).collect()
    }

    /// The positions outside that some choice may lead to.
    fn exits(&self) -> impl Iterator<Item = Id> + Clone {
        self.component
            .all_edges()
            .iter()
            .map(|edge| edge.to)
            .filter(|&to| self.component.index_of(to).is_none())
    }

    /// The row of each exit, and those of endless play.
    fn ending_rows(&self) -> impl Iterator<Item = &[f64]> {
        self.exits().map(|exit| self.values.row(exit)).chain(self.drawn.chunks(self.values.outcome_columns))
    }

    /// The sum of two columns, if it is the same however play leaves the cycle or stays in it.
    /// It comes with the most by which it can differ from that.
    fn constant_sum(&self, columns: [usize; 2]) -> Option<(f64, f64)> {
        let Self { component, values, .. } = self;
        let [low, high] = range_of(self.ending_rows().map(|row| row[columns[0]] + row[columns[1]]));
        let cancel = |choice| {
            values.points(component, choice, columns[0]) == -values.points(component, choice, columns[1])
        };
        let is_constant =
            high - low <= NEGLIGIBLE * self.scale(columns[0]) && component.all_choices().all(cancel);
        is_constant.then(|| (low.midpoint(high), high - low))
    }

    /// Whether the choice that a node would get outside a cycle would do as well as the policy's.
    fn is_obvious(&self, index: usize, lengths: &Lengths) -> bool {
        let (Self { component, values, .. }, node) = (self, self.component.node(index));
        let (_, obvious) = lengths.choose(component, values, node, values.first_best(component, node));
        let (chosen, payoff) =
            (self.policy[index], |choice| values.worth(component, choice, node.mover as Seat).payoff);
        // A certain result comes closer with every move, so any choice that is alike will do.
        let is_safe =
            || lengths.of(node.id).is_some() || !self.can_stall() && payoff(chosen) <= payoff(obvious);
        chosen == obvious || is_safe() && values.are_alike(component, chosen, obvious)
    }

    /// Whether at most one side chooses, or one's gain is the other's loss. Best play then always exists.
    fn has_one_objective(&self) -> bool {
        match self.choosers()[..] {
            [] | [_] => true,
            [a, b] => self.constant_sum([a, b].map(|side| self.values.payoff_column(side))).is_some(),
            _ => false,
        }
    }
}

impl<'a> Cycles<'a> {
    pub(super) fn new(teams: Teams, resources: &'a Resources) -> Self {
        Self {
            teams,
            resources,
            policy: Vec::new(),
            steps: Values::of_steps(),
            elimination: Elimination::default(),
            newton: Newton::default(),
            traps: Traps::default(),
            last_head: 0,
            needed: Marks::default(),
        }
    }

    pub(super) fn solve(
        &mut self,
        component: &Component<'_>,
        space: &dyn Space,
        values: &mut Values,
        lengths: &mut Lengths,
    ) -> Result<(), SolveError> {
        if self.newton.solve(component, values) {
            self.last_head = component.node(component.len() - 1).id;
            self.needed.set(self.last_head);
            // Newton's method leaves no ties, so the lengths cannot change its policy.
            if lengths.may_matter(component, values) {
                let policy = component.nodes().map(|node| values.first_best(component, node));
                lengths.settle(component, values, &mut Vec::from_iter(policy));
            }
            return Ok(());
        }
        memory::reserve(BYTES_PER_EDGE * component.all_edges().len(), space.len())?;
        let mut drawn = Vec::new();
        if self.traps.find(component, space.len()) {
            values.allow_endless_play();
            drawn = self.drawn(component, space, values);
        } else {
            self.guess(component, values);
        }
        let Self { teams, resources, policy, steps, elimination, needed, .. } = self;
        let (max_states, iteration) =
            (resources.work_for(component.len()), |max_sweeps| ValueIteration { max_sweeps, resources });
        let work_left = (max_states as u64).saturating_mul(WORK_PER_STATE).max(MIN_WORK);
        let cycle = &mut Cycle { component, values, steps, policy, teams, drawn, work_left };
        let ways_in = cycle.can_stall().then(|| WaysIn::of(component));
        ways_in.iter().for_each(|ways_in| stalls::guess(cycle, ways_in));

        let error = with_growing_work(|fill, sweeps| {
            elimination.limit(component, fill, max_states);
            match policy_iteration::solve(cycle, elimination, ways_in.as_ref()) {
                Err(Stop::TooSlow) => iteration(sweeps).solve(cycle),
                solved => solved,
            }
        })?;
        cycle.values.error += error;
        // A choice of another length has the same payoffs, but may differ in any other column.
        if lengths.may_matter(component, cycle.values)
            && lengths.settle(component, cycle.values, cycle.policy)
            && cycle.values.columns > cycle.values.seats
        {
            with_growing_work(|fill, sweeps| {
                elimination.limit(component, fill, max_states);
                match elimination.evaluate(cycle) {
                    Err(Stop::TooSlow) => iteration(sweeps).evaluate(cycle, None),
                    evaluated => evaluated.map(|()| 0.0),
                }
            })?;
        }
        for (index, node) in component.nodes().enumerate() {
            cycle.values.remember(node, cycle.policy[index]);
            if node.is_loop_head || space.has_surplus() && !cycle.is_obvious(index, lengths) {
                needed.set(node.id);
            }
        }
        Ok(())
    }

    /// See [`Cycle::drawn`]. The nodes can differ only in the running totals that they hold.
    fn drawn(&self, component: &Component<'_>, space: &dyn Space, values: &Values) -> Vec<f64> {
        let first = space.totals(component.node(0).id);
        let are_alike =
            !values.plays_for_scores || component.nodes().all(|node| space.totals(node.id) == first);
        let nodes = component.nodes().take(if are_alike { 1 } else { usize::MAX });
        nodes
            .flat_map(|node| drawn(&space.totals(node.id), &self.teams, values.scoring()).values().to_vec())
            .collect()
    }

    /// Makes a first policy. A loop head is guessed to be worth what the last cycle's was, since the two are often alike.
    fn guess(&mut self, component: &Component<'_>, values: &mut Values) {
        values.preload(component.all_edges().iter().map(|edge| edge.to));
        let earlier = self.last_head;
        for head in component.nodes().filter(|node| node.is_loop_head) {
            for column in 0..values.columns {
                values.row_mut(head.id)[column] = values.get(earlier, column);
            }
            self.last_head = head.id;
        }
        self.policy.clear();
        for node in component.nodes() {
            self.policy.push(values.first_best(component, node));
            values.take(component, node.id, self.policy[self.policy.len() - 1]);
        }
    }
}

/// Calls `attempt` with more fill for elimination and more sweeps for iteration, until it is not too slow.
fn with_growing_work(mut attempt: impl FnMut(usize, usize) -> Result<f64, Stop>) -> Result<f64, SolveError> {
    let (mut fill, mut sweeps) = (4usize, 400usize);
    loop {
        match attempt(fill, sweeps) {
            Ok(error) => return Ok(error),
            Err(Stop::Error(error)) => return Err(error),
            Err(Stop::TooSlow) => (fill, sweeps) = (fill.saturating_mul(16), sweeps.saturating_mul(4)),
        }
    }
}
