//! What one player knows.

use super::layout::HAND;
use super::tile::TILES;
use super::{Action, Board, Layout, Point, PositionError, Tiles};
use crate::Seat;

/// What one seat knows: the open [`Layout`], and its own hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(super) layout: Layout,
    pub(super) seat: u8,
    pub(super) hand: Tiles,
}

impl View {
    /// The mover's view, from the board, the pawns that have starts, and the mover's hand.
    ///
    /// The rest follows: tiles are drawn in turn, so the hands are as even as they can be, the
    /// larger ones come first from the mover, and the first short one has the dragon.
    ///
    /// # Errors
    ///
    /// If no running game looks like that.
    pub fn deduce(
        seats: usize,
        board: Board,
        pawns: &[Point],
        mover: Seat,
        hand: Tiles,
    ) -> Result<Self, PositionError> {
        let mut layout = Layout::with_pawns(seats, board, pawns, mover)?;
        if !layout.is_starting() {
            let players = layout.survivors().count();
            let held = (TILES - board.laid.len()).min(usize::from(HAND) * players);
            for (turns, seat) in layout.survivors().enumerate() {
                layout.hand_sizes[seat] = (held / players + usize::from(turns < held % players)) as u8;
                if turns == held % players && layout.hand_sizes[seat] < HAND {
                    layout.dragon = Some(seat as u8);
                }
            }
        }
        layout.require_running()?;
        Self::holding(layout, mover, hand)
    }

    pub(super) fn holding(layout: Layout, seat: Seat, hand: Tiles) -> Result<Self, PositionError> {
        if let Some(tile) = hand.iter().find(|&tile| layout.board.laid.contains(tile)) {
            return Err(PositionError::TileTwice(tile));
        }
        if seat >= layout.seats.into() || hand.len() != layout.hand_size(seat) {
            return Err(PositionError::Impossible(
                "the hand has not the size that the rest of the table implies",
            ));
        }
        Ok(Self { layout, seat: seat as u8, hand })
    }

    /// What everybody sees.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whose view it is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat.into()
    }

    /// That seat's tiles.
    pub fn hand(&self) -> Tiles {
        self.hand
    }

    /// What that seat may do now: nothing, unless it is the mover.
    pub fn legal_actions(&self) -> Vec<Action> {
        let mut legal = Vec::new();
        if self.seat == self.layout.mover {
            self.layout.legal_actions(self.hand, &mut legal);
        }
        legal
    }
}
