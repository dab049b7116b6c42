#![no_main]

use tabletop::arena::{Standings, read_game};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("tabletop-fuzz-{}.jsonl", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    if let Ok(standings) = Standings::read([&path]) {
        assert!(standings.players.iter().all(|row| row.rating.is_finite() && row.ci95[0] <= row.ci95[1]));
        assert!(!(standings.to_string() + &standings.to_csv()).contains('\x1b'));
    }
    let _ = read_game(&path, 2);
    std::fs::remove_file(path).unwrap();
});
