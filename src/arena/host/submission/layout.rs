//! Finding the submissions in a download, and the program in a submission.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::copy::{self, Room};
use super::scratch::Scratch;
use super::{Class, course_site, no_run, script};
use crate::arena::news::News;
use crate::text;

/// How many folders and zip files deep a program may lie.
const MAX_DEPTH: usize = 8;
const SCRIPTS: [&str; 2] = ["run", "build"];
const OTHER_ARCHIVES: [&str; 7] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz"];
const REPORTS: [&str; 11] = ["doc", "docx", "html", "jpeg", "jpg", "md", "odt", "pdf", "png", "pptx", "txt"];

/// Which zip files are taken to hold a program.
#[derive(Clone, Copy)]
enum Zips {
    None,
    /// Those that list a file by which a program is known.
    Promising,
    All,
}

pub(super) struct Layout<'a> {
    class: &'a Class,
    /// It is made when a submission first needs it.
    pub(super) scratch: Option<Arc<Scratch>>,
    folders: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn new(class: &'a Class) -> Self {
        Self { class, scratch: None, folders: 0 }
    }

    pub(super) fn new_folder(&mut self) -> io::Result<PathBuf> {
        let scratch = self.scratch.take().map_or_else(|| Scratch::new().map(Arc::new), Ok)?;
        self.folders += 1;
        let folder = self.scratch.insert(scratch).path().join(self.folders.to_string());
        fs::create_dir(&folder).map(|()| folder)
    }

    fn unzip(&mut self, zip: &Path, room: &mut Room) -> io::Result<PathBuf> {
        let folder = self.new_folder()?;
        copy::unzip(zip, &folder, room).map(|()| folder)
    }

    /// The name and the path of each submission in a folder or a zip file, which may also be one submission itself.
    pub(super) fn entries(
        &mut self,
        whole: &Path,
        news: &News,
    ) -> io::Result<Vec<(String, io::Result<PathBuf>)>> {
        let mut folder = whole.to_owned();
        if whole.is_file() {
            folder = self.unzip(whole, &mut Room::for_class())?;
            while let [only] = &contents(&folder)?[..]
                && only.is_dir()
            {
                folder = only.clone();
            }
        }
        let named = |path: PathBuf| {
            let name = if is_zip(&path) { path.file_stem() } else { path.file_name() };
            (name.unwrap_or("program".as_ref()).to_string_lossy().into_owned(), Ok(path))
        };
        let is_entry = |path: &PathBuf| path.is_dir() || is_zip(path) || has_extension(path, &OTHER_ARCHIVES);
        let (mut packed, mut loose): (Vec<_>, Vec<_>) = contents(&folder)?.into_iter().partition(is_entry);
        course_site::drop_comments(&mut packed);
        let uploads = course_site::take_uploads(&mut loose, &packed);

        // Two programs make a class, whatever else the teacher keeps among them.
        let has_own = self.has_program(&folder);
        let zips = if has_own { Zips::Promising } else { Zips::All };
        let programs =
            uploads.len() + packed.iter().filter(|path| self.leads_to_program(path, zips, MAX_DEPTH)).count();
        let is_bare = packed.is_empty() && uploads.is_empty();
        if programs < 2 && (has_own || whole.is_file() || is_bare && self.class.run.is_some()) {
            news.tell(&format!("{} is taken as one submission", names(&[whole.into()])));
            return Ok(vec![named(whole.into())]);
        }
        if is_bare {
            return Err(io::Error::other(
                "it has no file named `run`, and no subfolder or zip file for an entrant",
            ));
        }
        let mut entries = Vec::from_iter(packed.into_iter().map(named));
        entries.extend(uploads.into_iter().map(|(student, files)| (student, self.gather(&files))));
        let students = text::shorten(&text::joined(entries.iter().map(|(name, _)| name), ", "), 100);
        news.tell(&format!(
            "{} is taken as a class of {}: {students}",
            names(&[whole.into()]),
            entries.len()
        ));
        if !loose.is_empty() {
            let names = text::shorten(&names(&loose), 2000);
            news.tell(&format!(
                "warning: these are not entrants, being neither folders nor zip files: {names}"
            ));
        }
        Ok(entries)
    }

    /// A new folder with these files, under the names that their author gave them.
    fn gather(&mut self, files: &[course_site::Upload]) -> io::Result<PathBuf> {
        let (folder, mut room) = (self.new_folder()?, Room::for_submission());
        files.iter().try_for_each(|file| copy::file(&file.path, &folder.join(&file.name), &mut room))?;
        Ok(folder)
    }

    /// The folder, without links, in which a submission's program lies.
    pub(super) fn program(&mut self, submission: &Path, room: &mut Room) -> io::Result<PathBuf> {
        let mut path = submission.to_owned();
        for _ in 0..=MAX_DEPTH {
            // A link in an archive could lead to any of the teacher's files.
            if path.is_symlink() {
                return Err(io::Error::other("it is a link, and not a folder"));
            }
            if has_extension(&path, &OTHER_ARCHIVES) && path.is_file() {
                return Err(not_zip(&path));
            }
            if path.is_file() {
                path = self.unzip(&path, room)?;
            }
            match self.way_in(&path)? {
                Some(inner) => path = inner,
                None => return fs::canonicalize(path),
            }
        }
        Err(io::Error::other(format!("its folders and zip files are nested more than {MAX_DEPTH} deep")))
    }

    /// The subfolder or the zip file that holds a folder's program, unless the folder itself does.
    fn way_in(&self, folder: &Path) -> io::Result<Option<PathBuf>> {
        if self.has_program(folder) {
            return Ok(None);
        }
        let mut inner = contents(folder)?;
        for zips in [Zips::None, Zips::Promising, Zips::All] {
            let ways = inner.iter().filter(|path| self.leads_to_program(path, zips, MAX_DEPTH));
            match &Vec::from_iter(ways.cloned())[..] {
                [] => {}
                [only] => return Ok(Some(only.clone())),
                several => {
                    let names = text::shorten(&names(several), 200);
                    return Err(io::Error::other(format!(
                        "its program could be in any of {names}; keep only one"
                    )));
                }
            }
        }
        inner.retain(|path| !has_extension(path, &REPORTS));
        match &inner[..] {
            [only] if only.is_dir() || has_extension(only, &OTHER_ARCHIVES) => Ok(Some(only.clone())),
            _ if self.class.run.is_some() || self.class.build.is_some() => Ok(None),
            _ => Err(no_run(folder)),
        }
    }

    /// The words of the class's own commands.
    fn words(&self) -> impl Iterator<Item = &str> {
        let words =
            self.class.run.iter().chain(&self.class.build).flat_map(|command| command.split_whitespace());
        words.map(|word| word.trim_matches(['\'', '"']).trim_start_matches("./"))
    }

    /// Whether the class's own commands name this file without its extension.
    fn is_named(&self, file: &Path) -> bool {
        let is_word = |stem: &OsStr| self.words().any(|word| stem == word);
        !has_extension(file, &["zip"])
            && !has_extension(file, &REPORTS)
            && file.file_stem().is_some_and(is_word)
    }

    /// Whether it has `run`, `build`, or a file that the class's own commands name.
    fn has_program(&self, folder: &Path) -> bool {
        SCRIPTS.iter().any(|name| script::exists(folder, name))
            || self.words().any(|word| Path::new(word).is_relative() && folder.join(word).is_file())
            || contents(folder)
                .is_ok_and(|files| files.iter().any(|file| file.is_file() && self.is_named(file)))
    }

    fn leads_to_program(&self, path: &Path, zips: Zips, depth: usize) -> bool {
        let leads_on = |inner: &PathBuf| self.leads_to_program(inner, zips, depth - 1);
        let is_telling = |file: &PathBuf| {
            self.is_named(file)
                || SCRIPTS
                    .into_iter()
                    .chain(self.words())
                    .any(|name| !name.is_empty() && file.ends_with(name))
        };
        match zips {
            _ if path.is_symlink() || depth == 0 => false,
            _ if path.is_dir() => {
                self.has_program(path) || contents(path).is_ok_and(|all| all.iter().any(leads_on))
            }
            Zips::None => false,
            Zips::Promising => {
                is_zip(path) && copy::listing(path).is_ok_and(|files| files.iter().any(is_telling))
            }
            Zips::All => is_zip(path),
        }
    }
}

/// What is in a folder, in order, without what archivers and version control add.
fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if name != "__MACOSX" && !name.as_encoded_bytes().starts_with(b".") {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"]) && path.is_file()
}

fn not_zip(archive: &Path) -> io::Error {
    io::Error::other(format!("{} is not a zip file; unpack it yourself", names(&[archive.into()])))
}

fn names(paths: &[PathBuf]) -> String {
    text::joined(paths.iter().flat_map(|path| path.file_name()).map(OsStr::display), ", ")
}
