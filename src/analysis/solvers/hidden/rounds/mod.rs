//! A game for two whose only secrets are sealed actions, solved by position and not by history.
//!
//! In a sealed round one seat acts unseen, and the other replies. If every mover can otherwise tell the position from
//! its view, the past does not matter, and each round is a matrix game on the values of the positions that follow (Shapley).

mod listing;
mod matrix;
mod sample;
mod values;

use super::cfr::Limits;
use super::cursor::Cursor;
use super::profile::Profile;
use super::tree::Tree;
use crate::Seat;
use crate::analysis::HiddenError;
use listing::{Rounds, Stop};
pub(super) use sample::sample;

/// There is no answer if the game turns out to have other secrets.
pub(super) fn solve(
    cursor: &mut dyn Cursor,
    best_seats: &[Seat],
    limits: &Limits<'_>,
) -> Result<Option<(Tree, Profile)>, HiddenError> {
    let mut rounds = Rounds::new(cursor, limits);
    match rounds.list() {
        // Under such a rule the past matters after all.
        Ok(()) if rounds.is_cyclic && limits.counts_repetitions => return Err(HiddenError::Repeats),
        Ok(()) => {}
        Err(Stop::OtherSecrets) => return Ok(None),
        Err(Stop::Failed(error)) => return Err(error),
    }
    let fixed = vec![rounds.fixed_strategy(0)?, rounds.fixed_strategy(1)?];
    let mut profile = Profile::solve(&mut rounds, fixed, best_seats)?;
    let is_short = best_seats.len() == 2 && profile.exploitability > limits.tolerance(rounds.payoff_range(0));
    profile.shortfall = is_short.then_some(profile.exploitability);
    Ok(Some((rounds.tree, profile)))
}
