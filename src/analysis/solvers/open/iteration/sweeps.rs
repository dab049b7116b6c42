//! Gauss-Seidel sweeps that give the same digits on any number of threads.
//!
//! The equations are cut into blocks, and `LANES` blocks make a wave, whose blocks can be swept at the same time. A term reads
//! this sweep's value only from earlier in its own block, or from an earlier wave. None of that depends on the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, RwLock};

use super::anderson::Anderson;
use super::equations::{End, Equations, STALE, STEPS, Term};
use crate::analysis::crew::{Crew, share};
use crate::analysis::floats::larger;
use crate::sync::{self, lock};

const LANES: usize = 8;
const MAX_BLOCKS: usize = 512;
/// Fewer terms than this are one block, and otherwise a block has at least a 32nd of them.
const MIN_TERMS: usize = 1 << 17;

/// Numbers that threads share. No thread reads one while another writes it.
struct Cells(Vec<AtomicU64>);

impl Cells {
    fn new(len: usize) -> Self {
        Self((0..len).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    fn get(&self, index: usize) -> f64 {
        f64::from_bits(self.0[index].load(Relaxed))
    }

    #[inline(always)]
    fn set(&self, index: usize, value: f64) {
        self.0[index].store(value.to_bits(), Relaxed);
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
    threads: usize,
    longest_choice: usize,
}

impl Sweeps {
    pub(super) fn new(mut equations: Equations, guess: &[f64], threads: usize) -> Self {
        let threads = equations.threads(threads.min(LANES));
        let Equations { terms, bounds, constants, .. } = &mut equations;
        let (len, mut firsts) = (guess.len(), vec![0]);
        let size = if terms.len() < MIN_TERMS {
            terms.len()
        } else {
            (terms.len() / MAX_BLOCKS).max(MIN_TERMS / 32)
        };
        let (mut rest, mut parts) = (&mut terms[..], Vec::new());
        while let Some(&first) = firsts.last().filter(|&&first| first < len) {
            let end = bounds[..len].partition_point(|&bound| bound < bounds[first] + size);
            let wave = firsts[parts.len() / LANES * LANES];
            parts.push((wave, first, rest.split_off_mut(..bounds[end] - bounds[first]).unwrap_or_default()));
            firsts.push(end);
        }
        let (is_head, sizes) = (Vec::from_iter((0..len).map(|_| AtomicBool::new(false))), Mutex::new([0; 2]));
        share(threads, parts, |(wave, first, terms)| {
            let found = choose_tables(terms, wave..first, &is_head);
            lock(&sizes).iter_mut().zip(found).for_each(|(size, found)| *size = found.max(*size));
        });
        let [most_steps, longest_choice] = *lock(&sizes);

        // The lanes' steps are kept in different lines of the cache.
        let (steps, lane) = (2 * len + constants.len() + 16, most_steps + 16);
        let block = |(block, ends): (usize, &[usize])| Block {
            unknowns: ends[0]..ends[1],
            heads: (ends[0]..ends[1])
                .filter(|&unknown| is_head[unknown].load(Relaxed))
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
        Self { equations, blocks, values, threads, longest_choice }
    }

    pub(super) fn len(&self) -> usize {
        self.equations.len()
    }

    pub(super) fn value(&self, unknown: usize) -> f64 {
        self.values.get(unknown)
    }

    /// A bound on the rounding in one step, in proportion to the values.
    pub(super) fn rounding(&self) -> f64 {
        (self.longest_choice + 2) as f64 * f64::EPSILON
    }

    /// Sweeps for as long as `goes_on` says, which is given the largest of each number that `sweep` has returned.
    ///
    /// Before a sweep every block is prepared. A block is swept once the waves before its own are done.
    fn repeat(
        &self,
        prepare: &(dyn Fn(usize, &Block) + Sync),
        sweep: &(dyn Fn(usize, &Block) -> [f64; 2] + Sync),
        goes_on: &mut dyn FnMut([f64; 2]) -> bool,
    ) {
        let (blocks, largest) = (self.blocks.len(), Mutex::new(None));
        let mut plan = || {
            let found = lock(&largest).replace([0.0; 2]);
            found.is_none_or(&mut *goes_on).then_some(2 * blocks)
        };
        Crew::run(self.threads, &mut plan, &|job, crew| {
            let Some(index) = job.checked_sub(blocks) else { return prepare(job, &self.blocks[job]) };
            crew.wait_for(blocks + index / LANES * LANES);
            let found = sweep(index, &self.blocks[index]);
            for (largest, found) in lock(&largest).iter_mut().flatten().zip(found) {
                *largest = if found.is_nan() { f64::INFINITY } else { larger(found, *largest) };
            }
        });
    }

    /// Updates every unknown again and again. `goes_on` is given a sweep's largest change, and the size of the values or 1.
    pub(super) fn converge(&self, goes_on: &mut dyn FnMut(f64, f64) -> bool) {
        let heads = |block: &Block| block.heads.iter().map(|&head| self.value(head as usize)).collect();
        let anderson = RwLock::new(Anderson::new(self.blocks.iter().map(heads)));
        let guess = |index, block: &Block| {
            let set = |place: usize, value| self.values.set(self.len() + block.heads[place] as usize, value);
            sync::read(&anderson).guess(index, set);
        };
        let sweep = |index, block: &Block| {
            let scale = self.sweep_block(block);
            let ends = |&head: &u32| {
                [STALE as usize, 0].map(|table| self.values.get(block.tables[table] + head as usize))
            };
            [sync::read(&anderson).note(index, block.heads.iter().map(ends)), scale]
        };
        self.repeat(&guess, &sweep, &mut |[change, scale]| {
            sync::write(&anderson).weigh();
            goes_on(change, scale.max(1.0))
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

    /// Counts the steps that are left, one sweep further at a time, under the choices that are within `near` of the best.
    ///
    /// `goes_on` is given the factor by which an error in each step can grow, or infinity if that is not yet known.
    /// A count that still grows by `g`, and was `s` at first, is an upper bound once it is multiplied by `s / (s - g)`.
    pub(super) fn count_steps(&self, near: f64, goes_on: &mut dyn FnMut(f64) -> bool) {
        let (counts, first) = (&Cells::new(self.values.0.len()), OnceLock::<Vec<f32>>::new());
        let carry_over = |_, block: &Block| {
            block
                .heads
                .iter()
                .for_each(|&head| counts.set(self.len() + head as usize, counts.get(head as usize)));
        };
        let sweep = |_, block: &Block| {
            let (most, mut factor) = (self.count_block(block, counts, near), 1.0);
            for head in block.heads.iter().map(|&head| head as usize) {
                let growth = counts.get(head) - counts.get(self.len() + head);
                let fall = first.get().map_or(0.0, |first| 1.0 - 1e-6 - growth / f64::from(first[head]));
                factor = larger(factor, 1.0 / fall.max(0.0));
            }
            [factor, most]
        };
        self.repeat(&carry_over, &sweep, &mut |[factor, most]| {
            first.get_or_init(|| (0..self.len()).map(|unknown| counts.get(unknown) as f32).collect());
            goes_on(factor * most)
        });
    }

    /// Gives the largest count.
    fn count_block(&self, block: &Block, counts: &Cells, near: f64) -> f64 {
        let (Self { values, equations, .. }, tables) = (self, block.tables);
        let (mut unknown, mut step) = (block.unknowns.start, tables[STEPS as usize]);
        let (mut value, mut count, mut best, mut longest, mut most) = (0.0, 0.0, f64::MIN, 0.0, 0.0);
        for term in self.terms(block) {
            let (weight, cell) =
                (equations.weights[term.weight()], tables[term.table() as usize] + term.index());
            value += weight * values.get(cell);
            count += weight.abs() * counts.get(cell);
            if term.ends(End::Choice) {
                // A choice that has since fallen further behind than `near` may still be counted, which is safe.
                let earlier = if value > best + near { 0.0 } else { longest };
                longest = larger(earlier, if value >= best - near { count } else { 0.0 });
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

/// Has a block's terms read stale values wherever the fresh ones may not be ready, and marks those unknowns as heads.
///
/// `beside` has the unknowns that come before the block in its wave. It gives the most steps in an equation, and terms in a choice.
fn choose_tables(terms: &mut [Term], beside: Range<usize>, is_head: &[AtomicBool]) -> [usize; 2] {
    let (mut unknown, mut choice, mut sizes) = (beside.end, 0, [0; 2]);
    for term in terms {
        let index = term.index();
        if (term.table() < STEPS) & (index >= beside.start) & ((index < beside.end) | (index >= unknown)) {
            *term = term.reading(STALE, index);
            // A store would take the line of the cache from the other threads.
            if !is_head[index].load(Relaxed) {
                is_head[index].store(true, Relaxed);
            }
        }
        sizes = [sizes[0].max(usize::from(term.table() == STEPS) * (index + 1)), sizes[1].max(choice + 1)];
        choice = (choice + 1) * usize::from(!term.ends(End::Choice));
        unknown += usize::from(term.ends(End::Equation));
    }
    sizes
}
