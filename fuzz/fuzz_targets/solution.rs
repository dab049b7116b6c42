#![no_main]

use tabletop::games::{liars_dice, pig};
use tabletop::players::Roster;
use tabletop::{Entry, Playable, Table};

/// A file with these blocks after the header of a sample, and with checksums that let the reader get past them.
fn file(sample: &[u8], blocks: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = sample.split_inclusive(|&byte| byte == b'\n').next().unwrap().to_vec();
    let seed = crc32fast::hash(&bytes);
    for packed in blocks {
        let mut checksum = crc32fast::Hasher::new_with_initial(seed);
        checksum.update(&(bytes.len() as u64).to_le_bytes());
        checksum.update(packed);
        bytes.extend([packed.len() as u32, checksum.finalize()].map(u32::to_le_bytes).concat());
        bytes.extend(packed);
    }
    bytes
}

/// The sample, with each three of `edits` changing one byte of what its blocks hold.
fn edited(sample: &[u8], edits: &[u8]) -> Vec<u8> {
    let (mut rest, mut blocks) = (&sample[file(sample, &[]).len()..], Vec::new());
    while let Some(([size @ .., _, _, _, _], tail)) = rest.split_first_chunk::<8>() {
        let (block, tail) = tail.split_at(u32::from_le_bytes(*size) as usize);
        blocks.push(block.to_vec());
        rest = tail;
    }
    for &[high, low, byte] in edits.as_chunks().0.iter().take(4) {
        let size: usize = blocks.iter().map(Vec::len).sum();
        *blocks.iter_mut().flatten().nth(usize::from(u16::from_be_bytes([high, low])) % size).unwrap() = byte;
    }
    file(sample, &blocks)
}

fn play<G: Playable>(entry: &Entry<G>, options: &str, bytes: &[u8]) {
    let path = std::env::temp_dir().join(format!("tabletop-fuzz-{}.solution", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    let setup = entry.setup(options).unwrap();
    if let Ok(lineup) = Roster::new(&setup).lineup([format!("optimal:file={}", path.display())]) {
        let mut players = [lineup[0].player().unwrap(), lineup[0].player().unwrap()];
        let _ = Table::new(setup.game().clone(), 1).play(&mut players);
    }
    std::fs::remove_file(path).unwrap();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (open, hidden) = (
        include_bytes!("../../tests/solution-1/pig.solution"),
        include_bytes!("../../tests/solution-1/liars-dice.solution"),
    );
    play(&pig::entry(), "goal=10", bytes);
    play(&pig::entry(), "goal=10", &edited(open, bytes));
    play(&liars_dice::entry(), "faces=2", &edited(hidden, bytes));
});
