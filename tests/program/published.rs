//! The commands on published games that can go on for ever, or have simultaneous moves.

use serde_json::{Value, json};

use crate::Workdir;

#[track_caller]
fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-9, "found {found}, wanted {wanted}");
}

#[test]
#[ignore = "builds an example"]
fn morris_is_won_in_nine_and_drawn_without_the_centre() {
    let dir = Workdir::for_example("published");
    for game in ["morris", "threefold"] {
        let won = dir.json(&format!("solve {game}"));
        assert_eq!(
            (&won["values"], &won["moves"], &won["endless"]),
            (&json!([1.0, 0.0]), &json!(9), &json!(0.0))
        );
        for method in ["", "--search"] {
            let drawn = dir.json(&format!("solve {game}:centre=off {method}"));
            assert_eq!(
                (&drawn["values"], &drawn["endless"]),
                (&json!([0.5, 0.5]), &json!(f64::from(game == "morris")))
            );
        }
    }
    let played = dir.json("simulate morris optimal optimal --games 3 --stats");
    assert_eq!(played["length"]["mean"], 9.0, "{played}");
    let hint = dir.run_with_input("play morris human optimal", "hint\n").out;
    assert!(hint.contains("5 100.00% (wins in 9)"), "{hint}");
}

#[test]
#[ignore = "builds an example"]
fn every_game_has_a_plain_form_of_at_and_of_csv() {
    let dir = Workdir::for_example("published");
    let by_actions = dir.json("solve morris --at '5, 1' --csv best.csv");
    assert_eq!(by_actions["moves"], 7);
    let board = r#"{"points":[1,null,null,null,0,null,null,null,null],"mover":0}"#;
    assert_eq!(dir.json(&format!("solve morris --at '{board}'")), by_actions);
    let row = format!("\"{}\",1,{},1.000000000000,7", board.replace('"', "\"\""), by_actions["best"]);
    assert!(dir.read("best.csv").lines().any(|line| line == row), "{row}");

    for (line, problem) in [
        ("morris --at 5,5", "action 2, `5`, is not legal"),
        ("morris --at {}", "missing field `points`"),
        (&format!("morris --at '{}'", board.replace(":0}", ":7}")), "cannot play on"),
        ("cant-stop:seats=1 --at roll", "write one as JSON"),
    ] {
        let refused = dir.run(&format!("solve {line}"));
        assert!(refused.code == Some(2) && refused.err.contains(problem), "{refused:?}");
    }

    let sealed = dir.json("solve oshi-zumo:first=7,second=6,size=1 --at 1,2");
    assert_eq!(sealed["strategies"][0]["information_set"], "6 coins against 4, at -1");
}

#[test]
#[ignore = "builds an example"]
fn players_who_go_round_for_ever_are_stopped_or_given_a_draw() {
    let dir = Workdir::for_example("published");
    let stuck = dir.run("simulate morris:centre=off optimal optimal");
    assert!(stuck.code == Some(1) && stuck.err.contains("--draw-after"), "{stuck:?}");

    let players = "morris:centre=off a=optimal b=optimal --draw-after 30 --games 20 --opening 0 --seed 1";
    for command in ["simulate", "compare", "tournament --out cup"] {
        let report = dir.json(&format!("{command} {players}"));
        assert!(report["drawn"] == report["games"] && report["drawn"].as_u64() > Some(0), "{report}");
    }
    assert_eq!(dir.json("standings cup")["drawn"], 20);
    assert!(dir.run("replay cup --game 3").ok().contains("draw after 30 actions"));
}

