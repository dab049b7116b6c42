//! Exact win shares for a game without secrets.

mod cycles;
mod solution;

use std::fmt;
use std::sync::Arc;

use crate::analysis::graph::{Component, Follow, Graph, Visitor};
use crate::analysis::positions::Positions;
use crate::analysis::stall::Traps;
use crate::analysis::{Limit, MAX_STATES};
use crate::player::Strategy;
use crate::{Game, Seat, Status};
use cycles::Values;
pub use solution::Solution;
#[cfg(feature = "cli")]
pub(crate) use solution::first_best;

/// Why the solver gives no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The game has secrets, or its entry does not say that it has none.
    #[error(
        "only a game with no hidden information can be solved, and this one is not registered as solvable"
    )]
    Hidden,
    /// The positions could not all be listed.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The players can play for ever, so there is no outcome to expect.
    #[error("the game can stall: the players can keep it going for ever")]
    CanStall,
    /// Several of three or more seats were to play their best, and positions repeat.
    #[error(
        "with three or more seats and positions that repeat, best play is not defined; give all seats but one a fixed strategy"
    )]
    Crowded,
    /// The two seats' shares do not add up to a constant, and each kept answering the other.
    #[error("best play never settles: each seat's best response keeps changing the other's")]
    Unstable,
    /// The game leaves some large loop so rarely that its values could not be pinned down.
    #[error("the game ends too rarely for its values to converge")]
    Unsettled,
    /// This seat, counted from 0, does not exist, or its strategy chose an illegal action.
    #[error("seat {} has no legal strategy: it is not at the table, or chose an illegal action", .0 + 1)]
    Strategy(Seat),
    /// A finished game has no valid outcome.
    #[error("the rules are broken: an outcome is not one share from 0 to 1 for each seat")]
    Outcome,
}

/// How a seat plays.
#[derive(Clone)]
pub(crate) enum Policy<G: Game> {
    Best,
    Random,
    Fixed(Strategy<G>),
}

/// Works out each seat's exact share, to within 10⁻⁹.
///
/// A seat plays its best unless it is given a strategy: it maximises its own share, knowing how
/// the others play, and among equally good actions takes the first that is legal.
///
/// ```
/// use tabletop::{analysis::Solver, games::Pig};
///
/// // Piglet: a coin, and a goal of two heads.
/// let solution = Solver::new(Pig::new(2, 4, 2)?).solve()?;
/// assert!((solution.shares()[0] - 4.0 / 7.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Solver<G: Game> {
    game: G,
    policies: Vec<(Seat, Policy<G>)>,
    start: Option<G::State>,
    max_states: usize,
}

impl<S, G: Game<State = S, View = S>> Solver<G> {
    /// A solver for a game whose view is its state.
    pub fn new(game: G) -> Self {
        Self::new_unchecked(game)
    }
}

impl<G: Game> Solver<G> {
    /// For a caller who knows from the entry that the view is the state.
    pub(crate) fn new_unchecked(game: G) -> Self {
        Self { game, policies: Vec::new(), start: None, max_states: MAX_STATES }
    }

    /// Has `seat` play a fixed strategy.
    #[must_use]
    pub fn strategy(
        self,
        seat: Seat,
        strategy: impl Fn(&G, &G::View) -> G::Action + Send + Sync + 'static,
    ) -> Self {
        self.policy(seat, Policy::Fixed(Arc::new(strategy)))
    }

    /// Has `seat` pick among its legal actions at random.
    #[must_use]
    pub fn random(self, seat: Seat) -> Self {
        self.policy(seat, Policy::Random)
    }

    pub(crate) fn policy(mut self, seat: Seat, policy: Policy<G>) -> Self {
        self.policies.push((seat, policy));
        self
    }

    /// Starts from this position, and values every action in it, whoever is to move.
    #[must_use]
    pub fn at(self, state: G::State) -> Self {
        Self { start: Some(state), ..self }
    }

    /// Gives up past this number of positions. Each takes its own size, 8 bytes a seat, and about 30 more.
    #[must_use]
    pub fn max_states(self, max_states: usize) -> Self {
        Self { max_states, ..self }
    }

    /// Solves the game.
    ///
    /// # Errors
    ///
    /// As soon as it finds that there is no exact answer, or none within the limits.
    pub fn solve(&self) -> Result<Solution<G>, SolveError> {
        let (game, seats) = (&self.game, self.game.seats());
        let mut policies = vec![Policy::Best; seats];
        for (seat, policy) in &self.policies {
            *policies.get_mut(*seat).ok_or(SolveError::Strategy(*seat))? = policy.clone();
        }
        let crowded =
            seats > 2 && policies.iter().filter(|policy| matches!(policy, Policy::Best)).count() > 1;
        let mut pass = Pass { game, policies, crowded, traps: Traps::default(), values: Values::new(seats) };

        let mut graph = Graph::new(game, self.max_states);
        let starts = match &self.start {
            Some(state) => graph.outcomes(state, |_, _| {})?,
            None => graph.starts()?,
        };
        graph.walk(&starts, &mut pass)?;
        if let Some(state) = &self.start {
            let mut legal = Vec::new();
            game.legal_actions(state, &mut legal);
            for action in legal {
                let onward = graph.outcomes(state, |next, dice| game.apply(next, action.clone(), dice))?;
                graph.walk(&onward, &mut pass)?;
            }
        }
        let shares = (0..seats).map(|seat| pass.values.expected(&starts, seat)).collect();
        Ok(Solution { game: game.clone(), positions: graph.positions, values: pass.values, shares })
    }
}

impl<G: Game> fmt::Debug for Solver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("start", &self.start)
            .field("max_states", &self.max_states)
            .finish_non_exhaustive()
    }
}

struct Pass<'a, G: Game> {
    game: &'a G,
    policies: Vec<Policy<G>>,
    crowded: bool,
    traps: Traps,
    values: Values,
}

impl<G: Game> Visitor<G> for Pass<'_, G> {
    type Error = SolveError;

    #[inline]
    fn follow(&mut self, state: &G::State, seat: Seat, legal: &[G::Action]) -> Result<Follow, SolveError> {
        match &self.policies[seat] {
            Policy::Best => Ok(Follow::Each),
            Policy::Random => Ok(Follow::Random),
            Policy::Fixed(strategy) => {
                let chosen = strategy(self.game, &self.game.view(state, seat));
                legal
                    .iter()
                    .position(|action| *action == chosen)
                    .map(Follow::Only)
                    .ok_or(SolveError::Strategy(seat))
            }
        }
    }

    #[inline]
    fn cycle(&mut self) -> Result<(), SolveError> {
        if self.crowded { Err(SolveError::Crowded) } else { Ok(()) }
    }

    fn component(
        &mut self,
        component: &Component<'_>,
        positions: &Positions<G::State>,
    ) -> Result<(), SolveError> {
        self.values.make_room(positions.len());
        if let Some(end) = component.nodes().next().filter(|node| node.choices.is_empty()) {
            return match self.game.status(positions.state(end.id)) {
                Status::Over(outcome) if outcome.suits(self.game.seats()) => {
                    self.values.set(end.id, outcome.shares());
                    Ok(())
                }
                _ => Err(SolveError::Outcome),
            };
        }
        if component.is_cyclic() && self.traps.find(component, positions.len()) {
            return Err(SolveError::CanStall);
        }
        self.values.solve(component)
    }
}
