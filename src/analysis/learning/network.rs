//! A network with sparse inputs and one hidden layer, and how it learns.
//!
//! The hidden units are in slabs, which add up to the outputs and can each learn on a thread of their own. Every sum is taken
//! in one order, with only operations that IEEE 754 defines exactly, so the bits are the same with any threads and instructions.

use std::array::from_fn;

use pulp::Arch;

use crate::Dice;
use crate::analysis::crew::share;
use crate::dice::Seeded;
use crate::encoding::Input;

pub(super) const SLABS: usize = 4;
pub(super) const WIDTH: usize = 64;

/// A number for each unit of a slab.
type Units = [f32; WIDTH];
pub(super) type Hidden = [Units; SLABS];

/// The weights between one input or output and the units of a slab. No load from it straddles two lines of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub(super) Units);

/// Each slab has a row for each input, and then one for each output.
#[derive(Clone)]
pub(super) struct Network {
    pub(super) slabs: [Vec<Row>; SLABS],
}

#[inline(always)]
fn add_scaled(sum: &mut Units, factor: f32, row: &Units) {
    sum.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
}

#[inline(always)]
fn activate(slab: &[Row], inputs: &[Input]) -> Units {
    let mut sum = [0.0; WIDTH];
    for &(row, value) in inputs {
        add_scaled(&mut sum, value, &slab[row as usize].0);
    }
    for sum in &mut sum {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sum
}

impl Network {
    pub(super) fn zeros(rows: usize) -> Self {
        Self { slabs: from_fn(|_| vec![Row([0.0; WIDTH]); rows]) }
    }

    /// Its outputs are all 0.
    pub(super) fn random(inputs: usize, outputs: usize, dice: &mut Seeded) -> Self {
        let mut network = Self::zeros(inputs + outputs);
        let weights =
            network.slabs.iter_mut().flat_map(|slab| &mut slab[..inputs]).flat_map(|row| &mut row.0);
        weights.for_each(|weight| *weight = 0.08 * (dice.draw(2001) as f32 / 1000.0 - 1.0));
        network
    }

    pub(super) fn hidden(&self, inputs: &[Input]) -> Hidden {
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut hidden = [[0.0; WIDTH]; SLABS];
                for (units, slab) in hidden.iter_mut().zip(&self.slabs) {
                    *units = activate(slab, inputs);
                }
                hidden
            },
        )
    }

    pub(super) fn output(&self, hidden: &Hidden, row: u32) -> f32 {
        Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut sums = [0.0; WIDTH];
                for (units, slab) in hidden.iter().zip(&self.slabs) {
                    for ((sum, unit), weight) in sums.iter_mut().zip(units).zip(&slab[row as usize].0) {
                        *sum += unit * weight;
                    }
                }
                // Adding one half to the other keeps to vector instructions.
                for half in [WIDTH / 2, WIDTH / 4, WIDTH / 8] {
                    let (low, high) = sums.split_at_mut(half);
                    low.iter_mut().zip(high).for_each(|(low, high)| *low += *high);
                }
                sums[..WIDTH / 8].iter().sum()
            },
        )
    }
}

/// For some positions, their inputs, and how much each of some outputs should have been higher.
#[derive(Default)]
pub(super) struct Lessons {
    pub(super) inputs: Vec<Input>,
    pub(super) errors: Vec<(u32, f32)>,
    /// Each position's part of `inputs` and of `errors`.
    pub(super) spans: Vec<[std::ops::Range<usize>; 2]>,
}

impl Lessons {
    pub(super) fn clear(&mut self) {
        self.inputs.clear();
        self.errors.clear();
        self.spans.clear();
    }
}

/// A network that learns by Adam, with a running mean of its weights. The mean plays better, since its noise has cancelled.
pub(super) struct Learner {
    pub(super) current: Network,
    pub(super) mean: Network,
    /// The running means of the gradients, and of their squares.
    pub(super) moments: [Network; 2],
    gradients: Network,
}

/// How far one step goes.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) rate: f32,
    /// The weight of the new network in the running mean.
    pub(super) mixing: f32,
}

impl Learner {
    pub(super) fn new([current, mean, first, second]: [Network; 4]) -> Self {
        Self { gradients: Network::zeros(current.slabs[0].len()), current, mean, moments: [first, second] }
    }

    /// Takes one step, on lessons that `current` has just given.
    pub(super) fn learn(&mut self, lessons: &[Lessons], pace: Pace, threads: usize) {
        let Self { current, mean, moments: [first, second], gradients } = self;
        let mut slabs = [current, mean, first, second, gradients].map(|network| network.slabs.iter_mut());
        let parts =
            (0..SLABS).map(|_| slabs.each_mut().map(|slabs| slabs.next().expect("each has as many slabs")));
        share(threads.min(SLABS), parts.collect(), |[weights, mean, first, second, gradients]| {
            Arch::new().dispatch(
                #[inline(always)]
                || {
                    for lessons in lessons {
                        add_gradients(weights, lessons, gradients);
                    }
                    for (row, gradient) in gradients.iter_mut().enumerate() {
                        step(
                            &mut weights[row].0,
                            [&mut first[row].0, &mut second[row].0],
                            &mut gradient.0,
                            pace.rate,
                        );
                        for (mean, weight) in mean[row].0.iter_mut().zip(&weights[row].0) {
                            *mean += pace.mixing * (weight - *mean);
                        }
                    }
                },
            );
        });
    }
}

#[inline(always)]
fn add_gradients(slab: &[Row], lessons: &Lessons, gradients: &mut [Row]) {
    for [inputs, errors] in &lessons.spans {
        let (inputs, mut back) = (&lessons.inputs[inputs.clone()], [0.0; WIDTH]);
        let units = activate(slab, inputs);
        for &(row, error) in &lessons.errors[errors.clone()] {
            add_scaled(&mut back, error, &slab[row as usize].0);
            add_scaled(&mut gradients[row as usize].0, error, &units);
        }
        for (back, unit) in back.iter_mut().zip(units) {
            *back = if unit > 0.0 { *back } else { 0.0 };
        }
        for &(row, value) in inputs {
            add_scaled(&mut gradients[row as usize].0, value, &back);
        }
    }
}

/// One step of Adam, which also clears the gradient. A row that no lesson has touched stays as it is.
#[inline(always)]
fn step(weights: &mut Units, [first, second]: [&mut Units; 2], gradient: &mut Units, rate: f32) {
    // Without this, the moments of a unit that never fires would sink to subnormal numbers, which are very slow.
    const FLOOR: f32 = 1e-12;
    if gradient.iter().fold(0, |bits, gradient| bits | gradient.to_bits()) == 0 {
        return;
    }
    for unit in 0..WIDTH {
        first[unit] = 0.8 * first[unit] + 0.2 * gradient[unit] + FLOOR;
        second[unit] = 0.99 * second[unit] + 0.01 * gradient[unit] * gradient[unit] + FLOOR;
        weights[unit] += rate * first[unit] / (second[unit].sqrt() + 1e-3);
    }
    *gradient = [0.0; WIDTH];
}
