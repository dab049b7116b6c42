//! `simulate --stats`, `--vary` and `compare`.

use serde_json::{Value, json};

use crate::Workdir;

#[test]
fn the_reports_of_a_seed() {
    let dir = Workdir::new();
    let reports = [
        "simulate 21 stand:17 watchful --games 2000 --rotate --stats",
        "simulate pig:goal=G hold:10 chase --vary G=10..45:15 --games 500 --stats --rotate",
        "solve pig:goal=30 hold:N best --vary N=14..17",
        "compare pig:goal=30 hold:15 hold:8 random",
    ];
    insta::assert_snapshot!(reports.map(|call| dir.run(&format!("{call} --seed 1")).ok()).join("\n"));
}

#[test]
fn statistics_add_keys_and_change_no_result() {
    let dir = Workdir::new();
    for dice in ["--seed 1", "--srand 1"] {
        let call = format!("simulate pig:goal=20 <a>=hold:10 random --games 300 --rotate {dice}");
        let (plain, stats) = (dir.json(&call), dir.json(&format!("{call} --stats --svg stats.svg")));
        assert!(plain.get("length").is_none() && plain["players"] == stats["players"]);
        let counts = stats["actions"]
            .as_object()
            .unwrap()
            .values()
            .flat_map(|player| player.as_object().unwrap().values());
        let chosen: f64 = counts.map(|count| count["chosen"].as_f64().unwrap()).sum();
        assert!((chosen / 300.0 - stats["length"]["mean"].as_f64().unwrap()).abs() < 1e-9);
        assert!(
            stats["seats"][1]["ci95"].is_array()
                && stats["measures"]["winning margin"]["sd"].is_number()
                && stats["ties"] == 0.0
        );
        assert!(dir.read("stats.svg").contains(">&lt;a&gt;<"));
    }
}

#[test]
fn each_run_of_a_sweep_is_that_of_the_command_alone() {
    let dir = Workdir::new();
    for (call, list, values) in [
        (
            "simulate pig:goal=NN hold:NN x=random --games 50 --stats --seed 1",
            "10..25:10",
            json!([10, 20, 25]),
        ),
        ("simulate 21:rounds=NN stand stand --games 50 --seed 1", "1, None", json!([1, "none"])),
        ("simulate pig:seats=NN,goal=9 --games 50 --seed 1", "3,2", json!([3, 2])),
        ("simulate pig:goal=9 mcts:9,exploration=NN random --games 5 --seed 1", "0.5,2", json!([0.5, 2])),
        ("solve liars-dice:faces=NN", "2..=3", json!([2, 3])),
    ] {
        let mut runs = dir.json(&format!("{call} --vary 'NN={list}' --csv t.csv --svg t.svg"))["runs"].take();
        let runs = runs.as_array_mut().unwrap();
        assert_eq!(Value::from_iter(runs.iter().map(|run| run["value"].clone())), values);
        assert_eq!(dir.read("t.csv").lines().count(), runs.len() + 1);
        for run in runs {
            let value = run.as_object_mut().unwrap().remove("value").unwrap().to_string();
            assert_eq!(*run, dir.json(&call.replace("NN", value.trim_matches('"'))));
        }
    }
}

#[test]
fn a_wrong_sweep_is_refused_before_anything_runs() {
    let dir = Workdir::new();
    for (vary, cause) in [
        ("G", "write NAME=VALUES"),
        ("5=1..2", "must be a word"),
        ("G=30..15", "is empty"),
        ("G=1..5:0", "the step must be"),
        ("G=1..", "FIRST..LAST"),
        ("G=0.5..2", "whole numbers"),
        ("G=1..1e18", "more than 1000 values"),
        ("G=1,,2", "a value is missing"),
        ("G=1,000", "no commas inside"),
        ("G=5,1..9", "5 comes twice"),
        ("H=1..2", "has the value H"),
        ("G=100,20000", "with G=20000, goal must be from 1 to 10000"),
    ] {
        // The first run alone would take days.
        assert_eq!(
            dir.run(&format!("simulate pig:goal=G --games 1e12 --vary {vary}")).fails(2, cause).out,
            ""
        );
    }
    dir.run("solve pig hold:N best --vary N=20,0").fails(2, "with N=0, for hold");
    let too_few = dir.run("solve 21:target=5,seats=N stand:3 --vary N=1,2").fails(2, "with N=2, ");
    assert_eq!(too_few.out, "", "not even the first run is made");
    dir.run("solve pig:goal=G --vary G=5 --csv t --svg ./t").fails(2, "the same file");
    dir.run("simulate pig --csv t.csv").fails(2, "--vary");
}

