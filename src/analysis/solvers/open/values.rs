//! Every seat's expected share and score in every position.

use std::cmp::Ordering;

use super::SolveError;
use crate::analysis::Limit;
use crate::analysis::listing::graph::{Component, Node};
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::transitions::Edge;
use crate::{Outcome, Seat};

/// Values this close, or as close in proportion if they are above 1, count as equal.
pub(super) const TIE: f64 = 1e-13;

/// Whether a later action's value is enough to displace an earlier one's.
#[inline]
pub(super) fn beats(later: f64, earlier: f64) -> bool {
    later - earlier > TIE * earlier.abs().max(1.0)
}

/// What a seat compares its choices by.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub(super) drift: f64,
    pub(super) payoff: f64,
}

impl Worth {
    /// Any chance of a drift outweighs every payoff, so drifts are equal only in proportion.
    #[inline(always)]
    pub(super) fn compare(self, other: Self) -> Ordering {
        match self.drift - other.drift {
            lead if lead.abs() > 1e-9 * (self.drift.abs() + other.drift.abs()) => lead.total_cmp(&0.0),
            _ if beats(self.payoff, other.payoff) => Ordering::Greater,
            _ if beats(other.payoff, self.payoff) => Ordering::Less,
            _ => Ordering::Equal,
        }
    }
}

/// A row for each position. Its columns are the seats' shares, and then their scores if there are any.
///
/// Once the players are found to be able to stall, it gets a column for the chance that they do. In a game for scores two
/// more kinds follow: the chance that points are then scored without end, and for each seat its *drift*, which is the
/// chance that it gains without end less the chance that it loses so. A seat puts its drift before its score.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub(super) seats: usize,
    /// It is 0 until an outcome has shown whether there are scores.
    pub(super) columns: usize,
    /// How many of the columns an outcome fills.
    pub(super) outcome_columns: usize,
    pub(super) plays_for_scores: bool,
    /// In a table that counts steps, whether each choice counts. Otherwise it is empty.
    pub(super) is_counted: Vec<bool>,
    rows: Vec<f64>,
    /// One more than the index of the best choice, or 0 where that is the first of those within `TIE`. It may stop short.
    policy: Vec<u32>,
    /// The sum of the bounds on the error in each cycle.
    pub(super) error: f64,
    /// Whether in some cycle the seats' best responses kept changing.
    pub(super) is_unsettled: bool,
}

impl Values {
    pub(super) fn new(seats: usize) -> Self {
        Self { seats, ..Self::default() }
    }

    /// A table with one column, whose value is the expected number of steps.
    pub(super) fn of_steps() -> Self {
        Self { columns: 1, outcome_columns: 1, ..Self::new(1) }
    }

    /// How many positions there is room for.
    pub(super) fn positions(&self) -> usize {
        self.rows.len() / self.columns
    }

    #[inline]
    pub(super) fn make_room(&mut self, positions: usize) {
        if self.rows.len() < positions * self.columns {
            self.rows.resize(positions.next_multiple_of(128) * self.columns, 0.0);
        }
    }

    /// As [`Outcome::scoring`] gives it.
    pub(super) fn scoring(&self) -> (bool, bool) {
        (self.outcome_columns > self.seats, self.plays_for_scores)
    }

    pub(super) fn set_scoring(&mut self, (has_scores, plays_for_scores): (bool, bool)) {
        let columns = self.seats * if has_scores { 2 } else { 1 };
        (self.columns, self.outcome_columns, self.plays_for_scores) = (columns, columns, plays_for_scores);
    }

    pub(super) fn set_outcome(
        &mut self,
        id: Id,
        outcome: &Outcome,
        positions: usize,
    ) -> Result<(), SolveError> {
        if !outcome.suits(self.seats) || outcome.scoring() != self.scoring() {
            return Err(Limit::Outcome.into());
        }
        self.make_room(positions);
        self.row_mut(id)[..outcome.values().len()].copy_from_slice(outcome.values());
        Ok(())
    }

    /// Adds the columns for endless play, unless it has them.
    pub(super) fn allow_endless_play(&mut self) {
        let (old, new) =
            (self.columns, self.outcome_columns + if self.plays_for_scores { 2 + self.seats } else { 1 });
        if old < new {
            let positions = self.positions();
            self.rows.resize(positions * new, 0.0);
            for position in (0..positions).rev() {
                self.rows.copy_within(position * old..(position + 1) * old, position * new);
                self.rows[position * new + old..(position + 1) * new].fill(0.0);
            }
            self.columns = new;
        }
    }

    /// Fills a row for play that never ends, and is worth `drawn`. If a round of its loop has points, the row begins
    /// with their sums.
    pub(super) fn fill_endless(&self, row: &mut [f64], drawn: &[f64], has_points: bool) {
        let (outcome, extra) = row.split_at_mut(self.outcome_columns);
        extra[0] = 1.0;
        if let [_, unbounded, drifts @ ..] = extra {
            *unbounded = has_points.into();
            for (drift, points) in drifts.iter_mut().zip(&outcome[self.seats..]) {
                *drift = if has_points && points.abs() > TIE { points.signum() } else { 0.0 };
            }
        }
        outcome.copy_from_slice(drawn);
    }

    #[inline(always)]
    pub(super) fn has_drifts(&self) -> bool {
        self.columns > self.outcome_columns + 1
    }

    /// The chance that play from a position scores points without end.
    pub(super) fn unbounded(&self, id: Id) -> f64 {
        if self.has_drifts() { self.get(id, self.outcome_columns + 1) } else { 0.0 }
    }

