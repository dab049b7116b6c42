//! Why a game cannot go on.

use crate::{PlayerError, Seat};

/// Why a game could not go on. Seats count from 0 in the fields, and from 1 in the messages.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The players and the seats differ in number.
    #[error("the game has {seats} seats, but there are {players} players")]
    #[non_exhaustive]
    Seats {
        /// The number of seats.
        seats: usize,
        /// The number of players.
        players: usize,
    },
    /// An action was refused, and nothing changed.
    #[error("seat {} chose {action}, which is not legal here", .seat + 1)]
    #[non_exhaustive]
    Illegal {
        /// Who chose it.
        seat: Seat,
        /// The action, as `Debug` shows it.
        action: String,
    },
    /// A player gave no action.
    #[error("seat {} could not move: {error}", .seat + 1)]
    #[non_exhaustive]
    Player {
        /// Who failed.
        seat: Seat,
        /// Why.
        error: PlayerError,
    },
    /// An action came after the end.
    #[error("the game is already over")]
    Over,
    /// The game was still running after this many actions. That is a draw only if [`Draws`](crate::Draws) says so.
    #[error("the game is still running after {0} actions")]
    StepLimit(usize),
    /// The players keep going round a loop of this many actions, and neither they nor the rules use any chance.
    #[error("the players keep repeating the same {0} actions, so the game will never end")]
    Stalled(usize),
    /// The rules broke the contract of [`Game`](crate::Game); the law kit will show how.
    #[error("the rules are broken: {0}")]
    Rules(&'static str),
}

impl PlayError {
    /// What a user of the commands can do about it, to follow its message.
    pub(crate) fn advice(&self) -> &'static str {
        match self {
            Self::StepLimit(_) | Self::Stalled(_) => {
                "; to end such games as draws, give simulate, compare or tournament --draw-after N, or add `.repetition_draw(3)` to the game's entry (in Python, `repetition_draw = 3`)"
            }
            _ => "",
        }
    }
}

pub(crate) const NO_SUCH_SEAT: PlayError = PlayError::Rules("the mover is not one of the seats");
pub(crate) const NO_ACTION: PlayError = PlayError::Rules("a running game has no legal action");

#[cold]
pub(crate) fn illegal(seat: Seat, action: impl std::fmt::Debug) -> PlayError {
    PlayError::Illegal { seat, action: format!("{action:?}") }
}
