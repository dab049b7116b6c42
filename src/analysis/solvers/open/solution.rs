//! A solved game.

use std::sync::Arc;

use smallvec::SmallVec;

use super::values::{Values, beats};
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
    pub(super) values: Values,
}

impl<G: Game> Solution<G> {
    /// The expected shares and final scores in a position, if it can occur.
    pub fn outcome_at(&self, state: &G::State) -> Option<Outcome> {
        let mut totals = vec![0.0; self.game.seats()];
        let to = self.find(state.clone(), &mut |seat, total| totals[seat] = total)?;
        Some(self.values.outcome(&[Edge { to, chance: 1.0 }], &totals))
    }

    /// Each legal action in a position, with the expected shares and final scores after it.
    ///
    /// There is no answer if the position cannot occur, or if the game is over. Nor is there
    /// one if a fixed strategy keeps the game from where some action leads.
    pub fn outcomes(&self, state: &G::State) -> Option<Vec<(G::Action, Outcome)>> {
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
            outcomes.push((action, self.values.outcome(&edges, &totals)));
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

    /// The first of the best [`actions`](Self::actions).
    pub fn best_action(&self, state: &G::State) -> Option<G::Action> {
        let (mut actions, values) = (self.actions(state)?, &self.values);
        let better =
            |best: usize, other: usize| if beats(actions[other].1, actions[best].1) { other } else { best };
        let best = match values.best_actions.get(&self.find(state.clone(), &mut |_, _| {})?) {
            Some(&index) => index as usize,
            None => (0..actions.len()).reduce(better)?,
        };
        Some(actions.swap_remove(best).0)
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
