//! A tile's paths as lines on a small grid of characters.

use std::sync::OnceLock;

use super::Tile;

/// A character is about twice as tall as it is wide, so this looks square.
pub(super) const WIDTH: usize = 10;
pub(super) const HEIGHT: usize = 5;

// The directions in which a line leaves a cell.
const UP: u8 = 1;
const RIGHT: u8 = 2;
const DOWN: u8 = 4;
const LEFT: u8 = 8;

/// A cell's column and row, and one of its sides.
type Side = (usize, usize, u8);

/// Where each port leaves the tile.
pub(super) const PORTS: [Side; 8] = [
    (2, 0, UP),
    (7, 0, UP),
    (9, 1, RIGHT),
    (9, 3, RIGHT),
    (7, 4, DOWN),
    (2, 4, DOWN),
    (0, 3, LEFT),
    (0, 1, LEFT),
];

/// One way to draw a path.
#[derive(Clone, Copy)]
struct Route {
    /// For each cell, row by row, the directions in which it leaves.
    cells: [u8; WIDTH * HEIGHT],
    /// The cells that it crosses or turns in, and those that it goes down or turns in, one bit each.
    /// Two routes can share a cell only if one goes straight across and the other straight down.
    across: u64,
    down: u64,
    turns: u32,
    cost: u32,
}

/// A tile as rows of characters. Paths that start or end at a port of `bold` are heavy.
pub(super) fn draw_tile(tile: Tile, bold: &[u8]) -> [String; HEIGHT] {
    static ROUTES: [OnceLock<Vec<Route>>; 256] = [const { OnceLock::new() }; 256];
    let routes = ROUTES[usize::from(tile.code())].get_or_init(|| best_routes(tile));

    let mut cells = [(0, 0); WIDTH * HEIGHT];
    for (route, path) in routes.iter().zip(tile.paths()) {
        let is_bold = path.iter().any(|port| bold.contains(port));
        for ((lines, heavy), directions) in cells.iter_mut().zip(route.cells) {
            *lines |= directions;
            *heavy |= if is_bold { directions } else { 0 };
        }
    }
    std::array::from_fn(|row| {
        cells[row * WIDTH..][..WIDTH].iter().map(|&(lines, heavy)| glyph(lines, heavy)).collect()
    })
}

fn glyph(lines: u8, heavy: u8) -> char {
    let pick = |light, bold| if heavy == 0 { light } else { bold };
    match (lines, heavy) {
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
    }
}

fn best_routes(tile: Tile) -> Vec<Route> {
    let candidates = tile.paths().map(|[from, to]| {
        let mut found = Vec::new();
        let unstarted = Route { cells: [0; WIDTH * HEIGHT], across: 0, down: 0, turns: 0, cost: 0 };
        list_routes(unstarted, PORTS[usize::from(from)], PORTS[usize::from(to)], &mut found);
        found.sort_by_key(|route| route.cost);
        found
    });
    let mut best = (u32::MAX, Vec::new());
    combine(&candidates.each_ref().map(|routes| routes.iter().collect()), 0, &mut Vec::new(), &mut best);
    best.1
}

/// Lists every way on to `goal`, of up to four turns, from a cell that was entered by the side `behind`.
fn list_routes(so_far: Route, (column, row, behind): Side, goal: Side, found: &mut Vec<Route>) {
    if column >= WIDTH || row >= HEIGHT || so_far.cells[row * WIDTH + column] != 0 {
        return;
    }
    let ways = [(UP, DOWN, 0, -1), (RIGHT, LEFT, 1, 0), (DOWN, UP, 0, 1), (LEFT, RIGHT, -1, 0)];
    for (onwards, back, right, lower) in ways.into_iter().filter(|way| way.0 != behind) {
        let (mut route, cell, lines) = (so_far, row * WIDTH + column, behind | onwards);
        route.cells[cell] = lines;
        route.across |= u64::from(lines != UP | DOWN) << cell;
        route.down |= u64::from(lines != LEFT | RIGHT) << cell;
        route.turns += u32::from(back != behind);
        // A turn looks best in a column that leaves room on both sides.
        route.cost += 1 + if back == behind { 0 } else { [7, 30, 5, 30, 6, 15, 30, 5, 30, 7][column] };
        match route.turns {
            5.. => {}
            _ if (column, row, onwards) == goal => found.push(route),
            _ => {
                let next = (column.wrapping_add_signed(right), row.wrapping_add_signed(lower), back);
                list_routes(route, next, goal, found)
            }
        }
    }
}

/// Picks a route from each list, cheapest first, and keeps the cheapest set that fits together.
fn combine(candidates: &[Vec<&Route>], cost: u32, chosen: &mut Vec<Route>, best: &mut (u32, Vec<Route>)) {
    let Some((routes, rest)) = candidates.split_first() else {
        *best = (cost, chosen.clone());
        return;
    };
    let Some(least_to_come) = rest.iter().map(|routes| Some(routes.first()?.cost)).sum::<Option<u32>>()
    else {
        return;
    };
    for route in routes {
        if cost + route.cost + least_to_come >= best.0 {
            break;
        }
        let fits = |other: &&Route| (route.across & other.across) | (route.down & other.down) == 0;
        let rest: Vec<Vec<_>> =
            rest.iter().map(|routes| routes.iter().copied().filter(fits).collect()).collect();
        chosen.push(**route);
        combine(&rest, cost + route.cost, chosen, best);
        chosen.pop();
    }
}
