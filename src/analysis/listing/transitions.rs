//! The choices of the positions that are being worked on, and the edges of each.

use std::ops::Range;

use super::limit::MAX_WAYS;
use super::limit::max_transitions;
use super::positions::Id;
use crate::Seat;
use crate::analysis::Limit;

/// Packed, since a large cycle's memory is mostly edges.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed(4))]
pub(crate) struct Edge {
    pub(crate) to: Id,
    pub(crate) chance: f64,
}

/// A stack of choices. A choice is an action, or a random seat's pick among its actions.
pub(crate) struct Transitions {
    seats: usize,
    pub(crate) edges: Vec<Edge>,
    /// Choice `c` has the edges from `bounds[c]` to `bounds[c + 1]`.
    bounds: Vec<u32>,
    /// For each choice and seat, the points that it adds to a running total, on average. It may stop short.
    points: Vec<f64>,
    /// Whether any choice has ever had points.
    pub(crate) has_points: bool,
    max_states: usize,
    /// How many edges have been generated, and how many may be.
    pub(crate) generated: u64,
    max_generated: u64,
    /// For merging: a hash table of indices of edges.
    recent: Vec<u32>,
}

impl Transitions {
    pub(crate) fn new(seats: usize, max_states: usize) -> Self {
        Self {
            seats,
            edges: Vec::new(),
            bounds: vec![0],
            points: Vec::new(),
            has_points: false,
            max_states,
            generated: 0,
            max_generated: max_transitions(max_states),
            recent: Vec::new(),
        }
    }

    /// The number of finished choices, which is the index of the one being built.
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// The indices of the edges of some choices.
    #[inline]
    pub(crate) fn edge_range(&self, choices: &Range<u32>) -> Range<u32> {
        self.bounds[choices.start as usize]..self.bounds[choices.end as usize]
    }

    #[inline]
    pub(crate) fn edges(&self, choice: u32) -> &[Edge] {
        let bounds = &self.bounds[choice as usize..];
        &self.edges[bounds[0] as usize..bounds[1] as usize]
    }

    #[inline]
    pub(crate) fn points(&self, choice: u32, seat: Seat) -> f64 {
        self.points.get(choice as usize * self.seats + seat).copied().unwrap_or(0.0)
    }

    /// Whether a choice has points for any seat.
    #[inline]
    pub(crate) fn scores(&self, choice: u32) -> bool {
        self.has_points && (0..self.seats).any(|seat| self.points(choice, seat) != 0.0)
    }

    /// Adds to the points of a choice that is not yet finished. No later one has any.
    #[inline]
    pub(crate) fn add_points(&mut self, choice: u32, seat: Seat, points: f64) {
        let first = choice as usize * self.seats;
        self.points.resize(first + self.seats, 0.0);
        self.points[first + seat] += points;
        self.has_points = true;
    }

    /// Adds the edges of one action, by which time this number of states has been found.
    #[inline(always)]
    pub(crate) fn push_action(&mut self, edges: &[Edge], states: usize) -> Result<(), Limit> {
        if edges.len() > 8 {
            self.push_merged(edges);
        } else {
            edges.iter().for_each(|&edge| self.edges.push(edge));
        }
        self.generated += edges.len() as u64;
        let has_room =
            self.generated < self.max_generated && self.edges.len() <= 8 * MAX_WAYS.max(self.max_states);
        let limit = if states > self.max_states { Limit::States } else { Limit::Moves };
        if states <= self.max_states && has_room { Ok(()) } else { Err(limit(self.max_states)) }
    }

    #[inline]
    pub(crate) fn end_choice(&mut self) {
        self.bounds.push(self.edges.len() as u32);
    }

    /// Drops every choice from this one on.
    #[inline]
    pub(crate) fn truncate(&mut self, choice: u32) {
        self.edges.truncate(self.bounds[choice as usize] as usize);
        self.bounds.truncate(choice as usize + 1);
        self.points.truncate(choice as usize * self.seats);
    }

    /// Merges edges that lead to the same position, as the throws of several dice do.
    fn push_merged(&mut self, edges: &[Edge]) {
        let slots = (2 * edges.len()).next_power_of_two();
        self.recent.clear();
        self.recent.resize(slots, u32::MAX);
        for &edge in edges {
            let mut slot = (edge.to.wrapping_mul(0x9e37_79b9) >> (32 - slots.ilog2())) as usize;
            while self.edges.get(self.recent[slot] as usize).is_some_and(|earlier| earlier.to != edge.to) {
                slot = (slot + 1) & (slots - 1);
            }
            match self.edges.get_mut(self.recent[slot] as usize) {
                Some(earlier) => earlier.chance += edge.chance,
                None => {
                    self.recent[slot] = self.edges.len() as u32;
                    self.edges.push(edge);
                }
            }
        }
    }
}
