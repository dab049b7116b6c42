#![no_main]

use tabletop::{games::pig, laws::Laws};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Laws::new(pig::entry()).vary("seats", 1..=9).vary("goal", 0..=10_001).vary("faces", 0..=1001).fuzz(bytes);
});
