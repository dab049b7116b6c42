//! The board and a hand as a still picture, for where the page's scene cannot run.

use super::scene::trail;
use super::{COLORS, Line, Square, Tile, Tsuro, View};
use crate::text::Svg;
use crate::{Game, Picture};

/// The side of a square, which a third of is whole.
const SIDE: i32 = 60;
const MARGIN: i32 = 14;

/// Each port in thirds of a side, and the way into the square from it.
const PORTS: [[i32; 4]; 8] = [
    [1, 0, 0, 1],
    [2, 0, 0, 1],
    [3, 1, -1, 0],
    [3, 2, -1, 0],
    [2, 3, 0, -1],
    [1, 3, 0, -1],
    [0, 2, 1, 0],
    [0, 1, 1, 0],
];

fn corner(x: u8, y: u8) -> [i32; 2] {
    [x, y].map(|squares| MARGIN + SIDE * i32::from(squares))
}

fn path([left, top]: [i32; 2], ports: [u8; 2], color: &str, width: u8) -> String {
    let [[from, first], [to, second]] = ports.map(|port| {
        let [x, y, across, down] = PORTS[usize::from(port)];
        [0, 1].map(|depth| {
            format!("{} {}", left + SIDE / 3 * (x + depth * across), top + SIDE / 3 * (y + depth * down))
        })
    });
    format!("<path d='M{from}C{first} {second} {to}' fill='none' stroke='{color}' stroke-width='{width}'/>")
}

fn draw_square(svg: &mut Svg, at @ [x, y]: [i32; 2], tile: Option<Tile>) {
    let fill = if tile.is_some() { "#f3e3c0" } else { "#faf6ee" };
    svg.draw(format_args!(
        "<rect x='{x}' y='{y}' width='{SIDE}' height='{SIDE}' fill='{fill}' stroke='#c8ab73'/>"
    ));
    tile.into_iter().flat_map(Tile::paths).for_each(|ports| svg.draw(path(at, ports, "#b0936a", 2)));
}

impl Picture for Tsuro {
    fn picture(&self, view: &View, names: &[String]) -> String {
        let (layout, mut svg, beside) = (view.layout(), Svg::default(), 3 * MARGIN + 6 * SIDE);
        for square in Square::all() {
            draw_square(&mut svg, corner(square.x(), square.y()), layout.board().tile(square));
        }
        for (seat, color) in COLORS.into_iter().enumerate().take(self.seats()) {
            for [x, y, from, to] in trail(layout, seat) {
                svg.draw(path(corner(x, y), [from, to], color, 4));
            }
            if let Some((line, number, along)) = layout.pawn(seat).map(super::Point::coordinates) {
                let [start, across] = corner(along / 2, number);
                let along = start + SIDE / 3 * i32::from(1 + along % 2);
                let [x, y] = if line == Line::Horizontal { [along, across] } else { [across, along] };
                let fill = if layout.is_in(seat) { color } else { "white" };
                svg.draw(format_args!(
                    "<circle cx='{x}' cy='{y}' r='7' fill='{fill}' stroke='{color}' stroke-width='2'/>"
                ));
            }
            let note = if layout.is_in(seat) { "" } else { " (out)" };
            let at = [beside.into(), 26.0 + 18.0 * seat as f64];
            svg.text(at, &format!("fill='{color}'"), format_args!("{}{note}", names[seat]));
        }
        for (row, tile) in (0..).zip(view.hand().iter()) {
            draw_square(&mut svg, [beside, 3 * SIDE + (SIDE + 7) * row], Some(tile));
        }
        svg.finish(f64::from(beside + 2 * SIDE), f64::from(2 * MARGIN + 6 * SIDE))
    }
}
