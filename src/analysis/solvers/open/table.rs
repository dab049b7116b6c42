//! The positions that the solver keeps, with what it knows of each.

use std::hash::Hash;

use super::pass::Walk;
use super::solved::Solved;
use crate::Game;
use crate::analysis::listing::positions::{Id, Positions};
use crate::analysis::listing::space::{GameSpace, Known, Space};

#[derive(Clone)]
pub(crate) struct Table<S> {
    pub(super) positions: Positions<S>,
    /// A position whose row begins with NaN is still to be solved.
    pub(super) solved: Solved,
    /// Whether some positions were not kept.
    pub(super) has_gaps: bool,
    /// Whether some positions were kept that are no checkpoints.
    pub(super) has_extras: bool,
}

/// Symmetric positions were solved in different ways, which cannot be mixed.
pub(super) struct Asymmetry;

impl<S: Clone + Eq + Hash> Table<S> {
    pub(super) fn new(solved: Solved) -> Self {
        Self { positions: Positions::new(), solved, has_gaps: false, has_extras: false }
    }

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub(super) fn get(&self, position: &S) -> Option<Known> {
        Some(self.solved.get(self.positions.find(position)?)).filter(|known| !known.row[0].is_nan())
    }

    /// Drops every position from this number on.
    pub(super) fn truncate(&mut self, len: usize) {
        self.positions.truncate(len);
        self.solved.values.truncate(len);
        self.solved.lengths.truncate(len);
    }

    /// Takes in what a walk has found: the positions that must be kept, or else `all` that have values.
    pub(super) fn keep<G: Game<State = S>>(
        &mut self,
        space: &GameSpace<'_, G>,
        walk: &Walk,
        all: bool,
    ) -> Result<(), Asymmetry> {
        self.solved.learn(walk.solved.findings());
        self.has_gaps |= space.has_skipped;
        let is_kept = |id| all || !walk.recalled.has(id) && (space.is_checkpoint(id) || walk.needed.has(id));
        let (mut kept, seats) = (Ok(()), space.seats());
        let back = |id| (seats - space.split(id).1) % seats;
        walk.done.for_each(&mut |id| {
            if !is_kept(id) {
                return;
            }
            self.has_extras |= !space.is_checkpoint(id);
            let (earlier, place) = (self.len(), self.positions.add(space.state(id)));
            if place as usize == earlier || self.solved.values.get(place, 0).is_nan() {
                self.solved.set(place, walk.solved.get(id), back(id));
            } else if !agree(&self.solved, place, walk.solved.get(id), back(id)) {
                kept = Err(Asymmetry);
            }
        });
        // A position that was needed will also stand for its twins, which need not have been.
        walk.needed.for_each(&mut |needed| {
            if !walk.done.has(needed) {
                return;
            }
            for id in space.twins(needed) {
                let place = self.positions.find(space.state(id)).filter(|_| walk.done.has(id));
                if place.is_some_and(|place| !agree(&self.solved, place, walk.solved.get(id), back(id))) {
                    kept = Err(Asymmetry);
                }
            }
        });
        kept
    }
}

/// Whether another solution of a position, once it is turned by some seats, can be mixed with the one that was kept.
#[cold]
fn agree(solved: &Solved, id: Id, mut other: Known, turn: usize) -> bool {
    let (values, kept) = (&solved.values, solved.get(id));
    values.turn(&mut other.row, turn);
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs().max(1.0);
    // Where play can stall, each of two policies may rely on the other's choices to make progress.
    let may_stall = values.columns > values.outcome_columns && kept.length.is_none();
    kept.row.iter().zip(&other.row).all(|(&a, &b)| is_near(a, b))
        && !(may_stall && kept.choice != other.choice)
}
