#![no_main]

use tabletop::{games::tsuro, laws::Laws};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Laws::new(tsuro::entry()).vary("seats", 1..=9).fuzz(bytes);
});
