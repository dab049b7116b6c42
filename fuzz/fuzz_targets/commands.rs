//! What only a command reads: a position for `--at`, the key of an anonymous site, and a player's log.

#![no_main]

use std::fs;

use tabletop::cli::Cli;
use tabletop::games::{liars_dice, pig};

fn call(arguments: &[&str]) -> bool {
    let cli = Cli::new("fuzz").game(pig::entry()).game(liars_dice::entry());
    let (_, ended) = cli.call(arguments.iter().chain(&["--threads=1"]).map(Into::into).collect());
    ended.inspect_err(|error| assert!(!error.to_string().contains('\x1b'))).is_ok()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let at = format!("--at={}", String::from_utf8_lossy(bytes));
    for game in ["pig:goal=4,faces=2", "liars-dice:faces=2"] {
        call(&["solve", game, "--max-states=1000", &at]);
    }

    let folder = std::env::temp_dir().join(format!("tabletop-fuzz-{}", std::process::id()));
    let path = |name: &str| folder.join(name).display().to_string();
    let record = include_str!("../../tests/format-1/pig.json");
    let name = tabletop::Record::from_json(record).unwrap().players()[0].clone();
    fs::create_dir_all(&folder).unwrap();
    for (file, content) in [
        ("game.json".into(), record.as_bytes()),
        ("game.key.csv".into(), bytes),
        (format!(".{}.owner", name.to_lowercase()), name.as_bytes()),
        (format!("{name}.stderr.log"), &[b"[ game 1 step ", bytes].concat()),
    ] {
        fs::write(folder.join::<String>(file), content).unwrap();
    }
    assert!(call(&["replay", &path("game.json"), "--logs", &path("")]));
    call(&["web", &path("game.json"), "--export", &path("site"), "--anonymous"]);
    fs::remove_dir_all(folder).unwrap();
});
