//! The `standings` command.

use std::path::PathBuf;

use crate::arena::Standings;
use crate::cli::context::note;
use crate::cli::{Context, Error};

/// Show the table of a journal, or of its shards together
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Journals of one tournament
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the table as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<(), Error> {
    let standings = Standings::read(&args.files)?;
    standings.warnings().iter().for_each(|warning| note(&format!("warning: {warning}")));
    print(&standings, args.csv, context)
}

pub(crate) fn print(standings: &Standings, csv: bool, context: &Context) -> Result<(), Error> {
    context.print(standings, if csv { standings.to_csv() } else { standings.to_string() })
}
