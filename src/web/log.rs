//! The latest moves of a game, as the people in some seats were told of them.

use std::collections::VecDeque;

use crate::erased::AnyGame;
use crate::narration::{Narration, Told};
use crate::{Seat, Table};

const MAX_MOVES: usize = 200;

pub(super) struct Log {
    pub(super) narration: Narration,
    pub(super) moves: VecDeque<Told>,
}

impl Log {
    /// Somebody who has none of the `seats` is told only what every seat is.
    pub(super) fn new(own_seats: Vec<Seat>, seats: usize) -> Self {
        let audience = if own_seats.is_empty() { (0..seats).collect() } else { own_seats };
        Self { narration: Narration::new(audience), moves: VecDeque::new() }
    }

    pub(super) fn follow(&mut self, table: &Table<AnyGame>, names: &[String]) {
        self.moves.extend(self.narration.follow(table, names));
        self.moves.drain(..self.moves.len().saturating_sub(MAX_MOVES));
    }
}
