//! Entrants from a folder, as it comes out of an archive.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::fair_timing::Bot;
use crate::{Workdir, row};

const GOOD: [&str; 5] = ["Ann Lee", "José", "nested", "no-shebang", "o'brien $HOME"];
const BAD: [(&str, &str); 5] = [
    ("crashes", "oops"),
    ("empty", "no file named `run`"),
    ("linked", "it is a link"),
    ("outside", "not an ordinary file in the folder"),
    ("unknown", "not found"),
];

/// No file in it has an execute bit.
fn class() -> Workdir {
    let (dir, bot) = (Workdir::new(), Bot::default().dir().read("bot"));
    let beside = "#!/bin/sh\ncd \"$(dirname \"$0\")\"\nsh bot\n";
    for (file, content) in [
        ("Ann Lee/run", beside.into()),
        ("Ann Lee/bot", bot.clone()),
        (
            "José/run",
            format!("\u{feff}#!/usr/bin/env bash\n[[ -f run ]] || exit\n{bot}").replace('\n', "\r\n"),
        ),
        ("nested/player/run", bot.clone()),
        ("nested/__MACOSX/._run", String::new()),
        ("no-shebang/run", bot.clone()),
        ("o'brien $HOME/run", bot.replace('\n', "\r\n")),
        ("__MACOSX/Ann Lee/._run", String::new()),
        (".git/run", bot.clone()),
        ("notes.txt", String::new()),
        ("crashes/run", "echo oops >&2; exit 1".into()),
        ("empty/README", String::new()),
        ("outside/README", String::new()),
        ("unknown/run", "#!/usr/bin/no-such-language\n".into()),
    ] {
        dir.write(&format!("class/{file}"), content);
    }
    symlink("../no-shebang/run", dir.path("class/outside/run")).unwrap();
    symlink("no-shebang", dir.path("class/linked")).unwrap();
    dir
}

#[test]
fn a_tournament_lists_the_folders_that_cannot_start_and_goes_on_without_them() {
    let dir = class();
    let command = "tournament pig:goal=6 random --entrants class --games 12 --out j --move-time 20s --json";
    let run = dir.run(command);
    for (name, reason) in BAD {
        let is_warning =
            |line: &str| line.starts_with(&format!("warning: {name} is left out")) && line.contains(reason);
        assert!(run.err.lines().any(is_warning), "{name}: {run:?}");
    }
    let standings = run.json();
    assert_eq!(standings["players"].as_array().unwrap().len(), GOOD.len() + 1);
    GOOD.iter().for_each(|name| assert_eq!(row(&standings, name)["fouls"], 0, "{name}"));
    assert_eq!(dir.read("class/no-shebang/starts"), "\n", "it runs in its own folder");

    dir.write("class/empty/run", dir.read("class/no-shebang/run"));
    let resumed = dir.run(&command.replace("12", "18"));
    assert!(resumed.err.contains("empty is left out, since the tournament began without it"), "{resumed:?}");
    assert_eq!(resumed.json()["games"], 18);
}

#[test]
fn check_prints_a_row_for_each_folder() {
    let dir = class();
    let command = "check pig:goal=6 --entrants class --games 3 --move-time 20s";
    let table = dir.run(command).fails(1, "failed: 5 of 10").out;
    for (name, verdict) in BAD.into_iter().chain(GOOD.map(|name| (name, "played 3 games without a foul"))) {
        assert!(
            table.lines().any(|line| line.starts_with(name) && line.contains(verdict)),
            "{name}: {table}"
        );
    }
    let report: serde_json::Value = serde_json::from_str(&dir.run(&format!("{command} --json")).out).unwrap();
    assert_eq!(
        report["entrants"][0],
        json!({ "name": "Ann Lee", "games": 3, "foul": null, "problem": null })
    );
    dir.run("check pig --entrants class/empty").fails(1, "no subfolder");
}

#[test]
fn a_compiled_player_gets_its_execute_bit_back() {
    let dir = Workdir::new();
    // `cat` runs, and so repeats the host's `hello`.
    dir.write("class/cat/run", fs::read("/bin/cat").unwrap());
    let table = dir.run("check pig --entrants class").out;
    assert!(table.contains(r#"it sent `{"type":"hello""#), "{table}");
    assert_ne!(dir.path("class/cat/run").metadata().unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn no_one_folder_stops_the_class() {
    let (dir, bot) = (Workdir::new(), Bot::default().dir().read("bot"));
    dir.write("class/random/run", &bot);
    let command = "tournament pig:goal=6 random --entrants class --out j --move-time 20s --games";
    assert_eq!(row(&dir.json(&format!("{command} 2")), "random#2")["fouls"], 0);
    dir.write("class/random/run", "exec no-such-interpreter");
    assert_eq!(row(&dir.json(&format!("{command} 4")), "random#2")["fouls"], 2);
}
