//! Valuing a position, by playing on from it or by the game's evaluation.

use std::time::Instant;

use rand::Rng;
use smallvec::SmallVec;

use super::search::Search;
use crate::dice::{Quick, Seeded};
use crate::draws::STALL;
use crate::samples::random_action;
use crate::{Game, Seat, Status};

/// A playout of this length is dropped, and not scored as a draw.
pub(super) const MAX_PLAYOUT_STEPS: usize = 1_000_000;
/// Each dropped playout shortens the later ones, but not below this.
const MIN_PLAYOUT_STEPS: usize = 1000;

pub(super) type Payoffs = SmallVec<[f64; 8]>;

impl<G: Game> Search<'_, G> {
    /// The game's evaluation or a playout. A game that has a playout policy too gets the mean of both.
    pub(super) fn estimate(&mut self, state: &mut G::State) -> Option<Payoffs> {
        let (game, settings) = (self.game, self.settings);
        let Some(evaluate) = settings.evaluation.as_deref().filter(|_| !game.is_terminal(state)) else {
            return self.play_out(state);
        };
        let estimates = (0..game.seats()).map(|seat| evaluate(game, state, seat));
        let mut payoffs: Payoffs =
            estimates.map(|payoff| if payoff.is_finite() { payoff } else { 0.0 }).collect();
        if let Some(played) = settings.playout_policy.as_ref().and_then(|_| self.play_out(state)) {
            payoffs.iter_mut().zip(played).for_each(|(payoff, played)| *payoff = payoff.midpoint(played));
        }
        Some(payoffs)
    }

    fn play_out(&mut self, state: &mut G::State) -> Option<Payoffs> {
        if self.counts.is_some() || self.settings.playout_policy.is_some() {
            return self.play_carefully(state, None, &mut |_, _| {});
        }
        let dice = Quick(self.picks.next_u64());
        let steps = play_at_random(self.game, state, &mut self.buffers.legal, dice, self.max_steps);
        match (steps, self.game.status(state)) {
            (Some(steps), Status::Over(outcome)) => Some(self.finish(steps, outcome.payoffs())),
            _ => self.give_up(),
        }
    }

    /// A playout that follows any policy and any rule of repetition. `before_step` is given each mover, and the dice.
    pub(super) fn play_carefully(
        &mut self,
        state: &mut G::State,
        mut first_action: Option<G::Action>,
        before_step: &mut dyn FnMut(Seat, &mut Seeded),
    ) -> Option<Payoffs> {
        // A policy can go round in a circle, which soon passes one of these landmarks again and again.
        let (mut landmark, mut times) = (None, 0);
        for steps in 0..self.max_steps {
            if steps >= 32 && steps.is_power_of_two() {
                (landmark, times) = (Some(state.clone()), 0);
            }
            times += u32::from(landmark.as_ref() == Some(state));
            if times == STALL {
                return Some(self.buffers.draws.outcome(self.game, state).payoffs().into());
            }
            if steps % 1024 == 1023 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return None;
            }
            match self.game.status(state) {
                Status::Over(outcome) => return Some(self.finish(steps, outcome.payoffs())),
                Status::ToMove(mover) => before_step(mover, &mut self.chance),
            }
            self.list_actions(state);
            let action = match (first_action.take(), &self.buffers.legal[..], &self.settings.playout_policy) {
                (Some(action), ..) => action,
                (_, [only], _) => only.clone(),
                (_, legal, Some(policy)) => policy(self.game, state, legal, self.picks),
                (_, legal, None) => random_action(legal, self.picks),
            };
            self.game.apply(state, action, &mut self.chance);
            if let Some(draw) = self.counts.as_mut().and_then(|counts| counts.visit(self.game, state)) {
                return Some(draw.payoffs().into());
            }
        }
        self.give_up()
    }

    fn finish(&mut self, steps: usize, payoffs: &[f64]) -> Payoffs {
        self.longest_playout = self.longest_playout.max(steps);
        payoffs.into()
    }

    /// In a game whose playouts hardly ever end, full-length ones would take minutes a move.
    fn give_up(&mut self) -> Option<Payoffs> {
        let enough = MIN_PLAYOUT_STEPS.max(4 * self.longest_playout).min(MAX_PLAYOUT_STEPS);
        self.max_steps = (self.max_steps / 4).max(enough);
        None
    }
}

/// Gives the number of steps, unless the game outlasts `max_steps`. As a function of its own, it keeps its arguments in registers.
#[inline(never)]
fn play_at_random<G: Game>(
    game: &G,
    state: &mut G::State,
    legal: &mut Vec<G::Action>,
    mut dice: Quick,
    max_steps: usize,
) -> Option<usize> {
    for steps in 0..max_steps {
        if game.is_terminal(state) {
            return Some(steps);
        }
        legal.clear();
        game.legal_actions(state, legal);
        game.apply(state, dice.pick(legal), &mut dice);
    }
    None
}
