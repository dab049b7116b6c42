//! The commands on a game with neither chance nor secrets: the Connect Four example.

use serde_json::{Value, json};

use crate::{Workdir, row};

const GAME: &str = "connect-four:columns=5,rows=4";
const PLAYERS: &str = "deep=minimax:depth=4 shallow=minimax:depth=1";

fn interval(json: &Value) -> std::ops::RangeInclusive<f64> {
    json[0].as_f64().unwrap()..=json[1].as_f64().unwrap()
}

#[test]
fn compare_and_tournament_open_at_random_and_say_so() {
    let dir = Workdir::for_example("connect_four");
    let told = dir.run("compare connect-four minimax:depth=4 minimax:depth=3 --seed 1").ok();
    assert!(told.contains("each with a random opening of 4 actions") && told.contains("is better"), "{told}");
    // Over the 49 openings of two moves, the deeper search takes 0.75.
    let found = dir.json("compare connect-four minimax:depth=4 minimax:depth=3 --opening 2 --seed 1");
    assert!(found["verdict"] == "better" && interval(&found["ci95"]).contains(&0.5), "{found}");
    let copies = dir.json(&format!("compare {GAME} minimax:depth=2 minimax:depth=2 --seed 1"));
    assert_eq!(copies["difference"], 0.0, "each opening is played from both seats");

    let cup = format!("tournament {GAME} {PLAYERS} --out j");
    assert!(dir.run(&format!("{cup} --games 40 --seed 1")).ok().contains("a random opening of 4 actions"));
    let courses: std::collections::HashSet<_> =
        dir.read("j").lines().filter_map(|line| Some(line.split_once("\"steps\"")?.1.to_owned())).collect();
    assert!(courses.len() > 35, "{}", courses.len());
    dir.run(&format!("{cup} --games 50 --opening 2")).fails(1, "opening");
    assert_eq!(dir.json(&format!("{cup} --games 50"))["opening"], 4);
    dir.run(&format!("compare {GAME} {PLAYERS} --opening 20")).fails(2, "before any player moves");
}

#[test]
fn a_game_with_chance_or_secrets_has_an_opening_only_if_it_is_asked_for() {
    let dir = Workdir::new();
    assert_eq!(dir.json("compare pig chase random --seed 1")["opening"], 0);
    let opened = dir.json("compare liars-dice:faces=3 optimal random --opening 1 --seed 1");
    assert_eq!((&opened["opening"], &opened["players"][0]["fouls"]), (&json!(1), &json!(0)));
    dir.run("tournament tsuro random --listen-xml 0 --remote 1 --opening 2 --games 2 --out j")
        .fails(2, "only the JSON protocol");
}

#[test]
fn without_any_chance_the_result_is_exact() {
    let dir = Workdir::for_example("connect_four");
    for command in [
        "compare --opening 0",
        "simulate --games 11 --rotate --stats",
        "simulate --games 11 --rotate --srand 1",
        "tournament --opening 0 --games 11 --out j",
    ] {
        let call = format!("{command} {GAME} deep=minimax:depth=4 shallow=minimax:depth=3");
        let (text, json) = (dir.run(&call).ok(), dir.json(&call));
        assert!(text.contains("is exact") && !text.contains("interval") && json["exact"] == true, "{text}");
    }
    let first_share = |players| {
        dir.json(&format!("simulate {GAME} {players} --games 1"))["players"][0]["share"].as_f64().unwrap()
    };
    let exact = (first_share("minimax:depth=4 minimax:depth=3") + 1.0
        - first_share("minimax:depth=3 minimax:depth=4"))
        / 2.0;
    let standings = dir.json("standings j");
    assert_eq!(
        (&row(&standings, "deep")["ci95"], &row(&standings, "deep")["games"]),
        (&json!([exact, exact]), &json!(11))
    );
    let players = "deep=minimax:depth=4 shallow=minimax:depth=3";
    dir.run(&format!("tournament {GAME} {players} --opening 0 --games 30 --out k")).ok();
    let pool = dir.json("standings --pool j k");
    assert_eq!(pool["exact"], true);
    assert_eq!(row(&pool, "deep")["rating_ci95"], row(&standings, "deep")["rating_ci95"]);
}

#[test]
fn a_player_that_may_use_chance_gets_an_interval() {
    let dir = Workdir::for_example("connect_four");
    let program =
        if cfg!(unix) { r#"'exec:"$TABLETOP" join connect-four minimax:depth=1'"# } else { "random" };
    for player in ["random", "minimax:depth=1,ms=60000", program, "minimax:depth=1 --opening 1"] {
        assert_eq!(
            dir.json(&format!("simulate {GAME} minimax:depth=2 {player} --games 4"))["exact"],
            false,
            "{player}"
        );
    }
}
