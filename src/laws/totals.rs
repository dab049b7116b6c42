//! The law `totals`: a running total is added to the final score, and affects nothing else.

use super::breach::{Breach, require};
use super::position::{Position, legal_actions};
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::{Dice, Game, Status};

/// A state without its running totals, and those totals.
fn split(game: &AnyGame, state: &AnyState) -> (AnyState, Vec<f64>) {
    let mut rest = state.clone();
    let totals = (0..game.seats()).map(|seat| game.take_total(&mut rest, seat)).collect();
    (rest, totals)
}

/// Whether `sums` are `first` plus `second`, but for rounding.
fn add_up(first: &[f64], second: &[f64], sums: &[f64]) -> bool {
    let is_close =
        |((a, b), sum): ((&f64, &f64), &f64)| (a + b - sum).abs() <= 1e-9 * a.abs().max(b.abs()).max(1.0);
    second.len() == sums.len() && first.iter().zip(second).zip(sums).all(is_close)
}

pub(super) fn check_position(game: &AnyGame, position: &Position) -> Result<(), Breach> {
    let (rest, totals) = split(game, &position.state);
    if rest == position.state {
        return require(totals.iter().all(|&total| total == 0.0), "totals", || {
            format!("take_total gives {totals:?}, but does not set them to 0")
        });
    }
    let status = game.status(&rest);
    let Some(outcome) = &position.outcome else {
        let is_alike =
            status == Status::ToMove(position.mover) && legal_actions(game, &rest) == position.legal;
        return require(is_alike, "totals", || {
            format!("without the totals {totals:?}, the status or the legal actions are different")
        });
    };
    require(outcome.plays_for_scores(), "totals", || {
        "the game has running totals, but its outcome is not made by `Outcome::from_scores`".into()
    })?;
    let remainder = match &status {
        Status::Over(remainder) => remainder.payoffs(),
        Status::ToMove(_) => &[],
    };
    require(add_up(&totals, remainder, outcome.payoffs()), "totals", || {
        format!(
            "the scores are {:?}, but without the totals {totals:?} the status is {status:?}",
            outcome.payoffs()
        )
    })
}

/// Takes a step again without the totals. `dice` must repeat those that led from `before` to `after`.
pub(super) fn check_step(
    game: &AnyGame,
    [before, after]: [&AnyState; 2],
    action: &AnyAction,
    dice: &mut impl Dice,
) -> Result<(), Breach> {
    let (mut next, earlier) = split(game, before);
    if next == *before {
        return Ok(());
    }
    game.apply(&mut next, action.clone(), dice);
    let ((next, gained), (after, totals)) = (split(game, &next), split(game, after));
    require(next == after, "totals", || {
        format!("without the totals {earlier:?}, the last step leads to {next:?} and not to {after:?}")
    })?;
    require(add_up(&earlier, &gained, &totals), "totals", || {
        format!("the last step takes the totals from {earlier:?} to {totals:?}, but from 0 to {gained:?}")
    })
}
