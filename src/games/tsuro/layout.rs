//! The public part of a position.

use super::geometry::BORDER;
use super::tile::{TILES, ones};
use super::{Action, Board, Point, Square, Tile, Tiles};
use crate::Seat;

pub(super) const MAX_SEATS: usize = 8;
pub(super) const HAND: u8 = 3;

/// The part of a position that everybody sees: the board, the pawns, the dragon and the hands' sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(super) board: Board,
    /// A pawn stands at the far end of the line from its start, so nothing has to move it.
    pub(super) starts: [Point; MAX_SEATS],
    pub(super) hand_sizes: [u8; MAX_SEATS],
    pub(super) seats: u8,
    /// How many pawns have their starts.
    pub(super) started: u8,
    pub(super) mover: u8,
    pub(super) dragon: Option<u8>,
    /// One bit a seat.
    pub(super) survivors: u8,
    /// One bit a seat, and none until the game is over.
    pub(super) winners: u8,
}

/// Why the pieces described cannot be a position of Tsuro.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A tile is in two places.
    #[error("the tile {0} is in two places")]
    TileTwice(Tile),
    /// A square has two tiles.
    #[error("the square {0:?} has two tiles")]
    SquareTwice(Square),
    /// No line of its own leads a pawn from the border to this point.
    #[error("no pawn can have come to {0}")]
    Stranded(Point),
    /// Anything else, in words.
    #[error("{0}")]
    Impossible(&'static str),
}

impl Layout {
    pub(super) fn empty(seats: u8) -> Self {
        Self {
            board: Board::default(),
            starts: [Point(0); MAX_SEATS],
            hand_sizes: [0; MAX_SEATS],
            seats,
            started: 0,
            mover: 0,
            dragon: None,
            survivors: u8::MAX >> (8 - seats),
            winners: 0,
        }
    }

    /// A layout with the first pawns at these points, and no hands yet.
    pub(super) fn with_pawns(
        seats: usize,
        board: Board,
        pawns: &[Point],
        mover: Seat,
    ) -> Result<Self, PositionError> {
        if !(2..=MAX_SEATS).contains(&seats) || pawns.len() > seats || mover >= seats {
            return Err(PositionError::Impossible("Tsuro needs 2 to 8 players, with a pawn each"));
        }
        if pawns.len() < seats && (mover != pawns.len() || board.covered != 0) {
            return Err(PositionError::Impossible(
                "the pawns take their starts in seat order, before any tile is laid",
            ));
        }
        let mut layout = Self { board, mover: mover as u8, ..Self::empty(seats as u8) };
        for (seat, &pawn) in pawns.iter().enumerate() {
            let start = board.far_end(pawn);
            let at_an_end = pawn.is_border() || board.facing(pawn).is_some();
            if !at_an_end || !start.is_border() || layout.starts[..seat].contains(&start) {
                return Err(PositionError::Stranded(pawn));
            }
            layout.starts[seat] = start;
            layout.started += 1;
        }
        layout.survivors &= !layout.eliminated();
        Ok(layout)
    }

    /// Checks that the game goes on, and that the mover can move.
    pub(super) fn require_running(&self) -> Result<(), PositionError> {
        Err(PositionError::Impossible(match () {
            () if !self.is_in(self.mover()) => "the mover's pawn is off the board",
            () if self.survivors.count_ones() < 2 => "only one pawn is left, so the game is over",
            () if !self.is_starting() && self.hand_size(self.mover()) == 0 => "the mover has no tile",
            () => return Ok(()),
        }))
    }

    /// The tiles that are down.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Whose move it is, or was last.
    #[inline]
    pub fn mover(&self) -> Seat {
        self.mover.into()
    }

    /// Where a pawn began, once it has a start.
    pub fn start(&self, seat: Seat) -> Option<Point> {
        self.starts[..self.started.into()].get(seat).copied()
    }

    /// Where a pawn stands, once it has a start. One that is out stays where it left the board.
    pub fn pawn(&self, seat: Seat) -> Option<Point> {
        self.start(seat).map(|start| self.board.far_end(start))
    }

    /// The seat whose pawn this one's has met: each then stands on the other's start.
    pub(super) fn met(&self, seat: Seat) -> Option<Seat> {
        let pawn = self.pawn(seat)?;
        (0..self.seats.into()).find(|&other| other != seat && self.start(other) == Some(pawn))
    }

    /// Whether a player is still in.
    #[inline]
    pub fn is_in(&self, seat: Seat) -> bool {
        seat < MAX_SEATS && self.survivors >> seat & 1 == 1
    }

