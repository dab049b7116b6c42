//! `solve --search`.

use serde_json::json;

use super::{Answer, Args, Report, explain, is_best, start};
use crate::analysis::Proof;
use crate::cli::Error;
use crate::cli::progress::SolverProgress;
use crate::erased::AnyGame;
use crate::text;

pub(super) fn solve(game: &AnyGame, args: &Args) -> Result<Report, Error> {
    if !args.players.iter().all(|player| is_best(player)) {
        return Err(Error::usage("--search proves best play; name no players, or `best best`"));
    }
    if args.csv.is_some() || args.svg.is_some() {
        return Err(Error::usage("--search finds no policy for --csv or --svg to write"));
    }
    let progress = SolverProgress::new();
    let proof = game
        .with_solver(args.max_states, start(game, args)?.as_ref(), progress.callback())
        .hot_paths()
        .prove();
    let last_progress = progress.finish();
    let Proof { outcome, line, states } = proof.map_err(|error| explain(&error, last_progress))?;

    let answer = Answer {
        shares: outcome.shares(),
        scores: outcome.scores(),
        states: states as usize,
        error_bound: 0.0,
    };
    let Report { mut json, mut text, .. } = Report::new(game, args, &answer);
    (json["best"], json["line"]) = (json!(line.first()), json!(line));
    if !line.is_empty() {
        text += &format!("\nOne game of best play: {}\n", text::joined(&line, ", "));
    }
    Ok(Report { json, text, policy: None, shortfall: None })
}
