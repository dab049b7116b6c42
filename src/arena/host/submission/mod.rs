//! A class's submissions, as a course site exports them: folders and zip files.

mod build;
mod copy;
mod course_site;
mod layout;
mod scratch;
mod script;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use crate::arena::in_path;
use crate::arena::news::News;
use crate::erased::AnyGame;
use crate::players::Contender;
use crate::text;
use copy::Room;
#[cfg(fuzzing)]
pub use copy::fuzz_zip;
use layout::Layout;
use scratch::Scratch;

/// Where the submissions are, and how to start those that do not say.
#[derive(Clone, Default)]
pub(crate) struct Class {
    pub(crate) path: PathBuf,
    /// The line of shell for a submission without a file `run`.
    pub(crate) run: Option<String>,
    /// The same for `build`.
    pub(crate) build: Option<String>,
    pub(crate) build_time: Option<Duration>,
}

#[derive(Clone)]
pub(crate) struct Submission {
    /// Its files as they were handed in.
    pub(crate) source: PathBuf,
    /// Where it runs. That is a copy, if it has to be built.
    pub(crate) folder: PathBuf,
    /// The line of shell that builds it, and its time for that.
    build: Option<(String, Duration)>,
    fallback: Option<String>,
    /// Keeps the folders from being removed.
    _scratch: Option<Arc<Scratch>>,
}

/// A submission's player, and the submission or why it cannot play.
pub(crate) type Found = (Contender<AnyGame>, Result<Submission, String>);

impl Class {
    /// The submissions in order, and the paths that must be hidden from players.
    ///
    /// A name that one of the `others` or an earlier submission has gets a number.
    pub(crate) fn read(
        &self,
        others: &[Contender<AnyGame>],
        news: &News,
    ) -> io::Result<(Vec<Found>, Vec<PathBuf>)> {
        let blame = |error| in_path(&self.path, error);
        let (mut layout, whole) = (Layout::new(self), fs::canonicalize(&self.path).map_err(blame)?);
        let mut taken: HashSet<_> = others.iter().map(|other| other.name.clone()).collect();
        let mut found = Vec::new();
        for (name, path) in layout.entries(&whole, news).map_err(blame)? {
            let name = text::numbered(&text::plain(&name), '#').find(|name| taken.insert(name.clone()));
            let submission = path.and_then(|path| self.stage(&path, &mut layout));
            let submission = submission.map_err(|error| text::plain(&error.to_string()));
            let fallback = submission.as_ref().ok().and_then(|submission| submission.fallback.as_deref());
            let spec = format!("exec:{}", fallback.unwrap_or("./run"));
            found.push((Contender::of_kind(name.unwrap_or_default(), &spec, None), submission));
        }
        let is_own_folder = matches!(&found[..], [(_, Ok(only))] if only.folder == whole);
        let scratch = layout.scratch.map(|scratch| scratch.path().into());
        Ok((found, scratch.into_iter().chain((!is_own_folder).then_some(whole)).collect()))
    }

    /// Finds a submission's program, and copies it if it has to be built.
    fn stage(&self, path: &Path, layout: &mut Layout) -> io::Result<Submission> {
        let source = layout.program(path, &mut Room::for_submission())?;
        let (has_run, has_build) = (script::exists(&source, "run"), script::exists(&source, "build"));
        let (mut folder, mut build) = (source.clone(), self.build.clone());
        if has_build || build.is_some() {
            folder = layout.new_folder()?;
            copy::folder(&source, &folder, &mut Room::for_submission())?;
        }
        if has_build {
            build = Some(script::command(&folder, "build")?);
        }
        let build = build.map(|command| (command, self.build_time.unwrap_or(build::DEFAULT_TIME)));
        let fallback = self.run.clone().filter(|_| !has_run);
        let submission = Submission { source, folder, build, fallback, _scratch: layout.scratch.clone() };
        // A build may make the file `run`.
        if submission.build.is_none() {
            submission.command()?;
        }
        Ok(submission)
    }
}

impl Submission {
    /// The line of shell that starts it, once it is built.
    fn command(&self) -> io::Result<String> {
        if script::exists(&self.folder, "run") {
            return script::command(&self.folder, "run");
        }
        self.fallback.clone().ok_or_else(|| no_run(&self.folder))
    }
}

fn no_run(folder: &Path) -> io::Error {
    let mut files =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| PathBuf::from(entry.file_name()));
    let near =
        files.find(|file| file.extension().is_some() && file.file_stem().is_some_and(|stem| stem == "run"));
    let advice = near.map(|file| format!("; rename {}", file.display())).unwrap_or_default();
    io::Error::other(format!("it has no file named `run`, without an extension{advice}"))
}
