#![no_main]

use tabletop::{games::twenty_one, laws::Laws};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Laws::new(twenty_one::entry())
        .vary("seats", 0..=9)
        .vary("target", 0..=10_001)
        .vary("faces", 0..=1001)
        .vary("rounds", 0..=50_001)
        .vary("rolls", 0..=1001)
        .fuzz(bytes);
});
