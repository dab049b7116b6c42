//! A player that looks a number of actions ahead, in a game without secrets.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::alpha_beta::proof::At;
use super::counts::Counts;
use crate::analysis::{Budget, MAX_DEPTH, Search};
use crate::entry::AsState;
use crate::strategy::Evaluation;
use crate::{Game, Player, PlayerError, Seat, Status, Turn};

/// The most positions in the transposition table, which then takes 32 MB.
const MAX_ENTRIES: usize = 1 << 20;

/// The deadline, and the positions so far under a rule of repetition.
type Limits = (Option<Instant>, Option<Counts>);

/// A player that searches by alpha-beta, and takes exact expectations over the dice (expectiminimax).
///
/// It maximises its [payoff](crate::Outcome::payoffs), and assumes that every seat outside its [team](Game::team) minimises that.
/// For two seats whose results have a constant sum this is best play; elsewhere it is cautious.
///
/// ```
/// use tabletop::games::pig::{self, Action, Pig};
/// use tabletop::players::Minimax;
///
/// let (game, player) = (Pig::default(), Minimax::depth(6).evaluation(pig::evaluate));
/// let choice = player.analyse(&game, &game.position(&[0, 0], 40)?).unwrap();
/// assert_eq!((choice.action, choice.depth), (Action::Hold, 6));
/// # Ok::<(), tabletop::SpecError>(())
/// ```
#[derive(Clone)]
#[doc(alias("alpha-beta", "negamax", "expectiminimax"))]
pub struct Minimax<G: Game> {
    as_state: AsState<G>,
    depth: u16,
    time: Option<Duration>,
    evaluation: Option<Evaluation<G>>,
}

/// What [`Minimax`] found in a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<A> {
    /// The best action.
    pub action: A,
    /// The mover's payoff, unless there is no evaluation and the search met no finished game.
    pub payoff: Option<f64>,
    /// How many actions ahead it looked.
    pub depth: u16,
    /// Whether the payoff rests on finished games alone, so that looking further would change nothing.
    pub is_proven: bool,
}

impl<S, G: Game<State = S, View = S>> Minimax<G> {
    /// Looks this many actions ahead, from 1 to 500. Its choice then depends on the position alone.
    pub fn depth(depth: u16) -> Self {
        Self::with(|view| view, Some(depth), None, None)
    }

    /// Looks further and further ahead for this long on each move.
    pub fn time(time: Duration) -> Self {
        Self::with(|view| view, None, Some(time), None)
    }
}

impl<G: Game> Minimax<G> {
    pub(crate) fn with(
        as_state: AsState<G>,
        depth: Option<u16>,
        time: Option<Duration>,
        evaluation: Option<Evaluation<G>>,
    ) -> Self {
        Self { as_state, depth: depth.unwrap_or(MAX_DEPTH), time, evaluation }
    }

    /// Values the positions where it stops looking, as [`Entry::evaluation`](crate::Entry::evaluation) does.
    /// Without this they count as an equal share, or as a score of 0.
    #[must_use]
    pub fn evaluation(self, evaluate: impl Fn(&G, &G::State, Seat) -> f64 + Send + Sync + 'static) -> Self {
        Self { evaluation: Some(Arc::new(evaluate)), ..self }
    }

    /// Searches a position. There is no answer if the game is over, or its rules are broken.
    pub fn analyse(&self, game: &G, state: &G::State) -> Option<Choice<G::Action>> {
        let Status::ToMove(seat) = game.status(state) else { return None };
        let mut legal = Vec::new();
        game.legal_actions(state, &mut legal);
        self.search(game, (state, seat, &legal), (None, None))
    }

    fn search(&self, game: &G, at: At<G>, (deadline, counts): Limits) -> Option<Choice<G::Action>> {
        let (state, seat, legal) = at;
        let budget = Budget::new(super::earlier_deadline(self.time, deadline), &|_| {});
        let mut search = Search::new(game, seat, self.evaluation.clone(), MAX_ENTRIES, budget);
        search.counts = counts;
        let best = search.deepen(state, legal, self.depth)?;
        let action = legal[best.action].clone();
        Some(Choice { action, payoff: best.payoff, depth: best.depth, is_proven: best.is_proven })
    }

    /// Its action among the legal ones, of which there must be some.
    fn pick(&self, game: &G, at @ (_, _, legal): At<G>, limits: Limits) -> G::Action {
        let choice = (legal.len() > 1).then(|| self.search(game, at, limits)).flatten();
        choice.map_or_else(|| legal[0].clone(), |choice| choice.action)
    }

    /// Its action in a running game, when nobody is waiting.
    pub(crate) fn strategy(&self, game: &G, view: &G::View) -> G::Action {
        let (state, mut legal) = ((self.as_state)(view), Vec::new());
        let Status::ToMove(seat) = game.status(state) else {
            panic!("a strategy is asked only in a running game")
        };
        game.legal_actions(state, &mut legal);
        self.pick(game, (state, seat, &legal), (None, None))
    }
}

impl<G: Game> Player<G> for Minimax<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        turn.refuse_masked()?;
        if self.time.is_some() {
            turn.dice.mark_used();
        }
        Ok(self.pick(
            turn.game,
            ((self.as_state)(turn.view), turn.seat, turn.legal),
            (turn.deadline, turn.repetitions.map(Counts::of)),
        ))
    }

    fn reads_events(&self) -> bool {
        false
    }
}

debug_fields!(<G> Minimax<G>, depth, time);
