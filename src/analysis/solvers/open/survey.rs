//! Solving a whole game, by as many walks as it takes. Between them, only the checkpoints are kept.

use std::sync::{Mutex, OnceLock};

use super::pass::{self, Goal, Halt, Task, Walk};
use super::plan::Plan;
use super::solved::{Mean, Solved};
use super::table::{Asymmetry, Table};
use super::{SolveError, large_cycle, size};
use crate::Game;
use crate::analysis::listing::graph::Roots;
use crate::analysis::listing::positions::Positions;
use crate::analysis::listing::space::{GameSpace, Space};
use crate::analysis::{Answer, Limit, Resources, Workers};
use crate::sync::lock;

/// How many positions a game that keeps them all lists between two chances to save.
const POSITIONS_PER_SAVE: usize = 1 << 20;
/// After this number of positions, or of edges, it is worth asking whether the game can fit at all.
const LARGE: (usize, u64) = (2_000_000, 50_000_000);
/// Whoever limits the positions, as a hint does, wants to know sooner.
const LARGE_UNDER_LIMIT: (usize, u64) = (250_000, 5_000_000);

/// Is shown the table whenever it is fit to be saved.
pub(super) type OnPause<'a, G> =
    &'a mut dyn FnMut(&Plan<G>, &Table<<G as Game>::State>) -> Result<(), SolveError>;

pub(super) enum Ending {
    Solved(Answer),
    /// Best play scores without end. These are the starts, if the table has every position under the walk's own numbers.
    Unbounded(Option<Roots>),
    /// The game must be solved without its symmetry.
    Asymmetric,
}

pub(super) struct Survey<'a, G: Game> {
    plan: &'a Plan<G>,
    resources: &'a Resources,
    /// How many edges have been generated.
    generated: u64,
    fits: OnceLock<Result<(), Limit>>,
    /// The emptied tables of earlier walks.
    spares: Mutex<Vec<Positions<G::State>>>,
}

/// What a walk found, with the positions that its numbers stand for.
struct Found<S> {
    walk: Walk,
    positions: Positions<S>,
    has_skipped: bool,
}

impl<'a, G: Game> Survey<'a, G> {
    pub(super) fn new(plan: &'a Plan<G>, resources: &'a Resources) -> Self {
        Self { plan, resources, generated: 0, fits: OnceLock::new(), spares: Mutex::default() }
    }

    /// Adds what `table` lacks.
    pub(super) fn run(
        &mut self,
        table: &mut Table<G::State>,
        on_pause: &mut Option<OnPause<'_, G>>,
    ) -> Result<Ending, SolveError> {
        let goal = Goal::Start { values_every_action: self.plan.start.is_some() };
        let window = if on_pause.is_some() || table.len() > 0 { POSITIONS_PER_SAVE } else { usize::MAX };
        let (mut is_shuffled, mut may_flood) = (false, !self.plan.counts_repetitions);
        // Without cycles a value does not depend on the order of solving, so threads can each walk in an order of their own.
        // This is the size of the table before they began to. The limit on work would depend on their number.
        let (mut may_share, mut shared_from) = (self.resources.max_states.is_none(), None);
        for round in 0.. {
            on_pause.iter_mut().try_for_each(|on_pause| on_pause(self.plan, table))?;
            let workers =
                self.resources.workers().at_most(if shared_from.is_some() { usize::MAX } else { 1 });
            let mut lanes = Vec::new();
            lanes.resize_with(workers.threads(), OnceLock::new);
            in_lanes(&workers, &|lane| {
                let seed = (lane > 0 || is_shuffled).then_some(round << 10 | lane);
                let task = Task { goal, window, halts_at_large_cycles: may_flood, seed, ..self.task() };
                let _ = lanes[lane as usize].set(self.walk(table, task, &[]));
            });
            if lanes.iter().any(|lane| lane.get().is_some_and(|found| found.walk.is_cyclic)) {
                may_share = false;
                if let Some(len) = shared_from.take() {
                    table.truncate(len);
                    continue;
                }
            }
            for lane in lanes {
                let Some(found) = lane.into_inner() else { continue };
                self.generated = self.generated.max(found.walk.generated);
                let Found { walk, positions, has_skipped } = found;
                let mut space = self.plan.space(None);
                (space.positions, space.has_skipped) = (positions, has_skipped);
                if let Ok(Some(_)) = walk.result
                    && table.len() == 0
                    && !space.has_surplus()
                {
                    let Walk { result, solved, .. } = walk;
                    (table.positions, table.solved) = (space.positions, solved);
                    let starts = result.ok().flatten().expect("the walk has its starts");
                    let mean = mean_of(&starts, &table.solved, &table.solved);
                    return Ok(self
                        .answer(table, &mean)?
                        .map_or(Ending::Unbounded(Some(starts)), Ending::Solved));
                }
                if let Err(Halt::Failed(error)) = walk.result {
                    return Err(error);
                }
                if let Err(Asymmetry) = table.keep(&space, &walk, false) {
                    return Ok(Ending::Asymmetric);
                }
                match &walk.result {
                    Ok(Some(starts)) => {
                        let mean = mean_of(starts, &walk.solved, &table.solved);
                        return Ok(self
                            .answer(table, &mean)?
                            .map_or(Ending::Unbounded(None), Ending::Solved));
                    }
                    // A random walk that stays in one cycle so long has found no other cycle after it that is still unsolved.
                    Err(Halt::LargeCycle(id)) if is_shuffled => {
                        let root = space.state(*id).clone();
                        drop((space, walk));
                        match self.flood(table, &root)? {
                            Ok(is_solved) => (may_flood, is_shuffled) = (is_solved, is_solved),
                            Err(Asymmetry) => return Ok(Ending::Asymmetric),
                        }
                    }
                    Err(Halt::LargeCycle(_)) => is_shuffled = true,
                    _ => {
                        space.positions.truncate(0);
                        lock(&self.spares).push(space.positions);
                    }
                }
            }
            self.report(table.len(), 0)?;
            shared_from = shared_from.or(may_share.then_some(table.len()));
        }
        unreachable!("the rounds have no end")
    }

