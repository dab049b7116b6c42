//! The latest moves of a game, as the people in some seats were told of them.

use std::collections::VecDeque;

use crate::erased::AnyGame;
use crate::narration::{Narration, Told};
use crate::{Seat, Table};

const MAX_MOVES: usize = 200;

pub(super) struct Log {
    pub(super) narration: Narration,
    moves: VecDeque<Told>,
}

impl Log {
    pub(super) fn new(own_seats: &[Seat], seats: usize) -> Self {
        Self { narration: Narration::for_seats(own_seats, seats), moves: VecDeque::new() }
    }

    /// The moves, with the private remarks only of the seats that `may_see` accepts.
    pub(super) fn moves(&self, may_see: impl Fn(Seat) -> bool) -> VecDeque<Told> {
        let mut moves = self.moves.clone();
        moves.iter_mut().for_each(|told| told.private.retain(|remark| may_see(remark.seat)));
        moves
    }

    pub(super) fn follow(&mut self, table: &Table<AnyGame>, names: &[String]) {
        self.moves.extend(self.narration.follow(table, names));
        self.moves.drain(..self.moves.len().saturating_sub(MAX_MOVES));
    }
}
