use std::collections::BTreeSet;

use serde_json::json;

#[cfg(unix)]
use crate::fair_timing::Bot;
use crate::{Workdir, eventually};

const CUP: &str = "tournament tsuro simple random a=mcts:playouts=4 b=random c=random --table 3 --games 400";

fn games(journal: &str) -> BTreeSet<&str> {
    let games: BTreeSet<_> = journal.lines().skip(1).collect();
    assert_eq!(games.len(), journal.lines().count() - 1, "a game is there twice");
    games
}

/// A dir with the unbroken tournament in `whole`.
fn played() -> (Workdir, serde_json::Value) {
    let dir = Workdir::new();
    let standings = dir.json(&format!("{CUP} --seed 7 --out whole --threads 1"));
    (dir, standings)
}

#[test]
fn killed_at_any_point_it_resumes_to_the_same_games() {
    let (dir, standings) = played();
    let whole = dir.read("whole");
    for tenth in [0, 1, 3, 6] {
        let running = dir.start(&format!("{CUP} --seed 7 --out cut"));
        eventually(|| {
            dir.path("cut").metadata().is_ok_and(|file| file.len() as usize >= whole.len() * tenth / 10)
        });
        drop(running);
    }
    assert_eq!(dir.json(&format!("{CUP} --out cut")), standings, "the journal's seed is used");
    assert_eq!(games(&dir.read("cut")), games(&whole));
    assert_eq!(dir.json("standings cut"), standings);
}

#[test]
fn a_partly_written_line_costs_only_its_own_game() {
    let (dir, standings) = played();
    let whole = dir.read("whole");
    let header = whole.find('\n').unwrap();
    for end in
        [0, 5, header - 1, header, header + 1, header + 9, whole.len() / 2, whole.len() - 2, whole.len() - 1]
    {
        dir.write("partial", &whole[..end]);
        assert_eq!(dir.json(&format!("{CUP} --seed 7 --out partial")), standings, "{end}");
        assert_eq!(games(&dir.read("partial")), games(&whole), "{end}");
    }
    dir.write("partial", &whole[..whole.len() - 30]);
    let partial = dir.run("standings partial --json");
    assert_eq!(partial.err, "warning: 1 of the 400 games are missing\n");
    assert_eq!(partial.json()["games"], 399);
}

#[test]
#[cfg(unix)]
fn a_full_disk_stops_it_with_nothing_lost() {
    let (dir, standings) = played();
    let mut limited = std::process::Command::new("sh");
    let script = format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {CUP} --seed 7 --out full");
    limited.args(["-c", &script, crate::PROGRAM]).current_dir(dir.folder.path());
    crate::Running::spawn(limited).finish().fails(1, "full: File too large");
    assert!(dir.json("standings full")["games"].as_u64() > Some(5));
    assert_eq!(dir.json(&format!("{CUP} --out full")), standings);
}

#[test]
fn shards_merge_into_one_run_and_gaps_are_reported() {
    let (dir, standings) = played();
    for shard in 1..=3 {
        let command = format!("{CUP} --seed 7 --shard {shard}/3 --out {shard}");
        dir.run(&command).ok();
        dir.write(&shard.to_string(), &dir.read(&shard.to_string())[..shard * 9000]);
        dir.run(&command).ok();
    }
    assert_eq!(dir.json("standings 3 1 2"), standings);
    let parts = ["1", "2", "3"].map(|shard| dir.read(shard));
    assert_eq!(parts.iter().flat_map(|part| games(part)).collect::<BTreeSet<_>>(), games(&dir.read("whole")));

    let gaps = dir.run("standings 1 3 3 --json");
    assert!(gaps.err.starts_with("warning: missing shards: 2\nwarning: repeated shards: 3\n"), "{gaps:?}");
    let gaps = gaps.json();
    assert_eq!([&gaps["games"], &gaps["repeated_games"]], [&json!(267), &json!(133)]);
    dir.run("standings 1 whole").fails(1, "another tournament: it has shard");
}

#[test]
fn another_file_is_refused_and_left_untouched() {
    let (dir, _) = played();
    let whole = dir.read("whole");
    let cut = &whole[..whole.len() / 2];
    for (content, call, cause) in [
        (cut.to_owned(), format!("{CUP} --seed 8"), "it has another seed"),
        (
            cut.to_owned(),
            CUP.replace("400", "20"),
            "has been played, so --games must be at least that, and not 20",
        ),
        (cut.to_owned(), CUP.replace("b=random", "b=simple"), "its player b is `random`, not `simple`"),
        (cut.to_owned(), format!("{CUP} --move-time 1s"), "it has --move-time 500ms, not 1s"),
        (cut.to_owned(), format!("{CUP} --bank 1s"), "it has --bank 2s, not 1s"),
        (cut.replacen("\"version\":3", "\"version\":4", 1), CUP.into(), "format 4, newer"),
        (cut.replacen("\"steps\"", "\"st", 1), CUP.into(), "other, line 2: "),
        ("my thesis".into(), CUP.into(), "not a tournament's journal"),
    ] {
        dir.write("other", &content);
        dir.run(&format!("{call} --out other")).fails(1, cause);
        assert_eq!(dir.read("other"), content);
    }
}

