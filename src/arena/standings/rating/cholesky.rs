//! Solving with a symmetric, positive definite matrix.

/// The lower triangle L, by rows, of a matrix L Lᵀ.
pub(super) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    pub(super) fn new(matrix: &[Vec<f64>]) -> Self {
        let mut factor = Self(Vec::new());
        for (index, entries) in matrix.iter().enumerate() {
            let mut row = factor.forward(&entries[..index], 0);
            // Rounding can take the pivot of a singular matrix below 0.
            row.push((entries[index] - dot(&row, &row)).max(entries[index] * 1e-15).sqrt());
            factor.0.push(row);
        }
        factor
    }

    /// Solves L x = `right`, whose first `zeros` entries are 0.
    fn forward(&self, right: &[f64], zeros: usize) -> Vec<f64> {
        let mut solution = right.to_vec();
        for (index, row) in self.0.iter().enumerate().skip(zeros) {
            solution[index] = (right[index] - dot(&row[zeros..index], &solution[zeros..index])) / row[index];
        }
        solution
    }

    /// Solves the matrix's own equations.
    pub(super) fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = self.forward(right, right.iter().take_while(|&&entry| entry == 0.0).count());
        for (index, row) in self.0.iter().enumerate().rev() {
            solution[index] /= row[index];
            let known = solution[index];
            add_multiple(&mut solution[..index], -known, row);
        }
        solution
    }
}

pub(super) fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += factor * entry);
}

/// Four sums at once, since one would wait for each addition.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum(), 0.0, 0.0, 0.0];
    for (a, b) in a.iter().zip(b) {
        sums = [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1], sums[2] + a[2] * b[2], sums[3] + a[3] * b[3]];
    }
    sums.iter().sum()
}
