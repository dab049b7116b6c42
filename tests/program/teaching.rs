//! What a teacher needs to see and do: logs, news, late entrants and the table.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::fair_timing::Bot;
use crate::{Workdir, row};

/// A log of standard error, without the game and the step that each line has.
fn unlabelled(dir: &Workdir, log: &str) -> String {
    dir.read(log)
        .split_inclusive('\n')
        .map(|line| line.split_once("] ").map_or(line, |(_, rest)| rest))
        .collect()
}

#[test]
fn every_command_with_players_keeps_their_logs() {
    for command in [
        "tournament pig:goal=30 random --games 2 --out j",
        "play pig:goal=30 random",
        "simulate pig:goal=30 --games 2 random",
        "check pig:goal=30",
    ] {
        let dir = Bot { first_turn: "echo thinking >&2", ..Bot::default() }.dir();
        dir.run(&format!("{command} '../Zoë=exec:sh bot' --logs logs --seed 2 --move-time 20s")).ok();
        assert!(unlabelled(&dir, "logs/___Zoë.stderr.log").starts_with("thinking\n"), "{command}");
        let messages = dir.read("logs/___Zoë.messages.log");
        for line in [r#"host:   {"type":"hello""#, r#"player: {"id":1,"action":"roll"}"#, r#"{"type":"end""#]
        {
            assert!(messages.contains(line), "{command}: {messages}");
        }
    }
}

#[test]
fn a_log_is_one_players_for_good() {
    let dir = Bot { first_turn: "echo $1 >&2", ..Bot::default() }.dir();
    for (name, words) in [("Li-Wu", "first"), ("Li Wu", "second"), ("Li-Wu", "third")] {
        dir.run(&format!("check pig '{name}=exec:sh bot {words}' --games 1 --logs logs --move-time 20s"))
            .ok();
    }
    let logs = ["Li_Wu", "Li_Wu-2"].map(|stem| unlabelled(&dir, &format!("logs/{stem}.stderr.log")));
    assert_eq!(logs, ["first\nthird\n", "second\n"]);
}

#[test]
fn a_log_that_cannot_be_written_is_reported_once_and_costs_no_game() {
    let dir = Bot { first_turn: "mv logs gone", ..Bot::default() }.dir();
    let run = dir.run("check pig 'ann=exec:sh bot' --games 3 --logs logs --move-time 20s");
    assert_eq!(run.err.matches("a log cannot be written: logs/ann.messages.log").count(), 1, "{run:?}");
    run.ok();
}

#[test]
fn journals_and_logs_are_their_owners_alone() {
    let dir = Bot::default().dir();
    // Extending a journal replaces its file.
    for games in [2, 4] {
        dir.run(&format!("tournament pig random 'ann=exec:sh bot' --games {games} --out j --logs logs")).ok();
        for file in ["j", "logs", "logs/ann.messages.log", "logs/ann.stderr.log"] {
            assert_eq!(dir.path(file).metadata().unwrap().mode() & 0o077, 0, "{file}");
        }
    }
}

#[test]
fn a_log_is_capped_and_keeps_its_end() {
    let dir = Bot { first_turn: "yes | head -c 1000000 >&2; echo last >&2", ..Bot::default() }.dir();
    dir.run("check pig:goal=6 'a=exec:sh bot' --logs . --move-time 1min").ok();
    assert!(unlabelled(&dir, "a.stderr.log").ends_with("y\nlast\n"));
    assert!(["log", "old"].iter().all(|end| dir.read(&format!("a.stderr.{end}")).len() <= 4 << 20));
}

#[test]
fn fouls_are_announced_without_flooding() {
    let run = Workdir::new().run("tournament pig:goal=6 random bad=exec:false --games 40 --out j");
    let told: Vec<_> = run.err.lines().filter(|line| line.contains("foul by bad (crash)")).collect();
    assert!(told.len() == 4 && told[3].contains("[10 fouls by bad;"), "{run:?}");
}

#[test]
fn silence_at_hello_suggests_flushing() {
    let report =
        Workdir::new().run("check pig 'exec:cat >/dev/null' --hello-time 200ms").fails(1, "fouled").out;
    assert!(report.contains("timeout: at hello") && report.contains("must flush"), "{report}");
}

#[test]
fn more_games_extend_a_journal_to_what_one_run_gives() {
    let (dir, cup) = (Workdir::new(), "tournament pig:goal=20 random chase hold:8 --threads 1");
    let whole = dir.json(&format!("{cup} --games 60 --seed 1 --out whole"));
    dir.run(&format!("{cup} --games 24 --seed 1 --out j")).ok();
    assert_eq!(dir.json(&format!("{cup} --games 60 --out j")), whole);
    assert_eq!(dir.read("j"), dir.read("whole"));
}

#[test]
fn a_late_entrant_costs_only_its_own_games() {
    let dir = Workdir::new();
    dir.run("tournament pig random hold:8 hold:20 --games 600 --seed 1 --out class").ok();
    let gauntlet =
        "tournament pig random hold:8 hold:20 late=hold:20 --games 600 --seed 2 --out late --gauntlet";
    dir.run(&format!("{gauntlet} lat")).fails(2, "late");
    let late = dir.json(&format!("{gauntlet} late"));
    let games =
        |standings: &Value| ["late", "random", "hold:20"].map(|name| row(standings, name)["games"].clone());
    assert_eq!(games(&late), [600, 200, 200]);

    dir.run("standings class late").fails(1, "--pool");
    let pool = dir.json("standings --pool class late late");
    assert_eq!((games(&pool), &pool["games"]), ([600, 600, 600].map(Value::from), &json!(1200)));
    let interval =
        |name| serde_json::from_value::<[f64; 2]>(row(&pool, name)["rating_ci95"].clone()).unwrap();
    let ([twin, same], worst) = (["late", "hold:20"].map(interval), interval("random"));
    assert!(twin[0] < same[1] && same[0] < twin[1] && worst[1] < twin[0], "{pool}");

    dir.run("tournament pig late=HOLD:n=20 random --games 2 --out same").ok();
    dir.run("standings --pool late same").ok();
    dir.run("tournament pig late=hold:25 random --games 2 --out namesake").ok();
    dir.run("standings --pool late namesake")
        .fails(1, "late is `hold:20` in late, but `hold:25` in namesake");
    dir.run("tournament pig:goal=50 random chase --games 2 --out other").ok();
    dir.run("standings --pool class other").fails(1, "it has options");
}

#[test]
fn level_players_share_a_rank_and_wide_names_line_up() {
    let dir = Workdir::new();
    let table = dir
        .run("tournament pig:goal=6 José=random 王小明=exec:false 🙂=exec:false --games 6 --seed 1 --out j")
        .ok();
    insta::assert_snapshot!(table);
    let standings = dir.json("standings j");
    assert_eq!(["José", "王小明", "🙂"].map(|name| row(&standings, name)["rank"].clone()), [1, 2, 2]);

    let csv = dir.run("standings j --csv").ok();
    assert!(csv.starts_with("rank,name,games,") && csv.contains("\n1,José,"), "{csv}");
    assert_eq!(dir.run("standings j --excel").ok(), format!("\u{feff}{csv}"));
}

#[test]
fn two_long_commands_get_names_that_differ() {
    let command = |student| {
        format!("'exec:false /home/teacher/courses/software-construction/submissions/{student}/player'")
    };
    let standings = Workdir::new().json(&format!(
        "tournament pig:goal=6 {} {} --games 2 --out j",
        command("ann"),
        command("bo")
    ));
    let names = [0, 1].map(|place| standings["players"][place]["name"].as_str().unwrap());
    assert!(
        ["ann/player", "bo/player"].iter().all(|end| names.iter().any(|name| name.ends_with(end))),
        "{names:?}"
    );
}