    /// The players who are still in, in turn from the mover.
    pub fn survivors(&self) -> impl Iterator<Item = Seat> + use<> {
        let mover = self.mover;
        ones(self.survivors.rotate_right(mover.into()).into())
            .map(move |turns| (usize::from(mover) + turns as usize) % MAX_SEATS)
    }

    /// The winners, once the game is over.
    pub fn winners(&self) -> impl Iterator<Item = Seat> + use<> {
        ones(self.winners.into()).map(|seat| seat as usize)
    }

    /// How many tiles a player holds.
    pub fn hand_size(&self, seat: Seat) -> usize {
        self.hand_sizes.get(seat).map_or(0, |&size| size.into())
    }

    /// How many tiles the pile holds.
    pub fn pile_size(&self) -> usize {
        TILES - self.board.laid.len() - (0..MAX_SEATS).map(|seat| self.hand_size(seat)).sum::<usize>()
    }

    /// Who holds the dragon, and so draws next.
    pub fn dragon(&self) -> Option<Seat> {
        self.dragon.map(Seat::from)
    }

    #[inline]
    pub(super) fn is_starting(&self) -> bool {
        self.started < self.seats
    }

    /// The square that a survivor faces, and the port by which it enters.
    #[inline]
    pub(super) fn ahead(&self, seat: Seat) -> (Square, u8) {
        self.board.ahead(self.board.far_end(self.starts[seat % MAX_SEATS]))
    }

    /// The pawns whose lines have come back to the border, one bit a seat.
    #[inline]
    pub(super) fn eliminated(&self) -> u8 {
        let is_eliminated = |&start: &Point| {
            let end = self.board.far_end(start);
            end.is_border() & (end != start)
        };
        let started = self.starts.iter().take(self.started.into());
        started.rev().fold(0, |eliminated, start| eliminated << 1 | u8::from(is_eliminated(start)))
    }

    /// The first survivor at `seat` or after it.
    #[inline]
    pub(super) fn survivor_from(&self, seat: u8) -> u8 {
        (seat + self.survivors.rotate_right(seat.into()).trailing_zeros() as u8) % MAX_SEATS as u8
    }

    /// The layout as it would be if the mover laid `tile`, before anybody draws.
    pub(super) fn after(mut self, tile: Tile) -> Self {
        self.board.lay(self.ahead(self.mover()).0, tile);
        self.survivors &= !self.eliminated();
        self
    }

    /// Pushes what the mover may do with this hand.
    #[inline]
    pub(super) fn legal_actions(&self, hand: Tiles, out: &mut Vec<Action>) {
        if self.winners != 0 {
            return;
        }
        if self.is_starting() {
            let first = out.len();
            out.extend((0..BORDER).map(|point| Action::Start(Point(point))));
            let taken =
                self.starts[..self.started.into()].iter().fold(0, |taken, start| taken | 1 << start.0);
            for (removed, point) in ones(taken).enumerate() {
                out.remove(first + point as usize - removed);
            }
            return;
        }

        // To avoid an unpredictable branch, each tile writes four placements, and only the safe ones advance the count.
        let (square, port) = self.ahead(self.mover());
        let junction = self.board.junction(square);
        let (first, mut safe) = (out.len(), 0);
        out.extend_from_slice(&[Action::Start(Point(0)); 16]);
        let placements = &mut out[first..first + 16];
        for tile in hand.iter() {
            let (rotations, count) = nonzero_bytes(junction.safe_rotations(tile, port));
            placements[safe..safe + 4].copy_from_slice(&PLACEMENTS[tile.shape() as usize][rotations]);
            safe += count;
        }
        out.truncate(first + safe);
        if safe == 0 {
            out.extend(hand.iter().flat_map(Tile::rotations).map(Action::Lay));
        }
    }
}

/// For each tile and each set of its four rotations, the placements of those rotations, and then padding.
static PLACEMENTS: [[[Action; 4]; 16]; TILES] = {
    let (mut table, mut index) = ([[[Action::Start(Point(0)); 4]; 16]; TILES], 0);
    while index < TILES * 16 * 4 {
        let (shape, set, turns) = (index / 64, index / 4 % 16, index % 4);
        // A rotation that is not in the set is overwritten by the next that is.
        table[shape][set][(set % (1 << turns)).count_ones() as usize] =
            Action::Lay(Tile::new(shape as u32, turns as u32));
        index += 1;
    }
    table
};

/// Which bytes of a word are not 0, one bit each, and how many. No byte may be above 0x80.
#[inline]
fn nonzero_bytes(word: u32) -> (usize, usize) {
    let flags = (word + 0x7f7f_7f7f) >> 7 & 0x0101_0101;
    ((flags.wrapping_mul(0x1020_4080) >> 28) as usize, (flags.wrapping_mul(0x0101_0101) >> 24) as usize)
}
