//! The `tournament` command.

use std::fs::File;
use std::io::BufReader;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::standings;
use crate::arena::{MAX_ENTRANTS, MAX_GAMES, Protocol, TimeLimits, Tokens, TournamentConfig};
use crate::cli::context::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, parse};

/// Hold a tournament; the same command resumes it
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("listeners").multiple(true).requires("remote"))]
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
    /// How many seats each game has [default: 2]
    #[arg(long, value_name = "K", value_parser = Context::count::<usize>(1, MAX_ENTRANTS as u64))]
    table: Option<usize>,
    /// How long an outside player has for a move
    #[arg(long, value_name = "TIME", default_value = "500ms", value_parser = parse::duration)]
    move_time: Duration,
    /// How long an outside player has to start and give its name
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse::duration)]
    hello_time: Duration,
    /// Listen for JSON players at ADDR; a bare port is on loopback
    #[arg(long, value_name = "ADDR", group = "listeners", value_parser = parse::address)]
    listen: Option<SocketAddr>,
    /// Listen for XML players at ADDR; a bare port is on loopback
    #[arg(long, value_name = "ADDR", group = "listeners", value_parser = parse::address)]
    listen_xml: Option<SocketAddr>,
    /// Wait for N remote players
    #[arg(long, value_name = "N", requires = "listeners", value_parser = Context::count::<usize>(1, MAX_ENTRANTS as u64))]
    remote: Option<usize>,
    /// Start after this long with the players who have connected [default: wait for all]
    #[arg(long, value_name = "TIME", requires = "remote", value_parser = parse::duration)]
    wait: Option<Duration>,
    /// How long, in all, tables wait for one remote player to come back
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = parse::duration)]
    rejoin_time: Duration,
    /// Require a token of JSON players; each line of FILE has a name and then a token
    #[arg(long, value_name = "FILE", requires = "listen")]
    tokens: Option<PathBuf>,
    /// Play only part I of N, counting from 1; needs --seed
    #[arg(long, value_name = "I/N", value_parser = parse::shard)]
    shard: Option<(u64, u64)>,
    /// Run at most N games at once, to leave exec: players enough of the machine
    #[arg(long, value_name = "N", value_parser = Context::count::<usize>(1, 10_000))]
    at_once: Option<usize>,
    /// Print the standings as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let game = registry.build(&args.game, args.table.unwrap_or(0))?;
    let (shard, shards) = args.shard.unwrap_or((1, 1));
    let entrants = game.lineup(&args.players)?;
    let mut config = TournamentConfig {
        seed: context.seed_only("tournament")?,
        shard: [shard, shards],
        limits: TimeLimits { move_time: args.move_time, hello_time: args.hello_time },
        remote: args.remote.unwrap_or(0),
        wait: args.wait,
        rejoin_time: args.rejoin_time,
        max_tables: args.at_once.unwrap_or(usize::MAX),
        log: Arc::new(note),
        ..TournamentConfig::new(game, entrants, args.games)
    };
    if config.seed.is_none() && args.shard.is_some() {
        return Err(Error::usage("--shard needs --seed, the same for every shard"));
    }
    if let Some(path) = &args.tokens {
        let file = BufReader::new(File::open(path).map_err(|error| Error::in_file(path, error))?);
        config.tokens = Some(Tokens::read(file).map_err(|error| Error::in_file(path, error))?);
    }
    if let Some(address) = args.listen_xml {
        let protocol = Protocol::Dialect(registry.xml(&args.game)?);
        config.listeners.push((bind(address, "XML")?, protocol));
    }
    if let Some(address) = args.listen {
        config.listeners.push((bind(address, "JSON")?, Protocol::Json));
    }
    let games = (args.games + shards - shard) / shards;
    let standings =
        context.with_workers(games, |workers| TournamentConfig { workers, ..config }.run(&args.out))?;
    standings::print(&standings, args.csv, context)
}

fn bind(address: SocketAddr, protocol: &str) -> Result<TcpListener, Error> {
    let listener = TcpListener::bind(address)
        .map_err(|error| Error::failed(format!("cannot listen on {address}: {error}")))?;
    note(&format!("listening for {protocol} players on {}", listener.local_addr()?));
    Ok(listener)
}
