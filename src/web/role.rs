//! What the holder of a table's id may see and do.

use serde::{Deserialize, Serialize};

use crate::Seat;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", content = "seat", rename_all = "lowercase")]
pub(super) enum Role {
    /// All the people of a game at one screen. It also asks for the machines' moves.
    Screen,
    /// Whoever began a game by invitation: an onlooker who has everybody's ids, and may end the game.
    Host,
    /// One person in a game by invitation.
    Seat(Seat),
    Onlooker,
}

impl Role {
    /// The roles at a table with people in these seats. The first is that of whoever begins the game.
    pub(super) fn all(is_by_invitation: bool, people: &[Seat]) -> Vec<Self> {
        let invited = [Self::Host].into_iter().chain(people.iter().copied().map(Self::Seat));
        if is_by_invitation { invited.chain([Self::Onlooker]).collect() } else { vec![Self::Screen] }
    }

    /// The seats that it plays, of those that people have.
    pub(super) fn seats(self, people: &[Seat]) -> Vec<Seat> {
        match self {
            Self::Screen => people.to_vec(),
            Self::Seat(seat) => vec![seat],
            Self::Host | Self::Onlooker => Vec::new(),
        }
    }
}
