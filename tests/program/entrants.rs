//! Entrants from a folder, as it comes out of an archive.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::fair_timing::Bot;
use crate::{Workdir, eventually, row};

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
    let command = "tournament pig:goal=6 random --entrants class --no-sandbox --games 12 --out j --move-time 20s --json";
    let run = dir.run(command);
    for (name, reason) in BAD {
        let is_warning =
            |line: &str| line.starts_with(&format!("warning: {name} is left out")) && line.contains(reason);
        assert!(run.err.lines().any(is_warning), "{name}: {run:?}");
    }
    let standings = run.json();
    assert_eq!(standings["players"].as_array().unwrap().len(), GOOD.len() + BAD.len() + 1);
    let (table, csv) = (dir.run("standings j").ok(), dir.run("standings j --csv").ok());
    for (name, reason) in BAD {
        let row = row(&standings, name);
        assert!(row["games"] == 0 && row["problem"].as_str().unwrap().contains(reason), "{row}");
        for text in [&table, &csv] {
            assert!(text.lines().any(|line| line.contains(name) && line.contains(reason)), "{name}: {text}");
        }
    }
    GOOD.iter().for_each(|name| assert_eq!(row(&standings, name)["fouls"], 0, "{name}"));
    assert!(csv.contains(",empty,0,0.000000,0.000000,1.000000,,0,"), "it has no rating: {csv}");
    assert_eq!(dir.read("class/no-shebang/starts"), "\n", "it runs in its own folder");

    dir.write("class/empty/run", dir.read("class/no-shebang/run"));
    let resumed = dir.run(&command.replace("12", "18"));
    assert!(resumed.err.contains("empty is left out: the tournament began without it"), "{resumed:?}");
    assert_eq!(resumed.json()["games"], 18);
}

#[test]
fn check_prints_a_row_for_each_folder() {
    let dir = class();
    let command = "check pig:goal=6 --entrants class --no-sandbox --games 3 --move-time 20s";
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
    let table = dir.run("check pig --entrants class --no-sandbox").out;
    assert!(table.contains(r#"it sent `{"type":"hello""#), "{table}");
    assert_ne!(dir.path("class/cat/run").metadata().unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn no_one_folder_stops_the_class() {
    let (dir, bot) = (Workdir::new(), Bot::default().dir().read("bot"));
    dir.write("interpreter", &bot);
    dir.write("class/random/run", "exec sh ../../interpreter");
    let command =
        "tournament pig:goal=6 random chase --entrants class --no-sandbox --out j --move-time 20s --games";
    assert_eq!(row(&dir.json(&format!("{command} 3")), "random#2")["fouls"], 0);

    dir.write("interpreter", "exec no-such-interpreter");
    dir.run(&format!("{command} 6")).fails(1, "2 games are unplayed, since random#2 cannot be started here");
    assert_eq!(dir.json("standings j")["games"], 4);
    assert_eq!(row(&dir.json(&format!("{command} 6 --forfeit-absent")), "random#2")["fouls"], 2);
}

const CUP: &str =
    "tournament pig:goal=6 random --entrants class --no-sandbox --out j --move-time 20s --games";

fn class_of_two(each_turn: &'static str) -> Workdir {
    let (dir, bot) = (Workdir::new(), Bot { each_turn, ..Bot::default() }.dir().read("bot"));
    for name in ["Ann", "Bo"] {
        dir.write(&format!("class/{name}/run"), &bot);
        dir.write(&format!("class/{name}/lib/weights"), "1 2 3");
    }
    dir
}

#[test]
fn two_versions_of_a_submission_never_share_a_row() {
    let dir = class_of_two("");
    dir.run(&format!("{CUP} 3")).ok();
    let (journal, weights) = (dir.read("j"), "class/Bo/lib/weights");
    let assert_refused = |cause: &str| {
        dir.run(&format!("{CUP} 6")).fails(1, cause);
        assert_eq!(dir.read("j"), journal);
    };

    dir.write(weights, "3 2 1");
    assert_refused("j has games of another version of Bo (./lib/weights has changed)");
    fs::remove_file(dir.path(weights)).unwrap();
    assert_refused("another version of Bo (./lib/weights is gone)");
    dir.write(weights, "1 2 3");
    dir.write("class/Ann/more.py", "");
    assert_refused("another version of Ann (./more.py is new)");
    fs::remove_file(dir.path("class/Ann/more.py")).unwrap();
    fs::rename(dir.path("class/Ann"), dir.path("Ann")).unwrap();
    assert_refused("it has players who are missing here: Ann");
    fs::rename(dir.path("Ann"), dir.path("class/Ann")).unwrap();
    assert_eq!(dir.json(&format!("{CUP} 6"))["games"], 6);

    dir.write(weights, "3 2 1");
    dir.run(&format!("{CUP} 3").replace("--out j", "--out k")).ok();
    let pool = dir.json("standings --pool j k");
    assert_eq!((&pool["replaced"], &row(&pool, "Bo")["games"]), (&json!(["Bo"]), &json!(2)));
}

#[test]
fn what_a_player_writes_is_not_a_new_version_even_after_a_kill() {
    let dir = class_of_two("echo 4 >>lib/weights; mkdir -p cache; echo >cache/$$; echo >notes.$$");
    let first = dir.run(&format!("{CUP} 3"));
    assert!(first.err.contains("Ann seems to write ./lib/weights, which no longer counts"), "{first:?}");
    dir.run(&format!("{CUP} 6")).ok();
    dir.run(&format!("{CUP} 9").replace("--no-sandbox", "")).fails(1, "have played with --no-sandbox");

    let host = dir.start(&format!("{CUP} 1000000"));
    eventually(|| dir.read("j").lines().count() > 12);
    drop(host);
    let games = dir.read("j").lines().count() + 10;
    dir.run(&format!("{CUP} {games}")).ok();

    dir.write("class/Ann/run", dir.read("class/Ann/run") + "\n# mended");
    dir.run(&format!("{CUP} 1000")).fails(1, "another version of Ann (./run has changed)");
}
