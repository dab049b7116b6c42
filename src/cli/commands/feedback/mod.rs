//! The `feedback` command.

mod choice;
mod report;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::standings::Counting;
use crate::arena::{logs, private};
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::players::shown;
use crate::text;
use choice::Choice;

/// Write a private folder for each player: its results, its fouls, some games that it lost, and its logs
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Journals of one tournament or, under --pool, of one game
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A new or empty folder, in which the players' folders go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The tournament's folder of logs, from which each player gets its own
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
    /// How many lost games each player gets
    #[arg(long, value_name = "N", default_value = "3", value_parser = Context::count::<usize>(0, 1000))]
    games: usize,
    #[command(flatten)]
    counting: Counting,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    if fs::read_dir(&args.out).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::in_file(&args.out, "it is not empty; remove it, or name a new folder"));
    }
    args.logs
        .iter()
        .try_for_each(|logs| fs::read_dir(logs).map(drop).map_err(|error| Error::in_file(logs, error)))?;
    let mut choices = HashMap::<String, Choice>::new();
    let standings = args.counting.review(args.counting.of(&args.files).read(&mut |counted| {
        let players = &counted.game.players;
        let mut seats = (0..players.len()).filter(|&seat| !players[..seat].contains(&players[seat]));
        seats.try_for_each(|seat| {
            choices.entry(shown(&players[seat])).or_default().offer(&counted, seat, args.games)
        })
    }))?;
    let entry = &registry.find(&standings.game).map_err(|error| Error::in_file(&args.files[0], error))?.entry;

    let (mut taken, mut rows) = (HashSet::new(), Vec::new());
    for row in &standings.players {
        // Some file systems ignore letter case.
        let name = text::numbered(&file_name(&row.name), '-').find(|name| taken.insert(name.to_lowercase()));
        let (folder, choice) =
            (args.out.join(name.unwrap_or_default()), choices.remove(&row.name).unwrap_or_default());
        let logs =
            args.logs.iter().map(|logs| Ok((logs, logs::files_of(logs, &row.name)?))).next().transpose();
        let logs =
            logs.map_err(|error: io::Error| Error::failed(error))?.filter(|(_, files)| !files.is_empty());
        let report = report::write(entry, &standings, row, &choice, logs.is_some()).map_err(Error::failed)?;
        let write_all = || {
            write(&folder.join("report.txt"), report.as_bytes())?;
            choice
                .games()
                .try_for_each(|game| write(&folder.join(&game.file), game.record.to_json().as_bytes()))?;
            let mut files = logs.iter().flat_map(|(from, files)| files.iter().map(move |file| (from, file)));
            files.try_for_each(|(from, file)| {
                write(
                    &folder.join("logs").join(file.strip_prefix(from).map_err(io::Error::other)?),
                    &fs::read(file)?,
                )
            })
        };
        write_all().map_err(|error| Error::in_file(&folder, error))?;
        rows.push(json!({ "name": row.name, "folder": folder.display().to_string() }));
    }
    let text = format!("{} has a folder for each of the {} players.\n", args.out.display(), rows.len());
    context.print(&json!({ "players": rows }), text)
}

/// A name as near to the player's as any system allows for a folder.
fn file_name(player: &str) -> String {
    let safe =
        player.trim_matches([' ', '.']).chars().map(|c| if r#"/\:*?"<>|"#.contains(c) { '_' } else { c });
    let mut name = String::from_iter(safe);
    while name.len() > 240 {
        name.pop();
    }
    if name.is_empty() { "_".into() } else { name }
}

fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), private::create_folder)?;
    private::file().write(true).truncate(true).open(path)?.write_all(content)
}
