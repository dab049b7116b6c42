//! The `web` command.

use std::io::{self, Write};
use std::net::{IpAddr, TcpListener};
use std::path::PathBuf;

use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::web::{Site, network_address};

/// Play, replay and watch standings in a browser
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Records and journals to show
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "P", default_value = "8080", value_parser = Context::count::<u16>(0, u16::MAX.into()))]
    port: u16,
    /// The address to listen on; anybody who can reach it can play, and see the files
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Also answer to this name, as for teacher.local or a proxy; it can be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// optimal:file=FILE or learned:file=FILE, from which that player and hints then answer in the page; it can be repeated
    #[arg(long, value_name = "PLAYER")]
    player: Vec<String>,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let mut site = registry.0.iter().fold(Site::default(), |site, game| site.game(game.entry.clone()));
    if let Some(seed) = context.seed_only("web")? {
        site = site.seed(seed);
    }
    site = args.allow_host.iter().try_fold(site, |site, name| site.allow_host(name))?;
    site = args.player.iter().try_fold(site, |site, spec| site.player(spec))?;
    for path in &args.files {
        site = site.file(path).map_err(|error| Error::in_file(path, error))?;
    }
    let refused =
        |error| Error::failed(format!("cannot listen on port {}: {error}; try another --port", args.port));
    let listener = TcpListener::bind((args.bind, args.port)).map_err(refused)?;
    let bound = listener.local_addr()?;
    writeln!(io::stdout(), "The table is at http://{bound}/")?;
    match network_address(bound) {
        Some(address) if address != bound => note(&format!("Other devices reach it at http://{address}/")),
        None if bound.ip().is_loopback() && args.allow_host.is_empty() => {
            note("Only this computer can reach it. For other devices, add --bind 0.0.0.0");
        }
        _ => {}
    }
    Ok(site.serve(listener)?)
}
