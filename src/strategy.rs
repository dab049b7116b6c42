//! How a seat plays: the policies that a solver can judge exactly, and the players that follow them.

use std::sync::Arc;

use rand::Rng;

use crate::dice::Seeded;
use crate::samples::random_action;
use crate::{Fault, Game, Player, PlayerError, Seat, SpecError, Status, Turn};

/// How far from 1 the sum of a mixed strategy's chances may be, so that thirds can be written as decimals.
const SUM_TOLERANCE: f64 = 1e-5;

/// A function from what a seat sees to what it does.
pub(crate) type Strategy<G> = Arc<dyn Fn(&G, &<G as Game>::View) -> <G as Game>::Action + Send + Sync>;

/// An estimate of a seat's payoff in a position.
pub(crate) type Evaluation<G> = Arc<dyn Fn(&G, &<G as Game>::State, Seat) -> f64 + Send + Sync>;

/// Picks one of the legal actions in a game that search imagines.
pub(crate) type PlayoutPolicy<G> = Arc<
    dyn Fn(&G, &<G as Game>::State, &[<G as Game>::Action], &mut Seeded) -> <G as Game>::Action + Send + Sync,
>;

/// Actions, each with its chance.
pub(crate) type Mix<G> = Vec<(<G as Game>::Action, f64)>;

/// A function from what a seat sees, that seat and its legal actions, to the chance of each action.
pub(crate) type MixedStrategy<G> =
    Arc<dyn Fn(&G, &<G as Game>::View, Seat, &[<G as Game>::Action]) -> Mix<G> + Send + Sync>;

/// How a seat plays, in a form that a solver can judge.
#[derive(Clone)]
pub(crate) enum Policy<G: Game> {
    /// The best response to the other seats.
    Best,
    /// As the seat would if every seat played its best, however the others do play.
    Optimal,
    Random,
    Pure(Strategy<G>),
    Mixed(MixedStrategy<G>),
}

impl<G: Game> Policy<G> {
    /// The same choices from a whole state, unless they need a solver. In place of an illegal one it takes a random one,
    /// since a strategy may be meant for only one of the seats.
    pub(crate) fn for_playouts(self) -> Option<PlayoutPolicy<G>> {
        let is_fixed = !matches!(self, Self::Best | Self::Optimal);
        let policy = move |game: &G, state: &G::State, legal: &[G::Action], dice: &mut Seeded| {
            let choice = match (&self, game.status(state)) {
                (Self::Pure(strategy), Status::ToMove(seat)) => {
                    Some(strategy(game, &game.view(state, seat))).filter(|action| legal.contains(action))
                }
                (Self::Mixed(strategy), Status::ToMove(seat)) => {
                    let chances = chances_of(legal, &strategy(game, &game.view(state, seat), seat, legal));
                    chances.map(|chances| legal[sample(chances, dice)].clone())
                }
                _ => None,
            };
            choice.unwrap_or_else(|| random_action(legal, dice))
        };
        is_fixed.then(|| Arc::new(policy) as _)
    }
}

pub(crate) type Policies<G> = Vec<(Seat, Policy<G>)>;
pub(crate) type BoxedPlayer<G> = Box<dyn Player<G> + Send>;

/// A player that runs in this process, such as `hold:20`.
#[derive(Clone)]
pub(crate) struct PlayerKind<G: Game> {
    /// Makes a fresh player for each thread or table.
    pub(crate) make: Arc<dyn Fn() -> Result<BoxedPlayer<G>, SpecError> + Send + Sync>,
    pub(crate) policy: Option<Policy<G>>,
    /// Its opinion of a position, if search can use that.
    pub(crate) evaluation: Option<Evaluation<G>>,
}

impl<G: Game> PlayerKind<G> {
    pub(crate) fn new(
        player: impl Player<G> + Clone + Send + Sync + 'static,
        policy: Option<Policy<G>>,
    ) -> Self {
        Self { make: Arc::new(move || Ok(Box::new(player.clone()))), policy, evaluation: None }
    }

    pub(crate) fn pure(strategy: Strategy<G>) -> Self {
        Self::new(PurePlayer(strategy.clone()), Some(Policy::Pure(strategy)))
    }

    pub(crate) fn mixed(strategy: MixedStrategy<G>) -> Self {
        Self::new(MixedPlayer(strategy.clone()), Some(Policy::Mixed(strategy)))
    }
}

/// The chance that `mix` gives each legal action, unless it is no distribution over them.
pub(crate) fn chances_of<A: Eq>(legal: &[A], mix: &[(A, f64)]) -> Option<Vec<f64>> {
    let mut chances = vec![0.0; legal.len()];
    for (action, chance) in mix.iter().filter(|(_, chance)| *chance != 0.0) {
        chances[legal.iter().position(|legal| legal == action).filter(|_| *chance > 0.0)?] += chance;
    }
    let sum: f64 = chances.iter().sum();
    ((sum - 1.0).abs() <= SUM_TOLERANCE).then(|| chances.iter().map(|chance| chance / sum).collect())
}

/// Picks an index with these chances, which add up to 1.
pub(crate) fn sample(chances: impl IntoIterator<Item = f64>, dice: &mut Seeded) -> usize {
    let (mut left, mut picked) = ((dice.next_u64() >> 11) as f64 / (1u64 << 53) as f64, 0);
    // Rounding can leave the sum just short of 1, and then the last that is possible is picked.
    for (index, chance) in chances.into_iter().enumerate().filter(|&(_, chance)| chance > 0.0) {
        (left, picked) = (left - chance, index);
        if left < 0.0 {
            break;
        }
    }
    picked
}

/// Plays a mixed strategy with the player's own dice.
#[derive(Clone)]
struct MixedPlayer<G: Game>(MixedStrategy<G>);

impl<G: Game> Player<G> for MixedPlayer<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let mix = (self.0)(turn.game, turn.view, turn.seat, turn.legal);
        let chances = chances_of(turn.legal, &mix).ok_or_else(|| {
            let reason = format!("its chances must be of legal actions and add up to 1, but are {mix:?}");
            PlayerError::new(Fault::Illegal, reason)
        })?;
        Ok(turn.legal[sample(chances, turn.dice)].clone())
    }

    #[inline(always)]
    fn reads_events(&self) -> bool {
        false
    }
}

#[derive(Clone)]
struct PurePlayer<G: Game>(Strategy<G>);

impl<G: Game> Player<G> for PurePlayer<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Ok((self.0)(turn.game, turn.view))
    }

    #[inline(always)]
    fn reads_events(&self) -> bool {
        false
    }
}
