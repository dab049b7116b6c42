//! Value iteration with a proof of its error, for a cycle that is too tangled to eliminate.
//!
//! Gauss-Seidel sweeps, with Anderson acceleration, give a guess `v`. That a sweep changes little says
//! nothing of the error, so the guess is then verified, as in Hartmanns and Kaminski's optimistic value
//! iteration: if a sweep raises no value of `v + ε w` and lowers none of `v - ε w`, the true values lie
//! between the two. Here `w` counts the steps that are left in the cycle, under any choices that are nearly
//! best, since that is how a small error in each step adds up. If such choices can stay for ever, there is
//! no `w`, and so this method never takes one of several fixed points for the true one.

mod anderson;
mod equations;
mod sweeps;

use crate::analysis::{Progress, Resources};
use anderson::Anderson;
pub(super) use equations::{End, Equations, Source};
use sweeps::Sweeps;

/// The most by which one cycle's values may be wrong, or as much in proportion if they are above 1.
pub(super) const MAX_ERROR: f64 = 5e-10;
/// The error to aim for, in proportion to the values. `MAX_ERROR` is accepted where rounding allows no better.
const TARGET_ERROR: f64 = 5e-13;
/// A change this small, in proportion to the values, may be only rounding.
const MIN_CHANGE: f64 = 4e-15;
/// A larger change is taken for rounding too, if it is below this and has not fallen for `PATIENCE` sweeps.
const MAX_NOISE: f64 = 1e-12;
const PATIENCE: usize = 8;
/// How many sweeps of values, and then of steps, show which unknowns are near the end of a cycle.
const SWEEPS_TO_SORT: [usize; 2] = [4, 8];

pub(super) struct Iteration<'a> {
    sweeps: Sweeps,
    resources: &'a Resources,
    /// How many sweeps have been made.
    pub(super) count: usize,
}

impl<'a> Iteration<'a> {
    /// It converges soonest if each unknown comes after those that it depends on.
    pub(super) fn new(equations: Equations, guess: &[f64], resources: &'a Resources) -> Self {
        Self { sweeps: Sweeps::new(equations, guess, resources), resources, count: 0 }
    }

    /// For unknowns that are in no useful order. It sorts them by the steps that are left, and also gives that order.
    pub(super) fn sorted(equations: Equations, resources: &'a Resources) -> (Self, Vec<u32>) {
        let guess = vec![0.0; equations.len()];
        let mut sweeps = Sweeps::new(equations, &guess, resources);
        drop(guess);
        (0..SWEEPS_TO_SORT[0]).for_each(|_| sweeps.sweep_plainly());
        let (order, guess) = {
            let mut steps = sweeps.steps(0.0);
            (0..SWEEPS_TO_SORT[1]).for_each(|_| _ = steps.sweep());
            let order = steps.ascending();
            let guess = Vec::from_iter(order.iter().map(|&unknown| sweeps.value(unknown as usize)));
            (order, guess)
        };
        let equations = sweeps.into_equations().reordered(&order);
        (Self::new(equations, &guess, resources), order)
    }

    pub(super) fn value(&self, unknown: usize) -> f64 {
        self.sweeps.value(unknown)
    }

    /// Gives a bound on the error, unless `max_sweeps` for the values and as many for the proof find no small one.
    pub(super) fn solve(&mut self, max_sweeps: usize) -> Option<f64> {
        let (change, scale) = self.converge(max_sweeps);
        let unit = change + self.sweeps.rounding() * scale;
        if unit.is_nan() || unit > MAX_ERROR * scale {
            return None;
        }
        // No choice that is further from the best than this can become the best within the error that is allowed.
        let (mut steps, mut error) = (self.sweeps.steps(2.0 * MAX_ERROR * scale), f64::INFINITY);
        for _ in 0..max_sweeps {
            let earlier = std::mem::replace(&mut error, unit * steps.sweep());
            self.count += 1;
            self.report(change, 2.0 * error);
            if error <= TARGET_ERROR * scale
                || error.is_finite() && error > 0.9 * earlier && error <= MAX_ERROR * scale
            {
                break;
            }
        }
        (error <= MAX_ERROR * scale).then_some(error)
    }

    /// Gives the largest change in the last sweep, and the size of the values, which is at least 1.
    fn converge(&mut self, max_sweeps: usize) -> (f64, f64) {
        let (mut anderson, mut least, mut sweep) =
            (Anderson::new(self.sweeps.heads()), (f64::INFINITY, 0), 0);
        loop {
            let (change, scale) = self.sweeps.sweep(&anderson);
            (self.count, sweep) = (self.count + 1, sweep + 1);
            self.report(change, f64::INFINITY);
            least = if change < least.0 { (change, sweep) } else { least };
            let is_noise = change <= MAX_NOISE * scale && sweep >= least.1 + PATIENCE;
            if change <= MIN_CHANGE * scale || is_noise || sweep >= max_sweeps {
                return (change, scale);
            }
            anderson.weigh();
            self.sweeps.extrapolate(&anderson);
        }
    }

    fn report(&self, change: f64, gap: f64) {
        (self.resources.progress)(Progress::Iterating { states: self.sweeps.len(), change, gap });
    }
}
