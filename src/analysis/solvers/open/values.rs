//! Every seat's expected share and score in every position.

use rustc_hash::FxHashMap;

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

/// A row for each position. Its columns are the seats' shares, and then their scores if there are any.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub(super) seats: usize,
    /// 0 until the first outcome has shown whether there are scores.
    pub(super) columns: usize,
    plays_for_scores: bool,
    /// What every step adds to a share: 0, unless the table counts steps.
    step: f64,
    rows: Vec<f64>,
    /// The index of the best action, in positions where the first of those within `TIE` may not be best.
    pub(super) best_actions: FxHashMap<Id, u32>,
    /// The sum of the bounds on the error in each cycle.
    pub(super) error: f64,
}

impl Values {
    pub(super) fn new(seats: usize) -> Self {
        Self { seats, ..Self::default() }
    }

    /// A table with one column, whose value is the expected number of steps.
    pub(super) fn of_steps() -> Self {
        Self { columns: 1, step: 1.0, ..Self::new(1) }
    }

    /// How many positions there is room for.
    pub(super) fn positions(&self) -> usize {
        self.rows.len() / self.columns
    }

    #[inline]
    pub(super) fn make_room(&mut self, positions: usize) {
        if self.rows.len() < positions * self.columns {
            self.rows.resize(positions.next_multiple_of(1024) * self.columns, 0.0);
        }
    }

    pub(super) fn set_outcome(
        &mut self,
        id: Id,
        outcome: &Outcome,
        positions: usize,
    ) -> Result<(), SolveError> {
        let kind = (outcome.values().len(), outcome.plays_for_scores());
        if self.columns == 0 {
            (self.columns, self.plays_for_scores) = kind;
        }
        if !outcome.suits(self.seats) || kind != (self.columns, self.plays_for_scores) {
            return Err(Limit::Outcome.into());
        }
        self.make_room(positions);
        self.row_mut(id).copy_from_slice(outcome.values());
        Ok(())
    }

    /// Called at the end if running totals were taken out of the positions. Who is ahead is then unknown.
    pub(super) fn account_for_totals(&mut self) -> Result<(), SolveError> {
        if !self.plays_for_scores {
            return Err(SolveError::Totals);
        }
        if self.seats > 1 {
            self.rows.chunks_mut(self.columns).for_each(|row| row[..self.seats].fill(f64::NAN));
        }
        Ok(())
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

    /// The rows of a component's exits are seldom in the cache. Reading them in one tight loop lets the misses overlap.
    pub(super) fn preload(&self, component: &Component<'_>) {
        let (rows, columns) = (&self.rows[..], self.columns);
        let rows = component.all_edges().iter().map(|edge| rows[edge.to as usize * columns].to_bits());
        std::hint::black_box(rows.fold(0, |bits, row| bits ^ row));
    }

    /// The column that a seat maximises.
    #[inline(always)]
    pub(super) fn payoff_column(&self, seat: Seat) -> usize {
        seat + if self.plays_for_scores { self.seats } else { 0 }
    }

    /// What a choice adds at once to a column: its points, in a column of scores.
    #[inline(always)]
    pub(super) fn points(&self, component: &Component<'_>, choice: u32, column: usize) -> f64 {
        column.checked_sub(self.seats).map_or(self.step, |seat| component.points(choice, seat))
    }

    #[inline(always)]
    fn mean(&self, edges: &[Edge], column: usize) -> f64 {
        edges.iter().map(|edge| edge.chance * self.get(edge.to, column)).sum()
    }

    #[inline(always)]
    pub(super) fn of_choice(&self, component: &Component<'_>, choice: u32, column: usize) -> f64 {
        self.points(component, choice, column) + self.mean(component.edges(choice), column)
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

    /// Sets a position's row to the values of the mover's first best choice, and returns that choice.
    #[inline(always)]
    pub(super) fn take_best(&mut self, component: &Component<'_>, node: &Node) -> u32 {
        let (column, mut best) = (self.payoff_column(node.mover as usize), (node.choices.start, f64::MIN));
        if node.choices.len() > 1 {
            for choice in node.choices.clone() {
                let value = self.of_choice(component, choice, column);
                if beats(value, best.1) {
                    best = (choice, value);
                }
            }
        }
        self.take(component, node.id, best.0);
        best.0
    }

    /// The expected outcome of a step with these edges, which also gives each seat these `points`.
    pub(super) fn outcome(&self, edges: &[Edge], points: &[f64]) -> Outcome {
        let points =
            |column: usize| column.checked_sub(self.seats).and_then(|seat| points.get(seat)).unwrap_or(&0.0);
        let row: smallvec::SmallVec<[f64; 8]> =
            (0..self.columns).map(|column| points(column) + self.mean(edges, column)).collect();
        let (shares, scores) = row.split_at(self.seats);
        Outcome::from_parts(shares, Some(scores), self.plays_for_scores)
    }
}
