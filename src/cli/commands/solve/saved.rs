//! `solve --save` and `solve --load`.

use std::fmt::Display;

use super::args::Args;
use crate::analysis::solvers::file::{FileError, Saver, SolutionFile};
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Error, output};
use crate::erased::AnyGame;
use crate::erased::saved::Access;
use crate::options::split_spec;
use crate::text;

const KEPT: &str = "--save does not replace it, so delete it or name another file";

/// The game to solve. Under `--load`, the file gives the name and the options if the command does not.
pub(super) fn game(registry: &Registry, args: &Args) -> Result<AnyGame, Error> {
    let Some(path) = args.load.as_ref().filter(|_| text::trim(split_spec(&args.game).1).is_empty()) else {
        return Ok(registry.build(&args.game, args.players.len())?);
    };
    let header = SolutionFile::open(path).map_err(|error| blame(args, error))?.header;
    let entry = match args.game.as_str() {
        "" => &registry.find(&header.game).map_err(|error| blame(args, error))?.entry,
        name => &registry.find(name)?.entry,
    };
    if entry.meta().name != header.game {
        return Err(blame(
            args,
            FileError::OtherGame { saved: header.spec(), ours: entry.meta().name.clone() },
        ));
    }
    entry.with_values(&header.options).map_err(|error| blame(args, error))
}

/// Opens the file of `--save` or `--load`, if there is one.
pub(super) fn open(game: &AnyGame, args: &Args) -> Result<Option<Access>, Error> {
    let Some(path) = args.save.as_ref().or(args.load.as_ref()) else { return Ok(None) };
    if !args.are_all_best() {
        return Err(Error::usage("a saved solution is of best play in every seat, so name no other players"));
    }
    if args.load.is_some() {
        return SolutionFile::open(path)
            .map(|file| Some(Access::Load(file)))
            .map_err(|error| blame(args, error));
    }
    let saver =
        game.files().header().and_then(|header| Saver::open(path, &header)).map_err(|error| match error {
            FileError::Foreign | FileError::Newer(_) | FileError::OtherGame { .. } => {
                blame(args, format!("{error}; {KEPT}"))
            }
            FileError::Damaged => {
                blame(args, format!("its first line is too damaged to name a game; {KEPT}"))
            }
            error => blame(args, error),
        })?;
    // Now that the file is there, this finds any other output that names it.
    output::check(args.csv.iter().chain(&args.svg).map(AsRef::as_ref))?;
    let path = path.display();
    if saver.finished.is_some() {
        note(&format!(
            "note: {path} is finished, and --load answers from it; only a solution as good will replace it"
        ));
    }
    if saver.has_work() {
        note("note: going on from the work that an earlier solve saved");
    }
    Ok(Some(Access::Save(saver)))
}

/// An error that names the file of `--save` or `--load`.
pub(super) fn blame(args: &Args, problem: impl Display) -> Error {
    Error::in_file(args.save.as_deref().or(args.load.as_deref()).unwrap_or("".as_ref()), problem)
}
