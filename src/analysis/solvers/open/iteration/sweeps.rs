//! Gauss-Seidel sweeps that give the same digits on any number of threads.
//!
//! The equations are cut into blocks, and `LANES` blocks make a wave, whose blocks can be swept at the same time. A term reads
//! this sweep's value only from earlier in its own block, or from an earlier wave. None of that depends on the threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::anderson::Anderson;
use super::equations::{End, Equations, STALE, STEPS, Term};
use crate::analysis::{Resources, Workers};
use crate::sync::lock;

const LANES: usize = 8;
const MAX_BLOCKS: usize = 512;
/// Fewer terms than this are one block, and otherwise a block has at least a 32nd of them.
const MIN_TERMS: usize = 1 << 18;

/// Numbers that threads share. No thread reads one while another writes it.
pub(super) struct Cells(Vec<AtomicU64>);

impl Cells {
    fn new(len: usize) -> Self {
        Self((0..len).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> f64 {
        f64::from_bits(self.0[index].load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, index: usize, value: f64) {
        self.0[index].store(value.to_bits(), Ordering::Relaxed);
    }
}

struct Block {
    unknowns: Range<usize>,
    /// Its unknowns that some term reads as they were before the sweep. They are all that a sweep depends on.
    heads: Vec<u32>,
    /// Where each of a term's tables begins in the cells.
    tables: [usize; 4],
}

pub(super) struct Sweeps {
    equations: Equations,
    blocks: Vec<Block>,
    values: Cells,
    workers: Workers<'static>,
    longest_choice: usize,
}

impl Sweeps {
    pub(super) fn new(mut equations: Equations, guess: &[f64], resources: &Resources) -> Self {
        let Equations { terms, bounds, constants, .. } = &mut equations;
        let (len, mut firsts) = (guess.len(), vec![0]);
        let size = if terms.len() < MIN_TERMS {
            terms.len()
        } else {
            (terms.len() / MAX_BLOCKS).max(MIN_TERMS / 32)
        };
        while let Some(&first) = firsts.last().filter(|&&first| first < len) {
            firsts.push(bounds[..len].partition_point(|&bound| bound < bounds[first] + size));
        }

        let (mut is_head, mut most_steps, mut longest_choice) = (vec![false; len], 0, 0);
        for (block, ends) in firsts.windows(2).enumerate() {
            let (wave, mut unknown, mut choice) = (firsts[block / LANES * LANES], ends[0], 0);
            for term in &mut terms[bounds[ends[0]]..bounds[ends[1]]] {
                let index = term.index();
                if term.table() < STEPS {
                    let is_stale = (index >= wave) & ((index < ends[0]) | (index >= unknown));
                    *term = term.reading(is_stale.into(), index);
                    is_head[index] |= is_stale;
                } else if term.table() == STEPS {
                    most_steps = most_steps.max(index + 1);
                }
                longest_choice = longest_choice.max(choice + 1);
                choice = if term.ends(End::Choice) { 0 } else { choice + 1 };
                unknown += usize::from(term.ends(End::Equation));
            }
        }

        // The lanes' steps are kept in different lines of the cache.
        let (steps, lane) = (2 * len + constants.len() + 16, most_steps + 16);
        let block = |(block, ends): (usize, &[usize])| Block {
            unknowns: ends[0]..ends[1],
            heads: (ends[0]..ends[1])
                .filter(|&unknown| is_head[unknown])
                .map(|unknown| unknown as u32)
                .collect(),
            tables: [0, len, steps + block % LANES * lane, 2 * len],
        };
        let (blocks, values) =
            (Vec::from_iter(firsts.windows(2).enumerate().map(block)), Cells::new(steps + LANES * lane));
        guess
            .iter()
            .chain(guess)
            .chain(&*constants)
            .enumerate()
            .for_each(|(index, &value)| values.set(index, value));
        let workers = if blocks.len() > 1 { resources.workers().at_most(LANES) } else { Workers::new(1) };
        Self { equations, blocks, values, workers, longest_choice }
    }

    pub(super) fn len(&self) -> usize {
        self.equations.len()
    }

    pub(super) fn value(&self, unknown: usize) -> f64 {
        self.values.get(unknown)
    }

    pub(super) fn into_equations(self) -> Equations {
        self.equations
    }

    /// How many heads each block has.
    pub(super) fn heads(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().map(|block| block.heads.len())
    }

    /// A bound on the rounding in one step, in proportion to the values.
    pub(super) fn rounding(&self) -> f64 {
        (self.longest_choice + 2) as f64 * f64::EPSILON
    }

    /// Calls `work` with each block, once the waves before its own are done, and gives the largest of each number that it returns.
    fn in_waves(&self, work: &(dyn Fn(usize, &Block) -> [f64; 2] + Sync)) -> [f64; 2] {
        let (done, largest) = (AtomicUsize::new(0), Mutex::new([0.0; 2]));
        self.workers.run(self.blocks.len() as u64, 1, |batches| {
            for index in batches.map(|(index, _)| index as usize) {
                while done.load(Ordering::Acquire) < index / LANES * LANES {
                    std::thread::yield_now();
                }
                let found = work(index, &self.blocks[index]);
                done.fetch_add(1, Ordering::Release);
                let mut largest = lock(&largest);
                *largest = [0, 1].map(|part| {
                    if found[part].is_nan() { f64::INFINITY } else { larger(found[part], largest[part]) }
                });
            }
        });
        *lock(&largest)
    }

    /// Updates every unknown once, and has `anderson` note that. Gives the largest change, and the size of the values or 1.
    pub(super) fn sweep(&self, anderson: &Anderson) -> (f64, f64) {
        let [change, scale] = self.in_waves(&|index, block| {
            let scale = self.sweep_block(block);
            let ends = |&head: &u32| {
                [STALE as usize, 0].map(|table| self.values.get(block.tables[table] + head as usize))
            };
            [anderson.note(index, block.heads.iter().map(ends)), scale]
        });
        (change, scale.max(1.0))
    }

    /// Takes the heads that `anderson` guesses as the start of the next sweep.
    pub(super) fn extrapolate(&self, anderson: &Anderson) {
        self.in_waves(&|index, block| {
            anderson.guess(index, |place, value| {
                self.values.set(self.len() + block.heads[place] as usize, value)
            });
            [0.0; 2]
        });
    }

    /// A sweep whose result is the start of the next.
    pub(super) fn sweep_plainly(&self) {
        self.in_waves(&|_, block| [0.0, self.sweep_block(block)]);
        self.carry_over(&self.values);
    }

    fn carry_over(&self, cells: &Cells) {
        self.in_waves(&|_, block| {
            block
                .heads
                .iter()
                .for_each(|&head| cells.set(self.len() + head as usize, cells.get(head as usize)));
            [0.0; 2]
        });
    }

    fn terms(&self, block: &Block) -> &[Term] {
        &self.equations.terms
            [self.equations.bounds[block.unknowns.start]..self.equations.bounds[block.unknowns.end]]
    }

    /// Gives the size of the largest value.
    fn sweep_block(&self, block: &Block) -> f64 {
        let (values, weights, tables) = (&self.values, &self.equations.weights[..], block.tables);
        let (mut unknown, mut step) = (block.unknowns.start, tables[STEPS as usize]);
        let (mut sum, mut best, mut scale) = (0.0, f64::MIN, 0.0);
        for term in self.terms(block) {
            sum += weights[term.weight()] * values.get(tables[term.table() as usize] + term.index());
            if term.ends(End::Choice) {
                (best, sum) = (larger(sum, best), 0.0);
                if term.ends(End::Equation) {
                    values.set(unknown, best);
                    (scale, unknown, step, best) =
                        (larger(best.abs(), scale), unknown + 1, tables[STEPS as usize], f64::MIN);
                } else if term.ends(End::Step) {
                    values.set(step, best);
                    (step, best) = (step + 1, f64::MIN);
                }
            }
        }
        scale
    }

    /// Begins to count the steps under the choices that were within `near` of the best in the last sweep.
    pub(super) fn steps(&self, near: f64) -> Steps<'_> {
        Steps { sweeps: self, near, counts: Cells::new(self.values.0.len()), first: Vec::new() }
    }
}

/// The expected number of steps that are left, counted one sweep further at a time.
pub(super) struct Steps<'a> {
    sweeps: &'a Sweeps,
    near: f64,
    counts: Cells,
    /// The counts after the first sweep.
    first: Vec<f32>,
}

impl Steps<'_> {
    /// Counts further, and gives the factor by which an error in each step can grow, or infinity if that is not yet known.
    ///
    /// A count that still grows by `g`, and was `s` at first, is an upper bound once it is multiplied by `s / (s - g)`.
    pub(super) fn sweep(&mut self) -> f64 {
        let Self { sweeps, counts, first, .. } = &*self;
        let [factor, most] = sweeps.in_waves(&|_, block| {
            let (most, mut factor) = (self.sweep_block(block), 1.0);
            for head in block.heads.iter().map(|&head| head as usize) {
                let growth = counts.get(head) - counts.get(sweeps.len() + head);
                let fall = first.get(head).map_or(0.0, |&first| 1.0 - 1e-6 - growth / f64::from(first));
                factor = larger(factor, 1.0 / fall.max(0.0));
            }
            [factor, most]
        });
        sweeps.carry_over(counts);
        if self.first.is_empty() {
            self.first = (0..self.sweeps.len()).map(|unknown| self.counts.get(unknown) as f32).collect();
        }
        factor * most
    }