#[test]
fn a_sweep_that_fails_keeps_its_finished_runs() {
    let dir = Workdir::new();
    let ran = dir
        .run("solve pig:goal=G --vary G=5,50 --max-states 1000 --csv t.csv --json")
        .fails(1, "with G=50, ");
    assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["runs"][0]["value"], 5);
    assert!(dir.read("t.csv").ends_with("\n5,0.79704797,0.20295203\n"));
}

#[test]
fn compare_gives_each_verdict() {
    let dir = Workdir::new();
    for (call, verdict) in [
        ("tsuro simple random", "better"),
        ("pig hold:5 hold:20 chase", "worse"),
        ("pig:goal=20 hold:25 hold:30", "level"),
        ("pig hold:20 hold:21 --games 100", "undecided"),
        ("21:seats=1 stand:10 stand:21", "better"),
    ] {
        assert_eq!(dir.json(&format!("compare {call} --seed 1"))["verdict"], verdict, "{call}");
    }
    dir.run("compare pig random random --srand 1").fails(2, "cannot use --srand");
    dir.run("compare pig random random random --games 5").fails(2, "takes 6 games");
    dir.run("compare pig random random --margin -1").fails(2, "a number from 0");
    dir.run("compare pig human random").fails(2, "`human` cannot play here");
}

#[test]
#[ignore = "builds an example"]
fn a_game_for_chips_is_judged_by_the_chips() {
    let dir = Workdir::for_example("poker");
    let [first, second] = ["optimal random", "random optimal"]
        .map(|players| dir.json(&format!("solve kuhn {players}"))["scores"].take());
    let exact = first[0].as_f64().unwrap() + second[1].as_f64().unwrap();
    let found = dir.json("compare kuhn optimal random --seed 1");
    assert_eq!(found["verdict"], "better");
    assert!(
        (found["score_ci95"][0].as_f64().unwrap()..found["score_ci95"][1].as_f64().unwrap()).contains(&exact)
    );
}

#[cfg(unix)]
#[test]
fn programs_take_part_and_their_fouls_are_reported() {
    let dir = Workdir::new();
    let honest = r#"exec:"$TABLETOP" join pig hold:10"#;
    let [inside, outside] = ["hold:10", honest].map(|player| {
        let compared =
            dir.json(&format!("compare pig:goal=20 'a={player}' random --move-time 1min --seed 1"));
        (compared, dir.json(&format!("simulate pig:goal=20 'a={player}' random --games 40 --stats --seed 1")))
    });
    assert_eq!(inside, outside);

    // It answers the greeting, and then ends.
    dir.write("brief", r#"read line; echo '{"name":"brief"}'"#);
    let found = dir.json("compare pig 'exec:sh brief' random --seed 1");
    assert_eq!((&found["verdict"], &found["players"][0]["fouls"]), (&json!("worse"), &found["games"]));
    dir.run("compare pig a=exec:no-such-program random").fails(1, "a does not start");
}

#[test]
fn a_sweep_can_name_an_option_itself() {
    let dir = Workdir::new();
    let runs = |call: &str| dir.json(&format!("solve {call}=5,8"))["runs"].take();
    assert_eq!(runs("pig:faces=4 --vary goal"), runs("pig:faces=4,goal=G --vary G"));
}

#[test]
fn a_lone_player_takes_every_seat() {
    let (dir, rest) = (Workdir::new(), "--games 20 --seed 1");
    assert_eq!(dir.json(&format!("simulate pig:seats=2 A=chase {rest}"))["players"][1]["name"], "A#2");
    let mut swept = dir.json(&format!("simulate pig chase --vary seats=2..3 {rest}"));
    assert_eq!(
        swept["runs"][1]["players"].take(),
        dir.json(&format!("simulate pig chase chase chase {rest}"))["players"]
    );
    dir.run("simulate pig:gaol=20 chase").fails(2, "gaol");
    dir.run("simulate pig:seats=3,goal=0 chase").fails(2, "goal must be");
}
