//! Keeping a run's games, going on from one of them, and seeing what a program printed in it.

use serde_json::{Value, json};

use crate::amending::games;
use crate::fair_timing::Bot;
use crate::{Workdir, row};

#[test]
fn the_games_that_are_kept_are_those_that_were_counted() {
    let dir = Workdir::new();
    for command in [
        "simulate tsuro simple random random --rotate",
        "simulate pig:goal=20 --stats",
        "simulate liars-dice --opening 1",
    ] {
        let command = format!("{command} --games 70 --seed 1");
        let result = dir.json(&format!("{command} --out kept"));
        assert_eq!(result, dir.json(&command));
        let standings = dir.json("standings kept");
        for player in result["players"].as_array().unwrap() {
            assert_eq!(player["share"], row(&standings, player["name"].as_str().unwrap())["share"]);
        }
        [1, 33, 70].iter().for_each(|game| _ = dir.run(&format!("replay kept --game {game}")).ok());
    }
    let compared = dir.json("compare pig:goal=20 a=hold:15 b=random --seed 1 --out kept");
    let standings = dir.json("standings kept");
    let [a, b] = ["a", "b"].map(|name| row(&standings, name)["share"].as_f64().unwrap());
    assert!(
        standings["scheduled"] == compared["games"]
            && (a - b - compared["difference"].as_f64().unwrap()).abs() < 1e-9
    );
    dir.run("check pig:seats=3 random --games 4 --out kept").ok();
    assert_eq!(row(&dir.json("standings kept"), "random")["games"], 4);

    dir.run("tournament pig:seats=3 a=random b=random c=random --games 4 --out kept")
        .fails(1, "it has the games of check");
    dir.run("tournament pig a=random b=random --games 4 --out cup").ok();
    let cup = dir.read("cup");
    for command in ["simulate pig", "compare pig chase random", "check pig random"] {
        dir.run(&format!("{command} --out cup")).fails(1, "a tournament's journal");
    }
    assert_eq!(dir.read("cup"), cup);
}

#[test]
fn the_game_in_which_a_program_fails_is_kept_with_its_traceback() {
    let crash = r#"[ "${id%%,*}" != 2 ] || { printf 'Traceback:\n  line 3\nKeyError\033\n' >&2; exit 1; }"#;
    let dir = Bot { each_turn: crash, ..Bot::default() }.dir();
    let lines = "ends:\n    Traceback:\n      line 3\n    KeyError\u{fffd}\n";
    dir.run("simulate pig 'exec:sh bot' random --seed 1 --out kept").fails(1, lines);
    assert!(dir.run("replay kept --game 1").ok().ends_with("The game is unfinished.\n"));
    assert_eq!(dir.json("standings kept")["games"], 0);
    assert!(dir.run("check pig 'exec:sh bot' --move-time 20s --out kept").out.contains(lines));
    assert!(dir.run("replay kept --game 1").ok().contains(lines));

    let dir = Bot { each_turn: "echo my turn", ..Bot::default() }.dir();
    assert!(
        dir.run("check pig 'exec:sh bot' --move-time 20s")
            .out
            .contains("print anything but replies to standard error")
    );
}

