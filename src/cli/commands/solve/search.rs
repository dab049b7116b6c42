//! `solve --search`.

use serde_json::json;

use super::args::Args;
use super::report::{Report, TOO_LARGE, ending};
use crate::analysis::{Limit, ProofError, SolveError};
use crate::cli::Error;
use crate::erased::AnyGame;
use crate::players::Solutions;
use crate::text;

pub(super) fn solve(game: &AnyGame, args: &Args, solutions: &Solutions) -> Result<Report, Error> {
    if !args.are_all_best() {
        return Err(Error::usage("--search proves best play; name no players, or `best best`"));
    }
    if args.csv.is_some() || args.svg.is_some() {
        return Err(Error::usage("--search finds no policy for --csv or --svg to write"));
    }
    let proof = game.tools().prove(args.start(game)?.as_ref(), solutions).map_err(|error| {
        let advice = match error {
            ProofError::Searched(_)
            | ProofError::Listing(SolveError::Limit(Limit::States(_) | Limit::Moves(_))) => TOO_LARGE,
            _ => "",
        };
        Error::failed(format!("{error}{advice}"))
    })?;
    let (Report { mut json, mut text, has_idle_shares, .. }, line) =
        (Report::new(game, args, &proof), &proof.line);
    text += &ending(&proof, &mut json);
    (json["best"], json["line"]) = (json!(line.first()), json!(line));
    if !line.is_empty() {
        text += &format!("\nOne game of best play: {}\n", text::joined(line, ", "));
    }
    Ok(Report { json, text, policy: None, shortfall: None, has_idle_shares })
}
