//! The scoreboard of the dice games, in a terminal and in the page.

use serde::Serialize;

use crate::text;

pub(super) const SCRIPT: &str = include_str!("scoreboard.js");

#[derive(Serialize)]
pub(super) struct Scoreboard {
    /// The score that fills a bar.
    pub(super) goal: u16,
    pub(super) caption: String,
    pub(super) rows: Vec<Row>,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub(super) score: u16,
    /// Points that are not safe yet.
    pub(super) at_stake: u16,
    pub(super) note: String,
    pub(super) to_move: bool,
}

impl Scoreboard {
    pub(super) fn text(&self, names: &[String]) -> String {
        let width = names.iter().map(|name| text::width(name)).max().unwrap_or(0);
        let mut text = format!("{}\n", self.caption);
        for (row, name) in self.rows.iter().zip(names) {
            let marker = if row.to_move { '>' } else { ' ' };
            text += format!("{marker} {} {:>4}  {}", text::pad(name, width), row.score, row.note).trim_end();
            text.push('\n');
        }
        text
    }
}
