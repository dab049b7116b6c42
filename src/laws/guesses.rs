//! Holding the states that `imagine` and the stated secrets make up to the laws of real ones.

use std::hash::BuildHasher;

use rand::Rng;
use rustc_hash::FxBuildHasher;

use super::breach::{Breach, guard};
use super::case::{Digits, Move};
use super::judge::Judge;
use super::trace::Trace;
use super::trial::Trial;
use crate::dice::Seeded;
use crate::erased::{AnyGame, AnyState};
use crate::{Dice, Game, Status};

impl Judge<'_> {
    /// Makes up a state from each position of a game, and checks that state and one step from it.
    pub(super) fn check_guesses(&mut self, trace: &Trace<'_>, seed: u32) -> Result<(), Breach> {
        let (game, meta) = (trace.game, trace.game.meta());
        let secrets = (0..meta.laws.secrets.len()).map(Some);
        let makers: Vec<_> =
            secrets.chain((meta.is_searchable && !meta.is_solvable).then_some(None)).collect();
        for (event, real) in trace.states.iter().enumerate().filter(|_| !makers.is_empty()) {
            let Status::ToMove(mover) = game.status(real) else { break };
            // A position keeps its dice when the moves before it are cut out.
            let dice = &mut Seeded::stream(FxBuildHasher.hash_one(real), seed.into());
            let secret = makers[dice.draw(makers.len() as u32) as usize];
            let law = if secret.is_some() { "secret" } else { "imagine" };
            if self.target.is_some_and(|target| target != law) {
                continue;
            }
            let (mut guess, seat) =
                (real.clone(), secret.map_or(mover, |_| dice.draw(game.seats() as u32) as usize));
            match secret {
                Some(secret) => game.change_secret(secret, &mut guess, seat, dice),
                None => guess = game.imagine(&game.view(real, seat), dice).unwrap_or(guess),
            }
            self.is_guessing = true;
            let checked = if guess == *real { Ok(()) } else { self.check_guess(game, &guess, dice) };
            self.is_guessing = false;
            if let Err(problem) = checked {
                let maker = secret.map_or("`imagine`".into(), |secret| {
                    format!("the function for `{}`", meta.laws.secrets[secret])
                });
                let when = if event == 0 { "the set-up".into() } else { format!("move {event}") };
                let detail = format!(
                    "after {when}, {maker} makes up a state for seat {} {problem}.\n  The true state: {real:?}\n  The made-up state: {guess:?}",
                    seat + 1
                );
                return Err(Breach { law, detail });
            }
        }
        Ok(())
    }

    /// The error completes the words "a state".
    fn check_guess(&mut self, game: &AnyGame, guess: &AnyState, dice: &mut Seeded) -> Result<(), String> {
        let next = Move { choice: dice.next_u32() as u16, dice: dice.next_u32() };
        let position = guard(|| self.check_position(game, guess.clone(), next.dice.into()))
            .map_err(|Breach { law, detail }| format!("that breaks `{law}`: {detail}"))?;
        if position.legal.is_empty() {
            return Ok(());
        }
        guard(|| self.check_step(&mut Trial::new(game.clone()), &position, next, &mut Digits::new(next.dice)))
            .map(drop)
            .map_err(|Breach { law, detail }| {
                format!("in which `{}` breaks `{law}`: {detail}", next.pick(&position.legal))
            })
    }
}
