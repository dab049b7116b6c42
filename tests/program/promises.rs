//! What a release promises. Nothing in `tests/format-*` may ever change, and the JSON may only gain keys.

use crate::Workdir;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("tests/format-1/{name}")).unwrap().replace('\r', "")
}

#[test]
fn records_of_format_1_replay_whole() {
    let dir = Workdir::new();
    for game in ["circuit", "pig", "twenty-one", "tsuro", "unfinished"] {
        let record = fixture(&format!("{game}.json"));
        dir.write("record", &record);
        assert_eq!(dir.json("replay record"), serde_json::from_str::<serde_json::Value>(&record).unwrap());
    }
}

#[test]
#[cfg(unix)]
fn a_journal_of_format_1_is_read_replayed_and_resumed() {
    let (dir, journal) = (Workdir::new(), fixture("journal.jsonl"));
    dir.write("j", &journal);
    insta::assert_snapshot!(dir.run("standings j --json").ok());
    (1..=6).for_each(|game| assert_eq!(dir.json(&format!("replay j --game {game}"))["number"], game));

    assert_can_be_finished(&journal, "tsuro random b=random c=random gone=exec:false --table 3");
}

#[test]
fn a_journal_of_format_3_is_read_and_keeps_its_guards() {
    let (dir, journal) = (Workdir::new(), std::fs::read_to_string("tests/format-3/journal.jsonl").unwrap());
    dir.write("j", &journal);
    insta::assert_snapshot!(dir.run("standings j --csv").ok());
    (1..=6).for_each(|game| assert_eq!(dir.json(&format!("replay j --game {game}"))["number"], game));

    let call = "tournament pig:goal=10 random gone=exec:false --entrants class --opening 2 --games 6 --out j --listen 0 --remote 1";
    dir.write("tokens", "bo,k7Qm2xwp\n");
    dir.write("class/ann/run", std::fs::read("tests/format-3/run").unwrap());
    dir.run(call).fails(1, "its remote players need tokens");
    assert_eq!(dir.json(&format!("{call} --tokens tokens")), dir.json("standings j"));
    assert_eq!(dir.read("j"), journal);
    dir.write("class/ann/run", "");
    dir.run(&format!("{call} --tokens tokens")).fails(1, "another version of ann (./run has changed)");
}

#[test]
#[cfg(unix)]
fn a_gauntlet_and_a_simulation_of_format_3_are_read_whole() {
    let dir = Workdir::new();
    for name in ["gauntlet", "simulate"] {
        let journal = std::fs::read_to_string(format!("tests/format-3/{name}.jsonl")).unwrap();
        dir.write(name, &journal);
        let games = crate::amending::games(&dir, name);
        assert_eq!(dir.json(&format!("standings {name}"))["games"], games.len());
        for game in games {
            assert_eq!(dir.json(&format!("replay {name} --game {}", game["number"])), game);
        }
    }
    assert!(crate::row(&dir.json("standings gauntlet"), "ann")["mean_time_ms"].is_number());
}

/// Resumes the start of a journal of six games, which must keep its first line and its games.
#[cfg(unix)]
fn assert_can_be_finished(journal: &str, call: &str) {
    let (dir, start) = (Workdir::new(), journal.split_inclusive('\n').take(4).collect::<String>());
    dir.write("j", &start);
    let standings = dir.json(&format!("tournament {call} --games 6 --out j"));
    assert!(standings["games"] == 6 && standings == dir.json("standings j"), "{standings}");
    assert!(dir.read("j").starts_with(&start) && dir.read("j").lines().count() == 7);
}

/// In a transcript, `S> ` marks the host's lines and `C> ` the player's.
#[test]
#[cfg(unix)]
fn both_sides_of_protocol_1_are_still_spoken() {
    for (game, host, player) in [("pig", "pig:goal=15", "hold:8"), ("tsuro", "tsuro", "random")] {
        let (dir, transcript) = (Workdir::new(), fixture(&format!("{game}.transcript")));
        let side = |mark| {
            transcript.split_inclusive('\n').filter_map(|line| line.strip_prefix(mark)).collect::<String>()
        };
        assert_eq!(
            dir.run_with_input(&format!("join {game} {player} --seed 1"), side("S> ")).ok(),
            side("C> ")
        );

        dir.write("replies", side("C> "));
        dir.run(&format!("play {host} 'exec:cat replies; cat >requests' random --seed 1")).ok();
        assert_eq!(dir.read("requests"), side("S> "));
    }
}

#[test]
fn the_json_of_every_command() {
    let dir = Workdir::new();
    let calls = [
        "games",
        "circuit --sides 2 --cells 3 --laps 100",
        "circuit --sides 1 --cells 3 --exact",
        "play pig:goal=5 random hold:2 --record game",
        "replay game",
        "simulate 21 random watchful --games 100",
        "solve pig:goal=4,faces=2",
        "solve pig:goal=4,faces=2 best random --at 0,2,2",
        "solve liars-dice:faces=2 best random",
        "check 21:rounds=2 --games 1",
        "check 21:rounds=none,target=2 --games 1",
        "check pig random",
        "tournament pig hold:20 random --games 10 --out j",
        "standings j",
        "simulate 21:target=5 random watchful --games 100 --stats",
        "simulate pig:goal=G --vary G=5,10 --games 100",
        "solve pig:goal=G,faces=2 --vary G=2..3",
        "compare pig:goal=10 hold:10 random",
    ];
    // How many actions and positions the laws try depends on proptest, and is no promise.
    let print = |call| {
        let out = dir.run(&format!("{call} --json --seed 1")).out;
        let mut json: serde_json::Value = serde_json::from_str(&out).unwrap();
        for count in ["/laws/steps", "/laws/positions"] {
            json.pointer_mut(count).map(serde_json::Value::take);
        }
        format!("$ {call}\n{json}\n")
    };
    insta::assert_snapshot!(calls.map(print).concat());
}

#[test]
#[cfg(unix)]
fn a_journal_of_format_2_is_read_and_resumed() {
    let (dir, journal) = (Workdir::new(), std::fs::read_to_string("tests/format-2/journal.jsonl").unwrap());
    dir.write("j", &journal);
    insta::assert_snapshot!(dir.run("standings j --csv").ok());
    assert_can_be_finished(
        &journal,
        "pig:goal=10 a=random b=random c=random gone=exec:false --table 3 --gauntlet a",
    );
}
