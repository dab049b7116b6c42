//! What every solver finds.

use serde::{Deserialize, Serialize};

use crate::Outcome;

/// The value of a game at its start. Each solver's result dereferences to this.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub(super) outcome: Outcome,
    pub(super) states: usize,
    pub(super) error_bound: f64,
    pub(super) exploitability: f64,
    pub(super) endless: f64,
    pub(super) moves: Option<u32>,
}

impl Answer {
    pub(super) fn exact(outcome: Outcome, states: usize) -> Self {
        Self { outcome, states, error_bound: 0.0, exploitability: 0.0, endless: 0.0, moves: None }
    }

    /// The expected outcome.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Each seat's expected share.
    ///
    /// With two seats or more they are NaN if [running totals](crate::Game::take_total) were left out of the
    /// positions, since the winner depends on those.
    pub fn shares(&self) -> &[f64] {
        self.outcome.shares()
    }

    /// Each seat's expected score, if the game has scores.
    pub fn scores(&self) -> Option<&[f64]> {
        self.outcome.scores()
    }

    /// How many positions were listed or searched, finished games included.
    ///
    /// A game with secrets other than sealed rounds counts a position once for each way to reach it, and a proof can count one several times.
    pub fn states(&self) -> usize {
        self.states
    }

    /// How far the payoffs can be from the true ones. It is 0 if only rounding can err.
    pub fn error_bound(&self) -> f64 {
        self.error_bound
    }

    /// How much payoff a seat could gain by switching to its best response, averaged over the seats. It is exact.
    ///
    /// Only the seats that play their best count, except in a game with secrets in which fewer than two do.
    pub fn exploitability(&self) -> f64 {
        self.exploitability
    }

    /// The chance that play never ends.
    pub fn endless(&self) -> f64 {
        self.endless
    }

    /// Within how many actions the game ends, if its result is certain and no draw. The winner hurries, and the loser delays.
    ///
    /// Only [`Solver::solve`](crate::analysis::Solver::solve) counts them.
    pub fn moves(&self) -> Option<u32> {
        self.moves
    }
}

/// An [`Answer`] in a file. JSON has no NaN, which a share can be, and no infinity, which the exploitability can be.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedAnswer {
    shares: Vec<Option<f64>>,
    scores: Option<Vec<f64>>,
    plays_for_scores: bool,
    states: usize,
    error_bound: f64,
    exploitability: Option<f64>,
    endless: f64,
    moves: Option<u32>,
}

impl SavedAnswer {
    pub(super) fn new(
        &Answer { ref outcome, states, error_bound, exploitability, endless, moves }: &Answer,
    ) -> Self {
        let (shares, scores) =
            (outcome.shares().iter().copied().map(Some).collect(), outcome.scores().map(Vec::from));
        let (plays_for_scores, exploitability) = (outcome.plays_for_scores(), Some(exploitability));
        Self { shares, scores, plays_for_scores, states, error_bound, exploitability, endless, moves }
    }

    /// There is none unless it is for this number of seats.
    pub(super) fn answer(&self, seats: usize) -> Option<Answer> {
        let Self { ref scores, plays_for_scores, states, error_bound, endless, moves, .. } = *self;
        let shares = Vec::from_iter(self.shares.iter().map(|share| share.unwrap_or(f64::NAN)));
        (shares.len() == seats && scores.as_ref().is_none_or(|scores| scores.len() == seats)).then(|| {
            Answer {
                outcome: Outcome::from_parts(&shares, scores.as_deref(), plays_for_scores),
                states,
                error_bound,
                exploitability: self.exploitability.unwrap_or(f64::INFINITY),
                endless,
                moves,
            }
        })
    }
}

/// Has a solver's result dereference to its field `answer`, and show that under `Debug`.
macro_rules! has_answer {
    ($result:ident) => {
        impl<G: Game> std::ops::Deref for $result<G> {
            type Target = Answer;

            fn deref(&self) -> &Answer {
                &self.answer
            }
        }

        debug_fields!(<G> $result<G>, answer);
    };
}
pub(super) use has_answer;
