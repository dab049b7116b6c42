//! The `simulate` command.

pub(super) mod report;

use std::cell::OnceCell;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::analysis::simulation::certainty::EXACT;
use crate::analysis::simulation::hooks::Hooks;
use crate::analysis::{Share, Simulation, SimulationError, Stats, Sweep};
use crate::arena::{Launcher, Recorder};
use crate::cli::output::Files;
use crate::cli::outside::{LaunchArgs, MoveTimeArgs, lineup};
use crate::cli::recorded::{FromArgs, Start};
use crate::cli::registry::Registry;
use crate::cli::vary::{Call, Vary};
use crate::cli::with::With;
use crate::cli::{Context, Error, output, parse};
use crate::erased::AnyGame;
use crate::players::split_label;
use crate::players::{Contender, unique_names};
use crate::{Draws, Game, PlayError, draws, opening, text};

/// Play many games at one table, and count the wins
#[derive(clap::Args)]
#[command(mut_arg("from", |from| from.conflicts_with_all(["vary", "opening"])))]
pub(crate) struct Args {
    /// name[:key=value,...]
    #[arg(required_unless_present = "from", default_value = "", hide_default_value = true)]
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
    /// End a game as a draw after N actions
    #[arg(long, value_name = "N", value_parser = parse::draw_after())]
    draw_after: Option<usize>,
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
    /// Keep the games in this journal, for replay and the page
    #[arg(long, value_name = "FILE", conflicts_with = "vary")]
    out: Option<PathBuf>,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    time: MoveTimeArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let files = Files::check(&args.csv, &args.svg)?;
    output::check_games(args.out.as_deref(), args.svg.as_deref())?;
    let hidden = [args.out.as_ref(), args.from.from.as_ref()];
    if let [Some(out), Some(from)] = hidden
        && same_file::is_same_file(out, from).unwrap_or(false)
    {
        return Err(Error::usage("--out would replace the games of --from; name another file"));
    }
    let launcher = args.launch.launcher(args.time.limits(), &hidden)?;
    let start = args.from.start(registry, &args.game, &args.players)?;
    let (solutions, seed) = (context.solutions(), OnceCell::new());
    let run_once = |call: &Call, has_stats| {
        let game = match &start {
            Some(start) => start.game.clone(),
            None => registry.build_for_copies(&call.game, call.players.len())?,
        };
        let players = lineup(&game, &seated(&call.players, game.seats()), &solutions, &launcher)?;
        let seed =
            seed.get().copied().map_or_else(|| context.seed().inspect(|&fresh| _ = seed.set(fresh)), Ok)?;
        simulate((game, start.as_ref()), players, (args, context, &launcher), seed, has_stats)
    };
    let players = start.as_ref().map_or(args.players.clone(), |start| start.seated("random", "random"));
    let call = Call { game: args.game.clone(), players };
    let from = start.as_ref().map(|start| format!(" from step {}", start.history.len())).unwrap_or_default();
    let games = if args.games == 1 { "game" } else { "games" };
    let (opening, seats) =
        (opening::describe(args.opening), if args.rotate { "rotated" } else { "as named" });
    let summary = format!("{} {games}{from}{opening}, seats {seats}", args.games);

    let Some(vary) = &args.vary else {
        let run = run_once(&call, args.stats || args.svg.is_some())?;
        let (title, names) =
            (format!("{}: {summary}", run.game), Vec::from_iter(run.players.iter().map(Contender::name)));
        let details =
            run.stats.as_ref().map_or(String::new(), |stats| report::stats_text(stats, &names, args.rotate));
        let exact = if run.shares.iter().all(Share::is_exact) { EXACT } else { "" };
        let drawn = draws::describe(run.json["drawn"].as_u64());
        let text = format!(
            "{title}\n\n{}{drawn}{exact}{details}",
            report::shares_text("player", &names, &run.shares)
        );
        let printed = context.print(&run.json, text);
        let written = run.stats.map_or(Ok(()), |stats| files.write(|_| Ok(stats.to_svg(&title, &names))));
        return Error::first([printed, written, run.kept]);
    };

