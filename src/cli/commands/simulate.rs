use std::time::Duration;

use serde_json::json;

use crate::analysis::{Share, Simulation, SimulationError};
use crate::arena::Outsider;
use crate::cli::registry::Shelved;
use crate::cli::{Context, Error, parse};
use crate::dice::Glibc;
use crate::players::{Kind, Random, Roster};
use crate::{PlayError, Playable, Player};

/// Play many games at one table, and count the wins
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    pub(crate) game: String,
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
}

pub(crate) fn run<G: Playable>(game: &Shelved<G>, args: &Args, context: &Context) -> Result<(), Error> {
    let setup = game.setup(&args.game, args.players.len())?;
    let (roster, seats) = (Roster::new(&setup), setup.game.seats());
    let lineup = if args.players.is_empty() {
        roster.lineup(vec!["random"; seats])
    } else {
        roster.lineup(&args.players)
    }?;
    let seat_all = || lineup.iter().map(|contender| Outsider::or_built_in(&setup, contender, args.move_time));
    seat_all().try_for_each(|player| player.map(drop))?;

    let seed = context.seed()?;
    let shares = context.with_workers(args.games, |workers| {
        // A program may remember its games, so which of them it plays must not depend on the threads.
        let has_program = lineup.iter().any(|contender| matches!(contender.kind, Kind::Exec(_)));
        let workers = if has_program { workers.at_most(1) } else { workers };
        let simulation = Simulation::new(setup.game.clone(), args.games).rotate(args.rotate).workers(workers);
        if lineup.iter().all(|contender| matches!(contender.kind, Kind::Random)) {
            // The same games, with the players' type known and their calls inlined.
            play(&simulation, seed, context.srand(), || vec![Random; seats])
        } else {
            play(&simulation, seed, context.srand(), || seat_all().flatten().collect())
        }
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
    let width = results().map(|(name, _)| name.chars().count()).fold(6, usize::max);
    let seating = if args.rotate { "rotated" } else { "as named" };
    let mut text = format!(
        "{setup}: {} games, seats {seating}\n\n{:width$}  share   95% interval\n",
        args.games, "player"
    );
    for (name, share) in results() {
        let [low, high] = share.interval();
        text += &format!("{name:width$}  {:.4}  {low:.4} to {high:.4}\n", share.mean());
    }
    let players: Vec<_> = results()
        .map(|(name, share)| json!({ "name": name, "share": share.mean(), "ci95": share.interval() }))
        .collect();
    context.print(&json!({ "game": setup.to_string(), "games": args.games, "seed": seed, "rotate": args.rotate, "players": players }), text)
}

fn play<G: Playable, P: Player<G>>(
    simulation: &Simulation<'_, G>,
    seed: u64,
    srand: Option<u32>,
    players: impl Fn() -> Vec<P> + Sync,
) -> Result<Vec<Share>, SimulationError> {
    match srand {
        Some(srand) => simulation.run_with_dice(Glibc::new(srand), seed, &mut players()),
        None => simulation.run(seed, players),
    }
}
