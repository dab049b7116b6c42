//! A solved game with secrets.

use std::iter::successors;
use std::sync::{Arc, OnceLock};

use super::cursor::Labels;
use super::profile::Profile;
use super::tree::{Events, NONE, Set, Tree};
use crate::analysis::InformationSet;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::positions::Positions;
use crate::analysis::solvers::answer::{Answer, has_answer};
use crate::strategy::sample;
use crate::{Event, Fault, Game, Player, PlayerError, Seat, Turn};

/// What the [`HiddenSolver`](crate::analysis::HiddenSolver) found: a strategy for each seat, and their worth.
///
/// Clones share it.
///
/// ```
/// use tabletop::{Table, analysis::HiddenSolver, games::LiarsDice};
///
/// let game = LiarsDice::new(2, 1, 3)?;
/// let solution = HiddenSolver::new(game).solve()?;
/// assert!(solution.exploitability() <= 1e-4);
/// Table::new(game, 1).play(&mut [solution.player(), solution.player()])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct HiddenSolution<G: Game> {
    answer: Answer,
    pub(super) solved: Arc<Solved>,
    pub(super) labels: Arc<Labels<G>>,
}

impl<G: Game> HiddenSolution<G> {
    pub(super) fn new(tree: Tree, labels: Labels<G>, profile: Profile) -> Self {
        let (outcome, error_bound) = (profile.outcome.clone(), profile.error_bound);
        let answer = Answer {
            error_bound,
            exploitability: profile.exploitability,
            ..Answer::exact(outcome, tree.histories)
        };
        let solved = Arc::new(Solved { tree, profile, sorted: OnceLock::new() });
        Self { answer, solved, labels: Arc::new(labels) }
    }

    /// The [payoff](crate::Outcome::payoffs) that each seat could expect from a best response to the others.
    pub fn best_responses(&self) -> &[f64] {
        &self.solved.profile.best_responses
    }

    /// How many iterations of CFR were run. A game of sealed rounds needs none.
    pub fn iterations(&self) -> u64 {
        self.solved.profile.iterations
    }

    /// How many information sets all the seats have together.
    pub fn information_sets(&self) -> usize {
        self.solved.tree.sets.len()
    }

    /// Each of the current legal actions, with the chance that the seat's strategy gives it.
    ///
    /// There is no answer if the game cannot give a seat this information, or a fixed strategy never leads there.
    /// If the player missed earlier turns, the answer is for any past that fits the rest.
    pub fn chances(&self, known: &InformationSet<G>) -> Option<Vec<(G::Action, f64)>> {
        let (labels, tree) = (&self.labels, &self.solved.tree);
        let action = |action: &G::Action| labels.find_action(action, 0);
        let recalled = if tree.is_by_position { &[] } else { &known.events[..] };
        let events = recalled.iter().try_fold(NONE, |earlier, event| {
            let action = event.action.as_ref().map_or(Some(NONE), action)?;
            let seat = event.seat.map_or(NONE, |seat| seat as Id);
            tree.events.find(&Events { earlier, rolls: tree.lists.find(&event.rolls)?, seat, action })
        })?;
        let mut turns = Vec::new();
        for (view, legal) in known.turns.iter().rev() {
            let mut numbers = Vec::new();
            for each in legal {
                numbers.push(action(each)?);
            }
            turns.push((labels.views.find(view)?, numbers));
        }
        let chances = self.solved.chances(known.seat, events, &turns)?;
        Some(known.turns.last()?.1.iter().cloned().zip(chances).collect())
    }

    /// Every information set with its [`chances`](Self::chances), seat by seat.
    pub fn strategies(&self) -> impl Iterator<Item = (InformationSet<G>, Vec<(G::Action, f64)>)> {
        let Solved { tree, profile, .. } = &*self.solved;
        let ids = (0..profile.strategies.len() as Id).flat_map(move |seat| {
            (0..tree.sets.len() as Id).filter(move |&id| tree.sets.state(id).seat == seat)
        });
        ids.filter_map(|id| {
            let (set, chances) = (tree.sets.state(id), tree.chances(id, &profile.strategies)?);
            let legal = self.labels.actions(tree.lists.state(set.legal));
            Some((self.information_set(set), legal.into_iter().zip(chances.iter().copied()).collect()))
        })
    }

    fn information_set(&self, set: &Set) -> InformationSet<G> {
        let (labels, tree) = (&self.labels, &self.solved.tree);
        let events_at = |id: Id| (id != NONE).then(|| tree.events.state(id));
        let event = |events: &Events| Event {
            seat: (events.seat != NONE).then_some(events.seat as Seat),
            action: labels.actions.get(events.action as usize).cloned(),
            rolls: tree.lists.state(events.rolls).clone(),
        };
        let turn =
            |set: &Set| (labels.views.state(set.view).clone(), labels.actions(tree.lists.state(set.legal)));
        let events =
            successors(events_at(set.events), |events| events_at(events.earlier)).map(event).collect();
        let turns = self.solved.with_earlier(set).map(turn).collect();
        let mut known = InformationSet { seat: set.seat as Seat, events, turns };
        known.events.reverse();
        known.turns.reverse();
        known
    }

