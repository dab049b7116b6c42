//! Reading a solution file, a block at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FileError, Header, parse, require};
use crate::sync::lock;

const MAX_HEADER: u64 = 1 << 20;
/// A block begins with the number of its other bytes, and their checksum.
pub(super) const PREFIX: u64 = 8;
/// LZ4 can shrink nothing by more than this factor.
const MAX_RATIO: usize = 256;

pub(crate) struct SolutionFile {
    pub(crate) header: Header,
    pub(super) file: Mutex<File>,
    /// The checksum of the header. Every block's own begins with it.
    seed: u32,
    /// Where the first part begins, and where the file ends.
    pub(super) start: u64,
    pub(super) end: u64,
}

/// The first block of a part.
#[derive(Serialize, Deserialize)]
pub(super) struct Index<T> {
    pub(super) about: T,
    /// The size of each of the part's other blocks, with its prefix.
    pub(super) blocks: Vec<u64>,
    pub(super) is_last: bool,
}

pub(crate) struct Part<T> {
    pub(crate) about: T,
    /// Where each block begins.
    pub(crate) blocks: Vec<u64>,
    pub(crate) end: u64,
    pub(super) is_last: bool,
}

impl SolutionFile {
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        // Opening a pipe could wait for ever.
        if path.metadata()?.is_file() { Self::of(File::open(path)?) } else { Err(FileError::Foreign) }
    }

    pub(super) fn of(mut file: File) -> Result<Self, FileError> {
        let mut line = Vec::new();
        file.rewind()?;
        BufReader::new((&file).take(MAX_HEADER)).read_until(b'\n', &mut line)?;
        let (header, seed, end) = (Header::parse(&line)?, crc32fast::hash(&line), file.metadata()?.len());
        Ok(Self { header, file: Mutex::new(file), seed, start: line.len() as u64, end })
    }

    pub(crate) fn size(&self) -> u64 {
        self.end
    }

    /// It depends on a block's place, so that one in the wrong place is found too.
    pub(super) fn checksum(&self, offset: u64, packed: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.seed);
        hasher.update(&offset.to_le_bytes());
        hasher.update(packed);
        hasher.finalize()
    }

    /// The bytes of the block at `offset`, checked but not yet unpacked.
    pub(crate) fn packed(&self, offset: u64) -> Result<Vec<u8>, FileError> {
        let (mut file, mut prefix) = (lock(&self.file), [[0; 4]; 2]);
        let room = self.end.checked_sub(offset + PREFIX).ok_or(FileError::Unfinished)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(prefix.as_flattened_mut())?;
        let [size, checksum] = prefix.map(u32::from_le_bytes);
        if u64::from(size) > room {
            return Err(FileError::Unfinished);
        }
        let mut packed = vec![0; size as usize];
        file.read_exact(&mut packed)?;
        require(self.checksum(offset, &packed) == checksum).map(|()| packed)
    }

    pub(crate) fn block(&self, offset: u64) -> Result<Vec<u8>, FileError> {
        unpack(&self.packed(offset)?)
    }

    /// Each part, up to the first that cannot be read.
    pub(super) fn each_part<T: DeserializeOwned>(&self) -> impl Iterator<Item = Result<Part<T>, FileError>> {
        let next = |part: &Result<Part<T>, _>| {
            part.as_ref().ok().filter(|part| !part.is_last).map(|part| self.part(part.end))
        };
        std::iter::successors(Some(self.part(self.start)), next)
    }

    /// The parts of a finished solution.
    pub(crate) fn parts<T: DeserializeOwned>(&self) -> Result<Vec<Part<T>>, FileError> {
        let parts = self.each_part().collect::<Result<Vec<_>, _>>()?;
        require(parts.last().is_some_and(|last| last.end == self.end)).map(|()| parts)
    }

    fn part<T: DeserializeOwned>(&self, offset: u64) -> Result<Part<T>, FileError> {
        let packed = self.packed(offset)?;
        let Index { about, mut blocks, is_last } = parse(&unpack(&packed)?)?;
        let mut end = offset + PREFIX + packed.len() as u64;
        for block in &mut blocks {
            (*block, end) = (end, end.saturating_add(*block));
        }
        if end <= self.end { Ok(Part { about, blocks, end, is_last }) } else { Err(FileError::Unfinished) }
    }
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>, FileError> {
    let (size, rest) = lz4_flex::block::uncompressed_size(packed).map_err(|_| FileError::Damaged)?;
    require(size / MAX_RATIO <= rest.len())?;
    lz4_flex::decompress(rest, size).map_err(|_| FileError::Damaged)
}
