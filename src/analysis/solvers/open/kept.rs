//! Answering for any position, from those that were kept.

use std::sync::RwLock;

use super::pass::{self, Goal, Task};
use super::plan::Plan;
use super::solved::Mean;
use super::table::Table;
use crate::analysis::Resources;
use crate::analysis::listing::space::{Known, represent};
use crate::draws::{take_totals, without_totals};
use crate::{Game, Seat, sync};

/// Positions that are kept outside the memory.
pub(super) trait Store<S>: Send + Sync {
    fn find(&self, position: &S) -> Option<Known>;

    /// What is wrong with it, once a position could not be read.
    fn damage(&self) -> Option<&str>;
}

pub(super) struct Kept<G: Game> {
    pub(super) plan: Plan<G>,
    pub(super) table: Table<G::State>,
    pub(super) store: Option<Box<dyn Store<G::State>>>,
    /// The positions that were lately worked out again, or read from the store.
    cache: RwLock<Table<G::State>>,
    resources: Resources,
}

impl<G: Game> Kept<G> {
    pub(super) fn new(
        plan: Plan<G>,
        table: Table<G::State>,
        store: Option<Box<dyn Store<G::State>>>,
        resources: &Resources,
    ) -> Self {
        let cache = RwLock::new(Table::new(table.solved.empty_like()));
        let resources =
            Resources { max_states: resources.max_states, threads: Some(1), ..Resources::default() };
        Self { plan, table, store, cache, resources }
    }

    pub(super) fn mean(&self) -> Mean<'_> {
        Mean::new(&self.table.solved)
    }

    pub(super) fn without_totals(&self, state: &G::State) -> G::State {
        if self.plan.takes_totals { without_totals(&self.plan.game, state) } else { state.clone() }
    }

    /// The position that stands for a state, and the seat of the state that is its first.
    #[inline]
    pub(super) fn position(
        &self,
        mut state: G::State,
        totals: &mut dyn FnMut(Seat, f64),
    ) -> (G::State, Seat) {
        if self.plan.takes_totals {
            take_totals(&self.plan.game, &mut state, totals);
        }
        let first = represent(&self.plan.game, self.plan.is_symmetric, &mut state, 0);
        (state, first)
    }

    /// Adds a state to a mean, and says whether it can occur.
    pub(super) fn add(&self, mean: &mut Mean<'_>, state: G::State, chance: f64) -> bool {
        let (position, first) =
            self.position(state, &mut |seat, total| mean.add_points(seat, chance * total));
        let Some(mut known) = self.find(&position) else { return false };
        self.table.solved.values.turn(&mut known.row, first);
        mean.add(chance, &known);
        true
    }

    pub(super) fn find(&self, position: &G::State) -> Option<Known> {
        if !self.table.has_gaps && self.store.is_none() {
            return self.table.get(position);
        }
        let cached = sync::read(&self.cache).get(position);
        cached.or_else(|| self.table.get(position)).or_else(|| self.work_out(position))
    }

    /// Solves the rest of a turn, and keeps all of its positions for a while.
    #[cold]
    fn work_out(&self, position: &G::State) -> Option<Known> {
        let cache = sync::read(&self.cache);
        let recall = |position: &G::State| {
            let may_be_kept = self.table.has_extras || self.plan.game.is_checkpoint(position);
            let kept = || self.table.get(position).or_else(|| self.store.as_ref()?.find(position));
            cache.get(position).or_else(|| may_be_kept.then(kept)?)
        };
        let mut space = self.plan.space(Some(&recall));
        let root = space.add(position);
        let task = Task::new(Goal::Turn(root), self.plan.counts_repetitions, &self.resources);
        let walk = pass::walk(&mut space, self.table.solved.empty_like(), &task, true);
        walk.result
            .as_ref()
            .ok()
            .filter(|_| self.store.as_ref().is_none_or(|store| store.damage().is_none()))?;
        let mut listed = self.plan.space(None);
        listed.positions = space.positions;
        drop(cache);
        let mut cache = sync::write(&self.cache);
        if cache.len() > self.resources.small().states() {
            cache.truncate(0);
        }
        // The walk has made no choice that another could contradict.
        let _ = cache.keep(&listed, &walk, true);
        Some(walk.solved.get(root))
    }
}
