//! The parts of the report of `solve` that every game has.

use serde_json::{Value, json};

use super::args::Args;
use crate::analysis::Answer;
use crate::cli::Error;
use crate::erased::{AnyGame, ChartFormat};
use crate::teams::Teams;
use crate::{Game, Outcome, Seat, text};

/// What to try when a game has too many states.
pub(super) const TOO_LARGE: &str = "; raise --max-states, or solve a smaller game";

pub(super) const NO_MEMORY: &str = "; solve a smaller game, or see \"Making a large game fit\" in the manual";

type Policy = Box<dyn Fn(ChartFormat) -> Result<String, Error>>;

pub(super) struct Report {
    pub(super) json: Value,
    pub(super) text: String,
    /// Makes the contents of `--csv` and `--svg`.
    pub(super) policy: Option<Policy>,
    /// How the answer falls short of what was asked for.
    pub(super) shortfall: Option<Error>,
    /// Whether the shares say nothing, and so are not shown to people.
    pub(super) has_idle_shares: bool,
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
        if let Some(scores) = scores {
            json["scores"] = json!(scores);
        }
        let row = |(seat, name): (usize, String)| {
            [&[(seat + 1).to_string()][..], &cells(game, answer.outcome(), seat), &[name]].concat()
        };
        let table = text::table_under("seat,share,score,player", names.into_iter().enumerate().map(row));
        let has_idle_shares = Teams::of(game).has_idle_shares(answer.outcome());
        Self {
            json,
            text: format!("{game}: {states} states\n\n{table}"),
            policy: None,
            shortfall: None,
            has_idle_shares,
        }
    }
}

/// A seat's share, if that says anything, and any score.
pub(super) fn cells(game: &AnyGame, outcome: &Outcome, seat: Seat) -> [String; 2] {
    let share = Some(outcome.shares()[seat]).filter(|share| !share.is_nan());
    let score = outcome.scores().map(|scores| format!("{:.12}", scores[seat]));
    let share = share.map_or("unknown".into(), |share| format!("{share:.12}"));
    [if Teams::of(game).has_idle_shares(outcome) { String::new() } else { share }, score.unwrap_or_default()]
}

/// Adds `endless` and `moves` to the JSON, and gives what they say in words.
pub(super) fn ending(answer: &Answer, json: &mut Value) -> String {
    json["endless"] = answer.endless().into();
    if let Some(moves) = answer.moves().filter(|&moves| moves > 0) {
        json["moves"] = moves.into();
        return format!(
            "\nThe result is certain, and comes within {moves} move{}.\n",
            if moves == 1 { "" } else { "s" }
        );
    }
    match answer.endless() {
        0.0 => String::new(),
        chance if chance > 1.0 - 1e-12 => "\nPlay never ends, which counts as a draw.\n".into(),
        chance => format!("\nWith a chance of {chance:.9} play never ends, which counts as a draw.\n"),
    }
}
