//! Anderson acceleration: guessing where a fixed-point iteration is heading from its last few steps.
//!
//! A guess can be bad, so whoever uses this must check the answer in another way. The vector is in parts, which threads
//! can work on at once. Sums over the parts are taken in their order.

use std::sync::Mutex;

use crate::analysis::floats::larger;
use crate::sync::lock;

const HISTORY: usize = 6;
/// A step whose change is this many times the least so far is undone.
const MAX_SETBACK: f64 = 10.0;

pub(super) struct Anderson {
    parts: Vec<Mutex<Part>>,
    /// How many steps have been noted since the history was last cleared.
    steps: usize,
    /// The products of the differences between changes, with each other and with the last change.
    products: [[f64; HISTORY]; HISTORY],
    with_change: [f64; HISTORY],
    weights: [f64; HISTORY],
    least_change: f64,
    /// How many plain steps are still to be taken, and how many followed the last setback.
    pause: usize,
    last_pause: usize,
}

/// Differences are small and need few digits, so they take half the memory.
#[derive(Default)]
struct Part {
    output: Vec<f64>,
    /// By how much the output differed from the input.
    change: Vec<f32>,
    /// For recent steps, by how much the output and the change differed from those of the step before.
    outputs: [Vec<f32>; HISTORY],
    changes: [Vec<f32>; HISTORY],
    /// The products of the newest of `changes` with each of them, and with `change`; and the square of `change`.
    products: ([f64; HISTORY], f64, f64),
}

impl Anderson {
    /// `start` has the parts of the first input.
    pub(super) fn new(start: impl Iterator<Item = Vec<f64>>) -> Self {
        let part = |output: Vec<f64>| {
            Mutex::new(Part { change: vec![0.0; output.len()], output, ..Part::default() })
        };
        let (parts, (products, with_change, weights)) = (start.map(part).collect(), Default::default());
        Self {
            parts,
            steps: 0,
            products,
            with_change,
            weights,
            least_change: f64::INFINITY,
            pause: 0,
            last_pause: 0,
        }
    }

    /// Where the newest difference goes, and how many there are with it.
    fn history(&self) -> (usize, usize) {
        (self.steps.saturating_sub(1) % HISTORY, self.steps.min(HISTORY))
    }

    /// Takes in a step's input and output for one part, and gives the largest change.
    pub(super) fn note(&self, part: usize, step: impl Iterator<Item = [f64; 2]>) -> f64 {
        let Part { output, change, outputs, changes, products } = &mut *lock(&self.parts[part]);
        let ((newest, count), mut largest) = (self.history(), 0.0);
        outputs[newest].resize(output.len(), 0.0);
        changes[newest].resize(output.len(), 0.0);
        let (last, differences) =
            (output.iter_mut().zip(&mut *change), outputs[newest].iter_mut().zip(&mut changes[newest]));
        for (([before, after], (output, change)), (output_gap, change_gap)) in step.zip(last).zip(differences)
        {
            let now = after - before;
            (*output_gap, *change_gap) = ((after - *output) as f32, now as f32 - *change);
            (*output, *change, largest) = (after, now as f32, larger(now.abs(), largest));
        }
        let with_newest =
            |other: usize| if other < count { dot(&changes[newest], &changes[other]) } else { 0.0 };
        *products = (std::array::from_fn(with_newest), dot(&changes[newest], change), dot(change, change));
        largest
    }

    /// Finds the mix of the recent steps whose changes cancel best, once every part has been noted.
    pub(super) fn weigh(&mut self) {
        let ((newest, count), (mut row, mut with_change, mut square)) =
            (self.history(), ([0.0; HISTORY], 0.0, 0.0));
        for (products, with, own) in self.parts.iter().map(|part| lock(part).products) {
            row.iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
            (with_change, square) = (with_change + with, square + own);
        }
        let (size, was_guessed) = (square.sqrt(), self.weights != [0.0; HISTORY]);
        (self.weights, self.steps) = ([0.0; HISTORY], self.steps + 1);
        if was_guessed && (size > MAX_SETBACK * self.least_change || size.is_nan()) {
            // Taking away the newest difference gives the output of the step before.
            (self.weights[newest], self.steps, self.least_change) = (1.0, 0, f64::INFINITY);
            self.last_pause = 2 * self.last_pause + 1;
            self.pause = self.last_pause;
            return;
        }
        self.least_change = self.least_change.min(size);
        if self.pause > 0 {
            (self.pause, self.steps) = (self.pause - 1, 0);
            return;
        }
        for (other, &product) in row.iter().enumerate().take(count) {
            (self.products[newest][other], self.products[other][newest]) = (product, product);
            self.with_change[other] =
                if other == newest { with_change } else { self.with_change[other] + product };
        }
        let weights = self.least_squares(count);
        if weights.iter().all(|weight| weight.is_finite()) {
            self.weights[..count].copy_from_slice(&weights);
        }
    }

    /// Gives `next` each place in a part, with its input for the next step.
    pub(super) fn guess(&self, part: usize, mut next: impl FnMut(usize, f64)) {
        let part = lock(&self.parts[part]);
        let mut shifts = vec![0.0; part.output.len()];
        for (differences, &weight) in
            part.outputs.iter().zip(&self.weights).filter(|(_, weight)| **weight != 0.0)
        {
            shifts
                .iter_mut()
                .zip(differences)
                .for_each(|(shift, &difference)| *shift += weight * f64::from(difference));
        }
        part.output
            .iter()
            .zip(shifts)
            .enumerate()
            .for_each(|(place, (output, shift))| next(place, output - shift));
    }

    /// Solves the normal equations.
    fn least_squares(&self, count: usize) -> Vec<f64> {
        let equation = |index: usize| [&self.products[index][..count], &[self.with_change[index]]].concat();
        let mut rows = Vec::from_iter((0..count).map(equation));
        // A slightly heavier diagonal keeps nearly parallel columns from getting huge weights.
        rows.iter_mut()
            .enumerate()
            .for_each(|(index, row)| row[index] = row[index] * (1.0 + 1e-10) + f64::MIN_POSITIVE);
        for pivot in 0..count {
            let pivot_row = rows[pivot].clone();
            for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
                let factor = row[pivot] / pivot_row[pivot];
                row.iter_mut().zip(&pivot_row).for_each(|(value, part)| *value -= factor * part);
            }
        }
        rows.iter().enumerate().map(|(index, row)| row[count] / row[index]).collect()
    }
}

/// It keeps several sums, which the compiler can then add at once.
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    let product = |a: f32, b: f32| f64::from(a) * f64::from(b);
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + product(a[lane], b[lane]));
    }
    a_rest.iter().zip(b_rest).map(|(&a, &b)| product(a, b)).chain(sums).sum()
}
