//! A trained network as a player, a policy and an evaluation.

use std::sync::Arc;

use super::model::{Reader, Scale};
use super::network::Network;
use crate::encoding::Encoding;
use crate::strategy::{Mix, PlayerKind, Policy, sample};
use crate::{Fault, Game, Player, PlayerError, Seat, Turn};

/// A player that a [`Trainer`](super::Trainer) has taught. It sees only its view, and does not search.
///
/// Without secrets it takes the action that leads to the best positions. With secrets it picks at random, with chances that it has learnt.
#[derive(Clone)]
pub struct Learned<G: Game>(Arc<(Encoding<G>, Network, Scale)>);

impl<G: Game> Learned<G> {
    pub(super) fn new(encoding: Encoding<G>, network: Network, scale: Scale) -> Self {
        Self(Arc::new((encoding, network, scale)))
    }

    fn reader(&self) -> Reader<'_, G> {
        let (encoding, network, scale) = &*self.0;
        Reader::new(encoding, network, *scale)
    }

    /// Its estimate of a seat's [payoff](crate::Outcome::payoffs), from what the mover can see.
    pub fn evaluate(&self, state: &G::State, seat: Seat) -> f64 {
        self.reader().value(state)[seat].into()
    }

    /// The chance of each action that it may take.
    fn mix(&self, view: &G::View, seat: Seat, legal: &[G::Action]) -> Mix<G> {
        if legal.len() < 2 {
            return legal.iter().map(|only| (only.clone(), 1.0)).collect();
        }
        let (mut reader, mut chances) = (self.reader(), Vec::new());
        if let Some(state) = reader.encoding.setup.entry.search.as_state.map(|as_state| as_state(view)) {
            let reading = reader.read(state, seat);
            return Vec::from_iter(
                reader.best(state, &reading, legal).map(|(index, _)| (legal[index].clone(), 1.0)),
            );
        }
        let reading = reader.read_view(view.clone(), seat);
        reader.add_chances(&reading, legal, &mut chances);
        legal.iter().cloned().zip(chances.iter().map(|&(_, chance)| chance.into())).collect()
    }

    pub(crate) fn kind(&self) -> PlayerKind<G> {
        let (for_policy, for_evaluation) = (self.clone(), self.clone());
        let policy = Policy::Mixed(Arc::new(move |_, view, seat, legal| for_policy.mix(view, seat, legal)));
        let evaluation = Arc::new(move |_: &G, state: &G::State, seat| for_evaluation.evaluate(state, seat));
        PlayerKind { evaluation: Some(evaluation), ..PlayerKind::new(self.clone(), Some(policy)) }
    }
}

impl<G: Game> Player<G> for Learned<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        if self.0.0.setup.entry.meta.is_solvable {
            turn.refuse_masked()?;
        }
        let mut mix = self.mix(turn.view, turn.seat, turn.legal);
        // Leaving the dice alone shows that the choice took no chance.
        let index = if mix.len() > 1 { sample(mix.iter().map(|&(_, chance)| chance), turn.dice) } else { 0 };
        (index < mix.len())
            .then(|| mix.swap_remove(index).0)
            .ok_or_else(|| PlayerError::new(Fault::Other, "no action is legal"))
    }

    fn reads_events(&self) -> bool {
        false
    }
}

debug_fields!(<G> Learned<G>);
