#![no_main]

use tabletop::Record;
use tabletop::games::{circuit, liars_dice, pig, tsuro, twenty_one};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(record) = Record::read(bytes) else { return };
    assert_eq!(Record::from_json(&record.to_json()).unwrap().to_json(), record.to_json());
    let _ = record.replay(&circuit::entry(), |_| {});
    let _ = record.replay(&pig::entry(), |_| {});
    let _ = record.replay(&twenty_one::entry(), |_| {});
    let _ = record.replay(&tsuro::entry(), |_| {});
    let _ = record.replay(&liars_dice::entry(), |_| {});
});
