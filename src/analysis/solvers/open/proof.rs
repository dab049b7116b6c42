//! The value of a game for two without chance, by search and not by listing its positions.

use rustc_hash::FxHashSet;

use super::{Open, SolveError, Solver};
use crate::analysis::search::alpha_beta::{Stop, proof::prove};
use crate::analysis::solvers::answer::{Answer, has_answer};
use crate::analysis::{AllRolls, Limit, MAX_DEPTH};
use crate::strategy::Policy;
use crate::{Game, masking};

/// The positions that may be searched for each one that may be kept.
const WORK_PER_STATE: u64 = 1000;
const HAS_CHANCE: ProofError = ProofError::Needs("a game without chance");

/// Why [`Solver::search`] proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The game or its players are not what a proof needs, which is this.
    #[error("a proof by search needs {0}")]
    Needs(&'static str),
    /// The proof was not finished after searching this many positions.
    #[error("there was no proof after searching {0} states")]
    Searched(u64),
    /// A line of play is too long to follow, and the game could not be solved by listing its positions either.
    #[error(
        "play can go on for more than {MAX_DEPTH} actions, which only a list of the positions can settle, but {0}"
    )]
    Listing(SolveError),
    /// The rules are broken.
    #[error(transparent)]
    Rules(#[from] Limit),
}

/// What [`Solver::search`] proved.
#[derive(Clone)]
pub struct Proof<G: Game> {
    pub(crate) answer: Answer,
    /// One game of best play: each action from the start to the ending that was proved, or to the first position that repeats.
    pub line: Vec<G::Action>,
}

impl<G: Game> Solver<G> {
    /// Proves how a game for two without chance ends, by alpha-beta search and without listing its positions.
    ///
    /// It keeps about [`max_states`](Self::max_states) positions, in 32 bytes each, and searches up to
    /// a thousand times as many. A search cannot show that play goes on for ever, so if it meets a line without end,
    /// it lists the positions as [`solve`](Self::solve) does.
    ///
    /// # Errors
    ///
    /// If a seat has a strategy, the game is of another kind, or there is no proof within the limits.
    pub fn search(&self) -> Result<Proof<G>, ProofError> {
        if self.policies.iter().any(|(_, policy)| !matches!(policy, Policy::Best)) {
            return Err(ProofError::Needs("both seats to play their best"));
        }
        if masking::shows_in_samples(&self.game) {
            return Err(Limit::Masked.into());
        }
        if self.game.seats() != 2 {
            return Err(ProofError::Needs("two seats"));
        }
        let (Open { start, evaluation, .. }, max_states) =
            (self.method.clone(), self.resources.small().states());
        let max_work = WORK_PER_STATE.saturating_mul(max_states as u64);
        match prove(&self.game, start, evaluation, max_states, max_work, &*self.resources.progress) {
            Ok((outcome, line, states)) => {
                Ok(Proof { answer: Answer::exact(outcome, states as usize), line })
            }
            Err(Stop::TooLong) => self.prove_by_listing(),
            Err(Stop::Spent) => Err(ProofError::Searched(max_work)),
            Err(Stop::Chance) => Err(HAS_CHANCE),
            Err(Stop::SumVaries) => Err(ProofError::Needs("results that always have the same sum")),
            Err(Stop::Outcome) => Err(Limit::Outcome.into()),
            Err(Stop::Masked) => Err(Limit::Masked.into()),
            Err(Stop::Rules) => Err(Limit::Rules.into()),
        }
    }

    /// Its line goes as far as the first position that repeats.
    #[cold]
    fn prove_by_listing(&self) -> Result<Proof<G>, ProofError> {
        let (solution, dice) = (self.solve().map_err(ProofError::Listing)?, &mut AllRolls::default());
        let (game, mut line, mut seen) = (&self.game, Vec::new(), FxHashSet::default());
        let mut next = self.method.start.clone().or_else(|| dice.only(|dice| game.initial_state(dice)));
        while let mut state = next.ok_or(HAS_CHANCE)?
            && seen.insert(state.clone())
            && let Some(action) = solution.best_action(&state)
        {
            line.push(action.clone());
            next = dice.only(|dice| game.apply(&mut state, action, dice)).map(|()| state);
        }
        Ok(Proof { answer: solution.answer, line })
    }
}

has_answer!(Proof);
