//! A solved game.

use std::sync::Arc;

use smallvec::SmallVec;

use super::pass::Solved;
use super::values::beats;
use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::positions::{Id, Positions};
use crate::analysis::listing::space::take_totals;
use crate::analysis::listing::transitions::Edge;
use crate::analysis::solvers::answer::{Answer, has_answer};
use crate::entry::AsState;
use crate::strategy::Strategy;
use crate::{Game, Outcome, Seat, Status};

/// What the [`Solver`](crate::analysis::Solver) found, for the start and for every position that can follow.
///
/// ```
/// use tabletop::analysis::Solver;
/// use tabletop::games::pig::{Action, Pig};
///
/// let pig = Pig::new(2, 20, 6)?;
/// let solution = Solver::new(pig).solve()?;
/// assert_eq!(solution.best_action(&pig.position(&[0, 19], 10)?), Some(Action::Roll));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Solution<G: Game> {
    pub(super) answer: Answer,
    pub(super) game: G,
    pub(super) positions: Positions<G::State>,
    pub(super) takes_totals: bool,
    pub(super) solved: Solved,
}

/// What best play leads to after an action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prospect {
    /// The expected shares and final scores. A score is infinite or NaN if points are then scored without end.
    pub outcome: Outcome,
    /// As [`Answer::moves`], with the action itself counted.
    pub moves: Option<u32>,
}

impl Prospect {
    /// Whether no seat does better than `seat`.
    pub(crate) fn is_won_by(&self, seat: Seat) -> bool {
        self.outcome.payoffs().iter().all(|&payoff| !beats(payoff, self.outcome.payoffs()[seat]))
    }

    /// How the game ends for `seat`, as in `wins in 3`, if that is certain.
    pub(crate) fn ending_for(&self, seat: Seat) -> Option<String> {
        Some(format!("{} in {}", if self.is_won_by(seat) { "wins" } else { "loses" }, self.moves?))
    }
}

impl<G: Game> Solution<G> {
    /// The expected shares and final scores in a position, if it can occur.
    pub fn outcome_at(&self, state: &G::State) -> Option<Outcome> {
        let mut totals = vec![0.0; self.game.seats()];
        let to = self.find(state.clone(), &mut |seat, total| totals[seat] = total)?;
        Some(self.solved.values.outcome(&[Edge { to, chance: 1.0 }], &totals))
    }

    /// Each legal action in a position, with the expected shares and final scores after it.
    ///
    /// There is no answer if the position cannot occur, or if the game is over. Nor is there
    /// one if a fixed strategy keeps the game from where some action leads.
    pub fn outcomes(&self, state: &G::State) -> Option<Vec<(G::Action, Outcome)>> {
        Some(
            self.prospects(state)?.into_iter().map(|(action, prospect)| (action, prospect.outcome)).collect(),
        )
    }

    /// As [`outcomes`](Self::outcomes), with the number of moves wherever that is certain.
    pub fn prospects(&self, state: &G::State) -> Option<Vec<(G::Action, Prospect)>> {
        self.find(state.clone(), &mut |_, _| {}).and(self.mover(state))?;
        let (mut legal, mut outcomes, mut all_rolls) = (Vec::new(), Vec::new(), AllRolls::default());
        self.game.legal_actions(state, &mut legal);
        for action in legal {
            let mut edges = SmallVec::<[Edge; 8]>::new();
            let mut totals = SmallVec::<[f64; 8]>::from_elem(0.0, self.game.seats());
            let apply = |dice: &mut AllRolls| {
                let mut next = state.clone();
                self.game.apply(&mut next, action.clone(), dice);
                next
            };
            let listed = all_rolls.all(apply, |next, chance| {
                let to = self.find(next, &mut |seat, total| totals[seat] += chance * total);
                to.map(|to| edges.push(Edge { to, chance })).is_some()
            });
            listed.ok().filter(|&are_all_known| are_all_known)?;
            let Solved { values, lengths, .. } = &self.solved;
            outcomes.push((
                action,
                Prospect { outcome: values.outcome(&edges, &totals), moves: lengths.after(&edges, values) },
            ));
        }
        Some(outcomes)
    }

    /// As [`outcomes`](Self::outcomes), but with only the mover's [payoff](Outcome::payoffs): its
    /// share or, in a game that is played for scores, its score.
    pub fn actions(&self, state: &G::State) -> Option<Vec<(G::Action, f64)>> {
        let mover = self.mover(state)?;
        let outcomes = self.outcomes(state)?.into_iter();
        Some(outcomes.map(|(action, outcome)| (action, outcome.payoffs()[mover])).collect())
    }

    /// The one of the best [`actions`](Self::actions) that the solution takes.
    pub fn best_action(&self, state: &G::State) -> Option<G::Action> {
        if let Some(best) = self.solved.values.remembered(self.find(state.clone(), &mut |_, _| {})?) {
            let mut legal = Vec::new();
            self.game.legal_actions(state, &mut legal);
            return legal.into_iter().nth(best);
        }
        let better = |best: (G::Action, f64), other: (G::Action, f64)| {
            if beats(other.1, best.1) { other } else { best }
        };
        Some(self.actions(state)?.into_iter().reduce(better)?.0)
    }

    /// Every position that can occur, without any running totals that were left out.
    pub fn positions(&self) -> impl Iterator<Item = &G::State> {
        (0..self.positions.len() as Id).map(|id| self.positions.state(id))
    }

    /// Best play, as a strategy.
    pub(crate) fn strategy(self: Arc<Self>, as_state: AsState<G>) -> Strategy<G> {
        Arc::new(move |_, view| {
            self.best_action(as_state(view)).expect("every position that can occur has been solved")
        })
    }

    fn mover(&self, state: &G::State) -> Option<Seat> {
        match self.game.status(state) {
            Status::ToMove(mover) => Some(mover),
            Status::Over(_) => None,
        }
    }

    fn find(&self, mut state: G::State, totals: &mut dyn FnMut(Seat, f64)) -> Option<Id> {
        if self.takes_totals {
            take_totals(&self.game, &mut state, totals);
        }
        self.positions.find(&state)
    }
}

has_answer!(Solution);
