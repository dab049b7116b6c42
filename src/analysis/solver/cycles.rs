//! Every seat's expected share in every position, worked out one component at a time.
//!
//! Where positions repeat this is policy iteration: fix a choice everywhere, find what those
//! choices are worth, and improve them until nothing improves. The usual test, that a sweep has
//! changed little, says nothing of the error in a game that rarely ends. So a policy is evaluated
//! with bounds on both sides (Quatmann and Katoen's sound value iteration), which close in a
//! single sweep when all loops pass through one position.

use crate::analysis::SolveError;
use crate::analysis::graph::{Component, Edge, Node};
use crate::analysis::positions::Id;

/// Shares this close count as equal.
const TIE: f64 = 1e-13;
/// The most by which an evaluation may be wrong.
const PRECISION: f64 = 1e-14;
/// After this number of rounds in which both seats improve at once, they take turns, which cannot cycle
/// if one's gain is the other's loss.
const SIMULTANEOUS_ROUNDS: usize = 20;
const MAX_ROUNDS: usize = 2000;
/// The most updates of a position that one component may take: about a minute.
const MAX_UPDATES: u64 = 2_000_000_000;

/// Whether a later action's share is enough to displace an earlier one's.
#[inline]
pub(super) fn beats(later: f64, earlier: f64) -> bool {
    later > earlier + TIE
}

#[derive(Clone)]
pub(super) struct Values {
    seats: usize,
    /// For each position, each seat's share, and then the chance that those shares account for:
    /// 1, except while its component is being evaluated.
    rows: Vec<f64>,
    /// The choice at each position of the current component.
    policy: Vec<u32>,
    last_head: Id,
}

impl Values {
    pub(super) fn new(seats: usize) -> Self {
        Self { seats, rows: Vec::new(), policy: Vec::new(), last_head: 0 }
    }

    pub(super) fn make_room(&mut self, positions: usize) {
        self.rows.resize(positions * (self.seats + 1), 0.0);
    }

    #[inline]
    pub(super) fn shares(&self, id: Id) -> &[f64] {
        &self.rows[id as usize * (self.seats + 1)..][..self.seats]
    }

    #[inline]
    fn row(&mut self, id: Id) -> &mut [f64] {
        &mut self.rows[id as usize * (self.seats + 1)..][..=self.seats]
    }

    pub(super) fn set(&mut self, id: Id, shares: &[f64]) {
        let row = self.row(id);
        row.fill(1.0);
        row[..shares.len()].copy_from_slice(shares);
    }

    #[inline(always)]
    pub(super) fn expected(&self, edges: &[Edge], seat: usize) -> f64 {
        edges.iter().map(|edge| edge.chance * self.rows[edge.to as usize * (self.seats + 1) + seat]).sum()
    }

    /// Sets a position's row to the mean of those that `edges` lead to.
    #[inline(always)]
    fn update(&mut self, id: Id, edges: &[Edge]) {
        if self.seats == 2 {
            // The usual case, in one pass and with the sums in registers.
            let rows = self.rows.as_chunks_mut::<3>().0;
            let add = |sum: [f64; 3], edge: &Edge| {
                std::array::from_fn(|lane| sum[lane] + edge.chance * rows[edge.to as usize][lane])
            };
            rows[id as usize] = edges.iter().rfold([0.0; 3], add);
        } else {
            for lane in 0..=self.seats {
                self.row(id)[lane] = self.expected(edges, lane);
            }
        }
    }

    #[inline(always)]
    fn best(&self, component: &Component<'_>, node: &Node) -> u32 {
        let mut best = (node.choices.start, f64::MIN);
        if node.choices.len() > 1 {
            for choice in node.choices.clone() {
                let share = self.expected(component.edges(choice), node.mover as usize);
                if beats(share, best.1) {
                    best = (choice, share);
                }
            }
        }
        best.0
    }

