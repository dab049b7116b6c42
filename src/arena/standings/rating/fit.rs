//! Finding the strengths that best explain the games under one model.

use super::cholesky::{Cholesky, add_multiple};
use super::model::Model;
use crate::analysis::Z;
use crate::arena::standings::tables::{Place, Tables};

/// The fit ends when no strength would move by more than this, which is far below a tenth of a point.
const TOLERANCE: f64 = 1e-6;

pub(super) struct Fit {
    model: Model,
    /// The imagined games that keep every strength finite, with their weights.
    prior: Vec<(Vec<Place>, f64)>,
    /// Each about the mean of its group.
    pub(super) strengths: Vec<f64>,
    /// For each player, how far a residual of its own moves every strength.
    influence: Vec<Vec<f64>>,
}

impl Fit {
    /// Minimises the loss by Newton's method. The loss is convex, so shortened steps always reach its minimum.
    pub(super) fn new(model: Model, tables: &Tables, players: usize, groups: &[Vec<usize>]) -> Self {
        let prior = prior(model, tables, players);
        let mut fit = Self { model, prior, strengths: vec![0.0; players], influence: Vec::new() };
        let (mut loss, mut slope) = fit.loss(tables, &fit.strengths);
        let curvature = loop {
            let curvature = fit.curvature(tables, groups);
            let (step, mut length) = (curvature.solve(&slope), 1.0);
            let (start, loss_before) = (fit.strengths.clone(), loss);
            while length > TOLERANCE {
                fit.strengths.clone_from(&start);
                add_multiple(&mut fit.strengths, length, &step);
                (loss, slope) = fit.loss(tables, &fit.strengths);
                // The margin is for rounding, which near the minimum is larger than the gain.
                if loss <= loss_before * (1.0 + 1e-10) {
                    break;
                }
                length /= 2.0;
            }
            if !curvature.solve(&slope).iter().any(|step| step.abs() > TOLERANCE) || length <= TOLERANCE {
                break curvature;
            }
        };
        let unit = |player| Vec::from_iter((0..players).map(|other| f64::from(other == player)));
        fit.influence = (0..players).map(|player| curvature.solve(&unit(player))).collect();
        for values in fit.influence.iter_mut().chain([&mut fit.strengths]) {
            for group in groups {
                let mean = group.iter().map(|&player| values[player]).sum::<f64>() / group.len() as f64;
                group.iter().for_each(|&player| values[player] -= mean);
            }
        }
        fit
    }

    fn games<'a>(&'a self, tables: &'a Tables) -> impl Iterator<Item = (&'a [Place], f64)> {
        let played = tables.iter().map(|(table, games)| (table, games as f64));
        played.chain(self.prior.iter().map(|(table, weight)| (&table[..], *weight)))
    }

    /// The loss at these strengths, and how fast it falls as each rises.
    fn loss(&self, tables: &Tables, strengths: &[f64]) -> (f64, Vec<f64>) {
        let (mut loss, mut slope) = (0.0, vec![0.0; strengths.len()]);
        for (table, games) in self.games(tables) {
            let terms = self.model.terms(table, strengths);
            loss += games * terms.loss;
            for (place, residual) in table.iter().zip(terms.residuals()) {
                slope[place.player()] += games * residual;
            }
        }
        (loss, slope)
    }

    fn curvature(&self, tables: &Tables, groups: &[Vec<usize>]) -> Cholesky {
        let mut matrix = second_derivatives(self.model, self.games(tables), &self.strengths);
        // Among rivals only differences count. A cost for moving a whole group settles its mean, and changes nothing else.
        for group in groups.iter().filter(|_| !matches!(self.model, Model::Total(_))) {
            let cost = group.iter().map(|&player| matrix[player][player]).sum::<f64>()
                / (group.len() as f64).powi(2);
            group.iter().for_each(|&a| group.iter().for_each(|&b| matrix[a][b] += cost));
        }
        Cholesky::new(&matrix)
    }

    /// Adds, times `factor`, how far the luck of one game has moved each strength.
    pub(super) fn add_influence(&self, table: &[Place], factor: f64, moves: &mut [f64]) {
        for (place, residual) in table.iter().zip(self.model.terms(table, &self.strengths).residuals()) {
            add_multiple(moves, factor * residual, &self.influence[place.player()]);
        }
    }

    /// The variance that the prior adds to each strength.
    ///
    /// Like a share's interval, it allows for Z² games of full variance. Otherwise a player whose games were all drawn
    /// would seem to be known exactly.
    pub(super) fn prior_variances(&self) -> Vec<f64> {
        let (mut variances, zeros) = (vec![0.0; self.strengths.len()], vec![0.0; self.strengths.len()]);
        for (table, weight) in &self.prior {
            let terms = self.model.terms(table, &self.strengths);
            let variance =
                weight * (terms.residuals().next().unwrap_or(0.0).powi(2) + Z * Z * terms.variance());
            let [first, second] =
                [0, 1].map(|index| table.get(index).map_or(&zeros, |place| &self.influence[place.player()]));
            for (sum, (first, second)) in variances.iter_mut().zip(first.iter().zip(second)) {
                *sum += variance * (first - second) * (first - second);
            }
        }
        variances
    }
}

/// A player without games gets a 1, which leaves its strength at 0.
fn second_derivatives<'a>(
    model: Model,
    games: impl Iterator<Item = (&'a [Place], f64)>,
    strengths: &[f64],
) -> Vec<Vec<f64>> {
    let mut matrix = vec![vec![0.0; strengths.len()]; strengths.len()];
    games.for_each(|(table, games)| model.terms(table, strengths).add_curvature(table, games, &mut matrix));
    for (player, row) in matrix.iter_mut().enumerate().filter(|(player, row)| row[*player] == 0.0) {
        row[player] = 1.0;
    }
    matrix
}

/// One more game for each player: a draw, spread over those whom it has met, or else a game of the mean payoff.
fn prior(model: Model, tables: &Tables, players: usize) -> Vec<(Vec<Place>, f64)> {
    if let Model::Total(scale) = model {
        return (0..players).map(|player| (vec![Place::alone(player, scale.mean)], 1.0)).collect();
    }
    let mut has_met = vec![vec![false; players]; players];
    for (table, _) in tables.iter() {
        table.iter().for_each(|a| table.iter().for_each(|b| has_met[a.player()][b.player()] = a != b));
    }
    let part: Vec<_> =
        has_met.iter().map(|row| 0.5 / row.iter().filter(|&&met| met).count() as f64).collect();
    let pairs = (0..players).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| has_met[a][b]);
    pairs.map(|(a, b)| (vec![Place::alone(a, 0.5), Place::alone(b, 0.5)], part[a] + part[b])).collect()
}
