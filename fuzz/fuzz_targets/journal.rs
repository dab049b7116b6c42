//! One journal, or two with the byte 0xff between them.

#![no_main]

use std::fs;

use tabletop::arena::{Standings, read_game};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let write = |(index, journal)| {
        let path = std::env::temp_dir().join(format!("tabletop-fuzz-{}-{index}.jsonl", std::process::id()));
        fs::write(&path, journal).map(|()| path).unwrap()
    };
    let paths = Vec::from_iter(bytes.splitn(2, |&byte| byte == 0xff).enumerate().map(write));
    for standings in [Standings::read(&paths), Standings::pool(&paths)].into_iter().flatten() {
        assert!(standings.players.iter().all(|row| row.rating.is_finite() && row.ci95[0] <= row.ci95[1]));
        assert!(!(standings.to_string() + &standings.to_csv()).contains('\x1b'));
    }
    let _ = read_game(&paths[0], 2);
    paths.iter().for_each(|path| fs::remove_file(path).unwrap());
});
