//! Tsuro's pieces as JSON: plain for other programs to read, and checked on the way in.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::layout::HAND;
use super::tile::TILES;
use super::{Board, Layout, Point, PositionError, Square, Tile, View};
use crate::Seat;

/// As in `[[0,3],[1,6],[2,5],[4,7]]`.
impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.paths().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_paths(Deserialize::deserialize(deserializer)?)
            .ok_or_else(|| Error::custom("a tile joins the ports 0 to 7 in four pairs"))
    }
}

/// As in `["h",0,4]`.
impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.coordinates().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (line, number, along) = Deserialize::deserialize(deserializer)?;
        Self::new(line, number, along).ok_or_else(|| Error::custom("a point is off the board"))
    }
}

#[derive(Serialize, Deserialize)]
struct Json {
    seat: Seat,
    hand: Vec<Tile>,
    mover: Seat,
    board: Vec<TileJson>,
    players: Vec<PlayerJson>,
    pile: usize,
    dragon: Option<Seat>,
    winners: Vec<Seat>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TileJson {
    x: u8,
    y: u8,
    tile: Tile,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PlayerJson {
    pawn: Option<Point>,
    out: bool,
    tiles: u8,
}

impl Layout {
    pub(super) fn tiles_json(&self) -> Vec<TileJson> {
        self.board.tiles().map(|(square, tile)| TileJson { x: square.x(), y: square.y(), tile }).collect()
    }

    pub(super) fn players_json(&self) -> Vec<PlayerJson> {
        let seated =
            |seat| PlayerJson { pawn: self.pawn(seat), out: !self.is_in(seat), tiles: self.hand_sizes[seat] };
        (0..self.seats.into()).map(seated).collect()
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let layout = &self.layout;
        let plain = Json {
            seat: self.seat(),
            hand: self.hand.iter().collect(),
            mover: layout.mover(),
            board: layout.tiles_json(),
            players: layout.players_json(),
            pile: layout.pile_size(),
            dragon: layout.dragon(),
            winners: layout.winners().collect(),
        };
        plain.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer)?.check().map_err(Error::custom)
    }
}

impl Json {
    fn check(self) -> Result<View, PositionError> {
        let tiles: Option<Vec<_>> =
            self.board.iter().map(|laid| Some((Square::new(laid.x, laid.y)?, laid.tile))).collect();
        let board = Board::with_tiles(tiles.ok_or(PositionError::Impossible("a tile is off the board"))?)?;
        let pawns: Vec<_> = self.players.iter().map_while(|player| player.pawn).collect();
        let mut layout = Layout::with_pawns(self.players.len(), board, &pawns, self.mover)?;

        let sizes = || self.players.iter().map(|player| player.tiles);
        let held: usize = sizes().map(usize::from).sum();
        let is_seat = |&seat: &Seat| seat < self.players.len();
        if sizes().any(|size| size > HAND) || TILES.checked_sub(held + self.board.len()) != Some(self.pile) {
            return Err(PositionError::Impossible("the board, the hands and the pile do not hold 35 tiles"));
        }
        if !self.winners.iter().chain(&self.dragon).all(is_seat) {
            return Err(PositionError::Impossible("a winner or the dragon is at no seat"));
        }
        layout.hand_sizes.iter_mut().zip(sizes()).for_each(|(slot, size)| *slot = size);
        layout.dragon = self.dragon.map(|seat| seat as u8);
        layout.winners = self.winners.iter().fold(0, |winners, seat| winners | 1 << seat);
        if layout.winners == 0 {
            layout.require_running()?;
        }
        View::holding(layout, self.seat, self.hand.into_iter().collect())
    }
}
