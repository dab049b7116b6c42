//! A zero-sum matrix game.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// What the rows' seat wins, row by row.
pub(super) struct Matrix {
    pub(super) payoffs: Vec<f64>,
    pub(super) columns: usize,
}

impl Matrix {
    fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.payoffs.chunks_exact(self.columns)
    }

    /// What each row wins against a mix of the columns.
    pub(super) fn row_values(&self, columns: &[f64]) -> Vec<f64> {
        self.rows().map(|row| dot(row, columns)).collect()
    }

    /// What each column wins against a mix of the rows.
    pub(super) fn column_values(&self, rows: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.columns];
        for (row, chance) in self.rows().zip(rows).filter(|(_, chance)| **chance > 0.0) {
            values.iter_mut().zip(row).for_each(|(value, payoff)| *value -= chance * payoff);
        }
        values
    }

    /// An optimal mix of the rows, and one of the columns.
    pub(super) fn equilibrium(&self) -> [Vec<f64>; 2] {
        let floors = Vec::from_iter(self.rows().map(|row| row.iter().copied().fold(f64::INFINITY, f64::min)));
        let mut losses = vec![f64::INFINITY; self.columns];
        for row in self.rows() {
            losses.iter_mut().zip(row).for_each(|(loss, payoff)| *loss = loss.min(-payoff));
        }
        let (floor, ceiling) = (highest(&floors), -highest(&losses));
        let safest = [best_of(&floors), best_of(&losses)];
        // Should the program fail, the exploitability that is computed later shows what that cost.
        if ceiling - floor <= 1e-14 * floor.abs() { safest } else { self.linear_program().unwrap_or(safest) }
    }

    /// With payoffs from 1 to 2, the columns' mix is the largest weights that hold every row to 1. The duals are the rows' mix.
    fn linear_program(&self) -> Option<[Vec<f64>; 2]> {
        let (low, high) =
            (self.payoffs.iter().copied().fold(f64::INFINITY, f64::min), highest(&self.payoffs));
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let weights = Vec::from_iter((0..self.columns).map(|_| problem.add_var(1.0, (0.0, f64::INFINITY))));
        for row in self.rows() {
            let terms = weights
                .iter()
                .zip(row)
                .map(|(&weight, payoff)| (weight, 1.0 + (payoff - low) / (high - low)));
            problem.add_constraint(terms, ComparisonOp::Le, 1.0);
        }
        let solution = problem.solve().ok()?.into_solution().ok()?;
        let rows = solution.duals()?.to_vec();
        Some([rows, weights.iter().map(|&weight| solution.var_value(weight)).collect()].map(as_chances))
    }
}

fn as_chances(mut weights: Vec<f64>) -> Vec<f64> {
    weights.iter_mut().filter(|weight| **weight < 1e-14).for_each(|weight| *weight = 0.0);
    let sum: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / sum).collect()
}

pub(super) fn dot(values: &[f64], chances: &[f64]) -> f64 {
    values.iter().zip(chances).map(|(value, chance)| value * chance).sum()
}

pub(super) fn highest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

/// The mix that always takes the first of the highest values.
pub(super) fn best_of(values: &[f64]) -> Vec<f64> {
    let (top, mut mix) = (highest(values), vec![0.0; values.len()]);
    mix[values.iter().position(|&value| value == top).unwrap_or(0)] = 1.0;
    mix
}
