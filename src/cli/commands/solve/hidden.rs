//! `solve` for a game with secrets.

use serde_json::json;

use super::args::{Args, lacks};
use super::report::{Report, TOO_LARGE};
use super::strategy_csv;
use crate::analysis::{HiddenError, Limit};
use crate::cli::Error;
use crate::erased::AnyGame;
use crate::players::Solutions;
use crate::text;

pub(super) fn solve(game: &AnyGame, args: &Args, solutions: &Solutions) -> Result<Report, Error> {
    if args.at.is_some() {
        return Err(Error::usage(
            "--at is for a game without secrets; with them, a position's value depends on the play that led to it",
        ));
    }
    if args.svg.is_some() {
        return Err(lacks(game, "--svg"));
    }
    let (fixed, game) = (args.fixed_players(game, solutions)?, game.clone());
    let solution = game.tools().solve_hidden(&fixed, args.tolerance, solutions).map_err(|error| {
        let advice = match error {
            HiddenError::Limit(Limit::Ways) => "; solve a smaller game, or simulate it",
            HiddenError::Limit(Limit::Moves(_)) | HiddenError::Histories(_) => TOO_LARGE,
            HiddenError::Repeats => "; simulate it or, if it has no secrets, call `.solvable()` on its entry",
            HiddenError::TooManyBest => "; give the others a fixed strategy, or `random`",
            HiddenError::SumVaries => "; give all seats but one a fixed strategy, or `random`",
            _ => "",
        };
        let cause = if error == HiddenError::Limit(Limit::Ways) { "the game is too large: " } else { "" };
        Error::failed(format!("{cause}{error}{advice}"))
    })?;

    let (Report { mut json, mut text, has_idle_shares, .. }, error_bound) =
        (Report::new(&game, args, &solution), solution.error_bound());
    let (exploitability, sets, iterations) =
        (solution.exploitability(), solution.information_sets(), solution.iterations());
    json["exploitability"] = exploitability.into();
    json["information_sets"] = sets.into();
    json["iterations"] = iterations.into();
    json["best_responses"] = json!(solution.best_responses());

    let unit = if solution.outcome().plays_for_scores() { "score" } else { "share" };
    let best_seats: Vec<_> = (0..fixed.len()).filter(|&seat| fixed[seat].is_none()).collect();
    text += &match best_seats[..] {
        [] => {
            let responses = (1..)
                .zip(solution.best_responses())
                .map(|(seat, payoff)| format!("{payoff:.9} in seat {seat}"));
            format!(
                "\nA best response to the others gets a {unit} of {}.\nThe exploitability, which is the seats' mean gain from that, is {exploitability:.9}.\n",
                text::joined(responses, ", ")
            )
        }
        // The exploitability would be mostly that of the best response itself, which nobody asked about.
        [seat] => format!(
            "\nSeat {} plays an exact best response: no strategy gets a higher {unit} against the others.\n",
            seat + 1
        ),
        _ => format!(
            "\nAfter {iterations} iterations the exploitability is {exploitability:.9},\nand the {unit}s are within {error_bound:.1e} of an equilibrium's.\n"
        ),
    };
    text += &format!("There are {sets} information sets.\n");
    let advice = "raise --tolerance, or --max-states, which allows more work";
    let missed =
        |reached| Error::failed(format!("{}, and is {reached:.1e}; {advice}", HiddenError::Tolerance));
    let (shortfall, policy) =
        (solution.shortfall().map(missed), move |_| strategy_csv::write(&game, &solution));
    Ok(Report { json, text, policy: Some(Box::new(policy)), shortfall, has_idle_shares })
}
