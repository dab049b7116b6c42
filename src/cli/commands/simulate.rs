//! The `simulate` command.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::json;

use crate::arena::{TimeLimits, lock};
use crate::cli::outside::LaunchArgs;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, parse};
use crate::erased::SimulationPlan;
use crate::player::PlayerKind;
use crate::text::score;
use crate::{Game, PlayError, text};

/// Play many games at one table, and count the wins
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    game: String,
    /// [label=]kind[:options], one for each seat [default: random in every seat]
    players: Vec<String>,
    /// How many games
    #[arg(long, value_name = "N", default_value = "10000", value_parser = Context::count::<u64>(1, 1_000_000_000_000))]
    games: u64,
    /// Move everybody one seat on after each game
    #[arg(long)]
    rotate: bool,
    /// How long an exec: player has for a move
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse::duration)]
    move_time: Duration,
    #[command(flatten)]
    launch: LaunchArgs,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let game = registry.build(&args.game, args.players.len())?;
    let seats = game.seats();
    let lineup = if args.players.is_empty() {
        game.lineup(&vec!["random"; seats])
    } else {
        game.lineup(&args.players)
    }?;
    let launcher = args.launch.launcher(TimeLimits::per_move(args.move_time), &[])?;
    let players = || lineup.iter().map(|contender| launcher.player(&game, contender));
    let checked = Mutex::new(Some(players().collect::<Result<Vec<_>, _>>()?));

    let seed = context.seed()?;
    let shares = context.with_workers(args.games, |workers| {
        let plan =
            SimulationPlan { games: args.games, rotate: args.rotate, seed, srand: context.srand(), workers };
        if lineup.iter().any(|contender| matches!(contender.kind, PlayerKind::Exec(..))) {
            // A program may remember earlier games, so the games that it plays must not depend on the threads.
            return SimulationPlan { workers: workers.at_most(1), ..plan }
                .run(&game, &|| lock(&checked).take().unwrap_or_else(|| players().flatten().collect()));
        }
        let specs: Vec<_> = lineup.iter().map(|contender| contender.spec.as_str()).collect();
        game.hot_paths().simulate(&specs, &plan)
    });
    let shares = shares.map_err(|failure| match &failure.error {
        PlayError::Player { seat, error } => {
            let shift = if args.rotate { (failure.number - 1) as usize % seats } else { 0 };
            let name = &lineup[(seat + seats - shift) % seats].name;
            Error::failed(format!("in game {}, {name} could not move: {error}", failure.number))
        }
        _ => Error::failed(failure),
    })?;

    let results = || lineup.iter().map(|contender| &contender.name).zip(&shares);
    let width = results().map(|(name, _)| text::width(name)).fold(6, usize::max);
    let seating = if args.rotate { "rotated" } else { "as named" };
    let scores: Vec<_> = shares.iter().map(|share| (share.score(), share.score_interval())).collect();
    let scores = score::columns(&scores);
    let mut text = format!(
        "{game}: {} games, seats {seating}\n\n{:width$}  {}share   95% interval\n",
        args.games, "player", scores[0]
    );
    let mut players = Vec::new();
    for ((name, share), score) in results().zip(&scores[1..]) {
        let [low, high] = share.interval();
        text += &format!("{}  {score}{:.4}  {low:.4} to {high:.4}\n", text::pad(name, width), share.mean());
        let mut player = json!({ "name": name, "share": share.mean(), "ci95": share.interval() });
        if let Some(score) = share.score() {
            (player["score"], player["score_ci95"]) = (json!(score), json!(share.score_interval()));
        }
        players.push(player);
    }
    context.print(&json!({ "game": game.to_string(), "games": args.games, "seed": seed, "rotate": args.rotate, "players": players }), text)
}
