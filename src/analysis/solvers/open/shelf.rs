//! The positions of a table in a solution file. Each part spreads its own over its blocks by a hash, so that one is found in one read.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::solved::{Findings, Solved};
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Known;
use crate::analysis::solvers::answer::SavedAnswer;
use crate::analysis::solvers::file::{FileError, Part, SolutionFile, require};

const POSITIONS_PER_BLOCK: usize = 128;

/// What a part says beside its positions. It holds for the earlier parts too.
#[derive(Serialize, Deserialize)]
pub(super) struct About {
    /// How many positions there are up to the end of this part.
    pub(super) positions: usize,
    pub(super) findings: Findings,
    pub(super) is_symmetric: bool,
    pub(super) has_gaps: bool,
    pub(super) has_extras: bool,
    /// Only the last part has one.
    pub(super) answer: Option<SavedAnswer>,
}

/// Writes the JSON of the position with this number.
pub(super) type WriteKey<'a> = &'a dyn Fn(Id, &mut Vec<u8>) -> serde_json::Result<()>;

type Found<'a> = &'a mut dyn FnMut(&[u8], Known) -> Result<(), FileError>;

fn block_of(key: &[u8], blocks: usize) -> usize {
    ((u64::from(crc32fast::hash(key).wrapping_mul(0x9e37_79b9)) * blocks as u64) >> 32) as usize
}

/// The blocks of a part that has these positions.
pub(super) fn blocks(
    ids: std::ops::Range<usize>,
    solved: &Solved,
    write_key: WriteKey<'_>,
) -> Result<Vec<Vec<u8>>, FileError> {
    let (mut blocks, mut key) = (vec![Vec::new(); ids.len().div_ceil(POSITIONS_PER_BLOCK)], Vec::new());
    let (count, mut buffer) = (blocks.len(), vec![0; 64 + 8 * solved.values.columns]);
    for id in ids.map(|id| id as Id) {
        key.clear();
        write_key(id, &mut key)?;
        let known = postcard::to_slice(&solved.get(id), &mut buffer).expect("the buffer is large enough");
        blocks[block_of(&key, count)].extend_from_slice(&[&key[..], b"\0", known].concat());
    }
    Ok(blocks)
}

/// Gives `found` each position of a block, as JSON, with what is known of it. `solved` says what a row must hold.
pub(super) fn read(mut block: &[u8], solved: &Solved, found: Found<'_>) -> Result<(), FileError> {
    while let Some(end) = block.iter().position(|&byte| byte == 0) {
        let (known, rest) =
            postcard::take_from_bytes::<Known>(&block[end + 1..]).map_err(|_| FileError::Damaged)?;
        let columns = solved.values.outcome_columns.max(1)..=solved.values.columns;
        require(columns.contains(&known.row.len()) && known.length.max(known.choice) < Some(1 << 30))?;
        found(&block[..end], known)?;
        block = rest;
    }
    require(block.is_empty())
}

/// A file that is too large to read whole.
pub(super) struct Shelf {
    file: SolutionFile,
    parts: Vec<Part<About>>,
    blank: Solved,
    /// The part that had the last position. Play goes on to positions that were solved earlier, and so are in it or before it.
    latest: AtomicUsize,
    damage: OnceLock<String>,
}

impl Shelf {
    pub(super) fn new(file: SolutionFile, mut parts: Vec<Part<About>>, blank: Solved) -> Self {
        parts.retain(|part| !part.blocks.is_empty());
        Self { file, parts, blank, latest: AtomicUsize::new(0), damage: OnceLock::new() }
    }

    pub(super) fn find(&self, key: &[u8]) -> Option<Known> {
        let (count, latest, mut found) = (self.parts.len(), self.latest.load(Relaxed), None);
        for index in (0..count).map(|back| (latest + count - back) % count) {
            let blocks = &self.parts[index].blocks;
            let searched = self.file.block(blocks[block_of(key, blocks.len())]).and_then(|block| {
                read(&block, &self.blank, &mut |other, known| {
                    found = if other == key { Some(known) } else { found.take() };
                    Ok(())
                })
            });
            searched.inspect_err(|error| _ = self.damage.set(error.to_string())).ok()?;
            if found.is_some() {
                self.latest.store(index, Relaxed);
                break;
            }
        }
        found
    }

    /// What is wrong with the file, once a block could not be read.
    pub(super) fn damage(&self) -> Option<&str> {
        self.damage.get().map(String::as_str)
    }
}