    /// The same solution, for a game whose views and actions stand for these.
    pub(crate) fn map<H: Game>(
        &self,
        view: fn(G::View) -> H::View,
        action: fn(G::Action) -> H::Action,
    ) -> HiddenSolution<H> {
        let Labels { views, actions } = &*self.labels;
        let mut labels =
            Labels { views: Positions::new(), actions: actions.iter().cloned().map(action).collect() };
        for id in 0..views.len() as Id {
            labels.views.add(&view(views.state(id).clone()));
        }
        let (answer, solved) = (self.answer.clone(), Arc::clone(&self.solved));
        HiddenSolution { answer, solved, labels: Arc::new(labels) }
    }

    /// The exploitability that was reached, if that is above the tolerance.
    pub(crate) fn shortfall(&self) -> Option<f64> {
        self.solved.profile.shortfall
    }

    /// A player that follows the strategy of whichever seat it is given, with its own dice.
    pub fn player(&self) -> impl Player<G> + Clone + Send + Sync + use<G> {
        SolutionPlayer { solution: self.clone(), known: InformationSet::default() }
    }
}

has_answer!(HiddenSolution);

/// The part of a solution that does not depend on the game's types.
pub(super) struct Solved {
    pub(super) tree: Tree,
    pub(super) profile: Profile,
    /// The numbers of the sets, in the order of their seats, events and views.
    sorted: OnceLock<Vec<Id>>,
}

impl Solved {
    /// A set, and then each earlier one of its seat.
    fn with_earlier<'a>(&'a self, set: &'a Set) -> impl Iterator<Item = &'a Set> {
        successors(Some(set), |set| (set.previous != NONE).then(|| self.tree.sets.state(set.previous)))
    }

    /// The chances of the current legal actions. `turns` has each view and legal list, the current one first.
    fn chances(&self, seat: Seat, events: Id, turns: &[(Id, Vec<Id>)]) -> Option<Vec<f64>> {
        let (tree, (view, legal)) = (&self.tree, turns.first()?);
        let key = |id: &Id| {
            let set = tree.sets.state(*id);
            (set.seat, set.events, set.view)
        };
        let sorted = self.sorted.get_or_init(|| {
            let mut ids: Vec<_> = (0..tree.sets.len() as Id).collect();
            ids.sort_by_key(key);
            ids
        });
        let wanted = (seat as Id, events, *view);
        let alike =
            sorted[sorted.partition_point(|id| key(id) < wanted)..].iter().take_while(|id| key(id) == wanted);
        let find = |fits: fn(&[Id], &[Id]) -> bool| {
            alike.clone().copied().find(|&id| {
                let mut pairs = self.with_earlier(tree.sets.state(id)).zip(turns);
                pairs
                    .all(|(set, (view, legal))| set.view == *view && fits(tree.lists.state(set.legal), legal))
            })
        };
        // A host may reorder the legal actions, or offer only some.
        let set = find(|all, offered| all == offered)
            .or_else(|| find(|all, offered| offered.iter().all(|action| all.contains(action))))?;

        let (all, chances) =
            (tree.lists.state(tree.sets.state(set).legal), tree.chances(set, &self.profile.strategies)?);
        let chance =
            |action: &Id| all.iter().position(|other| other == action).map_or(0.0, |index| chances[index]);
        let total: f64 = legal.iter().map(chance).sum();
        let even = 1.0 / legal.len() as f64;
        Some(legal.iter().map(|action| if total > 0.0 { chance(action) / total } else { even }).collect())
    }
}

#[derive(Clone)]
struct SolutionPlayer<G: Game> {
    solution: HiddenSolution<G>,
    known: InformationSet<G>,
}

impl<G: Game> Player<G> for SolutionPlayer<G> {
    fn begin(&mut self, _: &G, _: Seat) -> Result<(), PlayerError> {
        self.known = InformationSet::default();
        Ok(())
    }

    fn recall(&mut self, turn: Turn<'_, G>) {
        self.known.observe(&turn);
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        self.known.observe(&turn);
        let mix = self.solution.chances(&self.known).ok_or_else(|| {
            PlayerError::new(Fault::Other, "its strategy has no information set with these events and views")
        })?;
        let chances: Vec<_> = mix.iter().map(|(_, chance)| *chance).collect();
        Ok(turn.legal[sample(chances, turn.dice)].clone())
    }
}
