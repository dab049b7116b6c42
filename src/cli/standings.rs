use std::path::PathBuf;

use super::context::note;
use super::{Context, Error};
use crate::arena::Standings;

/// Show the table of a journal, or of its shards together
#[derive(clap::Args)]
pub(super) struct Args {
    /// Journals of one tournament
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<(), Error> {
    let standings = Standings::read(&args.files)?;
    standings.warnings().iter().for_each(|warning| note(&format!("warning: {warning}")));
    print(&standings, args.csv, context)
}

pub(super) fn print(standings: &Standings, csv: bool, context: &Context) -> Result<(), Error> {
    context.print(standings, if csv { standings.to_csv() } else { standings.to_string() })
}
