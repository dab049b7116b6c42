//! Copying a submission's files out of a folder or a zip file, within limits.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::text;

/// How much may be copied, and how much has been.
pub(super) struct Room {
    max_bytes: u64,
    max_files: u64,
    bytes: u64,
    files: u64,
}

impl Room {
    pub(super) fn for_submission() -> Self {
        Self { max_bytes: 256 << 20, max_files: 10_000, bytes: 0, files: 0 }
    }

    /// For a zip file that may hold a whole class.
    pub(super) fn for_class() -> Self {
        Self { max_bytes: 4 << 30, max_files: 200_000, bytes: 0, files: 0 }
    }

    fn take(&mut self, files: u64, bytes: u64) -> io::Result<()> {
        (self.files, self.bytes) = (self.files.saturating_add(files), self.bytes.saturating_add(bytes));
        let excess = match () {
            () if self.files > self.max_files => format!("{} files", self.max_files),
            () if self.bytes > self.max_bytes => format!("{} MiB", self.max_bytes >> 20),
            () => return Ok(()),
        };
        Err(io::Error::other(format!("it holds more than {excess}, which is the limit")))
    }
}

/// Copies what is in one folder into another. A link stays a link, and a pipe or a device is left out.
pub(super) fn folder(from: &Path, to: &Path, room: &mut Room) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (file, copy) = (entry.metadata()?, to.join(entry.file_name()));
        room.take(1, if file.is_file() { file.len() } else { 0 })?;
        if file.is_dir() {
            fs::create_dir(&copy)?;
            folder(&entry.path(), &copy, room)?;
        } else if file.is_file() {
            write(&mut File::open(entry.path())?.take(file.len()), &copy)?;
        } else if file.is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        }
    }
    Ok(())
}

pub(super) fn file(from: &Path, to: &Path, room: &mut Room) -> io::Result<()> {
    let bytes = from.metadata()?.len();
    room.take(1, bytes)?;
    write(&mut File::open(from)?.take(bytes), to)
}

/// The paths in a zip file.
pub(super) fn listing(zip: &Path) -> io::Result<Vec<PathBuf>> {
    let archive = ZipArchive::new(BufReader::new(File::open(zip)?)).map_err(io::Error::other)?;
    Ok(archive.file_names().flatten().filter_map(|name| relative(&name)).collect())
}

/// Unpacks a zip file into a folder. Links are left out, since one could lead the later files anywhere.
pub(super) fn unzip(zip: &Path, to: &Path, room: &mut Room) -> io::Result<()> {
    let unreadable = |error: &dyn std::fmt::Display| {
        io::Error::other(format!(
            "{} cannot be unpacked: {error}",
            zip.file_name().unwrap_or_default().display()
        ))
    };
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(zip)?)).map_err(|error| unreadable(&error))?;
    // The sizes that the archive claims are counted first, and no file may then be longer than its claim.
    let claimed = archive.decompressed_size().map(|bytes| u64::try_from(bytes).unwrap_or(u64::MAX));
    room.take(archive.len() as u64, claimed.unwrap_or(0))?;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).map_err(|error| unreadable(&error))?;
        room.take(0, if claimed.is_none() { file.size() } else { 0 })?;
        // macOS writes names in UTF-8 without saying so.
        let name = match str::from_utf8(file.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => file.name().map_err(|error| unreadable(&error))?.into_owned(),
        };
        let outside = || unreadable(&format!("`{}` would lie outside its folder", text::excerpt(&name)));
        let path = to.join(relative(&name).ok_or_else(outside)?);
        let is_folder = name.ends_with(['/', '\\']) || path == to;
        let folder = if is_folder { &path } else { path.parent().unwrap_or(to) };
        let new_folders = folder.ancestors().take_while(|folder| !folder.exists()).count();
        room.take(new_folders.saturating_sub(is_folder.into()) as u64, 0)?;
        fs::create_dir_all(folder).map_err(|error| unreadable(&error))?;
        if !is_folder && !file.is_symlink() {
            let size = file.size();
            write(&mut (&mut file).take(size), &path).map_err(|error| unreadable(&error))?;
            // Reading at the end checks the file's checksum.
            if file.read(&mut [0]).map_err(|error| unreadable(&error))? > 0 {
                return Err(unreadable(&"a file is longer than it claims to be"));
            }
        }
    }
    Ok(())
}

/// A name in an archive as a path, unless that leads upwards. Windows separates folders by backslashes.
fn relative(name: &str) -> Option<PathBuf> {
    let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let path = PathBuf::from_iter(parts);
    path.components().all(|part| matches!(part, Component::Normal(_))).then_some(path)
}

/// Every file can be run, since an archive may have lost the modes.
fn write(content: &mut dyn Read, path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
    io::copy(content, &mut options.write(true).create(true).truncate(true).open(path)?).map(drop)
}

/// Lets a fuzzer unpack a file, within small limits, and find the submissions in it.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn fuzz_zip(zip: &Path, to: &Path) -> io::Result<()> {
    unzip(zip, to, &mut Room { max_bytes: 1 << 20, max_files: 100, bytes: 0, files: 0 })?;
    let (found, _) = super::Class { path: to.into(), ..Default::default() }.read(&[], &Default::default())?;
    let mut commands = found.iter().filter_map(|(_, submission)| submission.as_ref().ok()?.command().ok());
    assert!(commands.all(|command| !command.contains('\0')), "no process could be started");
    Ok(())
}
