//! Writing a solution file while the game is being solved, or going on with one.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::reader::{Index, PREFIX};
use super::{FileError, Header, Part, SolutionFile};
use crate::sync::lock;

/// A part is due after this long, or after an eighth of the time so far if that is longer.
const MIN_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Saver {
    pub(crate) file: SolutionFile,
    /// The solution that this one would replace, if it is for the same rules.
    pub(crate) finished: Option<SolutionFile>,
    /// Where it is being written, and where it belongs in the end.
    draft: PathBuf,
    target: PathBuf,
    began: Instant,
    due: Instant,
}

impl Saver {
    /// A finished solution of the same game stays as it is until the new one is whole. Any other file is refused.
    pub(crate) fn open(path: &Path, header: &Header) -> Result<Self, FileError> {
        let Some(finished) = earlier(path, header)?.filter(|file| file.parts::<IgnoredAny>().is_ok()) else {
            return Self::in_place(path, header);
        };
        let target = fs::canonicalize(path)?;
        let mut draft = target.clone();
        draft.as_mut_os_string().push(".new");
        let mut saver =
            Self::in_place(&draft, header).map_err(|cause| FileError::Draft(draft, cause.into()))?;
        saver.target = target;
        saver.finished = finished.header.require(header).is_ok().then_some(finished);
        Ok(saver)
    }

    fn in_place(path: &Path, header: &Header) -> Result<Self, FileError> {
        let can_go_on = earlier(path, header)?.is_some_and(|file| file.header.require(header).is_ok());
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(FileError::Locked);
        }
        if !can_go_on {
            file.set_len(0)?;
            file.write_all((serde_json::to_string(header)? + "\n").as_bytes())?;
        }
        let (file, began) = (SolutionFile::of(file)?, Instant::now());
        let (draft, target) = (path.into(), path.into());
        Ok(Self { file, finished: None, draft, target, began, due: began + MIN_INTERVAL })
    }

    /// The parts that an earlier solve left whole. Anything after them is dropped.
    pub(crate) fn sound_parts<T: DeserializeOwned>(&mut self) -> Result<Vec<Part<T>>, FileError> {
        let is_sound = |part: &Part<T>| {
            !part.is_last && part.blocks.iter().all(|&block| self.file.packed(block).is_ok())
        };
        let parts = Vec::from_iter(self.file.each_part().map_while(Result::ok).take_while(is_sound));
        self.cut(parts.last().map(|part| part.end)).map(|()| parts)
    }

    /// Whether an earlier solve left anything to go on from.
    pub(crate) fn has_work(&self) -> bool {
        self.file.each_part::<IgnoredAny>().next().is_some_and(|part| part.is_ok())
    }

    /// Drops every part after the one with this end, or all of them.
    pub(crate) fn cut(&mut self, end: Option<u64>) -> Result<(), FileError> {
        self.file.end = end.unwrap_or(self.file.start);
        Ok(lock(&self.file.file).set_len(self.file.end)?)
    }

    pub(crate) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Adds a part, and gives its end.
    pub(crate) fn add(
        &mut self,
        about: &impl Serialize,
        blocks: impl IntoIterator<Item = Vec<u8>>,
    ) -> Result<u64, FileError> {
        self.write(serde_json::to_value(about)?, &mut blocks.into_iter(), false)
    }

    /// Adds the last part, and puts the file in its place.
    pub(crate) fn finish(
        mut self,
        about: &impl Serialize,
        blocks: impl IntoIterator<Item = Vec<u8>>,
    ) -> Result<(), FileError> {
        self.write(serde_json::to_value(about)?, &mut blocks.into_iter(), true)?;
        lock(&self.file.file).sync_all()?;
        if self.draft == self.target { Ok(()) } else { Ok(fs::rename(&self.draft, &self.target)?) }
    }

    fn write(
        &mut self,
        about: serde_json::Value,
        blocks: &mut dyn Iterator<Item = Vec<u8>>,
        is_last: bool,
    ) -> Result<u64, FileError> {
        let pack = |block: Vec<u8>| {
            u32::try_from(2 * block.len()).map_err(|_| io::Error::from(io::ErrorKind::FileTooLarge))?;
            Ok(lz4_flex::compress_prepend_size(&block))
        };
        let blocks = blocks.map(pack).collect::<io::Result<Vec<_>>>()?;
        let sizes = blocks.iter().map(|block| PREFIX + block.len() as u64).collect();
        let index = pack(serde_json::to_vec(&Index { about, blocks: sizes, is_last })?)?;

        let (file, mut offset) = (lock(&self.file.file), self.file.end);
        let mut out = BufWriter::with_capacity(1 << 20, &*file);
        out.seek(SeekFrom::Start(offset))?;
        for block in std::iter::once(&index).chain(&blocks) {
            out.write_all(
                [block.len() as u32, self.file.checksum(offset, block)].map(u32::to_le_bytes).as_flattened(),
            )?;
            out.write_all(block)?;
            offset += PREFIX + block.len() as u64;
        }
        out.flush()?;
        (self.file.end, self.due) = (offset, Instant::now() + MIN_INTERVAL.max(self.began.elapsed() / 8));
        Ok(offset)
    }
}

/// A solve that fails before it has saved anything leaves no file.
impl Drop for Saver {
    fn drop(&mut self) {
        if self.file.end == self.file.start {
            let _ = fs::remove_file(&self.draft);
        }
    }
}

/// The solution that is at `path` already, under any rules. It is an error if anything else is there.
fn earlier(path: &Path, header: &Header) -> Result<Option<SolutionFile>, FileError> {
    if !path.try_exists()? || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(None);
    }
    let file = SolutionFile::open(path)?;
    match file.header.require(header) {
        Err(other @ FileError::OtherGame { .. }) => Err(other),
        _ => Ok(Some(file)),
    }
}