    /// Solves a large cycle, and says whether it could.
    fn flood(
        &mut self,
        table: &mut Table<G::State>,
        root: &G::State,
    ) -> Result<Result<bool, Asymmetry>, SolveError> {
        let report = |positions| self.report(positions, 0);
        let Some(unsolved) = large_cycle::solve(self.plan, table, root, self.resources, &report)? else {
            return Ok(Ok(false));
        };
        let Found { walk, positions, has_skipped } = self.walk(table, self.task(), &unsolved);
        if let Err(Halt::Failed(error)) = walk.result {
            return Err(error);
        }
        let mut space = self.plan.space(None);
        (space.positions, space.has_skipped) = (positions, has_skipped);
        Ok(table.keep(&space, &walk, false).map(|()| true))
    }

    fn task(&self) -> Task<'a> {
        Task {
            generated: self.generated,
            ..Task::new(Goal::Positions(&[]), self.plan.counts_repetitions, self.resources)
        }
    }

    /// `roots` are the task's positions, if it has that goal.
    fn walk(&self, table: &Table<G::State>, task: Task<'_>, roots: &[G::State]) -> Found<G::State> {
        let recall = |position: &G::State| table.get(position);
        let mut space = self.plan.space(Some(&recall));
        (space.has_skipped, space.recalls_only_checkpoints) = (table.has_gaps, !table.has_extras);
        lock(&self.spares).pop().into_iter().for_each(|spare| space.positions = spare);
        let roots = Vec::from_iter(roots.iter().map(|root| space.add(root)));
        let goal = if roots.is_empty() { task.goal } else { Goal::Positions(&roots) };
        let turns = if self.plan.is_symmetric { self.plan.game.seats() } else { 1 };
        let report = |listed: usize| self.report(table.len(), listed / turns);
        let walk = pass::walk(
            &mut space,
            table.solved.empty_like(),
            &Task { goal, report: &report, ..task },
            table.len() > 0,
        );
        let GameSpace { positions, has_skipped, .. } = space;
        Found { walk, positions, has_skipped }
    }

    /// Shows the progress, and fails if the game is too large.
    fn report(&self, kept: usize, listed: usize) -> Result<(), Limit> {
        if kept > self.resources.states() {
            return Err(Limit::States(self.resources.states()));
        }
        if self.resources.max_transitions.is_some_and(|most| self.generated > most) {
            return Err(Limit::Moves(self.resources.states()));
        }
        let max_states = self.resources.max_states;
        let large = if max_states.is_some() { LARGE_UNDER_LIMIT } else { LARGE };
        if kept + listed > large.0 || self.generated > large.1 {
            (*self.fits.get_or_init(|| size::require_room(&self.plan.space(None), max_states)))?;
        }
        self.resources.listed(kept.max(listed))
    }

    /// There is none if points are scored without end.
    fn answer(&self, table: &Table<G::State>, start: &Mean<'_>) -> Result<Option<Answer>, SolveError> {
        if table.len() > self.resources.states() {
            return Err(Limit::States(self.resources.states()).into());
        }
        if table.solved.has_points && !table.solved.values.plays_for_scores {
            return Err(SolveError::Totals);
        }
        Ok((!start.is_unbounded()).then(|| start.answer(table.len(), self.plan.counts_repetitions)))
    }
}

/// Runs `work` once for each of the workers' threads.
fn in_lanes(workers: &Workers<'_>, work: &(dyn Fn(u64) + Sync)) {
    workers.run(workers.threads() as u64, 1, |lanes| lanes.for_each(|(lane, _)| work(lane)));
}

/// The mean of the starts, whose numbers are those of `found`.
fn mean_of<'s>(starts: &Roots, found: &Solved, whole: &'s Solved) -> Mean<'s> {
    let mut mean = Mean::new(whole);
    starts.edges.iter().for_each(|edge| mean.add(edge.chance, &found.get(edge.to)));
    starts.points.iter().enumerate().for_each(|(seat, &points)| mean.add_points(seat, points));
    mean
}
