//! Choosing the games that one player is given.

use crate::arena::{Counted, JournalError};
use crate::{Record, Seat};

const MAX_FOULS: usize = 10;

/// A game in which nothing names another player, or quotes one.
pub(super) struct Given {
    /// Its path in the player's folder.
    pub(super) file: String,
    pub(super) record: Record,
    pub(super) seat: Seat,
    journal: usize,
    /// The player's payoff, less that of its best rival if it had any.
    lead: f64,
}

#[derive(Default)]
pub(super) struct Choice {
    /// The latest games in which it fouled, in order. The logs keep only the latest output.
    pub(super) fouled: Vec<Given>,
    /// Of the others, those in which it did worst, and the latest among equals.
    pub(super) lost: Vec<Given>,
}

impl Choice {
    /// Takes in a game in which the player had this seat.
    pub(super) fn offer(
        &mut self,
        counted: &Counted,
        seat: Seat,
        most_lost: usize,
    ) -> Result<(), JournalError> {
        let (game, payoffs) = (counted.game, counted.outcome.payoffs());
        let rivals = (0..payoffs.len()).filter(|&other| !game.teams.are_together(seat, other));
        let best_rival = rivals.map(|rival| payoffs[rival]).reduce(f64::max);
        let lead = payoffs[seat] - best_rival.unwrap_or(0.0);
        let place = self.lost.partition_point(|worse| worse.lead < lead);
        // A game that ended before the program's first move says nothing about it.
        let has_moved = game.thinking.get(seat).copied().flatten().is_none_or(|thinking| thinking.moves > 0);
        if game.has_fouled(seat) {
            if self.fouled.len() < MAX_FOULS || has_moved {
                self.fouled.push(Given::of(counted, seat, lead)?);
                self.fouled.sort_by_key(|given| (given.journal, given.record.number()));
                self.fouled.drain(..self.fouled.len().saturating_sub(MAX_FOULS));
            }
        } else if place < most_lost && has_moved && (lead < 0.0 || best_rival.is_none()) {
            self.lost.insert(place, Given::of(counted, seat, lead)?);
            self.lost.truncate(most_lost);
        }
        Ok(())
    }

    pub(super) fn games(&self) -> impl Iterator<Item = &Given> {
        self.fouled.iter().chain(&self.lost)
    }
}

impl Given {
    fn of(counted: &Counted, seat: Seat, lead: f64) -> Result<Self, JournalError> {
        let (mut record, players) = (counted.record()?, &counted.game.players);
        let body = &mut record.body;
        for other in (0..players.len()).filter(|&other| players[other] != players[seat]) {
            body.players[other] = format!("Seat {}", other + 1);
            body.thinking.get_mut(other).map(Option::take);
            let fouls = body.fouls.iter_mut().filter(|foul| foul.seat == other);
            fouls.for_each(|foul| foul.reason = foul.public_reason().into());
        }
        // The journals of a pool have games of the same numbers.
        let journal =
            if counted.journal > 0 { format!("-of-journal-{}", counted.journal + 1) } else { String::new() };
        let file = format!("game-{}{journal}.json", body.number.unwrap_or(0));
        Ok(Self { file, record, seat, journal: counted.journal, lead })
    }
}
