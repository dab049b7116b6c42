//! What the page needs to draw Tsuro without knowing a rule.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Action, COLORS, Layout, Tile, Tsuro, View};
use crate::{Game, Scene, Seat};

/// The squares that a pawn has crossed, each as `[x, y, port in, port out]`.
pub(super) fn trail(layout: &Layout, seat: Seat) -> Vec<[u8; 4]> {
    let steps = layout.start(seat).into_iter().flat_map(|start| layout.board.trail(start));
    let exit = |square, port| Some(layout.board.tile(square)?.exit(port));
    steps.filter_map(|(square, port)| Some([square.x(), square.y(), port, exit(square, port)?])).collect()
}

impl Scene for Tsuro {
    const SCRIPT: &'static str = include_str!("scene.js");

    fn in_the_open(&self, view: &View) -> impl Serialize {
        let layout = view.layout();
        let laying = !layout.is_starting() && layout.winners == 0;
        json!({
            "board": layout.tiles_json(),
            "players": layout.players_json(),
            "colors": COLORS,
            "trails": (0..self.seats()).map(|seat| trail(layout, seat)).collect::<Vec<_>>(),
            "met": (0..self.seats()).map(|seat| layout.met(seat)).collect::<Vec<_>>(),
            "facing": laying.then(|| layout.ahead(layout.mover()).0).map(|square| [square.x(), square.y()]),
            "pile": layout.pile_size(),
            "dragon": layout.dragon(),
        })
    }

    /// Each tile in each rotation. For the mover, with where every pawn would go.
    fn in_hand(&self, view: &View) -> impl Serialize {
        let (layout, legal) = (view.layout(), view.legal_actions());
        let preview = |tile: Tile| -> Value {
            if legal.is_empty() {
                return json!({ "tile": tile });
            }
            let after = layout.after(tile);
            let journey = |seat| {
                let onward = trail(&after, seat).split_off(trail(layout, seat).len());
                (!onward.is_empty())
                    .then(|| json!({ "seat": seat, "trail": onward, "out": !after.is_in(seat), "met": after.met(seat) }))
            };
            json!({
                "tile": tile,
                "journeys": layout.survivors().filter_map(journey).collect::<Vec<_>>(),
                "forbidden": (!legal.contains(&Action::Lay(tile)))
                    .then_some("This would send your own pawn off the board, and you have a placement that does not."),
            })
        };
        view.hand().iter().map(|tile| tile.rotations().map(preview).collect()).collect::<Vec<Vec<_>>>()
    }
}
