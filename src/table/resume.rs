//! Going on from a point of an earlier game, with other players and other dice.

use super::{Table, lifecycle};
use crate::dice::Script;
use crate::history::History;
use crate::{Dice, Game, Outcome, PlayError, Player};

impl<G: Game, D: Dice> Table<G, D> {
    /// As [`with_dice`](Self::with_dice), with the set-up of an `earlier` game.
    pub(crate) fn set_up_as(game: G, earlier: &History<G::Action>, dice: D, seed: u64) -> Self {
        let mut history = History::new();
        let state = history.begin(&game, &mut Script::of(earlier.rolls(0)));
        Self::with_state(game, (state, history), dice, [seed, 0])
    }

    /// As [`play_observed`](Self::play_observed), but first repeats the actions and rolls of the `earlier` game.
    pub(crate) fn play_after(
        &mut self,
        earlier: &History<G::Action>,
        players: &mut [impl Player<G>],
        mut observer: impl FnMut(&Self),
    ) -> Result<Outcome, PlayError> {
        lifecycle::begin(&self.game, players)?;
        observer(self);
        for (seat, action, rolls) in earlier.steps() {
            let view = self.view(seat);
            players[seat].recall(self.turn(seat, &view));
            self.act_with(seat, action.clone(), rolls);
            observer(self);
        }
        self.play_on(players, |table| observer(table))
    }
}
