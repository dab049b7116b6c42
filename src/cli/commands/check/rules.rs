//! `check`, for a game's rules.

use serde_json::json;

use super::args::Args;
use crate::analysis::{Limit, MAX_STATES, Method, Verdict, perft};
use crate::cli::registry::Registry;
use crate::cli::with::With;
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::laws::{Laws, Summary};
use crate::options::split_spec;
use crate::{panics, text};

pub(super) fn run(registry: &Registry, game: &AnyGame, args: &Args, context: &Context) -> Result<(), Error> {
    let laws = Laws::for_any(registry.find(&args.game)?.entry.clone())
        .options(split_spec(&args.game).1)
        .seed(context.seed()?)
        .with(args.games, Laws::games)
        .with(args.deny_warnings.then_some("warnings"), Laws::deny);
    let summary = match laws.run() {
        Ok(summary) => summary,
        Err(failure) => {
            let report = match args.out.as_ref().zip(failure.record()) {
                Some((path, record)) => {
                    Context::write_file(path, &record.to_json())?;
                    format!("{failure}\nIts record, for `replay`, is {}", path.display())
                }
                None => failure.saved(),
            };
            let laws = json!({ "passed": false, "law": failure.law(), "report": report, "warnings": [] });
            let termination =
                json!({ "verdict": Verdict::Unknown, "method": Method::Partial, "longest": null });
            let json = json!({ "game": game.to_string(), "laws": laws, "termination": termination });
            let problem = format!("the law `{}` is broken", failure.law());
            return context.conclude(&json, report + "\n", Some(problem));
        }
    };
    if !context.is_json() {
        // Printed now, since listing the states is slow. A closed pipe must not change the exit code.
        let warnings: String = summary.warnings.iter().map(|warning| format!("\n{warning}\n\n")).collect();
        let _ = context.print(&(), format!("{game}\n{summary}\n{warnings}"));
    }

    let max_states = args.max_states.unwrap_or(game.meta().budget(MAX_STATES));
    let counts = args.perft.map(|depth| count_sequences(game, depth, max_states, context));
    let found = panics::catch(|| game.tools().termination(max_states));
    let found = found
        .map_err(|panic| Error::failed(format!("a rule panicked while the states were listed: {panic}")))?;
    let found = found.or_bound(game, |game, state| game.steps_left(state));
    let mut json = json!({
        "game": game.to_string(),
        "laws": laws_json(&summary),
        "termination": {
            "verdict": found.verdict(),
            "method": found.method(),
            "longest": found.longest(),
            "states": found.states(),
            "limit": found.limit().map(|limit| limit.to_string()),
            "way_in": found.way_in(),
            "loop": found.cycle(),
        },
    });
    if let Some(counts) = &counts {
        json["perft"] = json!(counts.as_ref().ok());
    }
    let text = format!("Termination: {found}\n");
    let problem = match (found.verdict(), found.limit()) {
        (_, Some(broken @ Limit::Rules)) => Some(broken.to_string()),
        (Verdict::CanStall, _) => Some("the game can stall".into()),
        _ => counts.and_then(Result::err),
    };
    context.conclude(&json, text, problem)
}

/// Runs perft, and prints its counts at once unless the output is JSON.
fn count_sequences(
    game: &AnyGame,
    depth: usize,
    max_states: usize,
    context: &Context,
) -> Result<Vec<u64>, String> {
    let counts = panics::catch(|| perft(game, depth, max_states))
        .map_err(|panic| format!("a rule panicked while the moves were counted: {panic}"))?;
    let counts = counts.map_err(|limit| {
        let advice = match limit {
            Limit::States(_) | Limit::Moves(_) => "; lower --perft, or raise --max-states",
            Limit::Sequences(_) => "; lower --perft",
            _ => "",
        };
        format!("the moves cannot be counted: {limit}{advice}")
    })?;
    if !context.is_json() {
        let _ = context.print(&(), format!("Perft: {}\n", text::joined(&counts, ", ")));
    }
    Ok(counts)
}

fn laws_json(summary: &Summary) -> serde_json::Value {
    let Summary { games, finished, steps, positions, endings, .. } = summary;
    let secrets = summary.secrets.iter().map(|(name, count)| json!({ "name": name, "positions": count }));
    let warnings =
        summary.warnings.iter().map(|warning| json!({ "law": warning.law(), "report": warning.to_string() }));
    json!({
        "passed": true,
        "games": games,
        "finished": finished,
        "steps": steps,
        "positions": positions,
        "endings": endings,
        "secrets": Vec::from_iter(secrets),
        "warnings": Vec::from_iter(warnings),
    })
}
