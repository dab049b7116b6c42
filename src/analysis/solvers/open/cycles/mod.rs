//! Solving a component in which positions repeat.
//!
//! `newton.rs` is quickest, but takes only the simplest shape. For the rest there are two methods, and each is given
//! more work in turn until one succeeds.
//!
//! - `policy_iteration.rs` is exact however rarely the cycle is left. It suits a component with few
//!   loop heads or a simple shape, since `elimination.rs` fills in on any other.
//! - `value_iteration.rs` suits any shape, but needs more sweeps the longer play stays in the cycle.

mod anderson;
mod elimination;
mod newton;
mod policy_iteration;
mod ties;
mod value_iteration;

use super::SolveError;
use super::values::Values;
use crate::Seat;
use crate::analysis::Progress;
use crate::analysis::listing::graph::Component;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::traps::Traps;
use elimination::Elimination;
use newton::Newton;
use value_iteration::ValueIteration;

/// The most by which one cycle's values may be wrong, or as much in proportion if they are above 1.
const MAX_ERROR: f64 = 5e-10;

/// The visits to edges that one component may take, for each state that is allowed: by default about a minute.
const WORK_PER_STATE: u64 = 5000;
const MIN_WORK: u64 = 10_000_000;

/// Buffers and settings that serve one component after another.
pub(super) struct Cycles<'a> {
    max_states: usize,
    progress: &'a dyn Fn(Progress),
    policy: Vec<u32>,
    steps: Values,
    elimination: Elimination,
    iteration: ValueIteration,
    newton: Newton,
    traps: Traps,
    last_head: Id,
}

/// A component that is being solved.
struct Cycle<'a> {
    component: &'a Component<'a>,
    values: &'a mut Values,
    /// A table in which to count steps.
    steps: &'a mut Values,
    /// The current choice of each node.
    policy: &'a mut Vec<u32>,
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

    /// The seats that have a choice to make.
    fn choosers(&self) -> Vec<Seat> {
        let chooses = |&seat: &Seat| {
            self.component.nodes().any(|node| node.mover as usize == seat && node.choices.len() > 1)
        };
        (0..self.values.seats).filter(chooses).collect()
    }

    /// With two seats, the sum of a column and the other seat's, if it is the same however the cycle is left.
    /// It comes with the most by which an exit's sum differs from that.
    fn constant_sum(&self, column: usize) -> Option<(f64, f64)> {
        let Self { component, values, .. } = self;
        let other = (values.seats == 2).then_some(column ^ 1)?;
        let exits = component.all_edges().iter().filter(|edge| component.index_of(edge.to).is_none());
        let sums = exits.map(|edge| values.get(edge.to, column) + values.get(edge.to, other));
        let (low, high) = sums.fold((f64::MAX, f64::MIN), |(low, high), sum| (low.min(sum), high.max(sum)));
        let cancel =
            |choice| values.points(component, choice, column) == -values.points(component, choice, other);
        let is_constant = high - low <= MAX_ERROR / 25.0 * self.scale(column)
            && component.nodes().flat_map(|node| node.choices.clone()).all(cancel);
        is_constant.then(|| (low.midpoint(high), high - low))
    }

    /// Whether at most one seat chooses, or one's gain is the other's loss. Best play then always exists.
    fn has_one_objective(&self) -> bool {
        self.choosers().len() < 2 || self.constant_sum(self.values.payoff_column(0)).is_some()
    }
}

impl<'a> Cycles<'a> {
    pub(super) fn new(max_states: usize, progress: &'a dyn Fn(Progress)) -> Self {
        Self {
            max_states,
            progress,
            policy: Vec::new(),
            steps: Values::of_steps(),
            elimination: Elimination::default(),
            iteration: ValueIteration::default(),
            newton: Newton::default(),
            traps: Traps::default(),
            last_head: 0,
        }
    }

    /// Solves a component, unless the players can stay in it for ever.
    pub(super) fn solve(
        &mut self,
        component: &Component<'_>,
        values: &mut Values,
        positions: usize,
    ) -> Result<(), SolveError> {
        if self.newton.solve(component, values) {
            self.last_head = component.node(component.len() - 1).id;
            return Ok(());
        }
        if self.traps.find(component, positions) {
            return Err(SolveError::CanStall);
        }
        self.guess(component, values);
        let work_left = (self.max_states as u64).saturating_mul(WORK_PER_STATE).max(MIN_WORK);
        let cycle =
            &mut Cycle { component, values, steps: &mut self.steps, policy: &mut self.policy, work_left };
        let (mut fill, mut sweeps) = (4usize, 400usize);
        loop {
            self.elimination.limit(component, fill, self.max_states);
            let solved = match policy_iteration::solve(cycle, &mut self.elimination) {
                Err(Stop::TooSlow) => self.iteration.solve(cycle, sweeps, self.progress),
                solved => solved,
            };
            match solved {
                Ok(error) => {
                    cycle.values.error += error;
                    return Ok(());
                }
                Err(Stop::Error(error)) => return Err(error),
                Err(Stop::TooSlow) => (fill, sweeps) = (fill.saturating_mul(16), sweeps.saturating_mul(4)),
            }
        }
    }

    /// Makes a first policy. A loop head is guessed to be worth what the last cycle's was, since the two are often alike.
    fn guess(&mut self, component: &Component<'_>, values: &mut Values) {
        values.preload(component);
        let earlier = self.last_head;
        for head in component.nodes().filter(|node| node.is_loop_head) {
            for column in 0..values.columns {
                values.row_mut(head.id)[column] = values.get(earlier, column);
            }
            self.last_head = head.id;
        }
        self.policy.clear();
        self.policy.extend(component.nodes().map(|node| values.take_best(component, node)));
    }
}