#[test]
fn a_replay_shows_what_was_printed_at_each_move_of_that_run() {
    let dir = Bot { each_turn: r#"printf %s "$1 " >&2; echo "${line#*view}" >&2"#, ..Bot::default() }.dir();
    for (command, run) in [("simulate", "first"), ("compare", "second"), ("tournament", "third")] {
        let players = format!("'me=exec:sh bot {run}' random --games 6 --move-time 20s");
        dir.run(&format!("{command} pig:goal=15 {players} --out {run} --logs logs")).ok();
    }
    for (run, game) in ["first", "second", "third"].iter().flat_map(|run| [(run, 1), (run, 6)]) {
        let replay = dir.json(&format!("replay {run} --game {game} --positions --logs logs"));
        let (positions, printed) =
            (replay["positions"].as_array().unwrap(), replay["printed"].as_array().unwrap());
        assert_eq!(positions.len(), replay["steps"].as_array().unwrap().len() + 1);
        let seat = usize::from(replay["players"][1] == "me");
        let own = Vec::from_iter(positions.iter().filter(|position| position["mover"] == seat));
        assert_eq!(own.len(), printed.len());
        for (position, printed) in own.into_iter().zip(printed) {
            let rest = printed["line"].as_str().unwrap().strip_prefix(run).unwrap();
            let turn: Value = serde_json::from_str(&format!("{{\"view{}", rest.trim())).unwrap();
            assert_eq!(
                [&turn["view"], &turn["legal"], &printed["step"]],
                [&position["view"], &position["legal"], &position["step"]]
            );
        }
    }
    assert!(dir.run("replay first --game 1 --logs logs").ok().contains("    step 0, me printed: first"));
    assert!(dir.read("logs/me.messages.log").contains(" game 6 step 0] host:"));
}

#[test]
fn a_game_goes_on_from_any_point_with_any_players() {
    let dir = Workdir::new();
    for (game, players) in
        [("tsuro:seats=3", "simple random mcts:5"), ("liars-dice:faces=3", "optimal optimal"), ("21", "")]
    {
        dir.run(&format!("simulate {game} --games 6 --seed 1 --out kept")).ok();
        let old = games(&dir, "kept")
            .into_iter()
            .max_by_key(|game| game["steps"].as_array().unwrap().len())
            .unwrap();
        let steps = old["steps"].as_array().unwrap();
        for step in [0, 2, steps.len() - 1] {
            let from = format!(
                "--from kept --game {} --step {step} {}",
                old["number"],
                if players.is_empty() { "random" } else { players }
            );
            dir.run(&format!("play {from} --record new")).ok();
            dir.run(&format!("simulate {game} {from} --games 3 --out more")).ok();
            for new in [dir.json("replay new"), dir.json("replay more --game 3")] {
                assert!(
                    new["opening"] == old["opening"]
                        && new["steps"].as_array().unwrap()[..step] == steps[..step]
                );
                assert!(new["outcome"].is_array());
            }
        }
    }
    dir.run("play --from kept --game 1").fails(2, "give a --step from 0 to");
    dir.run("play pig --from kept --game 1 --step 0").fails(2, "the record is of twenty-one");
    dir.run("simulate --from kept --step 0").fails(2, "pick one of its games");

    dir.run_with_input("play pig human human --seed 1 --record saved", "roll\nquit\n").ok();
    let resumed = dir.run_with_input("play --from saved --json", "quit\n").json();
    assert_eq!(resumed["steps"], dir.json("replay saved")["steps"]);
}

#[test]
fn a_simulation_from_a_position_covers_its_exact_value() {
    let dir = Workdir::new();
    for (seats, players) in [(2, "hold:8 random"), (3, "hold:8 random hold:4")] {
        dir.run(&format!("play pig:goal=25 {} --seed 3 --record game", "hold:6 ".repeat(seats))).ok();
        let (from, view) =
            ("--from game --step 7", &dir.json("replay game --positions")["positions"][7]["view"]);
        let exact = dir.json(&format!("solve {from} {players}"));
        assert_eq!(exact, dir.json(&format!("solve pig:goal=25 {players} --at '{view}'")));
        assert_ne!(exact["values"], dir.json(&format!("solve pig:goal=25 {players}"))["values"]);
        let simulated = dir.json(&format!("simulate {from} {players} --games 100000 --seed 2"));
        let [low, high] = [0, 1].map(|end| simulated["players"][0]["ci95"][end].as_f64().unwrap());
        assert!((low..high).contains(&exact["values"][0].as_f64().unwrap()), "{simulated} {exact}");
        let copies = dir.json(&format!("simulate {from} --rotate --games 18000 --seed 1"));
        let [low, high] = [0, 1].map(|end| copies["players"][0]["ci95"][end].as_f64().unwrap());
        assert!((low..high).contains(&(1.0 / seats as f64)), "{copies}");
    }
    dir.run("play liars-dice:faces=3 random random --seed 1 --record game").ok();
    let strategies = &dir.json("solve --from game --step 1")["strategies"];
    assert_eq!((strategies.as_array().unwrap().len(), &strategies[0]["seat"]), (1, &json!(1)));
}

#[test]
fn out_replaces_only_an_earlier_runs_journal() {
    let dir = Workdir::new();
    dir.write("notes", "mine");
    for command in ["simulate pig random random --games 2", "compare pig random chase", "check pig random"] {
        dir.run(&format!("{command} --out notes")).fails(1, "is not replaced");
    }
    assert_eq!(dir.read("notes"), "mine");
    dir.run("simulate pig random random --games 2 --out j").ok();
    let kept = dir.read("j");
    for mistake in ["--games 1", "--opening 900"] {
        dir.run(&format!("compare pig random chase {mistake} --out j")).fails(2, "");
    }
    dir.run("check pig --out j").fails(1, "journal");
    dir.run("check pig human --out j").fails(2, "human");
    assert_eq!(dir.read("j"), kept);
    dir.run("simulate --from j --game 1 --step 1 random random --out ./j").fails(2, "games of --from");
}

#[test]
fn a_record_is_replaced_only_once_a_person_has_made_a_new_move() {
    let dir = Workdir::new();
    dir.run("play pig:goal=20 hold:5 hold:5 --seed 1 --record game").ok();
    let whole = dir.read("game");
    dir.run_with_input("play --from game --step 3 human human --record game", "quit\n").ok();
    assert_eq!(dir.read("game"), whole);
    dir.run_with_input("play --from game --step 3 human human --record game", "roll\nquit\n").ok();
    assert_eq!(dir.json("replay game")["steps"].as_array().unwrap().len(), 4);
}
