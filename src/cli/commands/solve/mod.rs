//! The `solve` command.

mod args;
mod hidden;
mod open;
mod policy_csv;
mod position;
mod report;
mod saved;
mod search;
mod strategy_csv;
mod sweep;

use std::sync::Once;

use crate::cli::output::Files;
use crate::cli::progress::{SolverProgress, note};
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::players::Solutions;
pub(crate) use args::Args;
use report::Report;

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let recorded = args.from.start(registry, &args.game, &args.players)?;
    let players = recorded.as_ref().map_or(args.players.clone(), |start| start.seated("best", "best"));
    let args = &Args { recorded, players, ..args.clone() };
    let (files, progress) = (Files::check(&args.csv, &args.svg)?, SolverProgress::new());
    let solutions = &args
        .max_states
        .into_iter()
        .fold(context.solutions().progress(progress.callback()), Solutions::max_states);
    let noted = Once::new();
    let solve = |args: &Args| {
        let game = args
            .recorded
            .as_ref()
            .map_or_else(|| saved::game(registry, args), |start| Ok(start.game.clone()))?;
        let report = match game.meta().is_solvable {
            _ if args.search => search::solve(&game, args, solutions),
            true => open::solve(&game, args, solutions, &progress),
            false => hidden::solve(&game, args, solutions),
        };
        progress.clear();
        let is_exact =
            report.as_ref().is_ok_and(|report| report.json["iterations"].as_u64().unwrap_or(0) == 0);
        if args.tolerance.is_some() && is_exact {
            noted.call_once(|| {
                note("note: --tolerance made no difference, since this answer needs no iterations of CFR");
            });
        }
        report
    };
    if let Some(vary) = &args.vary {
        return sweep::run(registry, args, vary, solve, &files, context);
    }
    let Report { json, text, policy, shortfall, .. } = solve(args)?;
    let printed = context.print(&json, text);
    Error::first([
        printed,
        policy.map_or(Ok(()), |policy| files.write(policy)),
        shortfall.map_or(Ok(()), Err),
    ])
}
