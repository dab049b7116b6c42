//! Solving a large cycle of checkpoints, with all that it leads to, in little memory and on every thread.
//!
//! Its checkpoints are listed breadth first, and each turn is kept only as a packed equation. That needs a game in which one
//! number gives a position's whole row. Any other game, and any cycle that iteration cannot bound, is left to the ordinary walk.

mod gauge;
mod turns;

use std::hash::Hash;
use std::sync::{Mutex, RwLock};

use super::SolveError;
use super::iteration::{Equations, Iteration, Source};
use super::plan::Plan;
use super::table::Table;
use crate::Game;
use crate::analysis::crew::Crew;
use crate::analysis::listing::memory;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::{GameSpace, Space};
use crate::analysis::{Limit, Resources};
use crate::sync::{self, lock};
use gauge::Gauge;
use turns::{Stop, Turns};

/// A thread lists this number of turns at a time, and new checkpoints are numbered after each wave of batches.
const BATCH: usize = 128;
const WAVE: usize = 1 << 15;
const MAX_SWEEPS: usize = 1500;

/// Some turns, whose unknowns are numbered within the batch.
struct Batch<S> {
    equations: Equations,
    /// For each unknown, its number in the cycle.
    numbers: Vec<u32>,
    /// The unknowns that have no number yet, and their positions.
    new: (Vec<u32>, Vec<S>),
    gauge: Gauge,
}

type Listed<S> = Result<Batch<S>, Stop>;

/// The checkpoints from `start` to `end` in the table, whose turns are listed at the same time.
struct Wave<S> {
    start: usize,
    end: usize,
    batches: Vec<Mutex<Option<Listed<S>>>>,
    /// The equations of the wave before, with the numbers of their unknowns. One thread joins them to the rest meanwhile.
    earlier: Vec<(Equations, Vec<u32>)>,
}

impl<S: Clone + Eq + Hash> Wave<S> {
    /// Numbers the checkpoints that this wave has found, and becomes the next. The cycle's own are those from `first` on.
    fn advance(&mut self, table: &mut Table<S>, first: usize, gauge: &mut Gauge) -> Result<(), Stop> {
        self.earlier.clear();
        for batch in self.batches.drain(..).filter_map(|batch| lock(&batch).take()) {
            let Batch { equations, mut numbers, new: (unknowns, positions), gauge: read } = batch?;
            table
                .positions
                .add_all(&positions, |index, id| numbers[unknowns[index] as usize] = id - first as Id);
            self.earlier.push((equations, numbers));
            gauge.merge(&read);
        }
        (self.start, self.end) = (self.end, table.len().min(self.end + WAVE));
        self.batches.resize_with((self.end - self.start).div_ceil(BATCH), Mutex::default);
        if gauge.holds() { Ok(()) } else { Err(Stop::Unsuited) }
    }
}

/// Adds `root` and every checkpoint that follows it to the table, unless this method does not suit them.
///
/// It gives those that it has left unsolved, since their results may be certain and it does not count their moves.
pub(super) fn solve<G: Game>(
    plan: &Plan<G>,
    table: &mut Table<G::State>,
    root: &G::State,
    resources: &Resources,
    report: &dyn Fn(usize) -> Result<(), Limit>,
) -> Result<Option<Vec<G::State>>, SolveError> {
    let first = table.len();
    let solved = list(plan, table, root, resources, report).and_then(|(equations, gauge)| {
        memory::reserve(equations.bytes_to_solve(), table.len())?;
        iterate(equations, gauge, table, first, resources)
    });
    match solved {
        Ok(unsolved) => Ok(Some(unsolved.iter().map(|&id| table.positions.state(id).clone()).collect())),
        Err(Stop::Limit(limit)) => Err(limit.into()),
        Err(Stop::Unsuited) => {
            table.truncate(first);
            Ok(None)
        }
    }
}

