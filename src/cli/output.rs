//! Writing results to files, so that a failure leaves an earlier file as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Error;
use crate::analysis::learning::is_model;
use crate::analysis::solvers::file::{FileError, SolutionFile};
use crate::arena::{Recorder, refuse_journal};
use crate::erased::ChartFormat;

/// Where the bytes for a path go.
enum Target {
    /// An ordinary file, which may not exist yet. The path has no links in it.
    File(PathBuf),
    /// A standard stream, even if that has been redirected to an ordinary file.
    Stream(Box<dyn Write>),
    /// A device or a pipe.
    Special,
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        match path.metadata() {
            Ok(file) if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(file) if !file.is_file() => Ok(Self::Special),
            Ok(_) => {
                refuse_journal(path)?;
                if !matches!(SolutionFile::open(path), Err(FileError::Foreign | FileError::Io(_))) {
                    return Err(io::Error::other(
                        "this is a saved solution, which no other output may replace",
                    ));
                }
                if is_model(path) {
                    return Err(io::Error::other(
                        "this is a trained model, which no other output may replace",
                    ));
                }
                let file = Some(Handle::from_file(File::options().append(true).open(path)?)?);
                Ok(match () {
                    () if file == Handle::stdout().ok() => Self::Stream(Box::new(io::stdout())),
                    () if file == Handle::stderr().ok() => Self::Stream(Box::new(io::stderr())),
                    () => Self::File(fs::canonicalize(path)?),
                })
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) if path.to_string_lossy().ends_with(path::is_separator) => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            Err(error) => {
                let path = path::absolute(path)?;
                let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
                match fs::read_link(&path) {
                    Ok(target) => Self::of(&folder.join(target)),
                    Err(_) => Ok(Self::File(fs::canonicalize(folder)?.join(name))),
                }
            }
        }
    }
}

/// An empty file beside `file`, with its permissions or else with the usual ones.
fn draft(file: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().make_in(file.parent().unwrap_or(file), create);
    // The draft's own name would only confuse.
    let draft = draft.map_err(|error| io::Error::from(error.kind()))?;
    if let Ok(old) = file.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

/// Checks, before any long work, that each path can be written and that no two name one file.
pub(super) fn check<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
    let mut files = Vec::<(&Path, PathBuf)>::new();
    for path in paths {
        let in_file = |error| Error::in_file(path, error);
        let Target::File(file) = Target::of(path).map_err(in_file)? else { continue };
        draft(&file).map_err(in_file)?;
        let is_same =
            |other: &PathBuf| *other == file || same_file::is_same_file(other, &file).unwrap_or(false);
        if let Some((other, _)) = files.iter().find(|(_, other)| is_same(other)) {
            let [first, second] = [other, path].map(Path::display);
            return Err(Error::usage(format!("{first} and {second} are the same file")));
        }
        files.push((path, file));
    }
    Ok(())
}

/// As [`check`], for the journal of `--out` and any other file. That option replaces an earlier journal of its own, and nothing else.
pub(super) fn check_games(games: Option<&Path>, other: Option<&Path>) -> Result<(), Error> {
    let new = games.filter(|path| !Recorder::wrote(path));
    check(new.into_iter().chain(other))?;
    let problem = "it is not an earlier run's journal, and so is not replaced; name another file";
    let used = new.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0));
    used.map_or(Ok(()), |path| Err(Error::in_file(path, io::Error::other(problem))))
}

/// Whether a second [`write`] would take the place of the first, and not follow it.
pub(super) fn is_replaceable(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::File(_)))
}

fn replace(file: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = draft(file)?;
    draft.as_file().write_all(contents).and_then(|()| draft.as_file().sync_all())?;
    Ok(draft.persist(file).map(drop)?)
}

/// Where a model goes, which must be an ordinary file. It alone may replace a model.
fn model_file(path: &Path) -> io::Result<PathBuf> {
    if path.is_file() && is_model(path) {
        return File::options().append(true).open(path).and_then(|_| fs::canonicalize(path));
    }
    match Target::of(path)? {
        Target::File(file) => Ok(file),
        _ => Err(io::Error::other("a model needs an ordinary file")),
    }
}

/// As [`check`], for a model and a picture.
pub(super) fn check_model(model: &Path, picture: Option<&Path>) -> Result<(), Error> {
    model_file(model).and_then(|file| draft(&file)).map_err(|error| Error::in_file(model, error))?;
    check((!model.is_file() || !is_model(model)).then_some(model).into_iter().chain(picture))
}

pub(super) fn write_model(path: &Path, contents: &[u8]) -> Result<(), Error> {
    model_file(path).and_then(|file| replace(&file, contents)).map_err(|error| Error::in_file(path, error))
}

/// Writes a whole result. An ordinary file is replaced in one step, once all of the new one is on the disk.
pub(super) fn write(path: &Path, contents: &str) -> Result<(), Error> {
    let written = Target::of(path).and_then(|target| match target {
        Target::File(file) => replace(&file, contents.as_bytes()),
        Target::Stream(mut stream) => stream.write_all(contents.as_bytes()).and_then(|()| stream.flush()),
        Target::Special => fs::write(path, contents),
    });
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::in_file(path, error)),
        _ => Ok(()),
    }
}

/// The files of `--csv` and `--svg`.
pub(super) struct Files<'a> {
    csv: Option<&'a Path>,
    svg: Option<&'a Path>,
}

impl<'a> Files<'a> {
    pub(super) fn check(csv: &'a Option<PathBuf>, svg: &'a Option<PathBuf>) -> Result<Self, Error> {
        let (csv, svg) = (csv.as_deref(), svg.as_deref());
        check(csv.into_iter().chain(svg)).map(|()| Self { csv, svg })
    }

    /// Writes those that were asked for, even if one fails.
    pub(super) fn write(&self, contents: impl Fn(ChartFormat) -> Result<String, Error>) -> Result<(), Error> {
        let write = |path: Option<&Path>, format| path.map_or(Ok(()), |path| write(path, &contents(format)?));
        write(self.csv, ChartFormat::Csv).and(write(self.svg, ChartFormat::Svg))
    }
}
