//! The true chances that a simulation only estimates.

use super::BoardCircuit;
use crate::SpecError;

/// The most multiplications allowed, which take a few seconds.
const MAX_WORK: u64 = 10_000_000_000;

impl BoardCircuit {
    /// The chance that a lap lands on each spot, spot 1 first.
    ///
    /// ```
    /// let chances = tabletop::games::BoardCircuit::default().chances()?;
    /// assert_eq!((chances[0], chances[1]), (0.0, 1.0 / 36.0));
    /// # Ok::<(), tabletop::SpecError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a huge board meets huge dice, so that the sums would take 10¹⁰ operations.
    pub fn chances(&self) -> Result<Vec<f64>, SpecError> {
        let reach = self.longest_throw().min(self.spots());
        let faces = reach.min(self.faces as usize);
        let work = reach as u64 * (self.spots() as u64 + u64::from(self.dice) * faces as u64);
        if work > MAX_WORK {
            let problem = format!(
                "the exact chances would take {work} operations, over the limit of {MAX_WORK}; use fewer spots, dice or faces"
            );
            return Err(SpecError::Invalid(problem));
        }

        // The chance of each sum that stays on the board, built up a die at a time.
        let mut throws = vec![0.0; reach + 1];
        throws[0] = 1.0;
        for _ in 0..self.dice {
            for sum in (0..=reach).rev() {
                throws[sum] = throws[sum.saturating_sub(faces)..sum].iter().fold(0.0, |a, b| a + b)
                    / f64::from(self.faces);
            }
        }

        // A spot is reached by one throw from an earlier spot, or from the start.
        let mut chances = vec![1.0];
        for _ in 0..self.spots() {
            let ways = chances.iter().rev().zip(&throws[1..]);
            chances.push(ways.fold(0.0, |sum, (earlier, throw)| sum + earlier * throw));
        }
        chances.remove(0);
        Ok(chances)
    }
}
