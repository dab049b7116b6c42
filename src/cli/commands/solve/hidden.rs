//! `solve` for a game with secrets.

use serde_json::json;

use super::{Answer, Args, Report, explain, fixed_players, lacks, strategy_csv};
use crate::analysis::{Limit, SolveError};
use crate::cli::Error;
use crate::cli::progress::SolverProgress;
use crate::erased::AnyGame;
use crate::text;

pub(super) fn solve(game: &AnyGame, args: &Args) -> Result<Report, Error> {
    if args.at.is_some() {
        return Err(Error::usage(
            "--at is for a game without secrets; with them, a position's value depends on the play that led to it",
        ));
    }
    if args.svg.is_some() {
        return Err(lacks(game, "--svg"));
    }
    let progress = SolverProgress::new();
    let game = game.with_solver(args.max_states, None, progress.callback());
    let fixed = fixed_players(&game, args)?;
    let solution = game.hot_paths().solve_hidden(&fixed, args.tolerance);
    let last_progress = progress.finish();
    let solution = solution.map_err(|error| match error {
        SolveError::Limit(Limit::Ways) => {
            Error::failed(format!("the game is too large: {error}; solve a smaller game, or simulate it"))
        }
        _ => explain(&error, last_progress),
    })?;

    let (shares, scores, error_bound) = (solution.shares(), solution.scores(), solution.error_bound());
    let Report { mut json, mut text, .. } =
        Report::new(&game, args, &Answer { shares, scores, states: solution.states(), error_bound });
    let (exploitability, sets, iterations) =
        (solution.exploitability(), solution.information_sets(), solution.iterations());
    json["exploitability"] = exploitability.into();
    json["information_sets"] = sets.into();
    json["iterations"] = iterations.into();
    json["best_responses"] = json!(solution.best_responses());

    let unit = if solution.plays_for_scores() { "score" } else { "share" };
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
    let shortfall = solution.shortfall().map(|reached| {
        Error::failed(format!(
            "{}, and is {reached:.1e}; raise --tolerance, or --max-states, which allows more work",
            SolveError::Tolerance
        ))
    });
    Ok(Report {
        json,
        text,
        policy: Some(Box::new(move |_| strategy_csv::write(&game, &solution))),
        shortfall,
    })
}
