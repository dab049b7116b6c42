//! What every solver finds.

use crate::Outcome;

/// The value of a game at its start. Each solver's result dereferences to this.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub(super) outcome: Outcome,
    pub(super) states: usize,
    pub(super) error_bound: f64,
}

impl Answer {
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
    /// A game with secrets counts a position once for each way to reach it, and a proof can count one several times.
    pub fn states(&self) -> usize {
        self.states
    }

    /// How far the payoffs can be from the true ones. It is 0 if only rounding can err.
    pub fn error_bound(&self) -> f64 {
        self.error_bound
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