#[test]
#[ignore = "builds an example"]
fn an_entry_can_make_a_repetition_a_draw() {
    let dir = Workdir::for_example("published");
    assert_eq!((dir.run("check morris").code, dir.run("check threefold").code), (Some(1), Some(0)));
    let played = dir.run("play threefold:centre=off optimal optimal --seed 1 --record game").ok();
    for text in [played, dir.run("replay game").ok()] {
        assert!(text.contains("The position has come 3 times"), "{text}");
    }
    dir.run("solve morris best minimax:depth=1").ok();
    dir.run("solve threefold best minimax:depth=1").fails(2, "minimax");
    for player in ["minimax:depth=6", "mcts:200"] {
        let simulated =
            dir.json(&format!("simulate threefold:centre=off optimal {player} --games 6 --seed 1"));
        assert!(simulated["players"][0]["share"].as_f64() >= Some(0.5), "{simulated}");
    }
}

#[test]
#[ignore = "builds an example"]
fn cant_stop_has_its_published_values_under_either_finish() {
    let dir = Workdir::for_example("published");
    for finish in ["auto", "stop"] {
        for (sides, shortest, turns) in
            [(2, 1, 1.297948189812), (2, 3, 1.400179988037), (3, 1, 1.480253419335)]
        {
            let solved = dir
                .json(&format!("solve cant-stop:seats=1,sides={sides},shortest={shortest},finish={finish}"));
            assert_near(&solved["scores"][0], -turns);
        }
    }
    let longer = dir.json("solve cant-stop:seats=1,sides=3,shortest=3,finish=stop");
    assert_near(&longer["scores"][0], -1.890481455804);
    let timid = dir.json("solve cant-stop:seats=1 timid")["scores"][0].as_f64();
    let simulated =
        &dir.json("simulate cant-stop:seats=1 timid --games 50000 --seed 2")["players"][0]["score_ci95"];
    assert!(simulated[0].as_f64() < timid && timid < simulated[1].as_f64(), "{timid:?} {simulated}");

    let refused = dir.run("solve cant-stop:seats=1,sides=2,finish=stop greedy");
    assert!(
        refused.code == Some(1) && refused.err.contains("without end") && refused.err.contains("roll"),
        "{refused:?}"
    );
}

#[test]
#[ignore = "builds an example"]
fn oshi_zumo_has_its_published_values() {
    let dir = Workdir::for_example("published");
    let published = [
        ("first=7,second=6,size=1", 8.0 / 9.0),
        ("first=13,second=12", 0.9586228612),
        ("first=9,second=9", 0.5),
    ];
    for (options, share) in published {
        let solved = dir.json(&format!("solve oshi-zumo:{options}"));
        assert_near(&solved["values"][0], share);
        assert_near(&solved["exploitability"], 0.0);
    }
    let game = "oshi-zumo:first=13,second=12";
    let played =
        &dir.json(&format!("simulate {game} optimal optimal --games 20000 --seed 1"))["players"][0]["ci95"];
    assert!(played[0].as_f64() < Some(0.9586) && Some(0.9586) < played[1].as_f64(), "{played}");
    assert!(
        dir.run_with_input(&format!("play {game} human optimal"), "hint\n")
            .out
            .contains("An equilibrium picks")
    );
    assert!(dir.run(&format!("solve {game} --tolerance 0.1")).err.contains("--tolerance made no difference"));
}

#[test]
#[ignore = "builds an example"]
fn a_hint_gives_up_solving_a_huge_game_and_says_what_is_too_close() {
    let dir = Workdir::for_example("published");
    let hint = dir.run_with_input("play hanabi human careful --seed 1", "hint\n").out;
    // Random playouts score about 1, and the entry's strategy 17.
    let best = hint.lines().skip_while(|line| !line.contains("your mean")).nth(1).unwrap();
    assert!(best.split_whitespace().last().unwrap().parse::<f64>().unwrap() > 15.0, "{hint}");
    let hint = Workdir::new().run_with_input("play tsuro --seed 1", "hint\n").out;
    assert!(hint.contains("Too close to tell apart: "), "{hint}");
    let hint = dir.run_with_input("play cant-stop:sides=6,shortest=3 human glenn --seed 1", "hint\n").out;
    let row = hint.lines().find(|line| line.starts_with("roll ")).unwrap();
    assert!(row.contains(" 1000 ") && !hint.contains("Too close"), "{hint}");
}