    /// The unknowns, with those that have the fewest steps left first.
    pub(super) fn ascending(self) -> Vec<u32> {
        let key =
            |unknown: usize| u64::from((self.counts.get(unknown) as f32).to_bits()) << 32 | unknown as u64;
        let mut keys = Vec::from_iter((0..self.sweeps.len()).map(key));
        keys.sort_unstable();
        keys.iter().map(|&key| key as u32).collect()
    }

    /// Gives the largest count.
    fn sweep_block(&self, block: &Block) -> f64 {
        let (Sweeps { values, equations, .. }, counts, tables) = (self.sweeps, &self.counts, block.tables);
        let (mut unknown, mut step) = (block.unknowns.start, tables[STEPS as usize]);
        let (mut value, mut count, mut best, mut longest, mut most) = (0.0, 0.0, f64::MIN, 0.0, 0.0);
        for term in self.sweeps.terms(block) {
            let (weight, cell) =
                (equations.weights[term.weight()], tables[term.table() as usize] + term.index());
            value += weight * values.get(cell);
            count += weight.abs() * counts.get(cell);
            if term.ends(End::Choice) {
                // A choice that has since fallen further behind than `near` may still be counted, which is safe.
                let earlier = if value > best + self.near { 0.0 } else { longest };
                longest = larger(earlier, if value >= best - self.near { count } else { 0.0 });
                (best, value, count) = (larger(value, best), 0.0, 0.0);
                if term.ends(End::Equation) {
                    counts.set(unknown, longest + 1.0);
                    (most, unknown, step, best) =
                        (larger(longest + 1.0, most), unknown + 1, tables[STEPS as usize], f64::MIN);
                } else if term.ends(End::Step) {
                    values.set(step, best);
                    counts.set(step, longest + 1.0);
                    (step, best) = (step + 1, f64::MIN);
                }
            }
        }
        most
    }
}

/// As `f64::max`, but a single instruction, since it need not skip a NaN.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