fn list<G: Game>(
    plan: &Plan<G>,
    table: &mut Table<G::State>,
    root: &G::State,
    resources: &Resources,
    report: &dyn Fn(usize) -> Result<(), Limit>,
) -> Result<(Equations, Gauge), Stop> {
    let blank = Gauge::new(&table.solved.values, &plan.space(None).teams(), plan.is_symmetric)
        .ok_or(Stop::Unsuited)?;
    let first = table.len();
    table.positions.add(root);
    let wave = Wave { start: first, end: first, batches: Vec::new(), earlier: Vec::new() };
    let (shared, equations) = (RwLock::new((table, wave)), Mutex::new(Equations::new()));
    let (mut gauge, mut verdict, scratch) = (blank.clone(), Ok(()), Mutex::new(Vec::new()));
    let mut plan_wave = || {
        let (table, wave) = &mut *sync::write(&shared);
        verdict = wave.advance(table, first, &mut gauge).and_then(|()| Ok(report(table.len())?));
        (verdict.is_ok() && wave.batches.len() + wave.earlier.len() > 0).then_some(1 + wave.batches.len())
    };
    Crew::run(resources.workers().threads(), &mut plan_wave, &|job, _| {
        let (table, wave) = &*sync::read(&shared);
        let Some(number) = job.checked_sub(1) else {
            return wave.earlier.iter().for_each(|(batch, numbers)| lock(&equations).append(batch, numbers));
        };
        let spare = lock(&scratch).pop();
        let (mut space, mut turns) =
            spare.unwrap_or_else(|| (plan.space(None), Turns::new(plan.game.seats())));
        let ids = (wave.start + number * BATCH..wave.end).take(BATCH).map(|id| id as Id);
        *lock(&wave.batches[number]) =
            Some(list_batch(&mut space, &mut turns, (table, first), ids, blank.clone()));
        lock(&scratch).push((space, turns));
    });
    verdict?;
    let equations = equations.into_inner().ok().filter(Equations::fits).ok_or(Stop::Unsuited)?;
    Ok((equations, gauge))
}

/// The cycle's own checkpoints are those of the table from `first` on.
fn list_batch<G: Game>(
    space: &mut GameSpace<'_, G>,
    turns: &mut Turns,
    (table, first): (&Table<G::State>, usize),
    checkpoints: impl Iterator<Item = Id>,
    mut gauge: Gauge,
) -> Listed<G::State> {
    memory::check(table.len())?;
    space.positions.truncate(0);
    turns.clear();
    for id in checkpoints {
        let root = space.add(table.positions.state(id));
        turns.list(space, root, &mut gauge)?;
    }
    let exits = Vec::from_iter(turns.exits().iter().map(|&exit| space.state(exit).clone()));
    let mut places = Vec::with_capacity(exits.len());
    table.positions.find_all(&exits, |_, place| places.push(place));
    table.solved.values.preload(places.iter().flatten().copied().filter(|&id| (id as usize) < first));
    let (mut numbers, mut new, mut targets) = (Vec::new(), (Vec::new(), Vec::new()), Vec::new());
    for ((&exit, position), place) in turns.exits().iter().zip(exits).zip(places) {
        let target = match place {
            Some(id) if (id as usize) < first => Source::Constant(
                gauge.read(table.solved.values.row(id), table.solved.lengths.of(id).is_some()),
            ),
            _ => {
                new.extend(place.is_none().then_some((numbers.len() as u32, position)));
                numbers.push(place.map_or(0, |id| id - first as Id));
                Source::Unknown(numbers.len() as u32 - 1)
            }
        };
        targets.push((gauge.sign(space.split(exit).1), target));
    }
    Ok(Batch { equations: turns.equations(&targets), numbers, new, gauge })
}

/// Writes the rows from `first` on, and gives the positions that it has left unsolved.
fn iterate<S>(
    mut equations: Equations,
    mut gauge: Gauge,
    table: &mut Table<S>,
    first: usize,
    resources: &Resources,
) -> Result<Vec<Id>, Stop> {
    let places = equations.sort(resources.workers().threads());
    let mut iteration = Iteration::new(equations, &vec![0.0; places.len()], resources);
    let error = iteration.solve(MAX_SWEEPS).ok_or(Stop::Unsuited)? + gauge.spread();
    let (solved, mut unsolved) = (&mut table.solved, Vec::new());
    solved.values.make_room(first + places.len());
    solved.values.error += error;
    solved.has_points |= gauge.has_points;
    solved.scores_in_cycles |= gauge.has_points;
    gauge.sort();
    for (id, place) in (first as Id..).zip(places) {
        let value = iteration.value(place as usize);
        gauge.write(value, solved.values.row_mut(id));
        if gauge.may_be_certain(value, error) {
            solved.values.row_mut(id)[0] = f64::NAN;
            unsolved.push(id);
        }
    }
    Ok(unsolved)
}
