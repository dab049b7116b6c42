//! Giving players the `python3` that the host's user has.
//!
//! A shell passes over a `python3` that leads out of the sandbox, and silently takes the system's, which lacks the packages.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::mounts::Mounts;

/// What an installation needs. Its whole folder is not shown, since that can be a project's or the user's home.
const PARTS: [&str; 4] = ["bin", "lib", "lib64", "pyvenv.cfg"];
const MAX_LINKS: usize = 16;

/// What must be shown for the `python3` on the `path`, and for any in the `readable` folders.
pub(super) fn installations(path: &mut Vec<PathBuf>, readable: &[PathBuf]) -> Vec<PathBuf> {
    let mut usual = path.iter().map(|folder| folder.join("python3")).find(|file| file.is_file());
    if let Some(real) = usual.as_deref().and_then(behind_shim) {
        path.splice(..0, real.parent().map(PathBuf::from));
        usual = Some(real);
    }
    let given = readable.iter().flat_map(|folder| std::path::absolute(folder.join("bin/python3")));
    let interpreters = usual.into_iter().chain(given).flat_map(with_those_behind);
    let parts = |interpreter: PathBuf| match interpreter.parent() {
        Some(bin) if is_installed_in(bin) => PARTS.map(|part| bin.with_file_name(part)).into(),
        _ => vec![interpreter],
    };
    let user_packages = user_base().into_iter().flat_map(|base| libraries(&base.join("lib")));
    interpreters.flat_map(parts).chain(user_packages).filter(|part| part.exists()).collect()
}

/// Where players find the package that [`own_package`] gives.
pub(super) const OWN_PATH: &str = "/python";

/// The folder of Tabletop's Python package, if the host is run from that. Any `python3` can import it.
pub(super) fn own_package() -> Option<PathBuf> {
    env::var_os("TABLETOP_PYTHON_PACKAGE").map(PathBuf::from)
}

/// Where `pip install --user` puts packages.
pub(super) fn user_base() -> Option<PathBuf> {
    env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".local")))
}

/// The folders such as `python3.12` in a `lib`.
fn libraries(lib: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(lib).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"python3"));
    entries.map(|entry| entry.path()).collect()
}

/// Whether this is the `bin` of an installation or a virtual environment, and not one of the user's own with a link in it.
fn is_installed_in(bin: &Path) -> bool {
    let has_standard_library =
        || libraries(&bin.with_file_name("lib")).iter().any(|folder| folder.join("os.py").exists());
    bin.ends_with("bin") && (bin.with_file_name("pyvenv.cfg").exists() || has_standard_library())
}

/// The interpreter that a script such as pyenv's would start.
fn behind_shim(file: &Path) -> Option<PathBuf> {
    file.parent().filter(|folder| folder.ends_with("shims"))?;
    let mut ask = Command::new(file);
    let answer =
        ask.args(["-I", "-c", "import sys; print(sys.executable)"]).stdin(Stdio::null()).output().ok()?;
    Some(PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim_end())).filter(|real| real.is_file())
}

/// An interpreter, and each that it leads to: as a link, or as a virtual environment's copy.
fn with_those_behind(interpreter: PathBuf) -> impl Iterator<Item = PathBuf> {
    let next = |file: &PathBuf| {
        let bin = file.parent()?;
        if let Ok(target) = fs::read_link(file) {
            return Some(bin.join(target));
        }
        let settings = fs::read_to_string(bin.with_file_name("pyvenv.cfg")).ok()?;
        let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
        Some(Path::new(home).join("python3"))
    };
    std::iter::successors(Some(interpreter), next).take(MAX_LINKS)
}

/// Describes a virtual environment in a player's own folder that cannot work. Its links are not to be trusted, and so are not shown.
pub(super) fn broken_environment(folder: &Path, mounts: &Mounts) -> Option<String> {
    let inner = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path().join("bin/python3"));
    inner.filter(|file| file.with_file_name("activate").exists()).find_map(|file| {
        let outside = with_those_behind(file.clone()).find(|next| !mounts.shows(next))?;
        let (link, target) = (file.strip_prefix(folder).ok()?.display(), outside.display());
        let problem =
            format!("its {link} leads to {target}, which the sandbox does not show without --sandbox-read");
        Some(crate::text::plain(&problem))
    })
}
