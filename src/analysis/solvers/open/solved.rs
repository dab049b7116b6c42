//! What is known of some numbered positions, and of the game as a whole.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::lengths::Lengths;
use super::values::{Values, beats};
use crate::analysis::Answer;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Known;
use crate::teams::Teams;
use crate::{Outcome, Seat};

#[derive(Clone)]
pub(super) struct Solved {
    pub(super) values: Values,
    pub(super) lengths: Lengths,
    has_rivals: bool,
    /// Whether running totals were taken out of the positions. Who is ahead is then unknown.
    pub(super) has_points: bool,
    /// Whether points can be scored inside a cycle, so that the running totals have no end.
    pub(super) scores_in_cycles: bool,
}

/// What has been found out about a game, apart from its positions.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    /// As [`Outcome::scoring`] gives it, once an ending has shown that.
    scoring: Option<(bool, bool)>,
    can_stall: bool,
    has_points: bool,
    scores_in_cycles: bool,
    is_unsettled: bool,
    error: f64,
}

impl Solved {
    pub(super) fn new(seats: usize, teams: &Teams) -> Self {
        let (values, lengths, has_rivals) = (Values::new(seats), Lengths::default(), teams.has_rivals(seats));
        Self { values, lengths, has_rivals, has_points: false, scores_in_cycles: false }
    }

    /// No positions and no error, but rows of the same kind.
    pub(super) fn empty_like(&self) -> Self {
        let (values, lengths) = (Values::new(self.values.seats), Lengths::default());
        let mut empty = Self { values, lengths, ..*self };
        empty.learn(Findings { error: 0.0, ..self.findings() });
        empty
    }

    pub(super) fn findings(&self) -> Findings {
        let Self { values, has_points, scores_in_cycles, .. } = self;
        Findings {
            scoring: (values.columns > 0).then(|| values.scoring()),
            can_stall: values.columns > values.outcome_columns,
            has_points: *has_points,
            scores_in_cycles: *scores_in_cycles,
            is_unsettled: values.is_unsettled,
            error: values.error,
        }
    }

    pub(super) fn learn(&mut self, found: Findings) {
        found.scoring.into_iter().for_each(|scoring| self.learn_scoring(scoring));
        if found.can_stall && self.values.columns > 0 {
            self.values.allow_endless_play();
        }
        self.has_points |= found.has_points;
        self.scores_in_cycles |= found.scores_in_cycles;
        self.values.is_unsettled |= found.is_unsettled;
        self.values.error += found.error;
    }

    /// Lays out the values for endings of this kind, unless an earlier one has.
    pub(super) fn learn_scoring(&mut self, scoring: (bool, bool)) {
        if self.values.columns == 0 {
            self.values.set_scoring(scoring);
            self.lengths = Lengths::new(self.has_rivals, self.values.plays_for_scores);
        }
    }

    #[inline]
    pub(super) fn get(&self, id: Id) -> Known {
        let choice = self.values.remembered(id).map(|choice| choice as u32);
        // Two columns are usual, and copying a known number of them is much faster.
        let row = match *self.values.row(id) {
            [first, second] => SmallVec::from_buf_and_len([first, second, 0.0, 0.0], 2),
            ref row => SmallVec::from_slice(row),
        };
        Known { row, length: self.lengths.of(id), choice }
    }

    /// Sets a position for the first time, with its row turned by some seats.
    #[inline]
    pub(super) fn set(&mut self, id: Id, mut known: Known, turn: Seat) {
        self.values.make_room(id as usize + 1);
        if let ([first, second], 2) = (&known.row[..], self.values.columns) {
            self.values.row_mut(id).copy_from_slice(&if turn == 0 {
                [*first, *second]
            } else {
                [*second, *first]
            });
        } else {
            known.row.resize(self.values.columns, 0.0);
            self.values.turn(&mut known.row, turn);
            self.values.row_mut(id).copy_from_slice(&known.row);
        }
        known.length.into_iter().for_each(|length| self.lengths.set(id, length));
        known.choice.into_iter().for_each(|choice| self.values.remember_index(id, choice));
    }
}

/// The mean of the positions that one step can lead to.
pub(super) struct Mean<'a> {
    solved: &'a Solved,
    row: SmallVec<[f64; 4]>,
    /// The payoffs of the first of them.
    first: SmallVec<[f64; 4]>,
    /// The length with the step, while they all have one sure result.
    pub(super) length: Option<u32>,
}

impl<'a> Mean<'a> {
    pub(super) fn new(solved: &'a Solved) -> Self {
        Self {
            solved,
            row: SmallVec::from_elem(0.0, solved.values.columns),
            first: SmallVec::new(),
            length: Some(0),
        }
    }

    pub(super) fn add(&mut self, chance: f64, known: &Known) {
        self.row.iter_mut().zip(&known.row).for_each(|(sum, value)| *sum += chance * value);
        self.length = self.length.zip(known.length).map(|(longest, length)| longest.max(length + 1));
        if self.length.is_some() {
            let payoffs = &known.row[self.solved.values.payoff_column(0)..][..self.solved.values.seats];
            if self.first.is_empty() {
                self.first.extend_from_slice(payoffs);
            }
            let is_alike = payoffs.iter().zip(&self.first).all(|(&a, &b)| !beats(a, b) && !beats(b, a));
            self.length = self.length.filter(|_| is_alike);
        }
    }

    /// Adds points that the step gives at once.
    pub(super) fn add_points(&mut self, seat: Seat, points: f64) {
        let Values { seats, outcome_columns, .. } = self.solved.values;
        self.row[..outcome_columns].get_mut(seats + seat).into_iter().for_each(|score| *score += points);
    }

    /// The chance that play never ends.
    fn endless(&self) -> f64 {
        self.row.get(self.solved.values.outcome_columns).map_or(0.0, |chance| chance.clamp(0.0, 1.0))
    }

    /// Whether points may be scored without end.
    pub(super) fn is_unbounded(&self) -> bool {
        self.row.get(self.solved.values.outcome_columns + 1).is_some_and(|&chance| chance > 0.0)
    }

    pub(super) fn payoff(&self, seat: Seat) -> f64 {
        let values = &self.solved.values;
        // A score that has no drift has no limit either, and becomes NaN.
        if self.is_unbounded() {
            self.row[values.drift_column(seat)] * f64::INFINITY
        } else {
            self.row[values.payoff_column(seat)]
        }
    }

    /// The answer, if these are the starts of a game. With a rule of repetition, play cannot be endless.
    pub(super) fn answer(&self, states: usize, counts_repetitions: bool) -> Answer {
        Answer {
            error_bound: self.solved.values.error,
            endless: if counts_repetitions { 0.0 } else { self.endless() },
            moves: self.length.map(|length| length - 1),
            ..Answer::exact(self.outcome(), states)
        }
    }

    pub(super) fn outcome(&self) -> Outcome {
        let (values, mut row) = (&self.solved.values, self.row.clone());
        (0..values.seats).for_each(|seat| row[values.payoff_column(seat)] = self.payoff(seat));
        let (shares, scores) = row[..values.outcome_columns].split_at_mut(values.seats);
        if self.solved.has_points && values.seats > 1 {
            shares.fill(f64::NAN);
        }
        Outcome::from_parts(shares, Some(scores), values.plays_for_scores)
    }
}
