//! A rule of thumb that a person could follow.

use std::cmp::Reverse;

use super::geometry::spread;
use super::{Action, Layout, Point, Square, Tile, Tsuro, View};

/// Starts far from the corners and from other pawns. Then, of its legal placements, it prefers
/// in this order: to stay in, to knock others out, to face a square that no other pawn faces,
/// and to have the most empty squares within two steps.
///
/// # Panics
///
/// If it is not this seat's move.
pub fn simple(_: &Tsuro, view: &View) -> Action {
    let merit = |action: &Action| match *action {
        Action::Start(point) => start_merit(view.layout(), point),
        Action::Lay(tile) => placement_merit(view.layout(), tile),
    };
    view.legal_actions()
        .into_iter()
        .min_by_key(|action| Reverse(merit(action)))
        .expect("it is this seat's move")
}

fn start_merit(layout: &Layout, point: Point) -> [u32; 4] {
    let square = layout.board.ahead(point).0;
    let distance = |other: Square| square.x().abs_diff(other.x()) + square.y().abs_diff(other.y());
    let nearest = (0..layout.mover()).map(|seat| distance(layout.ahead(seat).0)).min();
    [nearest.map_or(0, |steps| steps.min(2).into()), room(layout, square), 0, 0]
}

fn placement_merit(layout: &Layout, tile: Tile) -> [u32; 4] {
    let (me, after) = (layout.mover(), layout.after(tile));
    let knocked_out = (layout.survivors & !after.survivors).count_ones();
    if !after.is_in(me) {
        return [0, knocked_out, 0, 0];
    }
    let square = after.ahead(me).0;
    let alone = after.survivors().all(|seat| seat == me || after.ahead(seat).0 != square);
    [1, knocked_out, alone.into(), room(&after, square)]
}

/// The empty squares within two steps of `square`.
fn room(layout: &Layout, square: Square) -> u32 {
    let empty = !layout.board.covered;
    (spread(spread(square.bit()) & empty) & empty).count_ones()
}
