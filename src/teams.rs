//! Which seats are partners.

use serde::{Deserialize, Serialize};

use crate::{Game, Outcome, Seat};

/// Each seat's [team](Game::team). It is empty if no two seats are partners.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Teams(Vec<usize>);

impl Teams {
    pub(crate) fn of(game: &impl Game) -> Self {
        let teams: Vec<_> = (0..game.seats()).map(|seat| game.team(seat)).collect();
        let has_partners = (1..teams.len()).any(|seat| teams[..seat].contains(&teams[seat]));
        if has_partners { Self(teams) } else { Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it could be the teams of this number of seats.
    pub(crate) fn suits(&self, seats: usize) -> bool {
        self.is_empty() || self.0.len() == seats
    }

    /// Whether any two of this number of seats play against each other.
    pub(crate) fn has_rivals(&self, seats: usize) -> bool {
        (1..seats).any(|seat| !self.are_together(0, seat))
    }

    /// Whether an outcome's shares say nothing. Without rivals, everybody has the highest score whatever it is.
    pub(crate) fn has_idle_shares(&self, outcome: &Outcome) -> bool {
        outcome.plays_for_scores() && !self.has_rivals(outcome.shares().len())
    }

    /// Whether two seats are partners, or the same seat.
    #[inline]
    pub(crate) fn are_together(&self, a: Seat, b: Seat) -> bool {
        a == b || self.0.get(a).is_some_and(|team| self.0.get(b) == Some(team))
    }
}
