//! Ratings on the Elo scale that do not depend on the order of the games.

/// Fits the Bradley–Terry model to how often each entrant finished `ahead` of each other, with a
/// `level` finish as half a win each. The mean rating is 1500, and 400 points are odds of ten to one.
///
/// Everybody is also given one drawn game, spread over the field. That keeps the rating of a
/// player who never wins finite, and counts for little once there are real games.
pub(crate) fn rate(ahead: &[Vec<u64>], level: &[Vec<u64>]) -> Vec<f64> {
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
    // Tenths of a point: any more digits would differ between platforms, and mean nothing.
    strengths.iter().map(|strength| (15_000.0 + 4000.0 * (strength.log10() - mean)).round() / 10.0).collect()
}

#[cfg(test)]
mod tests {
    use super::rate;

    fn pair(wins: u64, ties: u64, losses: u64) -> Vec<f64> {
        rate(&[vec![0, wins], vec![losses, 0]], &[vec![0, ties], vec![ties, 0]])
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
