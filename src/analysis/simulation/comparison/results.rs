//! Adding up a comparison's deals, and deciding its verdict.

use std::collections::BTreeMap;

use super::deal::Played;
use super::sequence::Sequence;
use super::{ComparisonVerdict, Decision, Difference, FoulCount};
use crate::analysis::floats::widen;
use crate::analysis::simulation::certainty::{Certainty, seatings};
use crate::{Fault, Foul};

/// The fewest deals that are judged by their scores, if nothing bounds those. A result with a chance of 1 in 1,000
/// has been seen by then, 993 times in 1,000.
const DEALS_WITHOUT_RANGE: u64 = 5000;

/// Gives the lowest score that the rules allow and the highest, if those are known.
pub(super) type Range<'a> = &'a dyn Fn() -> Option<[f64; 2]>;

#[derive(Default)]
pub(super) struct Results {
    pub(super) games: u64,
    deals: u64,
    drawn: u64,
    certainty: Certainty,
    shares: Sequence,
    /// With the lowest score and the highest.
    scores: Option<(Sequence, [f64; 2])>,
    fouls: BTreeMap<(usize, Fault), FoulCount>,
}

impl Results {
    pub(super) fn add(&mut self, deal: Vec<Played>) {
        let seat_of = |game: &Played, player| game.seating.iter().position(|&other| other == player);
        let results =
            |player| deal.iter().filter_map(move |game| Some((&game.outcome, seat_of(game, player)?)));
        let shares = |player| results(player).map(|(outcome, seat)| outcome.shares()[seat]);
        let payoffs = |player| results(player).map(|(outcome, seat)| outcome.payoffs()[seat]);
        let each = results(0).count() as f64;
        self.games += deal.len() as u64;
        self.deals += 1;
        self.shares.add((shares(0).sum::<f64>() - shares(1).sum::<f64>()) / each);
        if deal[0].outcome.plays_for_scores() {
            let (scores, range) = self.scores.get_or_insert((Sequence::default(), [f64::MAX, f64::MIN]));
            *range = payoffs(0).chain(payoffs(1)).fold(*range, |range, score| widen(range, [score; 2]));
            scores.add((payoffs(0).sum::<f64>() - payoffs(1).sum::<f64>()) / each);
        }
        for Played { seating, outcome, fouls, course, is_drawn, .. } in deal {
            self.drawn += u64::from(is_drawn);
            self.certainty.add(&seating, course, &outcome);
            // A player in several seats can foul in each.
            let fouls = fouls
                .into_iter()
                .rev()
                .map(|Foul { seat, kind, reason, .. }| ((seating[seat], kind), reason));
            for ((player, kind), first_reason) in BTreeMap::from_iter(fouls) {
                let first = FoulCount { player, kind, games: 0, first_reason };
                self.fouls.entry((player, kind)).or_insert(first).games += 1;
            }
        }
    }

    /// The differences in share and in score, if no game had any chance and every seating of the `players` has been played.
    fn exact(&self, players: usize) -> Option<(Difference, Option<Difference>)> {
        // A deal has one order of the other players.
        let orders = seatings(players - 2, players - 2).saturating_mul(self.games / self.deals);
        let results = self.certainty.results(orders, players)?;
        let exactly = |mean: f64| Difference { mean, interval: [mean; 2] };
        let scores = self.scores.and(results[0].score().zip(results[1].score()));
        let score = scores.map(|(first, second)| exactly(first - second));
        Some((exactly(results[0].mean() - results[1].mean()), score))
    }

    /// The differences in share and in score, with their intervals.
    fn estimate(&self, margin: f64, range: Range<'_>) -> (Difference, Option<Difference>) {
        let difference = |values: &Sequence, bound| Difference {
            mean: values.mean(),
            interval: values.interval(bound, margin),
        };
        let share = difference(&self.shares, 1.0);
        // What a foul scores may lie outside the rules' range.
        let score = self.scores.map(|(scores, seen)| match range().map(|range| widen(range, seen)) {
            Some([low, high]) => difference(&scores, (high - low).max(1e-9)),
            None if self.deals >= DEALS_WITHOUT_RANGE => {
                difference(&scores, (2.0 * (seen[1] - seen[0])).max(1.0))
            }
            None => Difference { mean: scores.mean(), interval: [f64::NEG_INFINITY, f64::INFINITY] },
        });
        (share, score)
    }

    pub(super) fn decide(&self, players: usize, margin: f64, range: Range<'_>) -> Decision {
        let exact = self.exact(players);
        let (share, score) = exact.unwrap_or_else(|| self.estimate(margin, range));
        let verdict = match score.unwrap_or(share).interval {
            [low, high] if -margin <= low && high <= margin => ComparisonVerdict::Level,
            [low, _] if low > 0.0 => ComparisonVerdict::Better,
            [_, high] if high < 0.0 => ComparisonVerdict::Worse,
            _ => ComparisonVerdict::Undecided,
        };
        let fouls = self.fouls.values().cloned().collect();
        Decision {
            verdict,
            share,
            score,
            games: self.games,
            drawn: self.drawn,
            opening: 0,
            is_exact: exact.is_some(),
            has_idle_shares: false,
            fouls,
        }
    }
}
