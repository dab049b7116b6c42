//! The `replay` command.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::path::PathBuf;

use crate::Record;
use crate::arena::{self, Reader};
use crate::cli::narrator::Narrator;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::narration::Narration;

/// Check a record against the rules, and narrate it
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A record, or a tournament's journal
    file: PathBuf,
    /// Which game of a journal, counting from 1
    #[arg(long, value_name = "I", value_parser = Context::count::<u64>(1, u64::MAX))]
    game: Option<u64>,
    /// Show the position after every action, as the next mover sees it
    #[arg(long)]
    positions: bool,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let path = &args.file;
    let in_file = |error: io::Error| Error::in_file(path, error);
    let is_journal = arena::is_journal(path).map_err(in_file)?;
    let record = match (is_journal, args.game) {
        (true, Some(number)) => arena::read_game(path, number)?,
        (true, None) if path.metadata().map_err(in_file)?.len() > 8 => {
            let advice = "is a tournament's journal; pick one of its games, as in --game 1";
            return Err(Error::usage(format!("{} {advice}", path.display())));
        }
        _ => Record::read(BufReader::new(File::open(path).map_err(in_file)?))
            .map_err(|error| Error::in_file(path, error))?,
    };
    if args.game.is_some_and(|number| number != record.number().unwrap_or(1)) {
        return Err(Error::usage(format!("{} holds only one game; leave out --game", path.display())));
    }
    let entry = &registry.find(record.game()).map_err(|error| Error::in_file(path, error))?.entry;
    let settings = if is_journal { Reader::open(path)?.settings } else { None };
    let (record, scoring) = (&record, settings.map(|settings| settings.scoring()));

    // The whole record is checked before any of it is printed, so a closed pipe cannot hide an error.
    let refuse = |error| Error::in_file(&args.file, error);
    entry.replay(record, &mut |_| {}).map_err(refuse)?;
    if context.is_json() {
        return context.print(&record.body, "");
    }

    let names = record.names();
    // The file holds every secret, so the narration hides none.
    let mut narrator = Narrator::new(
        Box::new(BufWriter::new(io::stdout())),
        &names,
        Narration::of_everything(names.len()),
        args.positions,
    );
    let table = entry.replay(record, &mut |table| {
        narrator.observe(table);
        for foul in record.describe_fouls(table.steps(), &names, |foul| &foul.reason) {
            narrator.say(&foul);
        }
    });
    let table = table.map_err(refuse)?;
    narrator.conclude(&table, 0, table.outcome().map(|outcome| record.verdict(outcome, scoring, &names)));
    Ok(narrator.finish()?)
}
