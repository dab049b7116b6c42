//! The `simulate` command.

mod report;

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use crate::analysis::simulation::certainty::EXACT;
use crate::analysis::{Share, SimulationError, Stats, Sweep, Workers};
use crate::arena::{Launcher, TimeLimits};
use crate::cli::lineup::Players;
use crate::cli::output::Files;
use crate::cli::outside::{LaunchArgs, OUTSIDE_HEADING};
use crate::cli::registry::Registry;
use crate::cli::vary::{Call, Vary};
use crate::cli::{Context, Error, parse};
use crate::erased::{AnyGame, SimulationPlan};
use crate::player::PlayerKind;
use crate::{Game, PlayError, opening, players, text};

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
    /// Change the seats after each game, so that every order round the table comes equally often
    #[arg(long)]
    rotate: bool,
    /// Begin each game with N random actions, for variety in a game without chance
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse::opening())]
    opening: usize,
    /// Also report the games' lengths, each seat's share, ties, the use of each action and the game's own measures
    #[arg(long)]
    stats: bool,
    /// Simulate once for each value, in place of every option whose value is NAME; as N=15..30, N=20..100:20 or N=1,2,5
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Option<Vary>,
    /// Write the table of --vary
    #[arg(long, value_name = "FILE", requires = "vary")]
    csv: Option<PathBuf>,
    /// Draw the table of --vary, or else the statistics
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// How long an exec: player has for a move
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse::duration, help_heading = OUTSIDE_HEADING)]
    move_time: Duration,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl Args {
    fn plan<'a>(&self, seed: u64, context: &Context, workers: Workers<'a>) -> SimulationPlan<'a> {
        SimulationPlan {
            games: self.games,
            rotate: self.rotate,
            opening: self.opening,
            seed,
            srand: context.srand(),
            workers,
        }
    }
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let files = Files::check(&args.csv, &args.svg)?;
    let launcher = args.launch.launcher(TimeLimits::per_move(args.move_time), &[])?;
    let call = Call { game: args.game.clone(), players: args.players.clone() };
    let games = if args.games == 1 { "game" } else { "games" };
    let summary = format!(
        "{} {games}{}, seats {}",
        args.games,
        opening::describe(args.opening),
        if args.rotate { "rotated" } else { "as named" }
    );

    let Some(vary) = &args.vary else {
        let ((game, players), seed) = (set_up(registry, &call, &launcher)?, context.seed()?);
        let has_stats = args.stats || args.svg.is_some();
        let run = context.with_workers(args.games, |workers| {
            simulate(&game, &players, &args.plan(seed, context, workers), has_stats)
        })?;
        let (title, names) = (format!("{game}: {summary}"), players.names());
        let details = run
            .stats
            .as_ref()
            .map(|stats| report::stats_text(stats, &names, args.rotate))
            .unwrap_or_default();
        let exact = if run.shares.iter().all(Share::is_exact) { EXACT } else { "" };
        let text =
            format!("{title}\n\n{}{exact}{details}", report::shares_text("player", &names, &run.shares));
        let printed = context.print(&run.json, text);
        let written = run.stats.map_or(Ok(()), |stats| files.write(|_| Ok(stats.to_svg(&title, &names))));
        return Error::first([printed, written]);
    };

    let (calls, seed) = (vary.calls(registry, &call, |_| false)?, context.seed()?);
    let title = format!("{}: {summary}", text::trim(&args.game));
    let run = |call: Call| {
        let (game, players) = set_up(registry, &call, &launcher)?;
        let run = context.with_workers(args.games, |workers| {
            simulate(&game, &players, &args.plan(seed, context, workers), args.stats)
        })?;
        let names = names_as_typed(&args.players, game.seats())?;
        Ok((run.json, move |row: &mut Sweep| match &run.stats {
            Some(stats) => _ = row.stats(&names, stats),
            None => _ = row.shares(&names, &run.shares),
        }))
    };
    vary.run((calls, &title), (&files, context), run, |_| String::new())
}

fn or_random(players: &[String], seats: usize) -> Vec<&str> {
    if players.is_empty() { vec!["random"; seats] } else { players.iter().map(String::as_str).collect() }
}

/// The players' names with the name of `--vary` still in them, so that each keeps one column.
fn names_as_typed(players: &[String], seats: usize) -> Result<Vec<String>, Error> {
    let lineup = players::lineup::<AnyGame>(&or_random(players, seats), &|_| Ok(PlayerKind::Random))?;
    Ok(lineup.into_iter().map(|contender| contender.name).collect())
}

fn set_up(registry: &Registry, call: &Call, launcher: &Launcher) -> Result<(AnyGame, Players), Error> {
    let game = registry.build(&call.game, call.players.len())?;
    let players = Players::new(&game, &or_random(&call.players, game.seats()), launcher)?;
    Ok((game, players))
}

struct Run {
    shares: Vec<Share>,
    stats: Option<Stats>,
    json: Value,
}

fn simulate(
    game: &AnyGame,
    players: &Players,
    plan: &SimulationPlan<'_>,
    has_stats: bool,
) -> Result<Run, Error> {
    opening::length(game, Some(plan.opening))?;
    let names = players.names();
    let results = players.seat(game, plan.workers, |lineup, workers| {
        let plan = SimulationPlan { workers, ..*plan };
        if has_stats {
            game.hot_paths().stats(lineup, &plan).map(|stats| (stats.players.clone(), Some(stats)))
        } else {
            game.hot_paths().simulate(lineup, &plan).map(|shares| (shares, None))
        }
    });
    let (shares, stats) = results.map_err(|failure| explain(failure, &names))?;

    let player = |(name, share)| {
        let mut player = report::share_json(share);
        player["name"] = json!(name);
        player
    };
    let players: Vec<_> = names.iter().zip(&shares).map(player).collect();
    let is_exact = shares.iter().all(Share::is_exact);
    let mut json = json!({ "game": game.to_string(), "games": plan.games, "seed": plan.seed, "rotate": plan.rotate, "opening": plan.opening, "exact": is_exact, "players": players });
    stats.iter().for_each(|stats| report::add_stats_json(&mut json, stats, &names));
    Ok(Run { shares, stats, json })
}

/// Names the player, if one has failed.
fn explain(failure: SimulationError, names: &[&str]) -> Error {
    let PlayError::Player { seat, error } = &failure.error else { return Error::failed(failure) };
    Error::failed(format!(
        "in game {}, {} could not move: {error}",
        failure.number, names[failure.seating[*seat]]
    ))
}
