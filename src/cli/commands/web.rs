//! The `web` command.

use std::io::{self, Write};
use std::net::{IpAddr, TcpListener};
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use serde_json::json;

use super::standings::Counting;
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::web::{Export, Site, is_journal, network_address};

const EXPORT_HEADING: &str = "Options for publishing";

/// Play, replay and watch standings in a browser, or publish them as static files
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
    /// Keep the open games in this folder [default: the system's place for a user's state]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// optimal:file=FILE or learned:file=FILE for the page and its hints, or NAME=exec:COMMAND to get a secret link that seats it; it can be repeated
    #[arg(long, value_name = "PLAYER")]
    player: Vec<String>,
    #[command(flatten)]
    counting: Counting,
    /// Write the standings and replays to this folder as static files, and start no server
    #[arg(long, value_name = "DIR", requires = "files", conflicts_with_all = ["port", "bind", "allow_host", "state", "player"], help_heading = EXPORT_HEADING)]
    export: Option<PathBuf>,
    /// How many games to export for each player
    #[arg(long, value_name = "N", default_value = "10", requires = "export", value_parser = Context::count::<usize>(0, 10_000), help_heading = EXPORT_HEADING)]
    games: usize,
    /// Replace the names by numbers, and write the key beside the first FILE
    #[arg(long, requires = "export", help_heading = EXPORT_HEADING)]
    anonymous: bool,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let mut site = registry.0.iter().fold(Site::default(), |site, game| site.game(game.entry.clone()));
    if let Some(seed) = context.seed_only("web")? {
        site = site.seed(seed);
    }
    site = args.allow_host.iter().try_fold(site, |site, name| site.allow_host(name))?;
    let mut programs = Vec::new();
    for spec in &args.player {
        match site.program(spec)? {
            Some(program) => programs.push(program),
            None => site = site.player(spec)?,
        }
    }
    site = with_files(site, args)?;
    if let Some(folder) = &args.export {
        return export(&site, folder, args, context);
    }
    let folder = args.state.clone().map_or_else(usual_state_folder, Ok)?;
    let unfit =
        |error| Error::in_file(&folder, format!("games cannot be kept here ({error}); give another --state"));
    site = site.state(&folder).map_err(unfit)?;
    let refused =
        |error| Error::failed(format!("cannot listen on port {}: {error}; try another --port", args.port));
    let listener = TcpListener::bind((args.bind, args.port)).map_err(refused)?;
    let bound = listener.local_addr()?;
    writeln!(io::stdout(), "The table is at http://{bound}/")?;
    for [name, key] in programs {
        writeln!(io::stdout(), "{name} can be seated from http://{bound}/#/?program={key}")?;
    }
    match network_address(bound) {
        Some(address) if address != bound => note(&format!("Other devices reach it at http://{address}/")),
        None if bound.ip().is_loopback() && args.allow_host.is_empty() => {
            note("Only this computer can reach it. For other devices, add --bind 0.0.0.0");
        }
        _ => {}
    }
    Ok(site.serve(listener)?)
}

fn usual_state_folder() -> Result<PathBuf, Error> {
    let system =
        choose_native_strategy().map_err(|error| Error::failed(format!("{error}; give --state DIR")))?;
    Ok(system.state_dir().unwrap_or_else(|| system.data_dir()).join("tabletop").join("tables"))
}

fn with_files(mut site: Site, args: &Args) -> Result<Site, Error> {
    let mut journals = args.counting.of(&[]);
    let are_one = journals.is_pool || !journals.without.is_empty();
    for path in &args.files {
        let in_file = |error| Error::in_file(path, error);
        if args.export.is_some() {
            path.metadata().map_err(in_file)?;
        }
        match is_journal(path).map_err(in_file)? {
            true if are_one => journals.paths.push(path.clone()),
            _ => site = site.file(path).map_err(in_file)?,
        }
        if !path.exists() {
            note(&format!(
                "{} does not exist yet. The page will show it once its tournament begins.",
                path.display()
            ));
        }
    }
    if are_one && journals.paths.is_empty() {
        return Err(Error::usage("--pool and --without need a journal"));
    }
    if are_one && journals.paths.iter().all(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
        args.counting.review(journals.standings())?;
    }
    Ok(if are_one { site.pool(journals) } else { site })
}

fn export(site: &Site, folder: &Path, args: &Args, context: &Context) -> Result<(), Error> {
    // The folder beside the site may be public too, but a journal's is private already.
    let mut keys = args.files.iter().filter(|_| args.anonymous).map(|file| file.with_extension("key.csv"));
    let key = keys.clone().find(|key| key.exists()).or_else(|| keys.next());
    let replays = site.export(&Export { folder, games: args.games, key: key.clone() })?;
    let page = folder.join("index.html");
    let mut text = format!("The site is at {}. It has {replays} replays.\n", page.display());
    text.extend(
        key.iter().map(|key| format!("The key to the names is in {}. Do not publish that.\n", key.display())),
    );
    let [page, key] = [Some(page), key].map(|path| path.map(|path| path.display().to_string()));
    context.print(&json!({ "page": page, "replays": replays, "key": key }), text)
}
