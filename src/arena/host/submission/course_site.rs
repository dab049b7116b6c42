//! What Canvas and Moodle add to the names of the files that students hand in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A file that was handed in by itself.
pub(super) struct Upload {
    pub(super) path: PathBuf,
    /// As its author named it.
    pub(super) name: String,
}

/// Takes Canvas's single files out of `loose`, by student. Those of a student who has a `packed` submission are reports.
pub(super) fn take_uploads(loose: &mut Vec<PathBuf>, packed: &[PathBuf]) -> BTreeMap<String, Vec<Upload>> {
    let mut uploads = BTreeMap::<_, Vec<_>>::new();
    loose.retain(|path| {
        let Some((student, name)) = canvas(path).filter(|_| path.is_file() && !path.is_symlink()) else {
            return true;
        };
        if packed.iter().filter_map(|other| canvas(other)).all(|(other, _)| other != student) {
            uploads.entry(student).or_default().push(Upload { path: path.clone(), name });
        }
        false
    });
    uploads
}

/// The student and the file's own name in `leeann_1000_778000_bot.py`, which may have `LATE` before the numbers.
fn canvas(path: &Path) -> Option<(String, String)> {
    let name = path.file_name()?.to_str()?.replacen("_LATE_", "_", 1);
    let [student, user, file, own] = Vec::from_iter(name.splitn(4, '_'))[..] else { return None };
    let is_id = |id: &str| id.len() > 2 && id.bytes().all(|byte| byte.is_ascii_digit());
    let is_file_name = Path::new(own).file_name().is_some();
    (is_id(user) && is_id(file) && is_file_name).then(|| (format!("{student}_{user}"), own.into()))
}

/// Moodle has a folder for a student's comment, beside the one for the files.
pub(super) fn drop_comments(packed: &mut Vec<PathBuf>) {
    let all = Vec::from_iter(packed.iter().map(|path| path.to_string_lossy().into_owned()));
    packed.retain(|path| {
        let path = path.to_string_lossy();
        let files = path.replace("_assignsubmission_onlinetext", "_assignsubmission_file");
        files == path || !all.contains(&files)
    });
}