#[test]
fn a_mistyped_number_of_games_can_be_taken_back() {
    let (dir, standings) = played();
    let whole = dir.read("whole");
    let start: String = whole.split_inclusive('\n').take(101).collect();
    dir.write("j", start.replacen("\"games\":400", "\"games\":8400000", 1));
    dir.run(&format!("{} --out j", CUP.replace("400", "99"))).fails(1, "its game 100 has been played");
    let shortened = dir.run(&format!("{} --out j --json", CUP.replace("400", "100")));
    assert!(!shortened.err.contains("missing") && dir.run("standings j").err.is_empty(), "{shortened:?}");
    assert_eq!(dir.json(&format!("{CUP} --out j")), standings);
}

#[test]
fn a_journal_keeps_its_clock() {
    let (dir, cup) = (Workdir::new(), "tournament pig a=random b=random --out j --games");
    dir.run(&format!("{cup} 2 --move-time 3s")).ok();
    assert_eq!(dir.json(&format!("{cup} 4"))["games"], 4);
    assert!(dir.read("j").contains(r#""move_time_ms":3000"#));
}

#[test]
fn a_journal_has_one_writer() {
    let dir = Workdir::new();
    let command = "tournament pig random --games 2 --out j --listen 0 --remote 1";
    let mut first = dir.start(command);
    first.wait_for("waiting");
    dir.run(command).fails(1, "being written by another tournament");
}

#[test]
fn a_resaved_journal_reads_the_same_and_any_game_replays() {
    let (dir, standings) = played();
    let resaved = format!("\u{feff}{}\n", dir.read("whole")).replace('\n', "\r\n");
    dir.write("crlf", &resaved);
    dir.write("utf16", resaved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for file in ["crlf", "utf16"] {
        assert_eq!(dir.json(&format!("standings {file}")), standings);
        assert_eq!(dir.json(&format!("replay {file} --game 400"))["number"], 400);
    }
    dir.run("replay whole --game 401").fails(1, "has no game 401");
    dir.run("replay whole").fails(2, "--game");
    let steps: BTreeSet<_> =
        games(&resaved).iter().filter_map(|game| Some(game.split_once("\"steps\"")?.1)).collect();
    assert_eq!(steps.len(), 400, "two games had the same dice");
}

#[test]
fn the_table_and_its_csv_keep_names_as_text() {
    let dir = Workdir::new();
    let table = dir.run("tournament 21 '@SUM(1,2)=watchful' '\x1b[31m\"a\";+b=stand:17' random --games 60 --seed 1 --out j").ok();
    insta::assert_snapshot!(table + &dir.run("standings j --csv").ok());
}

#[test]
#[cfg(unix)]
fn a_journal_that_is_replaced_or_removed_during_a_run_ends_whole() {
    for change in ["head -n 2 j >saved; mv saved j", "rm j"] {
        let dir = Workdir::new();
        dir.write("edit", format!("if [ $(wc -l <j) -ge 3 ] && mkdir once; then {change}; fi"));
        dir.write("bot", Bot { each_turn: "sh edit", ..Bot::default() }.dir().read("bot"));
        let run = dir.run("tournament pig:goal=6 random 'exec:sh bot' --games 20 --seed 1 --out j --json");
        assert!(run.err.contains("was replaced or removed"), "{run:?}");
        assert_eq!((dir.json("standings j"), games(&dir.read("j")).len()), (run.json(), 20));
    }
}

#[test]
#[cfg(unix)]
fn a_journal_that_is_rewritten_in_place_stops_the_run() {
    let each_turn = "if [ $(wc -l <j) -ge 4 ] && mkdir once; then head -n 2 j >saved; cat saved >j; fi";
    let dir = Bot { each_turn, ..Bot::default() }.dir();
    let command = "tournament pig:goal=6 random 'exec:sh bot' --games 20 --seed 1 --out j";
    dir.run(command).fails(1, "changed");
    assert_eq!(dir.json(command)["games"], 20);
}

#[test]
fn no_output_option_overwrites_a_journal() {
    let dir = Workdir::new();
    dir.run("tournament pig random chase --games 2 --out j").ok();
    let journal = dir.read("j");
    for command in [
        "play pig random random --record",
        "solve pig:goal=4 --csv",
        "solve liars-dice:faces=2 --csv",
        "circuit --sides 1 --cells 3 --laps 1 --svg",
    ] {
        dir.run(&format!("{command} j")).fails(1, "journal");
        assert_eq!(dir.read("j"), journal, "{command}");
    }
}
