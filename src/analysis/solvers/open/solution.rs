//! A solved game.

use std::sync::Arc;

use super::kept::Kept;
use super::solved::Mean;
use super::values::beats;
use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::limit::MAX_INDEXED_STATES;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;
use crate::analysis::listing::successors::after;
use crate::analysis::listing::symmetry::{digest, is_same};
use crate::analysis::listing::transitions::Transitions;
use crate::analysis::solvers::answer::{Answer, has_answer};
use crate::entry::AsState;
use crate::strategy::Strategy;
use crate::{Game, Outcome, Seat, Status};

/// What the [`Solver`](crate::analysis::Solver) found, for the start and for every position that can follow. Clones share it.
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
    pub(super) kept: Arc<Kept<G>>,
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
        Some(self.mean_at(state)?.outcome())
    }

    /// The same solution, with the answer for this position if it can occur.
    pub(crate) fn at(&self, state: &G::State) -> Option<Self> {
        let answer = self.mean_at(state)?.answer(self.answer.states, self.kept.plan.counts_repetitions);
        Some(Self {
            answer: Answer { exploitability: self.answer.exploitability, ..answer },
            kept: Arc::clone(&self.kept),
        })
    }

    /// Why it has no answer for some position.
    pub(crate) fn lack(&self) -> &str {
        let damage = self.kept.store.as_ref().and_then(|store| store.damage());
        damage.unwrap_or(
            "the solution does not have that position, since it cannot occur in a game from the start",
        )
    }

    /// Each legal action in a position, with the expected shares and final scores after it, and the number of moves wherever that is certain.
    ///
    /// There is no answer if the position cannot occur, or if the game is over. Nor is there
    /// one if a fixed strategy keeps the game from where some action leads.
    pub fn prospects(&self, state: &G::State) -> Option<Vec<(G::Action, Prospect)>> {
        let prospect = |(action, mean): (_, Mean<'_>)| {
            (action, Prospect { outcome: mean.outcome(), moves: mean.length })
        };
        self.mean_at(state)?;
        Some(self.means(state)?.into_iter().map(prospect).collect())
    }

    /// As [`prospects`](Self::prospects), but with only the mover's [payoff](Outcome::payoffs): its
    /// share or, in a game that is played for scores, its score.
    pub fn actions(&self, state: &G::State) -> Option<Vec<(G::Action, f64)>> {
        let mover = self.mover(state)?;
        let prospects = self.prospects(state)?.into_iter();
        Some(prospects.map(|(action, prospect)| (action, prospect.outcome.payoffs()[mover])).collect())
    }

    /// The one of the best [`actions`](Self::actions) that the solution takes.
    pub fn best_action(&self, state: &G::State) -> Option<G::Action> {
        let (game, mover) = (&self.kept.plan.game, self.mover(state)?);
        let (position, first) = self.kept.position(state.clone(), &mut |_, _| {});
        let remembered = self.kept.find(&position)?.choice.map(|choice| choice as usize);
        let is_own = !self.kept.plan.is_symmetric || position == *state;
        if let Some(best) = remembered.filter(|_| is_own) {
            return legal_actions(game, state).into_iter().nth(best);
        }
        let mut means = self.means(state)?;
        let best = first_best(&means, mover)?;
        let is_close =
            |(_, mean): &&(_, Mean<'_>)| !beats(means[best].1.payoff(mover), mean.payoff(mover) + 1e-8);
        let is_settled = !self.kept.table.solved.values.is_unsettled;
        if is_own || is_settled && means.iter().filter(is_close).count() == 1 {
            return Some(means.swap_remove(best).0);
        }
        // A tie is broken as it was in the representative, on which the other values depend.
        let chosen = remembered.or_else(|| first_best(&self.means(&position)?, self.mover(&position)?))?;
        let (bare, ways) = (self.kept.without_totals(state), &mut { usize::MAX });
        let wanted = digest(game, (&position, 0), legal_actions(game, &position).get(chosen)?, ways)?;
        let matches = |(action, _): &(G::Action, _)| {
            digest(game, (&bare, first), action, ways).is_some_and(|found| is_same(found, wanted))
        };
        let twin = means.iter().position(matches).unwrap_or(best);
        Some(means.swap_remove(twin).0)
    }

    /// Every position that can occur, nearest to the start first, without any running totals that were left out.
    pub fn positions(&self) -> impl Iterator<Item = G::State> {
        let mut space = self.kept.plan.whole_space();
        let mut out = Transitions::new(space.seats(), MAX_INDEXED_STATES);
        let _ = AllRolls::default().each(|dice| space.step(None, dice, true, &mut |_, _| {}), |_, _| {});
        (0..).map_while(move |id: Id| {
            out.truncate(0);
            ((id as usize) < space.len() && space.expand(id, &mut out).is_ok())
                .then(|| space.state(id).clone())
        })
    }

    /// Best play, as a strategy.
    pub(crate) fn strategy(self: Arc<Self>, as_state: AsState<G>) -> Strategy<G> {
        Arc::new(move |_, view| {
            self.best_action(as_state(view)).expect("every position that can occur has been solved")
        })
    }

    fn mover(&self, state: &G::State) -> Option<Seat> {
        match self.kept.plan.game.status(state) {
            Status::ToMove(mover) => Some(mover),
            Status::Over(_) => None,
        }
    }

    fn mean_at(&self, state: &G::State) -> Option<Mean<'_>> {
        let mut mean = self.kept.mean();
        self.kept.add(&mut mean, state.clone(), 1.0).then_some(mean)
    }

    /// Each legal action of a running game, with what it leads to.
    fn means(&self, state: &G::State) -> Option<Vec<(G::Action, Mean<'_>)>> {
        let (game, mut all_rolls) = (&self.kept.plan.game, AllRolls::default());
        self.mover(state)?;
        let with_mean = |action: G::Action| {
            let apply = |dice: &mut AllRolls| after(game, state, &action, dice);
            let mut mean = self.kept.mean();
            let are_all_known =
                all_rolls.all(apply, |next, chance| self.kept.add(&mut mean, next, chance)).ok()?;
            are_all_known.then_some((action, mean))
        };
        legal_actions(game, state).into_iter().map(with_mean).collect()
    }
}

fn legal_actions<G: Game>(game: &G, state: &G::State) -> Vec<G::Action> {
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    legal
}

fn first_best<A>(means: &[(A, Mean<'_>)], mover: Seat) -> Option<usize> {
    let payoff = |index: usize| means[index].1.payoff(mover);
    (0..means.len()).reduce(|best, other| if beats(payoff(other), payoff(best)) { other } else { best })
}

has_answer!(Solution);
