//! Printing a game's narration as it is played.

use std::io::{self, Write};

use crate::erased::AnyGame;
use crate::narration::Narration;
use crate::{Dice, Seat, Table};

pub(super) struct Narrator<'a> {
    out: Box<dyn Write>,
    names: &'a [String],
    narration: Narration,
    /// Whether to show the position after every action.
    shows_positions: bool,
    /// The first failure to write. The game is played to its end even after one.
    result: io::Result<()>,
}

impl<'a> Narrator<'a> {
    /// Leaves out each action that is hidden from any seat of `audience`.
    pub(super) fn new(
        out: Box<dyn Write>,
        names: &'a [String],
        audience: Vec<Seat>,
        positions: bool,
    ) -> Self {
        Self { out, names, narration: Narration::new(audience), shows_positions: positions, result: Ok(()) }
    }

    pub(super) fn say(&mut self, line: &str) {
        if self.result.is_ok() {
            self.result = writeln!(self.out, "{line}");
        }
    }

    pub(super) fn observe(&mut self, table: &Table<AnyGame, impl Dice>) {
        if let Some(told) = self.narration.follow(table, self.names) {
            self.say(&told.line);
            told.knockouts.iter().for_each(|knockout| self.say(knockout));
        }
        if let Some(mover) = table.mover().filter(|_| self.shows_positions) {
            self.say(&table.game().show(&table.view(mover), self.names));
        }
    }

    /// Shows the last position as `seat` sees it, why the game ended, and the `verdict` on its outcome.
    pub(super) fn conclude(
        &mut self,
        table: &Table<AnyGame, impl Dice>,
        seat: Seat,
        verdict: Option<String>,
    ) {
        self.say(&format!("\n{}", table.game().show(&table.view(seat), self.names).trim_end()));
        if let Some(reason) = self.narration.reason.take() {
            self.say(&reason);
        }
        self.say(verdict.as_deref().unwrap_or("The game is unfinished."));
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.result?;
        self.out.flush()
    }
}
