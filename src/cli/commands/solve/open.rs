//! `solve` for a game without secrets.

use serde_json::json;

use super::{Answer, Args, Report, columns, explain, fixed_players, is_best, lacks, start};
use crate::analysis::{Limit, SolveError};
use crate::cli::Error;
use crate::cli::progress::SolverProgress;
use crate::erased::{AnyGame, ChartFormat};
use crate::{Game, Status};

pub(super) fn solve(game: &AnyGame, args: &Args) -> Result<Report, Error> {
    let at = start(game, args)?;
    for (option, path, format) in
        [("--csv", &args.csv, ChartFormat::Csv), ("--svg", &args.svg, ChartFormat::Svg)]
    {
        if path.is_some() && !game.hot_paths().has_chart(format) {
            return Err(lacks(game, option));
        }
    }
    if (args.csv.is_some() || args.svg.is_some()) && args.players.first().is_some_and(|first| !is_best(first))
    {
        return Err(Error::usage(
            "the policy written is the first seat's best play, so that seat must be `best`",
        ));
    }

    let progress = SolverProgress::new();
    let game = game.with_solver(args.max_states, at.as_ref(), progress.callback());
    let solution = game.hot_paths().solve(&fixed_players(&game, args)?);
    let last_progress = progress.finish();
    let solution = solution.map_err(|error| match (explain(&error, last_progress), error) {
        (refusal, SolveError::Limit(Limit::States(_) | Limit::Moves(_)))
            if game.seats() == 2 && args.players.iter().all(|player| is_best(player)) =>
        {
            Error::failed(format!(
                "{refusal}; if it has no chance and its results a constant sum, try --search"
            ))
        }
        (refusal, _) => refusal,
    })?;

    let (shares, scores) = (solution.shares(), solution.scores());
    let answer = Answer { shares, scores, states: solution.states(), error_bound: solution.error_bound() };
    let Report { mut json, mut text, .. } = Report::new(&game, args, &answer);
    if shares.iter().any(|share| share.is_nan()) {
        text += "\nThe shares depend on the running totals, which were left out. To estimate them, simulate `optimal`.\n";
    }

    if let Some(state) = &at
        && let (Status::ToMove(mover), Some(outcomes), Some(best)) =
            (game.status(state), solution.outcomes(state), solution.best_action(state))
    {
        text += &format!(
            "\nThe mover's share{} after each action:\n",
            if scores.is_some() { " and score" } else { "" }
        );
        let mut actions = Vec::new();
        for (action, outcome) in outcomes {
            let mark = if action == best { " (best)" } else { "" };
            text += &format!("      {}{action}{mark}\n", columns(outcome.shares(), outcome.scores(), mover));
            let mut value = json!({ "action": action, "value": outcome.shares()[mover] });
            if let Some(scores) = outcome.scores() {
                value["score"] = scores[mover].into();
            }
            actions.push(value);
        }
        (json["actions"], json["best"]) = (actions.into(), json!(best));
    }
    let policy = move |format| Ok(solution.chart(format).expect("the game has this chart")?);
    Ok(Report { json, text, policy: Some(Box::new(policy)), shortfall: None })
}
