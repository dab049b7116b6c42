#![no_main]

use tabletop::{games::liars_dice, laws::Laws};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Laws::new(liars_dice::entry()).vary("dice", 0..=9).vary("faces", 0..=21).fuzz(bytes);
});
