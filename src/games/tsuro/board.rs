//! The tiles that are down, and the lines that they make.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::geometry::{POINT_KINDS, SQUARES};
use super::tile::ones;
use super::{Point, PositionError, Square, Tile, Tiles};

/// The tiles on the board.
#[derive(Clone, Copy)]
pub struct Board {
    tiles: [Option<Tile>; SQUARES],
    /// For each end of a line, its other end. A point that no tile touches is its own.
    ///
    /// With this, no rule has to follow a line. Entries for the middle of a line are stale.
    /// There is room for any byte, so that indexing needs no check.
    far_ends: [Point; 256],
    pub(super) covered: u64,
    pub(super) laid: Tiles,
}

impl Default for Board {
    fn default() -> Self {
        let far_ends = std::array::from_fn(|point| Point(point as u8));
        Self { tiles: [None; SQUARES], far_ends, covered: 0, laid: Tiles::default() }
    }
}

impl Board {
    /// A board with these tiles on it.
    ///
    /// # Errors
    ///
    /// If a square or a tile comes twice.
    pub fn with_tiles(tiles: impl IntoIterator<Item = (Square, Tile)>) -> Result<Self, PositionError> {
        let mut board = Self::default();
        for (square, tile) in tiles {
            if board.tile(square).is_some() {
                return Err(PositionError::SquareTwice(square));
            }
            if board.laid.contains(tile) {
                return Err(PositionError::TileTwice(tile));
            }
            board.lay(square, tile);
        }
        Ok(board)
    }

    /// The tile on a square.
    pub fn tile(&self, square: Square) -> Option<Tile> {
        self.tiles[usize::from(square.0)]
    }

    /// Every tile with its square, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = (Square, Tile)> {
        Square::all().filter_map(|square| Some((square, self.tile(square)?)))
    }

    /// The empty square that a pawn at `point` faces, and the port by which it would enter.
    pub fn facing(&self, point: Point) -> Option<(Square, u8)> {
        Some(self.ahead(point)).filter(|(square, _)| self.tile(*square).is_none())
    }

    /// As [`facing`](Self::facing), for a pawn that is known to be in.
    #[inline]
    pub(super) fn ahead(&self, point: Point) -> (Square, u8) {
        point.side_clear_of(self.covered)
    }

    /// Each square that the line from a border point crosses, with the port where it enters.
    pub fn trail(&self, start: Point) -> impl Iterator<Item = (Square, u8)> {
        let mut next = start.is_border().then(|| start.sides()[0]);
        std::iter::from_fn(move || {
            let (square, port) = next?;
            let exit = square.ports()[usize::from(self.tile(square)?.exit(port))];
            next = exit.sides().into_iter().find(|side| side.0 != square);
            Some((square, port))
        })
    }

    #[inline]
    pub(super) fn far_end(&self, end: Point) -> Point {
        self.far_ends[usize::from(end.0)]
    }

    #[inline]
    pub(super) fn lay(&mut self, square: Square, tile: Tile) {
        self.tiles[usize::from(square.0)] = Some(tile);
        self.covered |= square.bit();
        self.laid.insert(tile);
        let ports = square.ports();
        for path in tile.paths() {
            let [a, b] = path.map(|port| self.far_end(ports[usize::from(port % 8)]));
            self.far_ends[usize::from(a.0)] = b;
            self.far_ends[usize::from(b.0)] = a;
        }
    }

    /// What lies beyond each port of an empty square.
    #[inline]
    pub(super) fn junction(&self, square: Square) -> Junction<'_> {
        let (ports, kinds) = (square.ports(), &POINT_KINDS[usize::from(square.0)]);
        // A line that comes back sets the bit of its other port, and so the two set each other's.
        let bits_of =
            |port: usize| kinds[usize::from(self.far_end(ports[port]).0)] & (0xff ^ (0x0101 << port));
        let [returning, fatal] = (0..8).map(bits_of).fold(0, |all, bits| all | bits).to_le_bytes();
        Junction { board: self, square, fatal, returning }
    }
}

/// An empty square's surroundings: enough to try any tile there without laying it.
pub(super) struct Junction<'a> {
    board: &'a Board,
    square: Square,
    /// The ports whose lines end at the border, one bit each.
    pub(super) fatal: u8,
    /// The ports whose lines come back.
    returning: u8,
}

impl Junction<'_> {
    /// Where a pawn that enters by `port` would stop if `tile` were laid.
    #[inline]
    pub(super) fn destination(&self, tile: Tile, mut port: u8) -> Point {
        loop {
            let exit = tile.exit(port) % 8;
            let end = self.board.far_end(self.square.ports()[usize::from(exit)]);
            if self.returning >> exit & 1 == 0 {
                return end;
            }
            port = POINT_KINDS[usize::from(self.square.0)][usize::from(end.0)].trailing_zeros() as u8;
        }
    }

    /// The rotations of `tile` that keep a pawn at `port` on the board, as a part of its [`Tile::exits_by_rotation`].
    #[inline]
    pub(super) fn safe_rotations(&self, tile: Tile, port: u8) -> u32 {
        let (exits_by_rotation, in_each_byte) =
            (tile.exits_by_rotation(port), |ports: u8| u32::from(ports) * 0x0101_0101);
        let mut safe = exits_by_rotation & !in_each_byte(self.fatal);
        for bit in ones((exits_by_rotation & in_each_byte(self.returning)).into()) {
            safe ^= u32::from(self.destination(Tile::new(tile.shape(), bit / 8), port).is_border()) << bit;
        }
        safe
    }
}

// Only `tiles` is compared: the other fields follow from it, and `far_ends` has stale entries.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.tiles.map(|tile| tile.map_or(0, Tile::code)));
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.tiles()).finish()
    }
}
