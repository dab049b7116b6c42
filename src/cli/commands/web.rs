//! The `web` command.

use std::io::{self, Write};
use std::net::{IpAddr, TcpListener};
use std::path::PathBuf;

use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::web::Site;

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
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let mut site = registry.0.iter().fold(Site::default(), |site, game| site.any_game(game.entry.clone()));
    if let Some(seed) = context.seed_only("web")? {
        site = site.seed(seed);
    }
    for path in &args.files {
        site = site.file(path).map_err(|error| Error::in_file(path, error))?;
    }
    let refused =
        |error| Error::failed(format!("cannot listen on port {}: {error}; try another --port", args.port));
    let listener = TcpListener::bind((args.bind, args.port)).map_err(refused)?;
    writeln!(io::stdout(), "The table is at http://{}/", listener.local_addr()?)?;
    Ok(site.serve(listener)?)
}
