//! The `join` command.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::Duration;

use crate::arena::{Guest, TimeLimits, tune_socket};
use crate::cli::outside::LaunchArgs;
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, parse};

/// Play for another host, over TCP or standard input and output
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]; the host's options win, but giving them here lets `optimal` solve beforehand
    game: String,
    /// [name=]kind[:options]
    player: String,
    /// The host, as HOST:PORT or a bare port on this machine
    #[arg(long, value_name = "ADDR", value_parser = parse::address)]
    host: Option<SocketAddr>,
    /// The token that the host gave you
    #[arg(long, value_name = "T", conflicts_with = "xml")]
    token: Option<String>,
    /// Speak the game's XML protocol, not JSON Lines
    #[arg(long)]
    xml: bool,
    #[command(flatten)]
    launch: LaunchArgs,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    context.seed_only("join")?;
    let game = registry.build(&args.game, 0)?;
    let dialect = args.xml.then(|| registry.xml(&args.game)).transpose()?;
    // The player is made before connecting: making it may fail, or take longer than the host's hello time.
    let launcher = args.launch.launcher(TimeLimits::default(), &[])?;
    let guest = Guest::from_spec((registry.find(&args.game)?.entry.clone(), game), &args.player, launcher)?
        .seed(context.seed()?)
        .news(note);
    let (input, output): (Box<dyn BufRead>, Box<dyn Write>) = match args.host {
        Some(address) => {
            let stream = connect(address)
                .map_err(|error| Error::failed(format!("cannot reach {address}: {error}")))?;
            tune_socket(&stream)?;
            (Box::new(BufReader::new(stream.try_clone()?)), Box::new(stream))
        }
        None => (Box::new(io::stdin().lock()), Box::new(io::stdout())),
    };
    Ok(match dialect {
        Some(dialect) => guest.visit_in(&*dialect, input, output),
        None => guest.visit(args.token.as_deref(), input, output),
    }?)
}

/// A script may start the host and its players together, so a refused connection is retried for 3 s.
fn connect(address: SocketAddr) -> io::Result<TcpStream> {
    let mut tries = 0;
    loop {
        match TcpStream::connect_timeout(&address, Duration::from_secs(10)) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused && tries < 60 => tries += 1,
            result => return result,
        }
        thread::sleep(Duration::from_millis(50));
    }
}
