//! The tiles that are down, and the lines that they make.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use super::geometry::{POINTS, PORT_AT, SQUARES};
use super::tile::ones;
use super::{Point, PositionError, Square, Tile, Tiles};

/// The tiles on the board.
#[derive(Clone, Copy)]
pub struct Board {
    tiles: [Option<Tile>; SQUARES],
    /// For each end of a line, its other end. A point that no tile touches is its own.
    ///
    /// With this, no rule has to follow a line. Entries for the middle of a line are stale.
    far_ends: [Point; POINTS],
    pub(super) covered: u64,
    pub(super) laid: Tiles,
}

impl Default for Board {
    fn default() -> Self {
        Self {
            tiles: [None; SQUARES],
            far_ends: std::array::from_fn(|point| Point(point as u8)),
            covered: 0,
            laid: Tiles::default(),
        }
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
    pub(super) fn junction(&self, square: Square) -> Junction {
        let (ports, port_at) = (square.ports(), &PORT_AT[usize::from(square.0)]);
        let mut junction = Junction { ends: ports, back: [8; 8], fatal: 0, returning: 0 };
        for (port, point) in ports.into_iter().enumerate() {
            let end = self.far_end(point);
            let back = select_unpredictable(end == point, 8, port_at[usize::from(end.0)]);
            (junction.ends[port], junction.back[port]) = (end, back);
            junction.fatal |= u8::from(end.is_border()) << port;
            junction.returning |= u8::from(back < 8) << port;
        }
        junction
    }
}

/// An empty square's surroundings: enough to try any tile there without laying it.
pub(super) struct Junction {
    /// Where the line from each port ends.
    ends: [Point; 8],
    /// The port by which that line comes back to this square, or 8 if it does not.
    back: [u8; 8],
    /// The ports whose lines end at the border, one bit each.
    pub(super) fatal: u8,
    /// The ports whose lines come back.
    returning: u8,
}

impl Junction {
    /// Where a pawn that enters by `port` would stop if `tile` were laid.
    #[inline]
    pub(super) fn destination(&self, tile: Tile, mut port: u8) -> Point {
        loop {
            let exit = usize::from(tile.exit(port) % 8);
            port = self.back[exit];
            if port == 8 {
                return self.ends[exit];
            }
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
