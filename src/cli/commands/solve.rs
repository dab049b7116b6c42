//! The `solve` command.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::analysis::{Limit, MAX_STATES, SolveError, first_best};
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, parse};
use crate::erased::ChartFormat;
use crate::player::PlayerKind;
use crate::players::split_label;
use crate::{Game, text};

/// Work out each seat's exact share of the wins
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

    let game = game.with_solver(args.max_states, at.as_ref());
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
        if !matches!(game.player_kind(kind)?, PlayerKind::Random | PlayerKind::Strategy(_)) {
            return Err(Error::usage(format!(
                "`{}` is not a fixed function of the position, so it has no exact value; simulate it",
                text::excerpt(kind)
            )));
        }
        fixed[seat] = Some(kind);
    }
    let solution = game.hot_paths().solve(&fixed).map_err(|error| match error {
        SolveError::Limit(Limit::States(_) | Limit::Moves(_)) => {
            Error::failed(format!("{error}; raise --max-states, or solve a smaller game"))
        }
        error => Error::failed(error),
    })?;
    for (path, format) in charts {
        if let Some(chart) = solution.chart(format) {
            fs::write(path, chart?).map_err(|error| Error::in_file(path, error))?;
        }
    }

    let mut json = json!({ "game": game.to_string(), "players": names, "values": solution.shares(), "states": solution.states() });
    let mut text = format!("{game}: {} states\n\nseat  share           player\n", solution.states());
    for (seat, (name, share)) in (1..).zip(names.iter().zip(solution.shares())) {
        text += &format!("{seat:4}  {share:.12}  {name}\n");
    }
    if let Some(actions) = at.and_then(|state| solution.actions(&state))
        && let Some((best, _)) = first_best(&actions).map(|index| &actions[index])
    {
        text += "\nThe mover's share after each action:\n";
        for (action, share) in &actions {
            text += &format!("      {share:.12}  {action}{}\n", if action == best { " (best)" } else { "" });
        }
        json["actions"] =
            actions.iter().map(|(action, share)| json!({ "action": action, "value": share })).collect();
        json["best"] = json!(best);
    }
    context.print(&json, text)
}
