//! The parts of the report of `solve` that every game has.

use serde_json::{Value, json};

use super::args::Args;
use crate::Game;
use crate::analysis::Answer;
use crate::cli::Error;
use crate::erased::{AnyGame, ChartFormat};

/// What to try when a game has too many states.
pub(super) const TOO_LARGE: &str = "; raise --max-states, or solve a smaller game";

type Policy = Box<dyn Fn(ChartFormat) -> Result<String, Error>>;

pub(super) struct Report {
    pub(super) json: Value,
    pub(super) text: String,
    /// Makes the contents of `--csv` and `--svg`.
    pub(super) policy: Option<Policy>,
    /// How the answer falls short of what was asked for.
    pub(super) shortfall: Option<Error>,
}

impl Report {
    pub(super) fn new(game: &AnyGame, args: &Args, answer: &Answer) -> Self {
        let (shares, scores, states) = (answer.shares(), answer.scores(), answer.states());
        let names = args.names(game.seats());
        let mut json = json!({
            "game": game.to_string(),
            "players": names,
            "values": shares,
            "states": states,
            "error_bound": answer.error_bound(),
        });
        let mut text = format!("{game}: {states} states\n\nseat  share           ");
        if let Some(scores) = scores {
            json["scores"] = json!(scores);
            text += &format!("{:>SCORE_WIDTH$}  ", "score");
        }
        text += "player\n";
        for (seat, name) in names.iter().enumerate() {
            text += &format!("{:4}  {}{name}\n", seat + 1, columns(shares, scores, seat));
        }
        Self { json, text, policy: None, shortfall: None }
    }
}

const SCORE_WIDTH: usize = 18;

/// A seat's share and any score, each followed by a gap.
pub(super) fn columns(shares: &[f64], scores: Option<&[f64]>, seat: usize) -> String {
    let share =
        if shares[seat].is_nan() { format!("{:14}", "unknown") } else { format!("{:.12}", shares[seat]) };
    let score = scores.map(|scores| format!("{:SCORE_WIDTH$.12}  ", scores[seat]));
    format!("{share}  {}", score.unwrap_or_default())
}
