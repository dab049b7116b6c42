use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::analysis::{Limit, MAX_STATES, Policy, SolveError, Solver};
use crate::cli::registry::Shelved;
use crate::cli::{Context, Error, parse};
use crate::players::{Kind, Roster, split_label};
use crate::{Playable, text};

/// Work out each seat's exact share of the wins
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    pub(crate) game: String,
    /// A fixed strategy, random, optimal or best, for each seat [default: best in every seat]
    players: Vec<String>,
    /// Start from this position, and value each action in it; the game says how one is written
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,
    /// Give up past so many states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES, value_parser = parse::max_states())]
    max_states: usize,
    /// Write the first seat's policy as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the first seat's policy as a chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(crate) fn run<G: Playable>(game: &Shelved<G>, args: &Args, context: &Context) -> Result<(), Error> {
    let (entry, setup) = (&game.entry, game.setup(&args.game, args.players.len())?);
    let lacks = |option| Error::usage(format!("{} does not offer {option}", entry.name));
    entry.as_state.ok_or_else(|| Error::failed(SolveError::Hidden))?;
    let mut solver = Solver::new_unchecked(setup.game.clone()).max_states(args.max_states);
    let at = match &args.at {
        Some(position) => Some(entry.position.ok_or_else(|| lacks("--at"))?(&setup.game, position)?),
        None => None,
    };
    if let Some(state) = &at {
        solver = solver.at(state.clone());
    }
    let mut charts = Vec::new();
    for (option, path, chart) in
        [("--csv", &args.csv, entry.policy_csv), ("--svg", &args.svg, entry.policy_svg)]
    {
        if let Some(path) = path {
            charts.push((path, chart.ok_or_else(|| lacks(option))?));
        }
    }

    let roster = Roster::with_solver(&setup, solver.clone());
    let mut names = vec!["best".to_owned(); setup.game.seats()];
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
        let policy = match roster.lineup([kind])?.remove(0).kind {
            Kind::Random => Policy::Random,
            Kind::Strategy(strategy) => Policy::Fixed(strategy),
            _ => {
                return Err(Error::usage(format!(
                    "`{}` is not a fixed function of the position, so it has no exact value; simulate it",
                    text::excerpt(kind)
                )));
            }
        };
        solver = solver.policy(seat, policy);
    }
    let solution = solver.solve().map_err(|error| match error {
        SolveError::Limit(Limit::States(_) | Limit::Moves(_)) => {
            Error::failed(format!("{error}; raise --max-states, or solve a smaller game"))
        }
        error => Error::failed(error),
    })?;
    for (path, chart) in charts {
        fs::write(path, chart(&setup.game, &|state| solution.actions(state))?)
            .map_err(|error| Error::in_file(path, error))?;
    }

    let mut json = json!({ "game": setup.to_string(), "players": names, "values": solution.shares(), "states": solution.states() });
    let mut text = format!("{setup}: {} states\n\nseat  share           player\n", solution.states());
    for (seat, (name, share)) in (1..).zip(names.iter().zip(solution.shares())) {
        text += &format!("{seat:4}  {share:.12}  {name}\n");
    }
    if let Some((actions, best)) =
        at.and_then(|state| solution.actions(&state).zip(solution.best_action(&state)))
    {
        text += "\nThe mover's share after each action:\n";
        for (action, share) in &actions {
            text += &format!("      {share:.12}  {action}{}\n", if *action == best { " (best)" } else { "" });
        }
        json["actions"] =
            actions.iter().map(|(action, share)| json!({ "action": action, "value": share })).collect();
        json["best"] = json!(best);
    }
    context.print(&json, text)
}
