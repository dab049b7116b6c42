//! `solve` for a game without secrets.

use serde_json::json;

use super::args::{Args, is_best, lacks};
use super::report::{NO_MEMORY, Report, TOO_LARGE, cells, ending};
use super::{policy_csv, saved};
use crate::analysis::{Limit, Progress, SolveError};
use crate::cli::Error;
use crate::cli::progress::SolverProgress;
use crate::erased::{AnyGame, ChartFormat};
use crate::players::Solutions;
use crate::{Game, Status, text};

pub(super) fn solve(
    game: &AnyGame,
    args: &Args,
    solutions: &Solutions,
    progress: &SolverProgress,
) -> Result<Report, Error> {
    let at = args.start(game)?;
    let charts = [("--csv", &args.csv, ChartFormat::Csv), ("--svg", &args.svg, ChartFormat::Svg)];
    for (option, _, format) in charts.into_iter().filter(|(_, path, _)| path.is_some()) {
        if !game.tools().has_chart(format) && format == ChartFormat::Svg {
            return Err(lacks(game, option));
        }
        if game.tools().has_chart(format) && args.players.first().is_some_and(|first| !is_best(first)) {
            let problem = "the policy written is the first seat's best play, so that seat must be `best`";
            return Err(Error::usage(problem));
        }
    }

    let fixed = args.fixed_players(game, solutions)?;
    let is_best = Vec::from_iter(fixed.iter().map(Option::is_none));
    if args.csv.is_some() && !is_best.contains(&true) {
        return Err(Error::usage("--csv writes best play, so some seat must be `best`"));
    }

    let solved = match saved::open(game, args)? {
        Some(file) => game.files().solve(file, at.as_ref(), solutions),
        None => game.tools().solve(&fixed, at.as_ref(), solutions),
    };
    let solution = solved.map_err(|error| {
        let may_search = game.seats() == 2 && args.are_all_best();
        let search = if may_search { "; for a game without chance, try --search" } else { "" };
        let advice = match (&error, progress.latest()) {
            (SolveError::File(problem), _) => return saved::blame(args, problem),
            (SolveError::Limit(Limit::States(_) | Limit::Moves(_)), _) => &format!("{TOO_LARGE}{search}"),
            (SolveError::Limit(Limit::Memory(_)), _) => &format!("{NO_MEMORY}{search}"),
            (SolveError::TotalsKept(_), _) => "; raise --max-states, use a strategy that does not read them, or simulate it",
            (SolveError::Limit(Limit::Ways), _) => "; solve a smaller version, or throw many dice by `roll_unordered` or over several steps",
            (SolveError::Unsettled, Some(progress @ Progress::Iterating { .. })) => {
                &format!(" ({progress}); raise --max-states, which allows more work, or make the rare ways out of it likelier")
            }
            (SolveError::Unsettled, _) => "; make the rare ways out of it likelier",
            _ => "",
        };
        Error::failed(format!("{error}{advice}"))
    })?;

    let Report { mut json, mut text, has_idle_shares, .. } = Report::new(game, args, solution.answer());
    if !has_idle_shares && solution.answer().shares().iter().any(|share| share.is_nan()) {
        text += "\nThe shares depend on the running totals, which were left out. To estimate them, simulate `optimal`.\n";
    }

    let answer = solution.answer();
    text += &ending(answer, &mut json);
    let best_seats = is_best.iter().filter(|&&is_best| is_best).count();
    if best_seats > 0 && answer.scores().is_some() && !answer.outcome().plays_for_scores() {
        text += "\nBest play is for the share. Other play that is just as good can give other scores.\n";
    }
    if best_seats > 1 {
        json["exploitability"] = answer.exploitability().into();
    }
    if answer.exploitability() > 0.0 {
        text += &format!(
            "\nThe search for strategies from which no seat gains by changing alone did not settle.\nThese are the best found: their exploitability is {:.9}.\n",
            answer.exploitability()
        );
    } else if best_seats > 2 {
        text += "\nNo seat gains by changing its play alone: the exploitability is 0.\n";
    }

    if let Some(state) = &at
        && let (Status::ToMove(mover), Some(prospects), Some(best)) =
            (game.status(state), solution.prospects(state), solution.best_action(state))
    {
        let (mut actions, mut rows) = (Vec::new(), Vec::new());
        for (action, prospect) in prospects {
            let (outcome, ending) = (&prospect.outcome, prospect.ending_for(mover).unwrap_or_default());
            let mark = if action == best { " (best)" } else { "" };
            rows.push([&cells(game, outcome, mover)[..], &[ending, format!("{action}{mark}")]].concat());
            let mut value = json!({ "action": action, "value": outcome.shares()[mover] });
            if let Some(scores) = outcome.scores() {
                value["score"] = scores[mover].into();
            }
            if let Some(moves) = prospect.moves {
                value["moves"] = moves.into();
            }
            actions.push(value);
        }
        text += "\nWhat the mover can expect after each action:\n";
        text += &text::table_under("share,score,result,action", rows);
        (json["actions"], json["best"]) = (actions.into(), json!(best));
    }
    let game = game.clone();
    let policy = move |format| match solution.chart(format) {
        Some(chart) => Ok(chart?),
        None => policy_csv::write(&game, &*solution, &is_best),
    };
    Ok(Report { json, text, policy: Some(Box::new(policy)), shortfall: None, has_idle_shares })
}
