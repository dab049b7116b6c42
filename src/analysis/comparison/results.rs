//! Adding up a comparison's deals, and deciding its verdict.

use std::collections::BTreeMap;

use super::deal::Played;
use super::range::widen;
use super::sequence::Sequence;
use super::{ComparisonVerdict, Decision, Difference, FoulCount};
use crate::Fault;

/// The fewest deals that are judged by their scores, if nothing bounds those. A result with a chance of 1 in 1,000
/// has been seen by then, 993 times in 1,000.
const DEALS_WITHOUT_RANGE: u64 = 5000;

/// What one deal showed.
pub(super) struct Deal {
    games: u64,
    /// The differences between the two players' mean shares, and between their mean scores.
    share: f64,
    score: Option<f64>,
    /// The two players' lowest score and their highest.
    score_range: [f64; 2],
    /// Each foul's player, kind and reason.
    fouls: Vec<(usize, Fault, String)>,
}

impl Deal {
    pub(super) fn of(games: &[Played]) -> Self {
        let results = |player: usize| {
            games.iter().filter_map(move |game| {
                Some((&game.outcome, game.seating.iter().position(|&other| other == player)?))
            })
        };
        let shares = |player| results(player).map(|(outcome, seat)| outcome.shares()[seat]);
        let payoffs = |player| results(player).map(|(outcome, seat)| outcome.payoffs()[seat]);
        let (each, both) = (results(0).count() as f64, || payoffs(0).chain(payoffs(1)));
        let fouls = games.iter().flat_map(|game| {
            game.fouls.iter().map(|foul| (game.seating[foul.seat], foul.kind, foul.reason.clone()))
        });
        Self {
            games: games.len() as u64,
            share: (shares(0).sum::<f64>() - shares(1).sum::<f64>()) / each,
            score: games[0]
                .outcome
                .plays_for_scores()
                .then(|| (payoffs(0).sum::<f64>() - payoffs(1).sum::<f64>()) / each),
            score_range: [both().fold(f64::MAX, f64::min), both().fold(f64::MIN, f64::max)],
            fouls: fouls.collect(),
        }
    }
}

#[derive(Default)]
pub(super) struct Results {
    pub(super) games: u64,
    deals: u64,
    shares: Sequence,
    /// With the lowest score and the highest.
    scores: Option<(Sequence, [f64; 2])>,
    fouls: BTreeMap<(usize, Fault), FoulCount>,
}

impl Results {
    pub(super) fn add(&mut self, deal: Deal) {
        self.games += deal.games;
        self.deals += 1;
        self.shares.add(deal.share);
        if let Some(score) = deal.score {
            let (scores, range) = self.scores.get_or_insert((Sequence::default(), deal.score_range));
            *range = widen(*range, deal.score_range);
            scores.add(score);
        }
        for (player, kind, first_reason) in deal.fouls {
            self.fouls
                .entry((player, kind))
                .or_insert(FoulCount { player, kind, games: 0, first_reason })
                .games += 1;
        }
    }

    /// `range` gives the lowest score that the rules allow and the highest, if those are known.
    pub(super) fn decide(&self, margin: f64, range: &dyn Fn() -> Option<[f64; 2]>) -> Decision {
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
        let verdict = match score.unwrap_or(share).interval {
            [low, high] if -margin <= low && high <= margin => ComparisonVerdict::Level,
            [low, _] if low > 0.0 => ComparisonVerdict::Better,
            [_, high] if high < 0.0 => ComparisonVerdict::Worse,
            _ => ComparisonVerdict::Undecided,
        };
        Decision { verdict, share, score, games: self.games, fouls: self.fouls.values().cloned().collect() }
    }
}
