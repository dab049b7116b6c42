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
        let are_zero = totals.iter().all(|&total| total == 0.0);
        require!(are_zero, "totals", "take_total gives {totals:?}, but does not set them to 0");
        return Ok(());
    }
    let (status, without) = (game.status(&rest), format_args!("without the totals {totals:?}"));
    let Some(outcome) = &position.outcome else {
        let is_alike =
            status == Status::ToMove(position.mover) && legal_actions(game, &rest) == position.legal;
        require!(is_alike, "totals", "{without}, the status or the legal actions are different");
        return Ok(());
    };
    let problem = "the game has running totals, but its outcome is not made by `Outcome::from_scores`";
    require!(outcome.plays_for_scores(), "totals", "{problem}");
    let remainder = if let Status::Over(remainder) = &status { remainder.payoffs() } else { &[] };
    let (scores, agree) = (outcome.payoffs(), add_up(&totals, remainder, outcome.payoffs()));
    require!(agree, "totals", "the scores are {scores:?}, but {without} the status is {status:?}");
    Ok(())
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
    let without = format_args!("without the totals {earlier:?}");
    require!(next == after, "totals", "{without}, the last step leads to {next:?} and not to {after:?}");
    let step = format_args!("the last step takes the totals from {earlier:?} to {totals:?}");
    require!(add_up(&earlier, &gained, &totals), "totals", "{step}, but from 0 to {gained:?}");
    Ok(())
}
