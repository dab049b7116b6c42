//! Tiles, points, colours and boards in the course's XML.

use super::element::{Element, group, tag};
use crate::games::tsuro::{Board, COLORS, Line, Point, PositionError, Square, Tile, Tiles};
use crate::text;

/// An index into [`COLORS`].
pub(super) type Color = usize;

pub(super) fn write_color(color: Color) -> String {
    tag("color", COLORS[color])
}

pub(super) fn read_color(element: Element<'_>) -> Result<Color, String> {
    let name = &element.text("color")?;
    let color = COLORS.iter().position(|color| color.eq_ignore_ascii_case(name));
    color.ok_or_else(|| format!("`{}` is not one of the colors {}", text::excerpt(name), COLORS.join(", ")))
}

pub(super) fn require_distinct(colors: impl IntoIterator<Item = Color>) -> Result<(), String> {
    let mut seen = [false; COLORS.len()];
    match colors.into_iter().find(|&color| std::mem::replace(&mut seen[color], true)) {
        Some(color) => Err(format!("{} comes twice", COLORS[color])),
        None => Ok(()),
    }
}

pub(super) fn write_tile(tile: Tile) -> String {
    group("tile", tile.paths().map(|[from, to]| format!("<connect><n>{from}</n><n>{to}</n></connect>")))
}

pub(super) fn read_tile(element: Element<'_>) -> Result<Tile, String> {
    let mut paths = [[0; 2]; 4];
    for (path, connect) in paths.iter_mut().zip(element.exactly::<4>("tile")?) {
        let [from, to] = connect.exactly("connect")?;
        *path = [from.number("n")?, to.number("n")?];
    }
    Tile::from_paths(paths)
        .ok_or_else(|| format!("{paths:?} is no tile: each port from 0 to 7 must come once"))
}

pub(super) fn write_hand(hand: Tiles) -> String {
    group("set", hand.iter().map(write_tile))
}

pub(super) fn read_hand(element: Element<'_>) -> Result<Tiles, String> {
    let mut hand = Tiles::default();
    // Some programs write a hand as a list.
    for tile in element.all(if element.name() == "list" { "list" } else { "set" })? {
        add_new(&mut hand, read_tile(tile)?)?;
    }
    Ok(hand)
}

pub(super) fn add_new(tiles: &mut Tiles, tile: Tile) -> Result<(), String> {
    if tiles.insert(tile) { Ok(()) } else { Err(PositionError::TileTwice(tile).to_string()) }
}

pub(super) fn write_point(point: Point) -> String {
    let (line, number, along) = point.coordinates();
    let direction = if line == Line::Horizontal { "h" } else { "v" };
    group("pawn-loc", [tag(direction, ""), tag("n", number), tag("n", along)])
}

pub(super) fn read_point(element: Element<'_>) -> Result<Point, String> {
    let [line, number, along] = element.exactly("pawn-loc")?;
    let kind = match line.name() {
        "h" => Line::Horizontal,
        "v" => Line::Vertical,
        _ => return Err(line.unexpected("<h> or <v>")),
    };
    let (number, along) = (number.number("n")?, along.number("n")?);
    Point::new(kind, number, along)
        .ok_or_else(|| format!("{} {number} {along} is not on the board", line.name()))
}

/// Where each colour's pawn is, if it is anywhere.
pub(super) type Pawns = [Option<Point>; COLORS.len()];

pub(super) fn write_board(board: &Board, pawns: &Pawns) -> String {
    let laid = |(square, tile): (Square, Tile)| {
        group("ent", [group("xy", [tag("x", square.x()), tag("y", square.y())]), write_tile(tile)])
    };
    let standing = |(color, pawn): (Color, &Option<Point>)| {
        Some(group("ent", [write_color(color), write_point((*pawn)?)]))
    };
    let pawns = group("map", pawns.iter().enumerate().filter_map(standing));
    group("board", [group("map", board.tiles().map(laid)), pawns])
}

pub(super) fn read_board(element: Element<'_>) -> Result<(Board, Pawns), String> {
    let [laid, standing] = element.exactly("board")?;
    let (mut tiles, mut pawns) = (Vec::new(), Pawns::default());
    for entry in laid.all("map")? {
        let [place, tile] = entry.exactly("ent")?;
        let [x, y] = place.exactly("xy")?;
        let (x, y) = (x.number("x")?, y.number("y")?);
        let square = Square::new(x, y).ok_or_else(|| format!("the square ({x}, {y}) is not on the board"))?;
        tiles.push((square, read_tile(tile)?));
    }
    for entry in standing.all("map")? {
        let [color, point] = entry.exactly("ent")?;
        let color = read_color(color)?;
        if pawns[color].replace(read_point(point)?).is_some() {
            return Err(format!("{} has two pawns", COLORS[color]));
        }
    }
    Ok((Board::with_tiles(tiles).map_err(|error| error.to_string())?, pawns))
}

pub(super) fn pawn_of(pawns: &Pawns, color: Color) -> Result<Point, String> {
    pawns[color].ok_or_else(|| format!("{} has no pawn on the board", COLORS[color]))
}
