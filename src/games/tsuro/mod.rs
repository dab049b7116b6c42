//! Tsuro: lay paths for your pawn to follow, and be the last on the board.
//!
//! Tsuro is Tom McMurchie's game, published by Calliope Games. This project is not affiliated
//! with either.

mod board;
mod features;
mod geometry;
mod heuristic;
mod json;
mod layout;
mod picture;
mod rules;
mod scene;
mod simple;
mod strong;
mod text;
mod tile;
mod tile_art;
mod view;

pub use board::Board;
pub use geometry::{Line, Point, Square};
pub use layout::{Layout, PositionError};
pub use rules::{Action, Pile, State, Tsuro};
pub use simple::simple;
pub use strong::Strong;
pub use tile::{Tile, Tiles};
pub use view::View;

use crate::Entry;

/// The pawns' colours, by seat.
pub const COLORS: [&str; 8] = ["blue", "red", "green", "orange", "sienna", "hotpink", "darkgreen", "purple"];

/// Tsuro's registration.
pub fn entry() -> Entry<Tsuro> {
    Entry::new("tsuro", Tsuro::from_options)
        .about("Pick a start on the border. Each turn, lay one of your three tiles before your pawn, and draw another. Every pawn there follows its line. One that leaves the board is out, as are two that meet, and their tiles go back to the pile. You may not put yourself out unless you must. Whoever first finds the pile empty takes the dragon, and draws first when it has tiles again. The last pawn left wins. The win is shared if the last go out together, or if all the tiles are laid.")
        .searchable()
        .bounded()
        .secret("the other hands and the pile", Tsuro::deal_again)
        .measure("tiles laid", |_, state| state.layout.board.laid.len() as f64)
        .measure("pawns left", |_, state| state.layout.survivors.count_ones().into())
        .action_kinds(|_, _, action| match action {
            Action::Start(point) if point.is_by_a_corner() => "start by a corner",
            Action::Start(_) => "start on a side",
            Action::Lay(_) => "lay a tile",
        })
        .features(features::push)
        .action_numbers(features::count, features::number)
        .scene()
        .picture()
        .icon(include_str!("icon.svg"))
        .strategy("simple", "knocks out whom it can, and otherwise heads for open space", |_| Ok(simple))
        .player("strong", "tries each move in many shrewd playouts", Strong::from_options)
        .opponent("strong")
}
