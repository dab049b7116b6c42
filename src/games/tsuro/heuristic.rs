//! The quick judgement of a placement that `strong` plays its imagined games by.
//!
//! The weights were tuned one at a time, with the heuristic alone against random players.

use super::tile::ones;
use super::{Action, Layout, Tile, Tiles};

const KNOCKOUT: i32 = 400;
const SUICIDE: i32 = -1000;
/// Whoever else faces that square moves first, and chooses where both go.
const SHARED_SQUARE: i32 = -80;
const NO_SAFE_PLACEMENT: i32 = -40;
/// For each port of the next square whose line leads off the board.
const FATAL_PORT: i32 = -3;

/// The weights that depend on how many are still in.
struct Weights {
    /// For each free square within two steps.
    room: i32,
    /// The same, for a rival that the tile moves.
    rival_room: i32,
    /// For each square that a rival faces within one step, and within two.
    rival_near: [i32; 2],
    /// For each rotation of the tile that is spent, since tiles with many give more choices.
    rotation: i32,
    /// For each safe placement that the rest of the hand has on the next square.
    safe_placement: i32,
}

/// Against one rival it pays to come close and attack. Among many it pays to keep away.
const DUEL: Weights =
    Weights { room: 4, rival_room: 0, rival_near: [24, 24], rotation: -1, safe_placement: 6 };
const CROWD: Weights =
    Weights { room: 8, rival_room: -3, rival_near: [0, -6], rotation: -4, safe_placement: 3 };

/// The mover's best placement. The bits of `tie_break_bits` break ties.
pub(super) fn best_placement(
    layout: &Layout,
    hand: Tiles,
    legal: &[Action],
    mut tie_break_bits: u64,
) -> Action {
    let weights = if layout.survivors.count_ones() == 2 { &DUEL } else { &CROWD };
    let (square, port) = layout.ahead(layout.mover());
    let (junction, covered) = (layout.board.junction(square), layout.board.covered | square.bit());
    let (mut faced, mut rival_ports) = (0, 0);
    for (theirs, port) in layout.survivors().skip(1).map(|seat| layout.ahead(seat)) {
        faced |= theirs.bit();
        rival_ports |= u64::from(theirs == square) << port;
    }

    let merit = |tile: Tile| {
        let (mut merit, mut faced) = (weights.rotation * tile.rotation_count() as i32, faced);
        for end in ones(rival_ports).map(|port| junction.destination(tile, port as u8)) {
            if end.is_border() {
                merit += KNOCKOUT;
            } else {
                let theirs = end.side_clear_of(covered).0;
                (merit, faced) =
                    (merit + weights.rival_room * theirs.room(covered) as i32, faced | theirs.bit());
            }
        }
        let end = junction.destination(tile, port);
        if end.is_border() {
            return merit + SUICIDE;
        }
        let (next, next_port) = end.side_clear_of(covered);
        let reach = next.reach(covered);
        let count = |squares: u64| squares.count_ones() as i32;
        merit += weights.room * count(reach[1]) + SHARED_SQUARE * i32::from(faced & next.bit() != 0);
        merit +=
            weights.rival_near[0] * count(reach[0] & faced) + weights.rival_near[1] * count(reach[1] & faced);

        let mut board = layout.board;
        board.lay(square, tile);
        let (junction, kept) = (board.junction(next), hand.without(board.laid));
        let safe: i32 = kept.iter().map(|tile| count(junction.safe_rotations(tile, next_port).into())).sum();
        merit += if safe == 0 { NO_SAFE_PLACEMENT } else { weights.safe_placement * safe };
        merit + FATAL_PORT * count(junction.fatal.into())
    };
    let score = |action: &&Action| {
        tie_break_bits = tie_break_bits.rotate_right(5);
        match action {
            Action::Lay(tile) => 8 * merit(*tile) + (tie_break_bits % 8) as i32,
            Action::Start(_) => 0,
        }
    };
    *legal.iter().max_by_key(score).unwrap_or(&legal[0])
}
