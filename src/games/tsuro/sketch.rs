//! A tile's paths as lines on a small grid of characters.

use std::sync::OnceLock;

use super::Tile;

pub(super) const SIZE: usize = 5;

// The directions in which a line leaves a cell.
const UP: u8 = 1;
const RIGHT: u8 = 2;
const DOWN: u8 = 4;
const LEFT: u8 = 8;

/// Each port's column and row, and the direction in which it leaves the tile.
pub(super) const PORTS: [(usize, usize, u8); 8] = [
    (1, 0, UP),
    (3, 0, UP),
    (4, 1, RIGHT),
    (4, 3, RIGHT),
    (3, 4, DOWN),
    (1, 4, DOWN),
    (0, 3, LEFT),
    (0, 1, LEFT),
];

/// One path: for each cell, row by row, the directions in which it leaves.
type Route = [u8; SIZE * SIZE];

/// A tile as five rows of ten characters. Paths that start or end at a port of `bold` are heavy.
pub(super) fn sketch(tile: Tile, bold: &[u8]) -> [String; SIZE] {
    static ROUTES: [OnceLock<Vec<Route>>; 256] = [const { OnceLock::new() }; 256];
    let routes = ROUTES[usize::from(tile.code())].get_or_init(|| route_all(tile));

    let mut cells = [(0, 0); SIZE * SIZE];
    for (route, path) in routes.iter().zip(tile.paths()) {
        let is_bold = path.iter().any(|port| bold.contains(port));
        for ((lines, heavy), &directions) in cells.iter_mut().zip(route) {
            *lines |= directions;
            *heavy |= if is_bold { directions } else { 0 };
        }
    }
    std::array::from_fn(|row| {
        cells[row * SIZE..][..SIZE].iter().flat_map(|&(lines, heavy)| glyphs(lines, heavy)).collect()
    })
}

/// A cell is two characters wide, which makes a tile look square.
fn glyphs(lines: u8, heavy: u8) -> [char; 2] {
    let pick = |light, bold| if heavy == 0 { light } else { bold };
    let centre = match (lines, heavy) {
        (0b1111, 0b0101) => '╂',
        (0b1111, 0b1010) => '┿',
        (0b1111, _) => pick('┼', '╋'),
        (0b0101, _) => pick('│', '┃'),
        (0b1010, _) => pick('─', '━'),
        (0b0011, _) => pick('╰', '┗'),
        (0b0110, _) => pick('╭', '┏'),
        (0b1100, _) => pick('╮', '┓'),
        (0b1001, _) => pick('╯', '┛'),
        _ => ' ',
    };
    let right = match (lines & RIGHT, heavy & RIGHT) {
        (0, _) => ' ',
        (_, 0) => '─',
        _ => '━',
    };
    [centre, right]
}

/// The tidiest four routes that meet only where two go straight across each other.
fn route_all(tile: Tile) -> Vec<Route> {
    let candidates = tile.paths().map(|[from, to]| {
        let (column, row, outwards) = PORTS[usize::from(from)];
        let mut found = Vec::new();
        wander([0; SIZE * SIZE], (column, row, outwards), PORTS[usize::from(to)], 0, &mut found);
        found.sort_unstable();
        found
    });
    let mut best = (u32::MAX, Vec::new());
    combine(&candidates, 0, &mut Vec::new(), &mut best);
    best.1
}

/// Lists every short way on to `goal` from a cell that was entered from `behind`, with its cost.
fn wander(
    mut route: Route,
    (column, row, behind): (usize, usize, u8),
    goal: (usize, usize, u8),
    cost: u32,
    found: &mut Vec<(u32, Route)>,
) {
    const TURN: u32 = 3;
    if column >= SIZE || row >= SIZE || route[row * SIZE + column] != 0 || cost > 30 {
        return;
    }
    let ways = [(UP, DOWN, 0, -1), (RIGHT, LEFT, 1, 0), (DOWN, UP, 0, 1), (LEFT, RIGHT, -1, 0)];
    for (onwards, back, across, down) in ways.into_iter().filter(|way| way.0 != behind) {
        route[row * SIZE + column] = behind | onwards;
        // Lines on a tile's rim would crowd those of its neighbour.
        let on_rim = column % (SIZE - 1) == 0 || row % (SIZE - 1) == 0;
        let cost = cost + 1 + if back == behind { 0 } else { TURN + u32::from(on_rim) };
        if (column, row, onwards) == goal {
            found.push((cost, route));
        } else {
            wander(
                route,
                (column.wrapping_add_signed(across), row.wrapping_add_signed(down), back),
                goal,
                cost,
                found,
            );
        }
    }
}

fn combine(
    candidates: &[Vec<(u32, Route)>],
    cost: u32,
    chosen: &mut Vec<Route>,
    best: &mut (u32, Vec<Route>),
) {
    let Some((routes, rest)) = candidates.split_first() else {
        *best = (cost, chosen.clone());
        return;
    };
    let least_to_come: u32 = rest.iter().map(|routes| routes[0].0).sum();
    let cross =
        |(&a, &b): (&u8, &u8)| a == 0 || b == 0 || (a | b == 0b1111 && (a == UP | DOWN || b == UP | DOWN));
    for (more, route) in routes {
        if cost + more + least_to_come >= best.0 {
            break;
        }
        if chosen.iter().all(|other| other.iter().zip(route).all(cross)) {
            chosen.push(*route);
            combine(rest, cost + more, chosen, best);
            chosen.pop();
        }
    }
}
