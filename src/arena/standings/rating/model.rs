//! How the players' strengths explain the result of one game. A team's strength is the mean of its players'.

use smallvec::SmallVec;

use crate::arena::standings::tables::{Place, teams};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Model {
    /// A team's expected share is in proportion to e to the power of its strength. For two it is Bradley and Terry's model.
    Luce,
    /// A team's payoff lies as far above the mean of the table's as its strength does.
    Margin(Scale),
    /// The mean of the table's payoffs is the mean of its strengths.
    Total(Scale),
}

/// The mean and the standard deviation of all the payoffs, which become 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub(super) mean: f64,
    pub(super) deviation: f64,
}

/// A game's part of the loss that the fit minimises, and of its derivatives.
pub(super) struct Terms {
    pub(super) loss: f64,
    /// The factor of the second derivatives: the sum of the shares under Luce's model, and otherwise the number of teams.
    size: f64,
    teams: SmallVec<[Team; 8]>,
    model: Model,
}

struct Team {
    players: usize,
    /// Its expected part of the whole.
    part: f64,
    /// How much more it got than the strengths explain.
    residual: f64,
}

impl Model {
    pub(super) fn terms(self, table: &[Place], strengths: &[f64]) -> Terms {
        let describe = |team: &[Place]| {
            let strength =
                team.iter().map(|place| strengths[place.player()]).sum::<f64>() / team.len() as f64;
            (team.len(), strength, team.iter().map(|place| place.payoff()).sum::<f64>())
        };
        let teams: SmallVec<[_; 8]> = teams(table).map(describe).collect();
        let (Self::Margin(scale) | Self::Total(scale)) = self else {
            let size = teams.iter().map(|&(.., share)| share).sum();
            let strongest = teams.iter().map(|team| team.1).fold(f64::MIN, f64::max);
            let log_sum = strongest + teams.iter().map(|team| (team.1 - strongest).exp()).sum::<f64>().ln();
            let team = |&(players, strength, share): &(usize, f64, f64)| {
                let part = (strength - log_sum).exp();
                Team { players, part, residual: share - size * part }
            };
            let loss = teams.iter().map(|(_, strength, share)| share * (log_sum - strength)).sum();
            return Terms { loss, size, teams: teams.iter().map(team).collect(), model: self };
        };
        let size = teams.len() as f64;
        let error = |&(players, strength, sum): &(usize, f64, f64)| {
            (sum / players as f64 - scale.mean) / scale.deviation - strength
        };
        let mean_error = teams.iter().map(error).sum::<f64>() / size;
        let residual = |team| if self == Self::Total(scale) { mean_error } else { error(team) - mean_error };
        let teams =
            teams.iter().map(|team| Team { players: team.0, part: 1.0 / size, residual: residual(team) });
        let teams: SmallVec<_> = teams.collect();
        let loss = teams.iter().map(|team: &Team| team.residual * team.residual / 2.0).sum();
        Terms { loss, size, teams, model: self }
    }
}

impl Terms {
    /// For each place at the table, the index of its team, and that team.
    fn by_place(&self) -> impl Iterator<Item = (usize, &Team)> {
        self.teams.iter().enumerate().flat_map(|team| std::iter::repeat_n(team, team.1.players))
    }

    /// For each place, how fast the loss falls as its player's strength rises.
    pub(super) fn residuals(&self) -> impl Iterator<Item = f64> {
        self.by_place().map(|(_, team)| team.residual / team.players as f64)
    }

    /// The variance that the model expects of the first team's result.
    pub(super) fn variance(&self) -> f64 {
        if self.model == Model::Luce { self.teams[0].part * (1.0 - self.teams[0].part) } else { 1.0 }
    }

    /// Adds the loss's second derivatives, for this number of games.
    pub(super) fn add_curvature(&self, table: &[Place], games: f64, matrix: &mut [Vec<f64>]) {
        for (place, (index, team)) in table.iter().zip(self.by_place()) {
            for (other_place, (other_index, other)) in table.iter().zip(self.by_place()) {
                let factor = match self.model {
                    Model::Total(_) => other.part,
                    _ => f64::from(index == other_index) - other.part,
                };
                matrix[place.player()][other_place.player()] +=
                    games * self.size * team.part * factor / (team.players * other.players) as f64;
            }
        }
    }
}
