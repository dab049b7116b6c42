//! Both sides' readers: each line as a player's reply, and all of them as a host's requests.

#![no_main]

use tabletop::arena::Guest;
use tabletop::games::{pig, tsuro, twenty_one};
use tabletop::{Entry, Playable};

fn read<G: Playable>(entry: Entry<G>, player: &str, bytes: &[u8]) {
    #[cfg(fuzzing)]
    for line in String::from_utf8_lossy(bytes).lines() {
        for foul in tabletop::arena::fuzz_reply::<G::Action>(line).into_iter().flatten() {
            assert!(foul.reason.len() < 2000 && !foul.reason.contains(char::is_control));
        }
    }
    let _ = Guest::new(&entry.setup("").unwrap(), player).unwrap().visit(None, bytes, std::io::sink());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(pig::entry(), "keep-pace", bytes);
    read(twenty_one::entry(), "watchful", bytes);
    read(tsuro::entry(), "strong:playouts=1", bytes);
});
