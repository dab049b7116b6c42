//! What can be learnt of the player's own move before any playout.

use crate::analysis::AllRolls;
use crate::dice::Seeded;
use crate::entry::Imagination;
use crate::{Dice, Game, Outcome, Seat, Status};

/// The most ways for the secrets and the dice to fall that are tried for one action.
pub(super) const MAX_TRIALS: u64 = 2000;

/// The mover's position, as far as it knows it.
pub(super) struct Root<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) seat: Seat,
    pub(super) view: &'a G::View,
    pub(super) imagine: &'a Imagination<G>,
}

/// An ending that pays the mover the same whatever the secrets and the dice.
pub(super) struct SureEnding {
    pub(super) outcome: Outcome,
    /// Whether every way was tried, and not only a sample.
    pub(super) is_proven: bool,
}

impl<G: Game> Root<'_, G> {
    fn ending_after(&self, action: &G::Action, mut dice: &mut dyn Dice) -> Option<Outcome> {
        let mut state = (self.imagine.with_any_dice)(self.game, self.view, dice);
        self.game.apply(&mut state, action.clone(), &mut dice);
        match self.game.status(&state) {
            Status::Over(outcome) => Some(outcome),
            Status::ToMove(_) => None,
        }
    }

    /// How an action ends the game, if it always does so alike. With too many ways to try, it takes `samples` of them.
    pub(super) fn sure_ending(
        &self,
        action: &G::Action,
        samples: u64,
        all_rolls: &mut AllRolls,
        dice: &mut Seeded,
    ) -> Option<SureEnding> {
        let outcome = self.ending_after(action, dice).filter(|outcome| outcome.suits(self.game.seats()))?;
        let payoff = outcome.payoffs().get(self.seat);
        let is_alike = |dice: &mut dyn Dice| {
            self.ending_after(action, dice).is_some_and(|other| other.payoffs().get(self.seat) == payoff)
        };

        let mut differs = false;
        let listed = all_rolls.all(
            |dice| is_alike(dice),
            |is_alike, chance| {
                differs = !is_alike;
                is_alike && chance * (MAX_TRIALS as f64) >= 1.0
            },
        );
        let is_sure = !differs && (listed == Ok(true) || (0..samples).all(|_| is_alike(dice)));
        is_sure.then_some(SureEnding { outcome, is_proven: listed == Ok(true) })
    }

    /// How many seats move next, one after another, without being able to tell which of `legal` was taken.
    /// Their moves are simultaneous with it.
    pub(super) fn simultaneous_moves(&self, legal: &[G::Action], dice: &mut Seeded) -> usize {
        let (game, before) = (self.game, (self.imagine.with_any_dice)(self.game, self.view, dice));
        let is_unaware =
            |seat| seat != self.seat && legal.iter().all(|action| !game.sees(&before, action, seat));
        if !(0..game.seats()).any(is_unaware) {
            return 0;
        }
        // Each action leads to a state of its own. They all go on with the same dice and the same replies.
        let (mut states, mut actions, mut movers) =
            (vec![before.clone(); legal.len()], legal.to_vec(), Vec::new());
        loop {
            for (state, action) in states.iter_mut().zip(&actions) {
                game.apply(state, action.clone(), &mut dice.clone());
            }
            let turn = |state: &G::State| match game.status(state) {
                Status::ToMove(mover) => {
                    let mut replies = Vec::new();
                    game.legal_actions(state, &mut replies);
                    Some((mover, game.view(state, mover), replies))
                }
                Status::Over(_) => None,
            };
            let first = turn(&states[0]).filter(|(mover, _, replies)| {
                is_unaware(*mover) && !movers.contains(mover) && !replies.is_empty()
            });
            match &first {
                Some((mover, _, replies)) if states.iter().all(|state| turn(state) == first) => {
                    movers.push(*mover);
                    actions.fill(replies[dice.draw(replies.len() as u32) as usize].clone());
                }
                _ => return movers.len(),
            }
        }
    }
}
