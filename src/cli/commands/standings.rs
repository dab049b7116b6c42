//! The `standings` command.

use std::path::PathBuf;

use crate::arena::{JournalError, Standings};
use crate::cli::progress::note;
use crate::cli::{Context, Error};

/// Show the table of a journal, or of its shards together
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Journals of one tournament or, under --pool, of one game
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Rate journals of one game together, whatever their seeds and players
    #[arg(long)]
    pool: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(crate) struct Format {
    /// Print the standings as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// As --csv, with the byte-order mark that Excel needs to read accents
    #[arg(long, conflicts_with = "json")]
    excel: bool,
}

impl Format {
    pub(crate) fn print(&self, standings: &Standings, context: &Context) -> Result<(), Error> {
        let text = match (self.excel, self.csv) {
            (true, _) => format!("\u{feff}{}", standings.to_csv()),
            (_, true) => standings.to_csv(),
            _ => standings.to_string(),
        };
        context.print(standings, text)
    }
}

pub(crate) fn run(args: &Args, context: &Context) -> Result<(), Error> {
    let standings = if args.pool { Standings::pool(&args.files) } else { Standings::read(&args.files) };
    let standings = standings.map_err(|error| match error {
        JournalError::Mismatch { .. } if !args.pool => {
            Error::failed(format!("{error}; --pool rates several tournaments together"))
        }
        error => error.into(),
    })?;
    standings.warnings().iter().for_each(|warning| note(&format!("warning: {warning}")));
    args.format.print(&standings, context)
}
