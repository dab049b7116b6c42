#![no_main]

use serde_json::Value;
use tabletop::analysis::Trainer;
use tabletop::{Table, games::pig};

const SAMPLE: &[u8] = include_bytes!("../../tests/model-1/pig.model");

/// The sample, with each three of `edits` changing one digit of its header, and with a checksum that lets the reader get past it.
fn edited(edits: &[u8]) -> Option<Vec<u8>> {
    let (length, rest) = SAMPLE.split_first_chunk()?;
    let (outer, tensors) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut outer: Value = serde_json::from_slice(outer).ok()?;
    let header = outer["__metadata__"]["tabletop"].as_str()?;
    let mut header = header.as_bytes()[..=header.rfind(':')?].to_vec();
    for &[high, low, digit] in edits.as_chunks().0.iter().take(4) {
        let mut digits = Vec::from_iter(header.iter_mut().filter(|byte| byte.is_ascii_digit()));
        let place = usize::from(u16::from_be_bytes([high, low])) % digits.len();
        *digits[place] = b'0' + digit % 10;
    }
    // The file has the tensors in the order of their names.
    let [current, first, mean, second] =
        [0, 1, 2, 3].map(|index| tensors.chunks(tensors.len() / 4).nth(index));
    let checksum = crc32fast::hash(&[&header[..], b"0}", current?, mean?, first?, second?].concat());
    outer["__metadata__"]["tabletop"] = format!("{}{checksum}}}", str::from_utf8(&header).ok()?).into();
    let outer = serde_json::to_vec(&outer).ok()?;
    Some([&(outer.len() as u64).to_le_bytes()[..], &outer, tensors].concat())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let setup = pig::entry().setup("goal=4,faces=2").unwrap();
    for file in [bytes, &edited(bytes).unwrap()] {
        match Trainer::from_bytes(&setup, file) {
            Ok(mut trainer) => {
                trainer.train(2, 1);
                let _ = Table::new(*setup.game(), 1).play(&mut [trainer.player(), trainer.player()]);
            }
            Err(error) => assert!(bytes.len() >= 3 || file == bytes, "the sample itself is refused: {error}"),
        }
    }
});
