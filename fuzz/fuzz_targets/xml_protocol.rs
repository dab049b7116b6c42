//! Both sides' readers: each line as a player's reply, and all of them as a host's requests.

#![no_main]

use tabletop::arena::{Dialect, Guest};
use tabletop::{builtin::CourseXml, games::tsuro};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for line in String::from_utf8_lossy(bytes).lines() {
        let _ = (CourseXml.read_name(line), CourseXml.read_action(line), CourseXml.read_consent(line));
    }
    let guest = Guest::new(&tsuro::entry().setup("").unwrap(), "simple").unwrap();
    if let Err(error) = guest.visit_in(&CourseXml, bytes, std::io::sink()) {
        assert!(!error.to_string().contains("position is impossible"), "the reader let through {error}");
    }
});
