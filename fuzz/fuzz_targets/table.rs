//! A game that the page has saved.

#![no_main]

libfuzzer_sys::fuzz_target!(|json: &str| {
    #[cfg(fuzzing)]
    {
        use tabletop::{games::pig, games::tsuro, web::Site};
        thread_local!(static SITE: Site = Site::default().game(pig::entry()).game(tsuro::entry()));
        SITE.with(|site| site.fuzz_table(json));
    }
    let _ = json;
});
