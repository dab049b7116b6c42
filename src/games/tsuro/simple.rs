//! A rule of thumb that a person could follow.

use std::cmp::Reverse;

use super::{Action, Layout, Point, Square, Tile, Tsuro, View};

/// Starts away from the corners and from other pawns. Then it prefers, in this order: to stay in,
/// to knock others out, to face a square that no other pawn faces, to keep the most safe
/// placements for its next turn, and to have the most empty squares within two steps.
///
/// # Panics
///
/// If it is not this seat's move.
pub fn simple(_: &Tsuro, view: &View) -> Action {
    let merit = |action: &Action| match *action {
        Action::Start(point) => start_merit(view.layout(), point),
        Action::Lay(tile) => placement_merit(view, tile),
    };
    let best = view.legal_actions().into_iter().min_by_key(|action| Reverse(merit(action)));
    best.expect("it is this seat's move")
}

pub(super) fn start_merit(layout: &Layout, point: Point) -> [u32; 5] {
    let square = layout.board.ahead(point).0;
    let distance = |other: Square| square.x().abs_diff(other.x()) + square.y().abs_diff(other.y());
    let nearest = (0..layout.mover()).map(|seat| distance(layout.ahead(seat).0)).min();
    [nearest.map_or(0, |steps| steps.min(2).into()), square.room(0), 0, 0, 0]
}

pub(super) fn placement_merit(view: &View, tile: Tile) -> [u32; 5] {
    let (me, after) = (view.seat(), view.layout.after(tile));
    let knocked_out = (view.layout.survivors & !after.survivors).count_ones();
    if !after.is_in(me) {
        return [0, knocked_out, 0, 0, 0];
    }
    let (square, port) = after.ahead(me);
    let alone = after.survivors().all(|seat| seat == me || after.ahead(seat).0 != square);
    let (junction, kept) = (after.board.junction(square), view.hand.without(after.board.laid));
    let safe = kept.iter().map(|tile| junction.safe_rotations(tile, port).count_ones()).sum();
    [1, knocked_out, alone.into(), safe, square.room(after.board.covered)]
}
