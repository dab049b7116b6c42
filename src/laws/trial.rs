//! A case, as far as it was played.

use super::channels;
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::history::History;
use crate::{Game, Outcome, Record, Status, panics};

pub(super) struct Trial {
    pub(super) game: AnyGame,
    pub(super) history: History<AnyAction>,
    /// The last position that the rules produced, lawful or not.
    pub(super) state: Option<AnyState>,
    /// Whether that position comes after all of `history`. It does not if the last rule panicked.
    pub(super) is_up_to_date: bool,
    /// Whether every step was lawful, so that any breach is of the game as a whole.
    pub(super) is_played_out: bool,
    /// The outcome, if a repeated position has ended the game.
    pub(super) draw: Option<Outcome>,
}

impl Trial {
    pub(super) fn new(game: AnyGame) -> Self {
        Self {
            game,
            history: History::new(),
            state: None,
            is_up_to_date: false,
            is_played_out: false,
            draw: None,
        }
    }

    /// The game so far, as a record that opens: without a last step whose rule panicked.
    pub(super) fn record(&self) -> Option<Record> {
        let (game, state) = (&self.game, self.state.as_ref()?);
        let outcome = match panics::catch(|| game.status(state)) {
            Ok(Status::Over(outcome)) if outcome.suits(game.seats()) => Some(outcome),
            _ => self.draw.clone(),
        };
        let (meta, names) = (game.meta(), channels::seat_names(game));
        let mut record = Record::of_history(meta, game.settings(), &self.history, names, outcome).ok()?;
        record.body.steps.truncate(self.history.len().saturating_sub(usize::from(!self.is_up_to_date)));
        Some(record)
    }
}
