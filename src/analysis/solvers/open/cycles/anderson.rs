//! Anderson acceleration: guessing where a fixed-point iteration is heading from its last few steps.
//!
//! A guess can be bad, so whoever uses this must check the answer in another way.

use std::collections::VecDeque;

const MAX_HISTORY: usize = 8;
/// The most numbers that the history may hold.
const MAX_NUMBERS: usize = 10_000_000;
/// A step whose change is this many times the least so far undoes the guesses since then.
const MAX_SETBACK: f64 = 10.0;

#[derive(Default)]
pub(super) struct Anderson {
    /// For each recent step, its output and by how much that differed from its input.
    history: VecDeque<(Vec<f64>, Vec<f64>)>,
    /// The least change so far, and the output of that step.
    best: Option<(f64, Vec<f64>)>,
    /// How many plain steps are still to be taken, and how many followed the last setback.
    pause: usize,
    last_pause: usize,
}

impl Anderson {
    /// The next input, after a step from `input` to `output`.
    pub(super) fn next(&mut self, input: &[f64], output: Vec<f64>) -> Vec<f64> {
        let change = subtract(&output, input);
        let size = dot(&change, &change).sqrt();
        match &self.best {
            Some((least, safe))
                if self.history.len() > 1 && (size > MAX_SETBACK * least || size.is_nan()) =>
            {
                self.history.clear();
                self.last_pause = 2 * self.last_pause + 1;
                self.pause = self.last_pause;
                return safe.clone();
            }
            Some((least, _)) if *least <= size && !self.history.is_empty() => {}
            _ => self.best = Some((size, output.clone())),
        }
        if self.pause > 0 {
            self.pause -= 1;
            return output;
        }

        // The mix of the recent steps whose changes cancel best, by least squares.
        let differences: Vec<_> =
            self.history.iter().map(|(_, earlier)| subtract(&change, earlier)).collect();
        let mut guess = output.clone();
        for ((earlier, _), weight) in self.history.iter().zip(least_squares(&differences, &change)) {
            for ((guess, now), then) in guess.iter_mut().zip(&output).zip(earlier) {
                *guess -= weight * (now - then);
            }
        }
        if self.history.len() >= (MAX_NUMBERS / (3 * input.len())).clamp(2, MAX_HISTORY) {
            self.history.pop_front();
        }
        self.history.push_back((output, change));
        guess
    }
}

/// The weights of the `columns` whose sum is nearest to `target`, from the normal equations.
fn least_squares(columns: &[Vec<f64>], target: &[f64]) -> Vec<f64> {
    let equation = |a: &Vec<f64>| columns.iter().map(|b| dot(a, b)).chain([dot(a, target)]).collect();
    let mut rows: Vec<Vec<f64>> = columns.iter().map(equation).collect();
    // A slightly heavier diagonal keeps nearly parallel columns from getting huge weights.
    rows.iter_mut()
        .enumerate()
        .for_each(|(index, row)| row[index] = row[index] * (1.0 + 1e-10) + f64::MIN_POSITIVE);
    for pivot in 0..rows.len() {
        let pivot_row = rows[pivot].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
            let factor = row[pivot] / pivot_row[pivot];
            row.iter_mut().zip(&pivot_row).for_each(|(value, part)| *value -= factor * part);
        }
    }
    rows.iter().enumerate().map(|(index, row)| row[columns.len()] / row[index]).collect()
}

fn subtract(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
