//! Best play in a game without secrets, as a table.

use super::position;
use super::strategy_csv::{MAX_BYTES, too_large};
use crate::cli::Error;
use crate::erased::{AnyGame, AnySolution};
use crate::{Game, Status, text};

/// A row for each position in which a seat that plays its best is to move, nearest to the start first.
pub(super) fn write(game: &AnyGame, solution: &dyn AnySolution, is_best: &[bool]) -> Result<String, Error> {
    let mut csv = text::csv([["position", "seat", "action", "value", "moves"]]);
    for state in solution.positions() {
        let Status::ToMove(seat) = game.status(&state) else { continue };
        let Some(best) = is_best[seat].then(|| solution.best_action(&state)).flatten() else { continue };
        let prospects = solution.prospects(&state).unwrap_or_default();
        let Some((_, prospect)) = prospects.iter().find(|(action, _)| *action == best) else { continue };
        csv += &text::csv([[
            position::json(game, &state),
            (seat + 1).to_string(),
            text::plain(&best.to_string()),
            format!("{:.12}", prospect.outcome.payoffs()[seat]),
            prospect.moves.map(|moves| moves.to_string()).unwrap_or_default(),
        ]]);
        if csv.len() > MAX_BYTES {
            return Err(too_large());
        }
    }
    Ok(csv)
}
