//! The 35 tiles, and sets of them.

use std::fmt;
use std::num::NonZero;

/// How many tiles the deck has.
pub(super) const TILES: usize = 35;
const UNPAIRED: u8 = 8;

/// For each port, the port at the other end of its path.
type Exits = [u8; 8];

struct Deck {
    /// Four quarter turns of each tile. The first four entries are unused, so that no index is 0.
    exits: [Exits; 256],
    /// The same, as four paths from their lower ports.
    paths: [[[u8; 2]; 4]; 256],
    /// For each tile and port, a byte for each different rotation, with the bit of its exit set.
    exits_by_rotation: [[u32; 8]; TILES],
    /// How many rotations of each tile look different.
    rotations: [u8; TILES],
}

/// Goes through the 105 pairings in dictionary order, and keeps each that is no rotation of an
/// earlier one. A record's draws are indices into this order, so it must never change.
static DECK: Deck = {
    let mut deck = Deck {
        exits: [[0; 8]; 256],
        paths: [[[0; 2]; 4]; 256],
        exits_by_rotation: [[0; 8]; TILES],
        rotations: [0; TILES],
    };
    let (mut found, mut number) = (0, 0);
    while number < 105 {
        let exits = pairing(number);
        let mut known = 4;
        while known < 4 * found + 4 && !same(deck.exits[known], exits) {
            known += 1;
        }
        if known == 4 * found + 4 {
            let (once, twice) = (turned(exits), turned(turned(exits)));
            let (looks, mut turns) = ([exits, once, twice, turned(twice)], 0);
            while turns < 4 {
                deck.exits[known + turns] = looks[turns];
                deck.paths[known + turns] = paths(looks[turns]);
                turns += 1;
            }
            deck.rotations[found] = match (same(once, exits), same(twice, exits)) {
                (true, _) => 1,
                (_, true) => 2,
                _ => 4,
            };
            let mut index = 0;
            while index < 8 * deck.rotations[found] as usize {
                deck.exits_by_rotation[found][index % 8] |=
                    1 << (index / 8 * 8 + looks[index / 8][index % 8] as usize);
                index += 1;
            }
            found += 1;
        }
        number += 1;
    }
    assert!(found == TILES);
    deck
};

/// The lowest free port has 7, then 5, then 3 partners to choose from; `number` says which.
const fn pairing(number: usize) -> Exits {
    let choices = [number / 15, number / 3 % 5, number % 3, 0];
    let mut exits = [UNPAIRED; 8];
    let mut path = 0;
    while path < 4 {
        let (from, to) = (nth_unpaired(&exits, 0), nth_unpaired(&exits, 1 + choices[path]));
        (exits[from], exits[to]) = (to as u8, from as u8);
        path += 1;
    }
    exits
}

const fn nth_unpaired(exits: &Exits, mut skip: usize) -> usize {
    let mut port = 0;
    while exits[port] != UNPAIRED || skip > 0 {
        skip -= (exits[port] == UNPAIRED) as usize;
        port += 1;
    }
    port
}

const fn turned(exits: Exits) -> Exits {
    let (mut turned, mut port) = ([0; 8], 0);
    while port < 8 {
        turned[(port + 2) % 8] = (exits[port] + 2) % 8;
        port += 1;
    }
    turned
}

const fn paths(exits: Exits) -> [[u8; 2]; 4] {
    let (mut paths, mut found, mut port) = ([[0; 2]; 4], 0, 0);
    while port < 8 {
        if port < exits[port as usize] {
            paths[found] = [port, exits[port as usize]];
            found += 1;
        }
        port += 1;
    }
    paths
}

const fn same(a: Exits, b: Exits) -> bool {
    u64::from_le_bytes(a) == u64::from_le_bytes(b)
}

/// A tile in one of its rotations. Rotations that look alike are equal.
///
/// Ports run clockwise from 0, at the left of the top side.
///
/// ```
/// use tabletop::games::tsuro::Tile;
///
/// let tile = Tile::from_paths([[3, 0], [1, 6], [2, 5], [4, 7]]).unwrap();
/// assert_eq!((tile.exit(0), tile.to_string()), (3, "03 16 25 47".to_owned()));
/// assert_eq!(tile.rotations().count(), 1);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(NonZero<u8>);

impl Tile {
    /// The tile with these four paths, in any order, if they use each port once.
    pub fn from_paths(paths: [[u8; 2]; 4]) -> Option<Self> {
        let mut exits = [UNPAIRED; 8];
        for [from, to] in paths {
            *exits.get_mut(usize::from(from))? = to;
            *exits.get_mut(usize::from(to))? = from;
        }
        let index = DECK.exits[4..4 * TILES + 4].iter().position(|known| *known == exits)?;
        Some(Self::new(index as u32 / 4, index as u32 % 4))
    }

