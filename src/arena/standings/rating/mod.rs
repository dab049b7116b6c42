//! Ratings, which allow for whom each player has met, and do not depend on the order of the games.

mod cholesky;
mod fit;
mod model;

use super::tables::{Place, Tables, teams};
use crate::analysis::Z;
use cholesky::add_multiple;
use fit::Fit;
use model::{Model, Scale};

const MEAN_RATING: f64 = 1500.0;
/// The points for odds of ten to one or, where payoffs are rated, for one standard deviation of those.
const POINTS: f64 = 400.0;
/// The standard deviation that is assumed of the ratings of players who cannot be compared yet.
const UNKNOWN_SPREAD: f64 = 400.0;

pub(super) struct Rating {
    pub(super) points: f64,
    pub(super) ci95: [f64; 2],
}

/// Rates the players. The intervals come from the spread of whole games about the fit (the sandwich estimator), so they
/// hold however the seats of one table depend on each other.
pub(super) fn rate(tables: &Tables, players: usize, plays_for_scores: bool) -> Vec<Rating> {
    let groups = tables.groups(players);
    let fit = |(model, points)| (Fit::new(model, tables, players, &groups), points);
    let fits: Vec<_> = models(tables, plays_for_scores).into_iter().map(fit).collect();

    let (mut ratings, mut variances) = (vec![MEAN_RATING; players], vec![0.0; players]);
    fits.iter().for_each(|(fit, points)| add_multiple(&mut ratings, *points, &fit.strengths));
    let (main, points) = &fits[0];
    add_multiple(&mut variances, points * points, &main.prior_variances());
    let mut moves = vec![0.0; players];
    for (table, games) in tables.iter() {
        moves.fill(0.0);
        fits.iter().for_each(|(fit, points)| fit.add_influence(table, *points, &mut moves));
        variances.iter_mut().zip(&moves).for_each(|(sum, moved)| *sum += games as f64 * moved * moved);
    }

    // Nothing says how one group stands to another, or to a player without games.
    let (mut unknown, rated) = (vec![1.0; players], groups.iter().map(Vec::len).sum::<usize>() as f64);
    for group in &groups {
        group.iter().for_each(|&player| unknown[player] = 1.0 / group.len() as f64 - 1.0 / rated);
    }
    add_multiple(&mut variances, UNKNOWN_SPREAD * UNKNOWN_SPREAD, &unknown);

    let rating = |(points, variance): (f64, f64)| {
        // Tenths of a point: any more digits would differ between platforms, and mean nothing.
        let [low, points, high] =
            [-Z, 0.0, Z].map(|errors| (10.0 * (points + errors * variance.sqrt())).round() / 10.0);
        Rating { points, ci95: [low, high] }
    };
    ratings.into_iter().zip(variances).map(rating).collect()
}

/// The models whose strengths add up to a rating, each with the points for a strength of 1.
fn models(tables: &Tables, plays_for_scores: bool) -> Vec<(Model, f64)> {
    let count = tables.most_teams() as f64;
    if count > 1.0 && !plays_for_scores {
        return vec![(Model::Luce, POINTS / std::f64::consts::LN_10)];
    }
    let scale = scale(tables);
    if count <= 1.0 {
        return vec![(Model::Total(scale), POINTS)];
    }
    // A team's payoff is its margin over the table's mean, plus that mean. A player's effect on the mean is 0 if the
    // payoffs have a constant sum. Where the games cannot tell it, as for a gauntlet's challenger, the prior makes it average.
    let total = |table: &[Place]| teams(table).map(|team| team[0].payoff()).sum::<f64>();
    let first = tables.iter().next().map(|(table, _)| total(table));
    let has_total = tables.iter().any(|(table, _)| Some(total(table)) != first);
    let total = has_total.then_some((Model::Total(scale), POINTS / count));
    [(Model::Margin(scale), POINTS * (count - 1.0) / count)].into_iter().chain(total).collect()
}

fn scale(tables: &Tables) -> Scale {
    let payoffs = tables
        .iter()
        .flat_map(|(table, games)| table.iter().map(move |place| (place.payoff(), games as f64)));
    let count = payoffs.clone().map(|(_, games)| games).sum::<f64>().max(1.0);
    // Sums of distances from one payoff are exactly 0 if all are equal.
    let first = payoffs.clone().next().map_or(0.0, |(payoff, _)| payoff);
    let mean = first + payoffs.clone().map(|(payoff, games)| games * (payoff - first)).sum::<f64>() / count;
    let variance = payoffs.map(|(payoff, games)| games * (payoff - mean).powi(2)).sum::<f64>() / count;
    Scale { mean, deviation: if variance > 0.0 { variance.sqrt() } else { 1.0 } }
}

#[cfg(test)]
mod tests {
    use super::{Tables, rate};
    use crate::Dice;
    use crate::dice::Seeded;

    fn add(tables: &mut Tables, seating: [usize; 2], first_share: f64, games: u64) {
        (0..games).for_each(|_| tables.add(&seating, &[first_share, 1.0 - first_share], &Default::default()));
    }

    fn pair(wins: u64, ties: u64, losses: u64) -> Vec<f64> {
        let tables = &mut Tables::default();
        [(1.0, wins), (0.5, ties), (0.0, losses)]
            .into_iter()
            .for_each(|(share, games)| add(tables, [0, 1], share, games));
        rate(tables, 2, false).iter().map(|rating| rating.points).collect()
    }

    #[test]
    fn the_intervals_cover_the_true_ratings_95_times_in_100() {
        // Everybody meets everybody, or only the first player, as in a gauntlet.
        let (strengths, dice) = ([1, 2, 4, 8, 16u32], &mut Seeded::new(1));
        for rivals in [5, 1] {
            let mut covered = 0;
            for _ in 0..400 {
                let tables = &mut Tables::default();
                for (a, b) in (0..rivals).flat_map(|a| (a + 1..5).map(move |b| (a, b))) {
                    (0..200).for_each(|_| {
                        add(tables, [b, a], dice.weighted(&[strengths[a], strengths[b]]) as f64, 1)
                    });
                }
                for (rating, strength) in rate(tables, 5, false).iter().zip(strengths) {
                    let truth = 1500.0 + 400.0 * (f64::from(strength) / 4.0).log10();
                    covered += u32::from((rating.ci95[0]..=rating.ci95[1]).contains(&truth));
                }
            }
            assert!((1860..=1940).contains(&covered), "{covered} of 2000");
        }
    }

    #[test]
    fn ten_to_one_is_four_hundred_points() {
        assert_eq!(pair(100_000, 0, 10_000), [1700.0, 1300.0]);
    }

    #[test]
    fn two_ties_are_a_win_and_a_loss() {
        assert_eq!(pair(30, 2, 10), pair(31, 0, 11));
        assert_eq!(pair(0, 50, 0), [1500.0, 1500.0]);
    }

    #[test]
    fn a_player_who_never_wins_has_a_rating() {
        // The drawn game makes it 99.5 to 0.5.
        assert_eq!(pair(99, 0, 0), [1959.8, 1040.2]);
    }

    #[test]
    fn players_whom_no_game_links_get_wide_intervals() {
        let tables = &mut Tables::default();
        [[0, 1], [2, 3]].into_iter().for_each(|seating| add(tables, seating, 0.5, 10_000));
        let margins: Vec<_> =
            rate(tables, 5, false).iter().map(|rating| (rating.ci95[1] - 1500.0).round()).collect();
        assert_eq!(margins, [392.0, 392.0, 392.0, 392.0, 784.0]);
    }
}
