//! The `solve` command.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::analysis::{Limit, MAX_STATES, Progress, SolveError};
use crate::cli::progress::SolverProgress;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, parse};
use crate::erased::ChartFormat;
use crate::player::PlayerKind;
use crate::players::split_label;
use crate::{Game, Status, text};

/// Work out each seat's exact share of the wins, and its score
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    game: String,
    /// A fixed strategy, random, optimal or best, for each seat [default: best in every seat]
    players: Vec<String>,
    /// Start from this position, and value each action in it; the game says how one is written
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,
    /// Give up after N states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES, value_parser = parse::max_states())]
    max_states: usize,
    /// Write the first seat's policy as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the first seat's policy as a chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let game = registry.build(&args.game, args.players.len())?;
    let lacks = |option| Error::usage(format!("{} does not offer {option}", game.name()));
    if !game.entry().is_solvable() {
        return Err(Error::failed(SolveError::Hidden));
    }
    let at = match &args.at {
        Some(position) => Some(game.hot_paths().read_position(position).ok_or_else(|| lacks("--at"))??),
        None => None,
    };
    let mut charts = Vec::new();
    for (option, path, format) in
        [("--csv", &args.csv, ChartFormat::Csv), ("--svg", &args.svg, ChartFormat::Svg)]
    {
        match path {
            Some(path) if game.hot_paths().has_chart(format) => charts.push((path, format)),
            Some(_) => return Err(lacks(option)),
            None => {}
        }
    }

    let progress = SolverProgress::new();
    let game = game.with_solver(args.max_states, at.as_ref(), progress.callback());
    let (mut names, mut fixed) = (vec!["best".to_owned(); game.seats()], vec![None; game.seats()]);
    for (seat, spec) in args.players.iter().enumerate() {
        let (label, kind) = split_label(spec);
        names[seat] = text::excerpt(label.unwrap_or(kind));
        if text::fold(kind) == "best" {
            continue;
        }
        if seat == 0 && !charts.is_empty() {
            return Err(Error::usage(
                "the policy written is the first seat's best play, so that seat must be `best`",
            ));
        }
        if !matches!(
            game.player_kind(kind)?,
            PlayerKind::Random | PlayerKind::Strategy(_) | PlayerKind::Mixed(_)
        ) {
            return Err(Error::usage(format!(
                "`{}` is not a fixed function of the position, so it has no exact value; simulate it",
                text::excerpt(kind)
            )));
        }
        fixed[seat] = Some(kind);
    }
    let solution = game.hot_paths().solve(&fixed);
    let last_progress = progress.finish();
    let solution = solution.map_err(|error| explain(&error, last_progress))?;
    for (path, format) in charts {
        if let Some(chart) = solution.chart(format) {
            fs::write(path, chart?).map_err(|error| Error::in_file(path, error))?;
        }
    }

    let (shares, scores, states) = (solution.shares(), solution.scores(), solution.states());
    let mut json = json!({
        "game": game.to_string(),
        "players": names,
        "values": shares,
        "states": states,
        "error_bound": solution.error_bound(),
    });
    let mut text = format!("{game}: {states} states\n\nseat  share           ");
    if let Some(scores) = scores {
        json["scores"] = json!(scores);
        text += &format!("{:>SCORE_WIDTH$}  ", "score");
    }
    text += "player\n";
    for (seat, name) in names.iter().enumerate() {
        text += &format!("{:4}  {}{name}\n", seat + 1, columns(shares, scores, seat));
    }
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
    context.print(&json, text)
}

const SCORE_WIDTH: usize = 18;

/// A seat's share and any score, each followed by a gap.
fn columns(shares: &[f64], scores: Option<&[f64]>, seat: usize) -> String {
    let share =
        if shares[seat].is_nan() { format!("{:14}", "unknown") } else { format!("{:.12}", shares[seat]) };
    let score = scores.map(|scores| format!("{:SCORE_WIDTH$.12}  ", scores[seat]));
    format!("{share}  {}", score.unwrap_or_default())
}

/// Adds to a refusal how far the solver came, and what to try.
fn explain(error: &SolveError, last_progress: Option<Progress>) -> Error {
    Error::failed(match (error, last_progress) {
        (SolveError::Limit(Limit::States(_) | Limit::Moves(_)), _) => {
            format!("{error}; raise --max-states, or solve a smaller game")
        }
        (SolveError::TotalsKept(_), _) => format!("{error}; use only `best` and `random`, or simulate it"),
        (SolveError::Limit(Limit::Ways), _) => {
            format!("{error}; throw many dice as one `weighted` pick, or over several steps")
        }
        (SolveError::Unsettled, Some(progress @ Progress::Iterating { .. })) => {
            format!(
                "{error} ({progress}); raise --max-states, which allows more work, or make the rare ways out of it likelier"
            )
        }
        (SolveError::Unsettled, _) => format!("{error}; make the rare ways out of it likelier"),
        _ => error.to_string(),
    })
}