    #[inline]
    pub(super) const fn new(shape: u32, turns: u32) -> Self {
        match NonZero::new((4 * shape + turns + 4) as u8) {
            Some(code) => Self(code),
            None => Self(NonZero::<u8>::MAX),
        }
    }

    /// Which of the 35 it is.
    #[inline]
    pub(super) fn shape(self) -> u32 {
        u32::from(self.0.get() / 4 - 1)
    }

    /// A byte that identifies this tile and rotation. It is never 0.
    #[inline]
    pub(super) fn code(self) -> u8 {
        self.0.get()
    }

    /// The port at the other end of the path from `port`, which is taken modulo 8.
    #[inline]
    pub fn exit(self, port: u8) -> u8 {
        DECK.exits[usize::from(self.code())][usize::from(port % 8)]
    }

    /// The four paths, each from its lower port, in order.
    #[inline]
    pub fn paths(self) -> [[u8; 2]; 4] {
        DECK.paths[usize::from(self.code())]
    }

    #[inline]
    pub(super) fn rotation_count(self) -> u32 {
        DECK.rotations[self.shape() as usize].into()
    }

    /// Where each rotation leads from `port`: bit `8 * turns + exit` is set.
    #[inline]
    pub(super) fn exits_by_rotation(self, port: u8) -> u32 {
        DECK.exits_by_rotation[self.shape() as usize][usize::from(port % 8)]
    }

    /// Each distinct rotation of this tile, a quarter turn clockwise apart.
    #[inline]
    pub fn rotations(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.rotation_count()).map(move |turns| Self::new(self.shape(), turns))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.paths().map(|[from, to]| format!("{from}{to}")).join(" "))
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tile({self})")
    }
}

/// A set of tiles, without regard to rotation: a hand, or the pile.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tiles(u64);

impl Tiles {
    /// The whole deck.
    pub const ALL: Self = Self((1 << TILES) - 1);

    /// How many there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this tile is one of them, in any rotation.
    pub fn contains(self, tile: Tile) -> bool {
        self.0 >> tile.shape() & 1 == 1
    }

    /// Adds a tile, and says whether it was new.
    #[inline]
    pub fn insert(&mut self, tile: Tile) -> bool {
        let new = !self.contains(tile);
        self.0 |= 1 << tile.shape();
        new
    }

    #[inline]
    pub(super) fn remove(&mut self, tile: Tile) {
        self.0 &= !(1 << tile.shape());
    }

    #[inline]
    pub(super) fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    #[inline]
    pub(super) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Each tile in its first rotation, in the deck's order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Tile> + Clone {
        ones(self.0).map(|shape| Tile::new(shape, 0))
    }

    /// What `iter().nth(index)` gives, without a branch to mispredict.
    #[inline]
    pub(super) fn nth(self, index: u32) -> Tile {
        Tile::new(nth_one(self.0, index), 0)
    }
}

impl FromIterator<Tile> for Tiles {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        Self(tiles.into_iter().fold(0, |set, tile| set | 1 << tile.shape()))
    }
}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The places of a word's set bits, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Finds the byte by running totals kept in one word, and then the bit by table.
#[inline]
fn nth_one(bits: u64, index: u32) -> u32 {
    const BYTES: u64 = u64::MAX / 255;
    static IN_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut byte) = ([[0; 8]; 256], 0);
        while byte < 256 {
            let (mut rest, mut index) = (byte, 0);
            while rest != 0 {
                table[byte][index] = rest.trailing_zeros() as u8;
                (rest, index) = (rest & (rest - 1), index + 1);
            }
            byte += 1;
        }
        table
    };
    let pairs = bits - (bits >> 1 & (0x55 * BYTES));
    let nibbles = (pairs & (0x33 * BYTES)) + (pairs >> 2 & (0x33 * BYTES));
    let totals = ((nibbles + (nibbles >> 4)) & (0x0f * BYTES)).wrapping_mul(BYTES);
    let passed = ((u64::from(index + 0x80) * BYTES - totals) >> 7) & BYTES;
    let shift = 8 * (passed.wrapping_mul(BYTES) >> 56) as u32;
    let before = (totals << 8 >> shift) as u8;
    shift + u32::from(IN_BYTE[usize::from((bits >> shift) as u8)][(index - u32::from(before)) as usize % 8])
}
