//! Letting a game go on after a player fails, and noting the failure as a foul.

use crate::samples::random_action;
use crate::{Fault, Foul, Game, Outcome, Player, PlayerError, Seat, Turn, panics, text};

/// A player whose first failure is noted as a foul. A random player takes the seat from there on.
pub(crate) struct Refereed<'a, G: Game> {
    player: &'a mut dyn Player<G>,
    /// How many of the game's first actions are random, whoever is to move.
    opening: usize,
    pub(crate) foul: Option<Foul>,
    on_foul: &'a dyn Fn(&Foul),
    /// Writes an illegal action for the foul's reason.
    describe: fn(&G::Action) -> String,
}

impl<'a, G: Game> Refereed<'a, G> {
    pub(crate) fn new(
        player: &'a mut dyn Player<G>,
        opening: usize,
        on_foul: &'a dyn Fn(&Foul),
        describe: fn(&G::Action) -> String,
    ) -> Self {
        Self { player, opening, foul: None, on_foul, describe }
    }

    fn attempt<T>(
        &mut self,
        seat: Seat,
        step: usize,
        act: impl FnOnce(&mut dyn Player<G>) -> Result<T, PlayerError>,
    ) -> Option<T> {
        if self.foul.is_some() {
            return None;
        }
        let crashed = |message| Err(PlayerError::new(Fault::Crash, format!("it panicked: {message}")));
        let result = panics::catch(|| act(self.player)).unwrap_or_else(crashed);
        let note = |error: PlayerError| {
            (self.on_foul)(self.foul.insert(Foul { seat, step, kind: error.fault, reason: error.reason }))
        };
        result.map_err(note).ok()
    }
}

impl<G: Game> Player<G> for Refereed<'_, G> {
    fn begin(&mut self, game: &G, seat: Seat) -> Result<(), PlayerError> {
        self.attempt(seat, 0, |player| player.begin(game, seat));
        Ok(())
    }

    fn choose(&mut self, mut turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let (describe, step) = (self.describe, turn.event_count() - 1);
        if step < self.opening {
            return Ok(random_action(turn.legal, turn.dice));
        }
        let chosen = self.attempt(turn.seat, step, |player| match player.choose(turn.reborrow())? {
            action if turn.legal.contains(&action) => Ok(action),
            action => Err(illegal(&describe(&action))),
        });
        Ok(chosen.unwrap_or_else(|| random_action(turn.legal, turn.dice)))
    }

    fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
        let _ = panics::catch(|| self.player.end(last, outcome));
    }
}

pub(crate) fn illegal(action: &str) -> PlayerError {
    let reason = format!("it chose `{}`, which is not a legal action", text::excerpt(action));
    PlayerError::new(Fault::Illegal, reason)
}
