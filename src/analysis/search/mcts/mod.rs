//! Monte Carlo tree search for any game that can sample a state from a view.

mod beliefs;
mod paired;
mod playouts;
mod race;
mod root;
mod search;
mod tree;

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

use crate::analysis::InformationSet;
use crate::dice::Seeded;
use crate::entry::Imagination;
use crate::strategy::{Evaluation, PlayoutPolicy};
use crate::{Entry, Game, Imagine, Player, PlayerError, Seat, Turn};
use beliefs::Beliefs;
use race::CLEAR_LEAD;
use search::{Buffers, Method};
use tree::ROOT;

pub(crate) const EXPLORATION: f64 = 0.7;

/// A player that searches by playouts, with the hidden parts imagined afresh for each.
///
/// It maximises its [payoff](crate::Outcome::payoffs). In a game without secrets it also proves what it can.
///
/// ```
/// use tabletop::{Player, Table, games::Tsuro};
/// use tabletop::players::{Mcts, Random};
///
/// let mut players: [&mut dyn Player<Tsuro>; 2] = [&mut Mcts::playouts(200), &mut Random];
/// let outcome = Table::new(Tsuro::default(), 1).play(&mut players)?;
/// assert_eq!(outcome.shares().iter().sum::<f64>(), 1.0);
/// # Ok::<(), tabletop::PlayError>(())
/// ```
#[must_use]
pub struct Mcts<G: Game> {
    settings: Settings<G>,
    buffers: Buffers<G>,
}

#[derive(Clone)]
struct Settings<G: Game> {
    imagine: Imagination<G>,
    /// Whether a node is one position, and so can be proven.
    is_open: bool,
    playouts: u64,
    time: Option<Duration>,
    exploration: f32,
    evaluation: Option<Evaluation<G>>,
    playout_policy: Option<PlayoutPolicy<G>>,
}

/// What a search by [`Mcts`] learnt of one action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionStats {
    /// How many playouts began with it. The search ends early once the best action is proven.
    pub visits: u32,
    /// The mover's mean payoff after it, unless it was never tried.
    pub mean: Option<f64>,
    /// Whether that mean is exact, whatever the secrets are.
    pub is_proven: bool,
    /// Whether it is the best, or too close to the best for this search to tell them apart.
    pub may_be_best: bool,
}

impl<G: Imagine> Mcts<G> {
    /// Searches with this number of playouts a move, so that a seed repeats its choices.
    pub fn playouts(playouts: u32) -> Self {
        let is_open = TypeId::of::<G::State>() == TypeId::of::<G::View>();
        Self::with(Imagination::new(), is_open).budget(Some(playouts), None)
    }

    /// Searches for this long on each move.
    pub fn time(time: Duration) -> Self {
        Self::playouts(0).budget(None, Some(time))
    }
}

impl<G: Game> Mcts<G> {
    fn with(imagine: Imagination<G>, is_open: bool) -> Self {
        let (exploration, evaluation, playout_policy) = (EXPLORATION as f32, None, None);
        let settings =
            Settings { imagine, is_open, playouts: 0, time: None, exploration, evaluation, playout_policy };
        Self { settings, buffers: Buffers::default() }
    }

    /// A player for a searchable entry, with this knowledge.
    pub(crate) fn for_entry(
        entry: &Entry<G>,
        evaluation: Option<Evaluation<G>>,
        playout_policy: Option<PlayoutPolicy<G>>,
    ) -> Option<Self> {
        let Self { settings, buffers } = Self::with(entry.search.imagine.clone()?, entry.meta.is_solvable);
        Some(Self { settings: Settings { evaluation, playout_policy, ..settings }, buffers })
    }

    pub(crate) fn budget(mut self, playouts: Option<u32>, time: Option<Duration>) -> Self {
        (self.settings.playouts, self.settings.time) = (playouts.unwrap_or(u32::MAX).into(), time);
        self
    }

    /// How much an action's uncertainty counts beside its mean, as a part of the range of the payoffs seen.
    /// The default is 0.7. Less searches deeper, and more searches wider.
    pub fn exploration(mut self, exploration: f64) -> Self {
        self.settings.exploration = exploration as f32;
        self
    }

    /// Values new positions by this function, in place of playouts. See [`Entry::evaluation`].
    pub fn evaluation(mut self, value: impl Fn(&G, &G::State, Seat) -> f64 + Send + Sync + 'static) -> Self {
        self.settings.evaluation = Some(Arc::new(value));
        self
    }

    /// Has playouts follow this function. The player then departs from it only for an action that does clearly better.
    /// See [`Entry::playout_policy`].
    pub fn playout_policy(
        mut self,
        policy: impl Fn(&G, &G::State, &[G::Action], &mut Seeded) -> G::Action + Send + Sync + 'static,
    ) -> Self {
        self.settings.playout_policy = Some(Arc::new(policy));
        self
    }

