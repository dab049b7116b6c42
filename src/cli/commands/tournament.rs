//! The `tournament` command.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::standings::Format;
use crate::arena::{MAX_ENTRANTS, MAX_GAMES, MAX_SHARDS, Protocol, ShardFolder, Tokens, Tournament};
use crate::cli::outside::{ClassArgs, LaunchArgs, ListenArgs, OUTSIDE_HEADING, REMOTE_HEADING, TimeArgs};
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::with::With;
use crate::cli::{Context, Error, parse, slurm};
use crate::text;

const CLUSTER_HEADING: &str = "Options for several machines";

/// Hold a tournament; the same command resumes it, and another --games extends or shortens it
#[derive(clap::Args)]
#[command(mut_group("listeners", |group| group.requires("remote")))]
pub(crate) struct Args {
    /// name[:key=value,...]
    game: String,
    /// [label=]kind[:options], for each entrant who is not remote
    players: Vec<String>,
    /// How many games in all
    #[arg(long, value_name = "N", value_parser = Context::count::<u64>(1, MAX_GAMES))]
    games: u64,
    /// The journal, to which each finished game is appended
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many seats each game has [default: 2, or the nearest that the game allows]
    #[arg(long, value_name = "K", value_parser = Context::count::<usize>(1, MAX_ENTRANTS as u64))]
    table: Option<usize>,
    /// Have one of these players in every game, as for late or mended entrants; see `standings --pool`; it can be repeated
    #[arg(long, value_name = "NAME[,NAME...]")]
    gauntlet: Vec<String>,
    /// Begin each game with N random actions [default: enough for variety in a game with neither chance nor secrets, or else 0]
    #[arg(long, value_name = "N", value_parser = parse::opening())]
    opening: Option<usize>,
    /// End a game as a draw after N actions
    #[arg(long, value_name = "N", value_parser = parse::draw_after())]
    draw_after: Option<usize>,
    #[command(flatten)]
    class: ClassArgs,
    #[command(flatten)]
    times: TimeArgs,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    listeners: ListenArgs,
    /// Wait for N remote players
    #[arg(long, value_name = "N", requires = "listeners", value_parser = Context::count::<usize>(1, MAX_ENTRANTS as u64), help_heading = REMOTE_HEADING)]
    remote: Option<usize>,
    /// Start after this long with the players who have connected [default: wait for all]
    #[arg(long, value_name = "TIME", requires = "remote", value_parser = parse::duration, help_heading = REMOTE_HEADING)]
    wait: Option<Duration>,
    /// How long, in all, one remote player is waited for, even in mid-game [default: 5s, and only between games]
    #[arg(long, value_name = "TIME", value_parser = parse::duration, help_heading = REMOTE_HEADING)]
    rejoin_time: Option<Duration>,
    /// Forfeit the games of players who stay away or no longer start [default: they stay unplayed]
    #[arg(long, help_heading = OUTSIDE_HEADING)]
    forfeit_absent: bool,
    /// Require a token of JSON players; FILE is a table with the columns `name` and `token`
    #[arg(long, value_name = "FILE", requires = "listen", help_heading = REMOTE_HEADING)]
    tokens: Option<PathBuf>,
    /// Play only part I of N, counting from 1; needs --seed
    #[arg(long, value_name = "I/N", value_parser = parse::shard, help_heading = CLUSTER_HEADING)]
    shard: Option<(u64, u64)>,
    /// Play it as a Slurm job array of N shards, and wait for them
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "listeners", "remote"], value_parser = Context::count::<u64>(1, MAX_SHARDS), help_heading = CLUSTER_HEADING)]
    slurm: Option<u64>,
    /// Pass this on to sbatch, as in --sbatch --time=2:00:00; it can be repeated
    #[arg(long, value_name = "ARG", requires = "slurm", allow_hyphen_values = true, help_heading = CLUSTER_HEADING)]
    sbatch: Vec<String>,
    /// Run N games at once, with all their exec: players thinking [default: as many think as there are threads]
    #[arg(long, value_name = "N", value_parser = Context::count::<usize>(1, 10_000), help_heading = OUTSIDE_HEADING)]
    at_once: Option<usize>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let game = registry.build(&args.game, args.table.unwrap_or(0))?;
    let (seed, (shard, shards)) = (context.seed_only("tournament")?, args.shard.unwrap_or((1, 1)));
    if seed.is_none() && args.shard.is_some() {
        return Err(Error::usage("--shard needs --seed, the same for every shard"));
    }
    let entrants = game.lineup(&args.players, &context.solutions())?;
    let shard_folder = ShardFolder::beside(&args.out, shards).path;
    if args.slurm.is_none() && shard_folder.exists() {
        let folder = shard_folder.display();
        note(&format!(
            "warning: only --slurm gathers the games in {folder}, and tasks may still be adding to them"
        ));
    }
    let limits = args.times.limits();
    let mut tournament = Tournament::for_any(game, entrants, args.games)
        .shard(shard, shards)
        .news(note)
        .sandbox(args.launch.sandbox(&[Some(&shard_folder), args.tokens.as_ref()]))
        .with(seed, Tournament::seed)
        .with(args.class.class(), Tournament::class)
        .with(args.opening, Tournament::opening)
        .with(args.draw_after, Tournament::draw_after)
        .with(limits.move_time, Tournament::move_time)
        .with(limits.bank, Tournament::bank)
        .with(limits.hello_time, Tournament::hello_time)
        .with(args.remote, Tournament::remote)
        .with(args.wait, Tournament::wait)
        .with(args.rejoin_time, Tournament::rejoin_time)
        .with(args.forfeit_absent.then_some(()), |tournament, ()| tournament.forfeit_absent())
        .with(args.at_once, Tournament::at_once)
        .with(args.launch.logs.as_ref(), Tournament::logs)
        .with(args.tokens.as_deref().map(read_tokens).transpose()?, Tournament::tokens);
    tournament = args.gauntlet.iter().map(String::as_str).fold(tournament, Tournament::gauntlet);
    for (listener, protocol) in args.listeners.bind(registry, &args.game)? {
        tournament = match protocol {
            Protocol::Json => tournament.listen(listener),
            Protocol::Dialect(dialect) => tournament.listen_in(dialect, listener),
        };
    }
    allow_many_players();
    let games = (args.games + shards - shard) / shards;
    let standings = context.with_workers(games, |workers| match args.slurm {
        Some(shards) => slurm::run(tournament, games, workers, &args.out, shards, &args.sbatch),
        None => Ok(tournament.workers(workers).run(&args.out)?),
    })?;
    args.format.print(&standings, context)
}

/// Each program needs three descriptors, and the usual soft limit of 1,024 is too low for a large class.
fn allow_many_players() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let wanted = maximum.unwrap_or(u64::MAX).min(8 * MAX_ENTRANTS as u64);
        let current = current.map(|current| current.max(wanted));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

fn read_tokens(path: &Path) -> Result<Tokens, Error> {
    let file = BufReader::new(File::open(path).map_err(|error| Error::in_file(path, error))?);
    let tokens = Tokens::read(file).map_err(|error| Error::in_file(path, error))?;
    let (count, names) = (tokens.names().len(), text::shorten(&text::joined(tokens.names(), "; "), 200));
    note(&format!("read the tokens of {count} {}: {names}", if count == 1 { "player" } else { "players" }));
    Ok(tokens)
}
