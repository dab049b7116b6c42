//! Tsuro in a terminal.

use std::fmt;

use super::tile_art::{HEIGHT, PORTS, WIDTH, draw_tile};
use super::{Action, COLORS, Layout, Point, Square, Tile, Tsuro, View};
use crate::{Game, Playable, Seat};

/// The room around the board, for pawns that are out and for the numbers of the starts.
const MARGIN: (usize, usize) = (4, 1);

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(point) => point.fmt(f),
            Self::Lay(tile) => tile.fmt(f),
        }
    }
}

impl Playable for Tsuro {
    fn show(&self, view: &View, names: &[String]) -> String {
        let hand = view.hand().iter().map(|tile| draw_tile(tile, &[]).into()).collect::<Vec<_>>();
        let shown = || format!("{}'s hand:\n{}", names[view.seat()], side_by_side(&hand));
        let hand = if hand.is_empty() { String::new() } else { shown() };
        board(view.layout(), &[]) + &players(view.layout(), names) + &hand
    }

    fn prompt(&self, view: &View, legal: &[Action], names: &[String]) -> String {
        let layout = view.layout();
        let table = board(layout, legal) + &players(layout, names);
        if layout.is_starting() {
            return table + "Pick a start by its number on the border.";
        }
        let placements: Vec<_> =
            view.hand().iter().flat_map(Tile::rotations).map(|tile| placement(layout, tile, legal)).collect();
        let rows: String = placements.chunks(6).map(side_by_side).collect();
        format!(
            "{table}Your tiles in each rotation, with your path heavy and the square (x,y) that it leads to:\n{}",
            rows.trim_end()
        )
    }

    fn remark(&self, before: &View, _: &View, _: &[String]) -> Option<String> {
        let before = before.layout();
        (!before.is_starting()).then(|| format!("on {}", coordinates(before.ahead(before.mover()).0)))
    }

    fn why_over(&self, before: &View, after: &View, names: &[String]) -> Option<String> {
        let (before, after) = (before.layout(), after.layout());
        let fate = |seat: Seat| match after.met(seat) {
            None => Some(format!("{}'s pawn left the board.", names[seat])),
            Some(other) => {
                (seat < other).then(|| format!("The pawns of {} and {} met.", names[seat], names[other]))
            }
        };
        let eliminated = (0..self.seats()).filter(|&seat| before.is_in(seat) && !after.is_in(seat));
        let ending = match after.survivors.count_ones() {
            0 => Some("All went out together.".to_owned()),
            1 => None,
            _ => Some("The last tile is laid.".to_owned()),
        };
        Some(eliminated.filter_map(fate).chain(ending).collect::<Vec<_>>().join(" "))
    }

    fn why_out(&self, view: &View, seat: Seat, names: &[String]) -> Option<String> {
        let layout = view.layout();
        (!layout.is_in(seat)).then(|| match layout.met(seat) {
            None => "the pawn left the board".to_owned(),
            Some(other) => format!("the pawn met {}'s", names[other]),
        })
    }
}

fn letter(seat: Seat) -> char {
    char::from(b'A' + seat as u8)
}

fn coordinates(square: Square) -> String {
    format!("{},{}", square.x(), square.y())
}

/// The column and row of the character at a port of a square.
fn place(square: Square, port: u8) -> (usize, usize) {
    let (column, row, _) = PORTS[usize::from(port)];
    (MARGIN.0 + usize::from(square.x()) * WIDTH + column, MARGIN.1 + usize::from(square.y()) * HEIGHT + row)
}

/// The place in the margin beside a border point.
fn outside(point: Point) -> (usize, usize) {
    let (square, port) = point.sides()[0];
    let (column, row) = place(square, port);
    [(column, row - 1), (column + 2, row), (column, row + 1), (column - 3, row)][usize::from(port / 2)]
}

/// The board, with trails heavy, pawns as letters, and any starts among `legal` numbered.
fn board(layout: &Layout, legal: &[Action]) -> String {
    let mut page = vec![vec![' '; 6 * WIDTH + 2 * MARGIN.0]; 6 * HEIGHT + 2 * MARGIN.1];
    let mut write = |(column, row): (usize, usize), text: &str| {
        page[row][column..].iter_mut().zip(text.chars()).for_each(|(cell, glyph)| *cell = glyph);
    };
    let starts = &layout.starts[..layout.started.into()];
    let trails: Vec<_> = starts.iter().flat_map(|&start| layout.board.trail(start)).collect();
    for square in Square::all() {
        let travelled: Vec<_> = trails.iter().filter(|step| step.0 == square).map(|step| step.1).collect();
        let label = format!("   {}", coordinates(square));
        let empty = || ["  ·    ·", "·        ·", &label, "·        ·", "  ·    ·"].map(str::to_owned);
        let rows = layout.board.tile(square).map_or_else(empty, |tile| draw_tile(tile, &travelled));
        let (left, top) = place(square, 0);
        rows.iter().enumerate().for_each(|(row, text)| write((left - 2, top + row), text));
    }
    for (seat, pawn) in starts.iter().map(|&start| layout.board.far_end(start)).enumerate() {
        match layout.board.facing(pawn) {
            Some((square, port)) => write(place(square, port), &letter(seat).to_string()),
            None => write(outside(pawn), &letter(seat).to_lowercase().to_string()),
        }
    }
    for (number, action) in (1..).zip(legal) {
        if let Action::Start(point) = action {
            write(outside(*point), &format!("{number}"));
        }
    }
    page.iter().map(|row| String::from_iter(row).trim_end().to_owned() + "\n").collect()
}

fn players(layout: &Layout, names: &[String]) -> String {
    let mut text = String::new();
    for (seat, name) in names.iter().enumerate() {
        let marker = if seat == layout.mover() && layout.winners == 0 { '>' } else { ' ' };
        let status = match layout.hand_size(seat) {
            _ if !layout.is_in(seat) => ", out".to_owned(),
            _ if layout.is_starting() => String::new(),
            1 => ", 1 tile".to_owned(),
            tiles => format!(", {tiles} tiles"),
        };
        let dragon = if layout.dragon() == Some(seat) { " and the dragon" } else { "" };
        text += &format!("{marker} {} {name} ({}){status}{dragon}\n", letter(seat), COLORS[seat]);
    }
    text + &format!("  The pile has {}.\n", layout.pile_size())
}

/// One rotation of a tile in hand, under its number and what it would do.
fn placement(layout: &Layout, tile: Tile, legal: &[Action]) -> Vec<String> {
    let (me, after) = (layout.mover(), layout.after(tile));
    let eliminated: String = layout.survivors().filter(|&seat| !after.is_in(seat)).map(letter).collect();
    let title = match legal.iter().position(|action| *action == Action::Lay(tile)) {
        None => "forbidden".to_owned(),
        Some(index) if eliminated.is_empty() => {
            format!("{}) to {}", index + 1, coordinates(after.ahead(me).0))
        }
        Some(index) => format!("{}) {eliminated} out", index + 1),
    };
    std::iter::once(title).chain(draw_tile(tile, &[layout.ahead(me).1])).collect()
}

fn side_by_side(cards: &[Vec<String>]) -> String {
    let row = |row: usize| {
        cards.iter().map(|card| format!("{:13}", card[row])).collect::<String>().trim_end().to_owned() + "\n"
    };
    (0..cards[0].len()).map(row).collect::<String>() + "\n"
}