    /// Searches as for a move, and reports on each of `turn.legal`.
    ///
    /// It reports nothing if the view has the state's type, but hides part of the state.
    ///
    /// ```
    /// use tabletop::games::pig::{Action, Pig};
    /// use tabletop::{Turn, dice::Seeded, players::Mcts};
    ///
    /// let (pig, dice) = (Pig::default(), &mut Seeded::new(1));
    /// let state = pig.position(&[0, 0], 90)?;
    /// let report = Mcts::playouts(1000).analyse(Turn::new(&pig, 0, &state, &[Action::Roll, Action::Hold], dice));
    /// let [(_, roll), (_, hold)] = report[..] else { panic!() };
    /// assert!(hold.visits > roll.visits && hold.mean > roll.mean);
    /// # Ok::<(), tabletop::SpecError>(())
    /// ```
    pub fn analyse(&mut self, turn: Turn<'_, G>) -> Vec<(G::Action, ActionStats)> {
        if turn.legal.is_empty() || turn.is_masked() {
            return Vec::new();
        }
        self.observe(&turn);
        self.report(turn)
    }

    /// As [`analyse`](Self::analyse), for a seat whose earlier turns another player took.
    pub(crate) fn advise(
        mut self,
        known: &InformationSet<G>,
        turn: Turn<'_, G>,
    ) -> Vec<(G::Action, ActionStats)> {
        self.buffers.beliefs = Beliefs::of(known.clone());
        self.report(turn)
    }

    fn report(&mut self, mut turn: Turn<'_, G>) -> Vec<(G::Action, ActionStats)> {
        let (method, best) = self.search(&mut turn, true);
        let Buffers { tree, race, sampled, .. } = &self.buffers;
        let stats = tree.branches(ROOT).iter().enumerate().map(|(index, branch)| {
            let (is_proven, exact) =
                (branch.is_proven() && !sampled.contains(&index), branch.is_proven().then_some(branch.mean));
            let (visits, mean, is_close) = match method {
                Method::Tree => {
                    let mean = (branch.visits > 0).then_some(branch.mean);
                    (branch.visits, mean, !tree.leads([best, index], CLEAR_LEAD))
                }
                Method::Race => {
                    let (visits, mean) = race.result(index);
                    (visits, mean.map(|mean| tree.within_range(mean)), race.may_be_best(index))
                }
            };
            let mean = exact.or(mean);
            ActionStats { visits, mean, is_proven, may_be_best: index == best || is_close && mean.is_some() }
        });
        turn.legal.iter().cloned().zip(stats).collect()
    }

    fn observe(&mut self, turn: &Turn<'_, G>) {
        if self.reads_events() {
            self.buffers.beliefs.observe(turn);
        }
    }

    /// Gives the index of the action to take.
    fn search(&mut self, turn: &mut Turn<'_, G>, wants_means: bool) -> (Method, usize) {
        let method = search::run(&self.settings, &mut self.buffers, turn, wants_means);
        let Buffers { tree, race, prior, sampled, .. } = &self.buffers;
        if method == Method::Race {
            return (method, race.best());
        }
        let best = tree.best(sampled, turn.dice);
        if self.settings.playout_policy.is_none() || tree.branches(ROOT)[best].is_proven() {
            return (method, best);
        }
        let (favourite, handicap) = (prior.favourite(), prior.handicaps().nth(best).unwrap_or(0.0));
        let is_refuted = tree.branches(ROOT)[favourite].is_proven();
        (method, if is_refuted || tree.leads([best, favourite], handicap) { best } else { favourite })
    }
}

impl<G: Game> Player<G> for Mcts<G> {
    fn choose(&mut self, mut turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        turn.refuse_masked()?;
        self.observe(&turn);
        // It then spends its whole budget, however easy the choice is.
        let hides_ease = turn.is_watched && !self.settings.is_open;
        if let ([only], false) = (turn.legal, hides_ease) {
            return Ok(only.clone());
        }
        let (_, best) = self.search(&mut turn, hides_ease);
        Ok(turn.legal[best].clone())
    }

    fn reads_events(&self) -> bool {
        self.settings.playout_policy.is_some() && !self.settings.is_open
    }

    fn recall(&mut self, turn: Turn<'_, G>) {
        self.observe(&turn);
    }

    fn begin(&mut self, _: &G, _: Seat) -> Result<(), PlayerError> {
        self.buffers.beliefs = Beliefs::default();
        Ok(())
    }
}

/// A clone has the same settings, and memory of its own.
impl<G: Game> Clone for Mcts<G> {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), buffers: Buffers::default() }
    }
}

debug_fields!(<G> Mcts<G>);