    pub(super) fn drift_column(&self, seat: Seat) -> usize {
        self.outcome_columns + 2 + seat
    }

    pub(super) fn remember(&mut self, node: &Node, choice: u32) {
        if node.choices.len() > 1 {
            self.remember_index(node.id, choice - node.choices.start);
        }
    }

    pub(super) fn remember_index(&mut self, id: Id, index: u32) {
        self.policy.resize(self.policy.len().max(id as usize + 1), 0);
        self.policy[id as usize] = 1 + index;
    }

    /// Drops every position from this number on.
    pub(super) fn truncate(&mut self, len: usize) {
        self.rows.truncate(len * self.columns);
        self.policy.truncate(len);
    }

    /// Moves each seat's part of a row this many seats on, round the table.
    #[inline]
    pub(super) fn turn(&self, row: &mut [f64], by: Seat) {
        if by > 0 {
            let (outcome, extra) = row.split_at_mut(self.outcome_columns);
            let parts = outcome.chunks_mut(self.seats).chain(extra.get_mut(2..));
            parts.for_each(|part| part.rotate_right(by));
        }
    }

    /// The index of a position's best choice, unless it is simply the first of the best.
    pub(super) fn remembered(&self, id: Id) -> Option<usize> {
        (*self.policy.get(id as usize)? as usize).checked_sub(1)
    }

    /// What each seat maximises in a position.
    #[inline]
    pub(super) fn payoffs(&self, id: Id) -> &[f64] {
        &self.row(id)[self.payoff_column(0)..][..self.seats]
    }

    #[inline(always)]
    pub(super) fn row(&self, id: Id) -> &[f64] {
        &self.rows[id as usize * self.columns..][..self.columns]
    }

    /// The row of a table with two columns.
    #[inline(always)]
    pub(super) fn pair(&self, id: Id) -> [f64; 2] {
        self.rows.as_chunks().0[id as usize]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, id: Id) -> &mut [f64] {
        &mut self.rows[id as usize * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub(super) fn get(&self, id: Id, column: usize) -> f64 {
        self.rows[id as usize * self.columns + column]
    }

    /// The rows of a cycle's exits are seldom in the cache. Reading them in one tight loop lets the misses overlap.
    pub(super) fn preload(&self, ids: impl Iterator<Item = Id>) {
        let (rows, columns) = (&self.rows[..], self.columns);
        if rows.len() > 1 << 17 {
            std::hint::black_box(ids.fold(0, |bits, id| bits ^ rows[id as usize * columns].to_bits()));
        }
    }

    /// The column that a seat maximises.
    #[inline(always)]
    pub(super) fn payoff_column(&self, seat: Seat) -> usize {
        seat + if self.plays_for_scores { self.seats } else { 0 }
    }

    /// What a choice adds at once to a column: its points, in a column of scores.
    #[inline(always)]
    pub(super) fn points(&self, component: &Component<'_>, choice: u32, column: usize) -> f64 {
        match column.checked_sub(self.seats) {
            None => (self.is_counted.get(choice as usize) == Some(&true)).into(),
            Some(seat) if column < self.outcome_columns => component.points(choice, seat),
            Some(_) => 0.0,
        }
    }

    #[inline(always)]
    fn mean(&self, edges: &[Edge], column: usize) -> f64 {
        edges.iter().map(|edge| edge.chance * self.get(edge.to, column)).sum()
    }

    #[inline(always)]
    pub(super) fn of_choice(&self, component: &Component<'_>, choice: u32, column: usize) -> f64 {
        self.points(component, choice, column) + self.mean(component.edges(choice), column)
    }

    /// What a choice is worth to a seat.
    #[inline(always)]
    pub(super) fn worth(&self, component: &Component<'_>, choice: u32, seat: Seat) -> Worth {
        let drift =
            if self.has_drifts() { self.mean(component.edges(choice), self.drift_column(seat)) } else { 0.0 };
        Worth { drift, payoff: self.of_choice(component, choice, self.payoff_column(seat)) }
    }

    /// Whether two choices are worth the same to every seat.
    pub(super) fn are_alike(&self, component: &Component<'_>, a: u32, b: u32) -> bool {
        a == b
            || (0..self.seats)
                .all(|seat| self.worth(component, a, seat).compare(self.worth(component, b, seat)).is_eq())
    }

    /// Sets a position's row to the values of one of its choices.
    #[inline(always)]
    pub(super) fn take(&mut self, component: &Component<'_>, id: Id, choice: u32) {
        // Two columns are usual, and one pass over the edges gives both.
        if self.columns == 2 {
            let add = |[first, second]: [f64; 2], edge: &Edge| {
                let row = self.pair(edge.to);
                [first + edge.chance * row[0], second + edge.chance * row[1]]
            };
            let means = component.edges(choice).iter().fold([0.0; 2], add);
            let row = [0, 1].map(|column| self.points(component, choice, column) + means[column]);
            return self.row_mut(id).copy_from_slice(&row);
        }
        for column in 0..self.columns {
            self.rows[id as usize * self.columns + column] = self.of_choice(component, choice, column);
        }
    }

    /// The first of the mover's best choices.
    #[inline(always)]
    pub(super) fn first_best(&self, component: &Component<'_>, node: &Node) -> u32 {
        let mut best = (node.choices.start, Worth { drift: -2.0, payoff: 0.0 });
        for choice in node.choices.clone().filter(|_| node.choices.len() > 1) {
            let worth = self.worth(component, choice, node.mover as Seat);
            if worth.compare(best.1).is_gt() {
                best = (choice, worth);
            }
        }
        best.0
    }
}
