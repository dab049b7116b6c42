//! The `check` command.

use serde_json::json;

use super::check_player;
use crate::analysis::{Limit, MAX_STATES, Method, Verdict, perft};
use crate::cli::outside::{LaunchArgs, ListenArgs, OUTSIDE_HEADING, SANDBOXED, TimeArgs};
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, parse};
use crate::erased::AnyGame;
use crate::laws::{Report, Suite, Summary};
use crate::options::split_spec;
use crate::{panics, text};

/// Test a game's laws and whether it always ends, or try out a player
#[derive(clap::Args)]
#[command(mut_group("listeners", |group| group.conflicts_with_all(["player", "deny_warnings", "perft"])))]
pub(crate) struct Args {
    /// name[:key=value,...]
    pub(super) game: String,
    /// A player to try against random ones, such as "exec:python3 player.py"; or --listen for a remote one
    pub(super) player: Option<String>,
    /// How many games to play [default: 256 for the laws, 20 for a player]
    #[arg(long, value_name = "N", value_parser = Context::count::<u32>(1, 100_000_000))]
    pub(super) games: Option<u32>,
    /// Try the player in each subfolder of DIR, which its file `run` starts in the sandbox
    #[arg(long, value_name = "DIR", group = SANDBOXED, conflicts_with_all = ["player", "listeners", "deny_warnings", "perft"], help_heading = OUTSIDE_HEADING)]
    pub(super) entrants: Option<std::path::PathBuf>,
    /// List at most N states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES, value_parser = parse::max_states())]
    max_states: usize,
    /// Fail if the laws give a warning
    #[arg(long, conflicts_with = "player")]
    deny_warnings: bool,
    /// Also count the sequences of 1 to N moves; each different result of a move's dice counts
    #[arg(long, value_name = "N", conflicts_with = "player", value_parser = Context::count::<usize>(1, 10_000))]
    perft: Option<usize>,
    #[command(flatten)]
    pub(super) times: TimeArgs,
    #[command(flatten)]
    pub(super) launch: LaunchArgs,
    #[command(flatten)]
    pub(super) listeners: ListenArgs,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    context.seed_only("check")?;
    let game = registry.build(&args.game, 0)?;
    if let Some(folder) = &args.entrants {
        check_player::run_all(&game, folder, args, context)
    } else if args.player.is_none() && args.listeners.is_empty() {
        check_rules(registry, &game, args, context)
    } else {
        check_player::run(registry, &game, args, context)
    }
}

/// Prints a result, and then fails if there is a `problem`, even if printing failed.
pub(super) fn conclude(
    context: &Context,
    json: &serde_json::Value,
    text: String,
    problem: Option<String>,
) -> Result<(), Error> {
    let printed = context.print(json, text);
    problem.map_or(printed, |problem| Err(Error::failed(problem)))
}

fn check_rules(registry: &Registry, game: &AnyGame, args: &Args, context: &Context) -> Result<(), Error> {
    let mut laws = Suite::new(registry.find(&args.game)?.entry.clone());
    laws.options = split_spec(&args.game).1.into();
    laws.seed = context.seed()?;
    laws.games = args.games.unwrap_or(laws.games);
    laws.denied.extend(args.deny_warnings.then_some("warnings"));
    let summary = match laws.run() {
        Ok(summary) => summary,
        Err(failure) => {
            let report = failure.saved();
            let laws = json!({ "passed": false, "law": failure.law(), "report": report, "warnings": [] });
            let termination =
                json!({ "verdict": Verdict::Unknown, "method": Method::Partial, "longest": null });
            let json = json!({ "game": game.to_string(), "laws": laws, "termination": termination });
            return conclude(
                context,
                &json,
                report + "\n",
                Some(format!("the law `{}` is broken", failure.law())),
            );
        }
    };
    if !context.is_json() {
        // Printed now, since listing the states is slow. A closed pipe must not change the exit code.
        let warnings: String = summary.warnings.iter().map(|warning| format!("\n{warning}\n\n")).collect();
        let _ = context.print(&(), format!("{game}\n{summary}\n{warnings}"));
    }

    let counts = args.perft.map(|depth| count_sequences(game, depth, args.max_states, context));
    let found = panics::catch(|| game.hot_paths().termination(args.max_states));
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
    conclude(context, &json, text, problem)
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
    let Report { games, finished, steps, positions, endings } = summary.report;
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
