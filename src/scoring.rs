//! How a game counts if somebody fouled in it.

use serde::{Deserialize, Serialize};

use crate::teams::Teams;
use crate::{Foul, Outcome, Seat};

/// Under either rule an offender gets no share. If the game is played for scores it gets 0, or the lowest at
/// the table if that is less.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scoring {
    /// The others keep what they got against the random stand-in. This is the rule of format 1.
    StandIn,
    /// What the stand-in won goes to the seats that did not foul. An offender's partners count as offenders.
    Redistribute,
}

impl Scoring {
    /// The outcome as it counts after these fouls.
    pub(crate) fn apply(self, outcome: &Outcome, fouls: &[Foul], teams: &Teams) -> Outcome {
        let (mut shares, mut scores) = (outcome.shares().to_vec(), outcome.scores().map(Vec::from));
        let has_fouled = |&seat: &Seat| {
            fouls.iter().any(|foul| match self {
                Self::StandIn => foul.seat == seat,
                Self::Redistribute => teams.are_together(foul.seat, seat),
            })
        };
        let (offenders, others): (Vec<_>, Vec<_>) = (0..shares.len()).partition(has_fouled);
        let redistributes = self == Self::Redistribute && !offenders.is_empty();

        let forfeited: f64 = offenders.iter().map(|&seat| std::mem::take(&mut shares[seat])).sum();
        for &seat in others.iter().filter(|_| redistributes) {
            let with_part = (shares[seat] + forfeited / others.len() as f64).min(1.0);
            shares[seat] = if others.len() == 1 { 1.0 } else { with_part };
        }
        if let Some(scores) = scores.as_mut().filter(|_| outcome.plays_for_scores()) {
            let played = scores.clone();
            for &seat in others.iter().filter(|_| redistributes) {
                scores[seat] = moved_up(&played, seat, &others);
            }
            let lowest = played.iter().copied().fold(0.0, f64::min);
            offenders.iter().for_each(|&seat| scores[seat] = lowest);
        }
        Outcome::from_parts(&shares, scores.as_deref(), outcome.plays_for_scores())
    }
}

/// The score of the place at the table that `seat` has among `others` alone.
fn moved_up(scores: &[f64], seat: Seat, others: &[Seat]) -> f64 {
    let mut by_place = scores.to_vec();
    by_place.sort_by(|a, b| b.total_cmp(a));
    by_place[others.iter().filter(|&&other| scores[other] > scores[seat]).count()]
}
