//! The `standings` command.

use std::path::PathBuf;

use crate::arena::{JournalError, Journals, Standings};
use crate::cli::progress::note;
use crate::cli::{Context, Error};

/// Show the table of a journal, or of its shards together
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Journals of one tournament or, under --pool, of one game
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    counting: Counting,
    #[command(flatten)]
    format: Format,
}

/// Which games of some journals count.
#[derive(clap::Args)]
pub(crate) struct Counting {
    /// Rate journals of one game together, whatever their seeds and players; a mended program replaces its old version
    #[arg(long)]
    pool: bool,
    /// Leave out this player and all its games; it can be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
}

impl Counting {
    pub(crate) fn of(&self, paths: &[PathBuf]) -> Journals {
        let is_empty = |path: &&PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        for path in paths.iter().filter(|_| self.pool).filter(is_empty) {
            note(&format!("warning: {} is empty; its tournament has not begun", path.display()));
        }
        Journals { paths: paths.into(), is_pool: self.pool, without: self.without.iter().cloned().collect() }
    }

    /// Reports what is missing from the standings, or why there are none.
    pub(crate) fn review(&self, standings: Result<Standings, JournalError>) -> Result<Standings, Error> {
        let standings = standings.map_err(|error| match error {
            JournalError::Mismatch { .. } if !self.pool => {
                Error::failed(format!("{error}; --pool rates several tournaments together"))
            }
            JournalError::NoSuchPlayer(error) => Error::usage(format!("--without: {error}")),
            error => error.into(),
        })?;
        standings.warnings().iter().for_each(|warning| note(&format!("warning: {warning}")));
        Ok(standings)
    }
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
    let standings = args.counting.review(args.counting.of(&args.files).standings())?;
    args.format.print(&standings, context)
}
