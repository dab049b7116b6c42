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
pub(super) use equations::{End, Equations, Source};
use sweeps::Sweeps;

/// The most by which one cycle's values may be wrong, or as much in proportion if they are above 1.
pub(super) const MAX_ERROR: f64 = 5e-10;
/// A difference that can be ignored without coming near `MAX_ERROR`.
pub(super) const NEGLIGIBLE: f64 = MAX_ERROR / 25.0;
/// The error to aim for, in proportion to the values. `MAX_ERROR` is accepted where rounding allows no better.
const TARGET_ERROR: f64 = 5e-13;
/// A change this small, in proportion to the values, may be only rounding.
const MIN_CHANGE: f64 = 4e-15;
/// A larger change is taken for rounding too, if it is below this and has not fallen for `PATIENCE` sweeps.
const MAX_NOISE: f64 = 1e-12;
const PATIENCE: usize = 8;

pub(super) struct Iteration<'a> {
    sweeps: Sweeps,
    resources: &'a Resources,
    /// How many sweeps have been made.
    pub(super) count: usize,
}

impl<'a> Iteration<'a> {
    /// It converges soonest if each unknown comes after those that it depends on.
    pub(super) fn new(equations: Equations, guess: &[f64], resources: &'a Resources) -> Self {
        Self { sweeps: Sweeps::new(equations, guess, resources.workers().threads()), resources, count: 0 }
    }

    pub(super) fn value(&self, unknown: usize) -> f64 {
        self.sweeps.value(unknown)
    }

    /// Gives a bound on the error, unless `max_sweeps` for the values and as many for the proof find no small one.
    pub(super) fn solve(&mut self, max_sweeps: usize) -> Option<f64> {
        let (Self { sweeps, resources, count }, mut last) = (self, (0.0, 1.0));
        let mut report = |change, gap| {
            *count += 1;
            crate::interrupt::check();
            (resources.progress)(Progress::Iterating { states: sweeps.len(), change, gap });
        };
        let (mut least, mut sweep) = ((f64::INFINITY, 0), 0);
        sweeps.converge(&mut |change, scale| {
            report(change, f64::INFINITY);
            (last, sweep) = ((change, scale), sweep + 1);
            least = if change < least.0 { (change, sweep) } else { least };
            let is_noise = change <= MAX_NOISE * scale && sweep >= least.1 + PATIENCE;
            change > MIN_CHANGE * scale && !is_noise && sweep < max_sweeps
        });

        let (change, scale) = last;
        let unit = change + sweeps.rounding() * scale;
        if unit.is_nan() || unit > MAX_ERROR * scale {
            return None;
        }
        let (mut error, mut sweep) = (f64::INFINITY, 0);
        // No choice that is further from the best than this can become the best within the error that is allowed.
        sweeps.count_steps(2.0 * MAX_ERROR * scale, &mut |factor| {
            let earlier = std::mem::replace(&mut error, unit * factor);
            report(change, 2.0 * error);
            sweep += 1;
            let has_settled = error > 0.9 * earlier && error <= MAX_ERROR * scale;
            error > TARGET_ERROR * scale && !has_settled && sweep < max_sweeps
        });
        (error <= MAX_ERROR * scale).then_some(error)
    }
}
