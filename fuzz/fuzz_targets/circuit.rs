#![no_main]

use tabletop::{games::circuit, laws::Laws};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Laws::new(circuit::entry())
        .vary("sides", 0..=5000)
        .vary("cells", 0..=5000)
        .vary("dice", 0..=1001)
        .vary("faces", 0..=1_000_001)
        .longest(20)
        .fuzz(bytes);
});
