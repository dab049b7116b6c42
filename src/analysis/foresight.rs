//! Where a game in progress can lead, for searches of your own.

use rustc_hash::FxHashMap;

use crate::analysis::{AllRolls, Limit};
use crate::dice::{Logged, Quick, Seeded};
use crate::samples::random_action;
use crate::table::STEP_LIMIT;
use crate::table::error::NO_ACTION;
use crate::{Game, Outcome, PlayError, Status, Table};

impl<G: Game> Table<G> {
    /// As [`successors`](crate::analysis::successors), with a table for each position. It gives none for an illegal action.
    ///
    /// # Errors
    ///
    /// As that function.
    pub fn successors(&self, action: &G::Action) -> Result<Vec<(Self, f64)>, Limit> {
        let Some(seat) = self.mover().filter(|_| self.legal_actions().contains(action)) else {
            return Ok(Vec::new());
        };
        let (mut places, mut tables) = (FxHashMap::default(), Vec::new());
        let after = |dice: &mut AllRolls| {
            let (mut next, mut rolls) = (self.state().clone(), Vec::new());
            self.game().apply(&mut next, action.clone(), &mut Logged { dice, log: &mut rolls });
            (next, rolls)
        };
        AllRolls::default().each(after, |(next, rolls), chance| {
            let place = *places.entry(next).or_insert_with(|| {
                let mut table = self.clone();
                table.act_with(seat, action.clone(), &rolls);
                tables.push((table, 0.0));
                tables.len() - 1
            });
            tables[place].1 += chance;
        })?;
        Ok(tables)
    }

    /// How the game ends if all play on at random, with the choices and the dice that `seed` gives. The table stays as it is.
    ///
    /// # Errors
    ///
    /// If the game does not end, or its rules are broken.
    pub fn playout(&self, seed: u64) -> Result<Outcome, PlayError> {
        if self.watch.can_draw() {
            let mut table = self.clone();
            table.reseed(seed);
            let random = |turn: crate::Turn<G>| random_action(turn.legal, turn.dice);
            return table.play(&mut vec![random; self.game().seats()]);
        }
        let (game, mut state, mut legal) = (self.game(), self.state().clone(), Vec::with_capacity(64));
        let dice = &mut Quick(rand::Rng::next_u64(&mut Seeded::new(seed)));
        for _ in 0..STEP_LIMIT {
            if let Status::Over(outcome) = game.status(&state) {
                return Ok(outcome);
            }
            legal.clear();
            game.legal_actions(&state, &mut legal);
            if legal.is_empty() {
                return Err(NO_ACTION);
            }
            game.apply(&mut state, dice.pick(&legal), dice);
        }
        Err(PlayError::StepLimit(STEP_LIMIT))
    }
}