    let calls = vary.calls(registry, &call, Registry::build_for_copies, |_| false)?;
    let title = format!("{}: {summary}", text::trim(&args.game));
    let run = |call: Call| {
        let Run { game, shares, stats, json, .. } = run_once(&call, args.stats)?;
        // The name of `--vary` stays in the players' names, so that each keeps one column.
        let specs = seated(&args.players, game.seats());
        let names = unique_names(&Vec::from_iter(specs.iter().map(String::as_str)))?;
        Ok((json, move |row: &mut Sweep| {
            match &stats {
                Some(stats) => row.stats(&names, stats),
                None => row.shares(&names, &shares),
            };
            args.draw_after
                .iter()
                .for_each(|_| _ = row.figure("drawn games", "", shares[0].drawn() as f64, None));
        }))
    };
    vary.run(calls, &title, &files, context, run, |_| String::new())
}

fn seated(players: &[String], seats: usize) -> Vec<String> {
    match players {
        [] => vec!["random".into(); seats],
        [only] => match split_label(only) {
            (Some(label), kind) => {
                text::numbered(label, '#').take(seats).map(|name| format!("{name}={kind}")).collect()
            }
            (None, _) => vec![only.clone(); seats],
        },
        _ => players.into(),
    }
}

struct Run {
    game: AnyGame,
    players: Vec<Contender<AnyGame>>,
    shares: Vec<Share>,
    stats: Option<Stats>,
    json: Value,
    /// Whether the games were written to `--out`.
    kept: Result<(), Error>,
}

fn simulate(
    (game, start): (AnyGame, Option<&Start>),
    (players, threads): (Vec<Contender<AnyGame>>, usize),
    (args, context, launcher): (&Args, &Context, &Launcher),
    seed: u64,
    has_stats: bool,
) -> Result<Run, Error> {
    opening::length(&game, Some(args.opening))?;
    let (names, srand) = (Vec::from_iter(players.iter().map(Contender::name)), context.srand());
    let create = |path| Recorder::create(path, "simulate", &game, args.games, seed, &players, launcher);
    let recorder = args.out.as_deref().map(create).transpose()?;
    let (keep, start) =
        (recorder.as_ref().map(Recorder::hook), start.map(|start| game.own_history(&start.history)));
    let results = context.with_workers(args.games, |workers| {
        let mut plan = Simulation::new(game.clone(), args.games)
            .rotate(args.rotate)
            .opening(args.opening)
            .draws(game.draws().with(args.draw_after, Draws::after))
            .workers(workers.at_most(threads));
        plan.hooks = Hooks { keep: keep.as_deref(), start: start.as_deref() };
        if has_stats {
            game.tools().stats(&plan, &players, seed, srand).map(|stats| (stats.players.clone(), Some(stats)))
        } else {
            game.tools().simulate(&plan, &players, seed, srand).map(|shares| (shares, None))
        }
    });
    let kept = recorder.as_ref().map_or(Ok(()), |recorder| recorder.close(args.opening, args.draw_after));
    let (shares, stats) = results.map_err(|failure| explain(failure, &names))?;

    let player = |(name, share)| {
        let mut player = report::share_json(share);
        player["name"] = json!(name);
        player
    };
    let rows: Vec<_> = names.iter().zip(&shares).map(player).collect();
    let is_exact = shares.iter().all(Share::is_exact);
    let mut json = json!({ "game": game.to_string(), "games": args.games, "seed": seed, "rotate": args.rotate, "opening": args.opening, "exact": is_exact, "players": rows });
    args.draw_after.iter().for_each(|_| json["drawn"] = shares[0].drawn().into());
    stats.iter().for_each(|stats| report::add_stats_json(&mut json, stats, &names));
    Ok(Run { game, players, shares, stats, json, kept: kept.map_err(Error::from) })
}

/// Names the player, if one has failed.
fn explain(failure: SimulationError, names: &[&str]) -> Error {
    let PlayError::Player { seat, error } = &failure.error else {
        return Error::failed(format!("{failure}{}", failure.error.advice()));
    };
    let name = names[failure.seating[*seat]];
    Error::failed(format!("in game {}, {name} could not move: {error}", failure.number))
}
