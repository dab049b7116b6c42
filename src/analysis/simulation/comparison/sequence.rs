//! An empirical-Bernstein confidence sequence: intervals that all hold the true mean, 95 times in 100, however often one looks.
//!
//! For x ≥ −1 and 0 ≤ λ < 1, exp(λx − ψx²) ≤ 1 + λx, where ψ = −ln(1 − λ) − λ (Fan, Grama and Liu). So for values with
//! the mean μ, exp(λ Σ(x − μ) − ψ Σx²) is a supermartingale, and so is its mean over several λ. By Ville's inequality
//! that ever reaches 40 with a chance of at most 2.5%. The same holds for −x.
//!
//! The squares are not centred on the running mean. That widens the interval only for a large mean, which is soon found anyway.

/// The chance that some interval misses the mean on one given side.
const ERROR_RATE: f64 = 0.025;
const LARGEST_LAMBDA: f64 = 0.8;
/// The intervals' widths are rounded up to this part of the bound, so that they are the same on every platform.
const PRECISION: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sequence {
    count: u64,
    sum: f64,
    squares: f64,
}

impl Sequence {
    pub(super) fn add(&mut self, value: f64) {
        *self = Self { count: self.count + 1, sum: self.sum + value, squares: self.squares + value * value };
    }

    pub(super) fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    /// The interval now, for values within ±`bound`. It is tuned for means of `margin` and more.
    pub(super) fn interval(&self, bound: f64, margin: f64) -> [f64; 2] {
        // The best λ for showing a mean μ is about μ divided by the variance, which is at most 1.
        let smallest = (margin / bound).clamp(1e-4, 0.1);
        let lambdas: Vec<_> = std::iter::successors(Some(LARGEST_LAMBDA), |lambda| Some(lambda / 1.5))
            .take_while(|&lambda| lambda >= smallest)
            .collect();
        let (count, squares) = (self.count as f64, self.squares / (bound * bound));
        let is_excluded = |distance: f64| {
            let terms =
                lambdas.iter().map(|&lambda| (lambda * count * distance - psi(lambda) * squares).exp());
            terms.sum::<f64>() / lambdas.len() as f64 >= 1.0 / ERROR_RATE
        };
        let (mut inside, mut outside) = (0.0, 2.0);
        while outside - inside > PRECISION {
            let middle = (inside + outside) / 2.0;
            *if is_excluded(middle) { &mut outside } else { &mut inside } = middle;
        }
        [-outside, outside].map(|distance| (self.mean() + distance * bound).clamp(-bound, bound))
    }
}

fn psi(lambda: f64) -> f64 {
    -(-lambda).ln_1p() - lambda
}

#[cfg(test)]
mod tests {
    use super::{Sequence, psi};
    use crate::{Dice, dice::Seeded};

    #[test]
    fn the_inequality_behind_it_holds() {
        for lambda in (1..=80).map(|step| f64::from(step) / 100.0) {
            let holds = |x: f64| (lambda * x - psi(lambda) * x * x).exp() <= 1.0 + lambda * x + 1e-15;
            assert!((-20..=20).all(|step| holds(f64::from(step) / 20.0)), "{lambda}");
        }
    }

    #[test]
    fn looking_after_every_value_misses_the_mean_at_most_5_times_in_100() {
        // The weights of -1, 0 and 1: a fair coin, rare events, and a large mean.
        for weights in [[1, 0, 1], [1, 200, 0], [1, 1, 8]] {
            let mean =
                f64::from(weights[2] as i32 - weights[0] as i32) / f64::from(weights.iter().sum::<u32>());
            let ever_misses = |&seed: &u64| {
                let (mut dice, mut sequence) = (Seeded::new(seed), Sequence::default());
                (0..300).any(|_| {
                    sequence.add(dice.weighted(&weights) as f64 - 1.0);
                    let [low, high] = sequence.interval(1.0, 0.01);
                    !(low..=high).contains(&mean)
                })
            };
            assert!((0..200).filter(ever_misses).count() <= 10, "{weights:?}");
        }
    }
}
