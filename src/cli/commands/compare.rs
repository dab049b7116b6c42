//! The `compare` command.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::analysis::simulation::certainty::EXACT;
use crate::analysis::{Comparison, ComparisonError, ComparisonVerdict, Decision, Difference};
use crate::arena::Recorder;
use crate::cli::outside::{LaunchArgs, TimeArgs, lineup};
use crate::cli::registry::Registry;
use crate::cli::with::With;
use crate::cli::{Context, Error, output, parse};
use crate::players::Contender;
use crate::teams::Teams;
use crate::{Draws, Game, draws, opening, text};

/// Say whether one player is better than another, and stop as soon as that is known
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    game: String,
    /// The player to judge: [label=]kind[:options]
    a: String,
    /// The player to judge it against
    b: String,
    /// The players in any other seats
    others: Vec<String>,
    /// Stop at `level` once the difference is known to be within X: in share or, in a game for scores, in score
    #[arg(long, value_name = "X", default_value_t = 0.01, value_parser = parse::not_negative)]
    margin: f64,
    /// The most games to play
    #[arg(long, value_name = "N", default_value = "1000000", value_parser = Context::count::<u64>(1, 1_000_000_000_000))]
    games: u64,
    /// Begin each game with N random actions [default: enough for variety in a game with neither chance nor secrets, or else 0]
    #[arg(long, value_name = "N", value_parser = parse::opening())]
    opening: Option<usize>,
    /// End a game as a draw after N actions
    #[arg(long, value_name = "N", value_parser = parse::draw_after())]
    draw_after: Option<usize>,
    /// Keep the games in this journal, for replay and the page
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    times: TimeArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let specs: Vec<_> = [&args.a, &args.b].into_iter().chain(&args.others).collect();
    let game = match registry.build(&args.game, 0) {
        Ok(game) if !Teams::of(&game).has_rivals(game.seats()) && args.others.is_empty() => game,
        Ok(game) if game.seats() > specs.len() => {
            let (name, seats) = (game.name(), game.seats());
            let problem =
                format!("{name} has {seats} seats; name a player for each of the others too, such as random");
            return Err(Error::usage(problem));
        }
        Ok(_) => registry.build(&args.game, specs.len())?,
        Err(error) => registry.build(&args.game, specs.len()).map_err(|_| error)?,
    };
    context.seed_only("compare")?;
    output::check_games(args.out.as_deref(), None)?;
    let launcher = args.launch.launcher(args.times.limits(), &[args.out.as_ref()])?;
    let (players, threads) = lineup(&game, &specs, &context.solutions(), &launcher)?;

    let plan = || {
        Comparison::new(game.clone())
            .margin(args.margin)
            .max_games(args.games)
            .with(game.score_range().map(|[low, high]| low..=high), Comparison::score_range)
            .draws(game.draws().with(args.draw_after, Draws::after))
            .with(args.opening, Comparison::opening)
    };
    let explain = |error| match error {
        ComparisonError::Game(failure) => Error::failed(format!("{failure}{}", failure.error.advice())),
        error @ ComparisonError::TooFewGames(_) => Error::usage(format!("{error}; raise --games")),
        ComparisonError::Players(_) => Error::usage(format!(
            "all the seats of {} are partners, so a table of one player is compared with a table of another; name only those two",
            game.name()
        )),
        error => Error::usage(error),
    };
    let opening = plan().check(players.len()).map_err(explain)?;

    let seed = context.seed()?;
    let create = |path| Recorder::create(path, "compare", &game, args.games, seed, &players, &launcher);
    let recorder = args.out.as_deref().map(create).transpose()?;
    let keep = recorder.as_ref().map(Recorder::hook);
    let decision = context.with_workers(args.games, |workers| {
        let mut plan = plan().opening(opening).workers(workers.at_most(threads));
        plan.hooks.keep = keep.as_deref();
        game.tools().compare(&plan, &players, seed)
    });
    let kept = recorder.as_ref().map_or(Ok(()), |recorder| recorder.close(opening, args.draw_after));
    let decision = decision.map_err(explain)?;

    let names = Vec::from_iter(players.iter().map(Contender::name));
    let player = |(index, name)| {
        let fouls = decision.fouls.iter().filter(|fouls| fouls.player == index);
        let by_kind: BTreeMap<_, _> = fouls.map(|fouls| (fouls.kind, fouls.games)).collect();
        json!({ "name": name, "fouls": by_kind.values().sum::<u64>(), "fouls_by_kind": by_kind })
    };
    let mut json = json!({
        "game": game.to_string(),
        "seed": seed,
        "margin": args.margin,
        "verdict": decision.verdict.to_string(),
        "difference": decision.share.mean,
        "ci95": decision.share.interval,
        "games": decision.games,
        "opening": decision.opening,
        "exact": decision.is_exact,
        "players": names.iter().enumerate().map(player).collect::<Vec<_>>(),
    });
    if let Some(score) = decision.score {
        (json["score_difference"], json["score_ci95"]) =
            (json!(score.mean), json!(score.interval[0].is_finite().then_some(score.interval)));
    }
    let drawn = args.draw_after.map(|_| decision.drawn);
    drawn.iter().for_each(|&drawn| json["drawn"] = drawn.into());
    let (opening, verdict) = (opening::describe(decision.opening), describe(&decision, &names, args.margin));
    let text = format!("{game}: {} games{opening}\n\n{verdict}{}", decision.games, draws::describe(drawn));
    Error::first([context.print(&json, text), kept.map_err(Error::from)])
}

fn describe(decision: &Decision, names: &[&str], margin: f64) -> String {
    let (a, b, unit) = (names[0], names[1], if decision.score.is_some() { "score" } else { "share" });
    let is_unbounded = decision.score.is_some_and(|score| score.interval[0].is_infinite());
    let undecided = format!("It is undecided whether {a} is better than {b}");
    let mut text = match decision.verdict {
        ComparisonVerdict::Level => format!("{a} is level with {b}: their {unit}s are within {margin}.\n"),
        ComparisonVerdict::Undecided if is_unbounded => format!(
            "{undecided}, since a rare score could still be large; raise --games, or declare the entry's `score_range`.\n"
        ),
        ComparisonVerdict::Undecided => format!("{undecided}; raise --games, or --margin.\n"),
        verdict => format!("{a} is {verdict} than {b}.\n"),
    };
    for (unit, difference) in
        [("score", decision.score), ("share", Some(decision.share).filter(|_| !decision.has_idle_shares))]
    {
        if let Some(Difference { mean, interval: [low, high] }) = difference {
            let interval = format!(", with a 95% interval of {low:+.4} to {high:+.4}");
            let interval = if low.is_finite() && !decision.is_exact { &interval } else { "" };
            text += &format!("The difference in {unit} is {mean:+.4}{interval}.\n");
        }
    }
    if decision.is_exact {
        text += EXACT;
    }
    for fouls in &decision.fouls {
        let (name, reason) = (names[fouls.player], text::quote(&fouls.first_reason));
        let fouled = format!("{name} fouled ({}) in {} of the games", fouls.kind, fouls.games);
        text += &format!("{fouled}, and lost them. The first time, {reason}\n");
    }
    text
}
