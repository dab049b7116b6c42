//! The `replay` command.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Table;
use crate::arena::{self, Reader, logs};
use crate::cli::narrator::Narrator;
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, recorded};
use crate::dice::Script;
use crate::erased::AnyGame;
use crate::narration::Narration;
use crate::record::Body;

/// Check a record against the rules, and narrate it
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A record, or a journal
    file: PathBuf,
    /// Which game of a journal, counting from 1
    #[arg(long, value_name = "I", value_parser = Context::count::<u64>(1, u64::MAX))]
    game: Option<u64>,
    /// Show the position after every action, as the next mover sees it
    #[arg(long)]
    positions: bool,
    /// Show what each program printed to standard error at each move, from the --logs of the run that played the game
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Replayed<'a> {
    #[serde(flatten)]
    record: &'a Body,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    printed: Option<Vec<Value>>,
}

/// A position as the mover sees it or, at the end, as the first seat does.
fn position(table: &Table<AnyGame, Script>, names: &[String]) -> Value {
    let (mover, view) = (table.mover(), table.view(table.mover().unwrap_or(0)));
    let text = table.game().show(&view, names);
    json!({ "step": table.steps(), "mover": mover, "view": view, "legal": table.legal_actions(), "text": text })
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let (path, record) = (&args.file, recorded::read(&args.file, args.game)?);
    let entry = &registry.find(record.game()).map_err(|error| Error::in_file(path, error))?.entry;
    let settings = if arena::is_journal(path).unwrap_or(false) { Reader::open(path)?.settings } else { None };
    let (record, scoring) = (&record, settings.map(|settings| settings.scoring()));

    // The whole record is checked before any of it is printed, so a closed pipe cannot hide an error.
    let refuse = |error| Error::in_file(&args.file, error);
    entry.replay(record, &mut |_| {}).map_err(refuse)?;
    let printed = args.logs.as_ref().map(|folder| logs::printed(folder, record)).transpose()?;
    if printed.as_ref().is_some_and(|printed| printed.is_empty()) {
        note("note: the logs have no standard error from this game");
    }
    let (names, printed) = (record.names(), printed.unwrap_or_default());
    if context.is_json() {
        let (mut positions, mut lines) = (Vec::new(), Vec::new());
        entry
            .replay(record, &mut |table| positions.extend(args.positions.then(|| position(table, &names))))
            .map_err(refuse)?;
        for (step, printed) in &printed {
            lines.extend(
                printed.iter().map(|[player, line]| json!({ "step": step, "player": player, "line": line })),
            );
        }
        let (positions, printed) = (args.positions.then_some(positions), args.logs.as_ref().and(Some(lines)));
        return context.print(&Replayed { record: &record.body, positions, printed }, "");
    }

    // The file holds every secret, so the narration hides none.
    let mut narrator = Narrator::new(
        Box::new(BufWriter::new(io::stdout())),
        &names,
        Narration::of_everything(names.len()),
        args.positions,
    );
    let table = entry.replay(record, &mut |table| {
        narrator.observe(table);
        for [player, line] in printed.get(&table.steps()).into_iter().flatten() {
            narrator.say(&format!("    step {}, {player} printed: {line}", table.steps()));
        }
        for foul in record.describe_incidents(table.steps(), &names, |foul| &foul.reason) {
            narrator.say(&foul);
        }
    });
    let table = table.map_err(refuse)?;
    narrator.conclude(&table, None, table.outcome().map(|outcome| record.verdict(outcome, scoring, &names)));
    Ok(narrator.finish()?)
}
