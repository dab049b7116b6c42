//! What one game in the page may cost the server. `docs/reference/web.md` lists these.

use super::error::HttpError;
use crate::options::split_spec;
use crate::players::split_label;
use crate::text;

pub(super) const MAX_STEPS: usize = 10_000;
pub(super) const MAX_ROLLS: usize = 100_000;
pub(super) const MAX_UNDOS: usize = 1000;
pub(super) const MAX_REPLAY_BYTES: usize = 16 << 20;
/// The solver's limit: enough for any built-in game with its default options.
pub(super) const MAX_STATES: usize = 1_500_000;
pub(super) const MAX_SOLUTIONS: usize = 4;
/// How many searches, solves and hints are worked on at once.
pub(super) const MAX_SEARCHES: usize = 4;
/// The largest value of a player's option `ms`, and of any other option.
const MAX_MS: u64 = 5000;
const MAX_BUDGET: u64 = 200_000;

/// Checks the budget of a built-in player.
pub(super) fn check_player(spec: &str) -> Result<(), HttpError> {
    let (kind, options) = split_spec(split_label(spec).1);
    if kind == "exec" {
        return Ok(());
    }
    for option in options.split(',') {
        let (key, value) = option.split_once('=').unwrap_or(("", option));
        let limit = if text::fold(key) == "ms" { MAX_MS } else { MAX_BUDGET };
        if text::count(value).is_ok_and(|number| number > limit) {
            let option = text::excerpt(option);
            return Err(HttpError::invalid(format!("`{option}` is past the page's limit of {limit}")));
        }
    }
    Ok(())
}