    /// Solves a component of running games, from which the players cannot avoid leaving.
    pub(super) fn solve(&mut self, component: &Component<'_>) -> Result<(), SolveError> {
        // Without a cycle this first greedy sweep is already exact.
        // Its guess for a loop head is what the last one came to, which is often a near relative.
        for head in component.nodes().filter(|node| node.is_loop_head) {
            let width = self.seats + 1;
            let guess = std::mem::replace(&mut self.last_head, head.id) as usize * width;
            self.rows.copy_within(guess..guess + width, head.id as usize * width);
        }
        self.policy.clear();
        for node in component.nodes() {
            let choice = self.best(component, node);
            self.update(node.id, component.edges(choice));
            self.policy.push(choice);
        }
        if !component.is_cyclic() {
            return Ok(());
        }

        let mut updates = MAX_UPDATES;
        for round in 0..MAX_ROUNDS {
            self.evaluate(component, &mut updates)?;
            let improved = if round < SIMULTANEOUS_ROUNDS {
                self.improve(component, None)
            } else {
                (0..self.seats as u32).any(|seat| self.improve(component, Some(seat)))
            };
            if !improved {
                return Ok(());
            }
        }
        Err(SolveError::Unstable)
    }

    /// Finds what the policy is worth.
    fn evaluate(&mut self, component: &Component<'_>, updates: &mut u64) -> Result<(), SolveError> {
        let seats = self.seats;
        let heads = || component.nodes().filter(|node| node.is_loop_head).map(|node| node.id);
        let heads: smallvec::SmallVec<[Id; 8]> = heads().collect();
        heads.iter().for_each(|&head| self.row(head).fill(0.0));
        loop {
            *updates = updates.checked_sub(self.policy.len() as u64).ok_or(SolveError::Unsettled)?;
            let mut unaccounted = 0.0f64;
            for (index, node) in component.nodes().enumerate() {
                self.update(node.id, component.edges(self.policy[index]));
                unaccounted = unaccounted.max(1.0 - self.row(node.id)[seats]);
            }

            // The games not accounted for are at some loop head, so what they are worth lies
            // between the least and the most that a head has made of its games so far.
            let bounds = |seat| {
                heads.iter().fold((1.0f64, 0.0f64), |(low, high), &head| {
                    match self.rows[head as usize * (seats + 1) + seats] {
                        0.0 => (0.0, 1.0),
                        accounted => (
                            low.min(self.shares(head)[seat] / accounted),
                            high.max(self.shares(head)[seat] / accounted),
                        ),
                    }
                })
            };
            let bounds: smallvec::SmallVec<[_; 8]> = (0..seats).map(bounds).collect();
            if bounds.iter().all(|(low, high)| unaccounted * (high - low) <= PRECISION) {
                for node in component.nodes() {
                    let row = self.row(node.id);
                    let rest = 1.0 - std::mem::replace(&mut row[seats], 1.0);
                    row.iter_mut()
                        .zip(&bounds)
                        .for_each(|(share, (low, high))| *share += rest * low.midpoint(*high));
                }
                return Ok(());
            }
        }
    }

    /// Switches to better choices, for one seat or for all, and says whether anything changed.
    fn improve(&mut self, component: &Component<'_>, only: Option<u32>) -> bool {
        let mut changed = false;
        for (index, node) in component.nodes().enumerate() {
            let old = self.policy[index];
            let new =
                if only.is_none_or(|seat| seat == node.mover) { self.best(component, node) } else { old };
            if new != old {
                // A tie matters too if it changes what others get, but only a gain is sure to end.
                let gain = |seat| {
                    self.expected(component.edges(new), seat) - self.expected(component.edges(old), seat)
                };
                let matters = match only {
                    Some(seat) => gain(seat as usize) > TIE,
                    None => (0..self.seats).any(|seat| gain(seat).abs() > TIE),
                };
                if matters {
                    (self.policy[index], changed) = (new, true);
                }
            }
            if changed {
                self.update(node.id, component.edges(self.policy[index]));
            }
        }
        changed
    }
}
