//! Ratings on the Elo scale that do not depend on the order of the games.

/// The Elo points in a factor of e between two strengths.
const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;

pub(super) struct Rating {
    pub(super) elo: f64,
    pub(super) ci95: [f64; 2],
}

/// Fits the Bradley–Terry model to how often each entrant finished `ahead` of each other, with a
/// `level` finish as half a win each. The mean rating is 1500, and 400 points are odds of ten to one.
///
/// Everybody is also given one drawn game, spread over the field. That keeps the rating of a
/// player who never wins finite, and counts for little once there are real games.
///
/// The intervals come from the Fisher information, with each variance multiplied by `variance_factor`.
pub(super) fn rate(ahead: &[Vec<u64>], level: &[Vec<u64>], variance_factor: f64) -> Vec<Rating> {
    let count = ahead.len();
    let wins =
        |a: usize, b: usize| ahead[a][b] as f64 + (level[a][b] as f64 + 1.0 / (count - 1) as f64) / 2.0;
    let mut strengths = vec![1.0f64; count];
    for _ in 0..if count > 1 { 2000 } else { 0 } {
        let mut change = 0.0f64;
        for a in 0..count {
            // Newman's iteration converges far sooner than Zermelo's. The square root damps its oscillation.
            let (won, lost) = (0..count).filter(|&b| b != a).fold((0.0, 0.0), |(won, lost), b| {
                let together = strengths[a] + strengths[b];
                (won + wins(a, b) * strengths[b] / together, lost + wins(b, a) / together)
            });
            let factor = (won / lost / strengths[a]).sqrt();
            strengths[a] *= factor;
            change = change.max((factor - 1.0).abs());
        }
        if change < 1e-9 {
            break;
        }
    }
    let mean = strengths.iter().map(|strength| strength.log10()).sum::<f64>() / count as f64;
    let information = |a: usize, b: usize| {
        let chance = strengths[a] / (strengths[a] + strengths[b]);
        (wins(a, b) + wins(b, a)) * chance * (1.0 - chance)
    };
    let rating = |(strength, variance): (&f64, f64)| {
        let elo = 15_000.0 + 4000.0 * (strength.log10() - mean);
        let margin = 10.0 * 1.96 * ELO_PER_UNIT * (variance_factor * variance).sqrt();
        // Tenths of a point: any more digits would differ between platforms, and mean nothing.
        let [low, elo, high] = [elo - margin, elo, elo + margin].map(|tenths| tenths.round() / 10.0);
        Rating { elo, ci95: [low, high] }
    };
    strengths.iter().zip(variances(count, information)).map(rating).collect()
}

/// The variance of each log strength about their mean: the diagonal of the pseudo-inverse of the information matrix.
fn variances(count: usize, information: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    // Only differences are known, so the matrix is singular. Adding one number everywhere mends that,
    // and adds a known amount to the inverse.
    let total = |a: usize| (0..count).filter(|&b| b != a).map(|b| information(a, b)).sum::<f64>();
    let shift = ((0..count).map(total).sum::<f64>() / (count * count) as f64).max(f64::MIN_POSITIVE.sqrt());
    let entry = |a: usize, b: usize| shift + if a == b { total(a) } else { -information(a, b) };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();

    // The matrix is L Lᵀ by Cholesky, and a diagonal entry of its inverse is the square of a column of L⁻¹.
    let mut lower: Vec<Vec<f64>> = Vec::new();
    for a in 0..count {
        let mut row = Vec::with_capacity(a + 1);
        for (b, earlier) in lower.iter().enumerate() {
            row.push((entry(a, b) - dot(&row, earlier)) / earlier[b]);
        }
        row.push((entry(a, a) - dot(&row, &row)).sqrt());
        lower.push(row);
    }
    let variance = |a: usize| {
        let mut column = vec![1.0 / lower[a][a]];
        for (b, row) in lower.iter().enumerate().skip(a + 1) {
            column.push(-dot(&row[a..b], &column) / row[b]);
        }
        if count > 1 {
            (dot(&column, &column) - 1.0 / (shift * (count * count) as f64)).max(0.0)
        } else {
            0.0
        }
    };
    (0..count).map(variance).collect()
}

#[cfg(test)]
mod tests {
    use super::rate;
    use crate::Dice;
    use crate::dice::Seeded;

    fn pair(wins: u64, ties: u64, losses: u64) -> Vec<f64> {
        let ratings = rate(&[vec![0, wins], vec![losses, 0]], &[vec![0, ties], vec![ties, 0]], 1.0);
        ratings.iter().map(|rating| rating.elo).collect()
    }

    #[test]
    fn the_intervals_cover_the_true_ratings_95_times_in_100() {
        // Everybody meets everybody, or only the first player, as in a gauntlet.
        let (strengths, dice) = ([1, 2, 4, 8, 16u32], &mut Seeded::new(1));
        for rivals in [5, 1] {
            let mut covered = 0;
            for _ in 0..400 {
                let mut ahead = vec![vec![0; 5]; 5];
                for (a, b) in (0..rivals).flat_map(|a| (a + 1..5).map(move |b| (a, b))) {
                    ahead[a][b] =
                        (0..200).filter(|_| dice.weighted(&[strengths[a], strengths[b]]) == 0).count() as u64;
                    ahead[b][a] = 200 - ahead[a][b];
                }
                for (rating, strength) in rate(&ahead, &vec![vec![0; 5]; 5], 1.0).iter().zip(strengths) {
                    let truth = 1500.0 + 400.0 * (f64::from(strength) / 4.0).log10();
                    covered += u32::from((rating.ci95[0]..=rating.ci95[1]).contains(&truth));
                }
            }
            assert!((1860..=1940).contains(&covered), "{covered} of 2000");
        }
    }

    #[test]
    fn ten_to_one_is_four_hundred_points() {
        assert_eq!(pair(10_000_000, 0, 1_000_000), [1700.0, 1300.0]);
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
}
