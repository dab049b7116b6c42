//! Printing a game's narration as it is played.

use std::io::{self, Write};

use crate::erased::AnyGame;
use crate::narration::{Narration, PrivateRemark};
use crate::players::Console;
use crate::{Dice, Seat, Table};

pub(super) struct Narrator<'a> {
    out: Box<dyn Write>,
    names: &'a [String],
    narration: Narration,
    /// Whether to show the position after every action.
    shows_positions: bool,
    /// Where people are playing. If several share its screen, it keeps each private remark for that person's turn.
    pub(super) console: Option<Console>,
    /// The first failure to write. The game is played to its end even after one.
    result: io::Result<()>,
}

impl<'a> Narrator<'a> {
    pub(super) fn new(
        out: Box<dyn Write>,
        names: &'a [String],
        narration: Narration,
        positions: bool,
    ) -> Self {
        Self { out, names, narration, shows_positions: positions, console: None, result: Ok(()) }
    }

    pub(super) fn say(&mut self, line: &str) {
        if self.result.is_ok() {
            self.result = writeln!(self.out, "{line}");
        }
    }

    pub(super) fn observe(&mut self, table: &Table<AnyGame, impl Dice>) {
        if let Some(told) = self.narration.follow(table, self.names) {
            self.say(&told.line);
            for PrivateRemark { seat, line } in told.private {
                match self.console.as_ref().filter(|console| console.is_shared()) {
                    Some(console) => console.keep_for(seat, line),
                    None => self.say(&line),
                }
            }
            told.knockouts.iter().for_each(|knockout| self.say(knockout));
        }
        if let Some(mover) = table.mover().filter(|_| self.shows_positions) {
            self.say(&format!("Step {}:", table.steps()));
            self.say(&table.game().show(&table.view(mover), self.names));
        }
    }

    /// Shows the last position as the person in `seat` or else the first seat sees it, why the game ended, and the `verdict` on its outcome.
    pub(super) fn conclude(
        &mut self,
        table: &Table<AnyGame, impl Dice>,
        seat: Option<Seat>,
        verdict: Option<String>,
    ) {
        let unread = self
            .console
            .iter()
            .flat_map(|console| (0..self.names.len()).flat_map(|seat| console.take_kept(seat)));
        Vec::from_iter(unread).iter().for_each(|line| self.say(line));
        self.say("");
        if seat.is_none() && !table.game().meta().is_solvable {
            self.say(&format!("As {} sees it:", self.names[0]));
        }
        self.say(table.game().show(&table.view(seat.unwrap_or(0)), self.names).trim_end());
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
