//! The commands on a game with scores. No built-in game has any, so these run the Yahtzee example.

use serde_json::{Value, json};

use crate::Workdir;

#[test]
#[ignore = "builds an example"]
fn solve_and_simulate_agree_on_a_score() {
    let dir = Workdir::for_example("yahtzee");
    // Each die shows a 1 within three throws with a chance of 91 in 216.
    let (exact, solved) = (5.0 * 91.0 / 216.0, dir.json("solve yahtzee:boxes=1"));
    assert!((solved["scores"][0].as_f64().unwrap() - exact).abs() < 1e-12, "{solved}");
    let played = &dir.json("simulate yahtzee:boxes=1 optimal --games 2000 --seed 1")["players"][0];
    let [low, high] = [0, 1].map(|end| played["score_ci95"][end].as_f64().unwrap());
    assert!(low < exact && exact < high && high - low < 0.1, "{played}");
    assert!((played["score"].as_f64().unwrap() - low.midpoint(high)).abs() < 1e-12);
}

#[test]
#[ignore = "builds an example"]
fn people_are_shown_scores() {
    let dir = Workdir::for_example("yahtzee");
    let texts = [
        dir.run_with_input(
            "play yahtzee:boxes=1 Ann=human --seed 1 --record game",
            "throw\nkeep none\nthrow\nkeep none\nthrow\nhint\nones\n",
        )
        .ok(),
        dir.run("replay game").ok(),
        dir.run("solve yahtzee:boxes=1").ok(),
        dir.run("simulate yahtzee:boxes=1 --games 100 --seed 1").ok(),
    ];
    // The long lists of choices are left out.
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| {
        line.to_lowercase().contains("score") && !line.starts_with("Score:")
            || line.contains("best")
            || line.contains("random")
    });
    insta::assert_snapshot!(Vec::from_iter(lines).join("\n"));
}

#[test]
#[ignore = "builds an example"]
fn an_outside_player_is_told_the_scores() {
    let dir = Workdir::for_example("yahtzee");
    let record =
        dir.json("play yahtzee:boxes=2 'exec:tee requests | $TABLETOP join yahtzee random' --seed 1");
    let end: Value = serde_json::from_str(dir.read("requests").lines().last().unwrap()).unwrap();
    assert_eq!((&end["type"], &end["plays_for_scores"]), (&json!("end"), &json!(true)));
    assert_eq!(end["scores"], record["scores"]);
    assert_eq!(end["scores"][0].as_f64().unwrap(), end["view"]["score"].as_f64().unwrap());
}

#[test]
#[ignore = "builds an example"]
fn check_counts_move_sequences() {
    // Five dice fall in 252 different hands. Each can fill the one box, or keep one of its smaller parts.
    let checked = Workdir::for_example("yahtzee").json("check yahtzee:boxes=1 --games 2 --perft 2");
    assert_eq!(checked["perft"], json!([252, 4368]));
    let refused = Workdir::new().run("check tsuro --games 1 --max-states 1000 --perft 3 --json");
    assert!(
        refused.out.contains(r#""passed":true"#) && refused.out.contains(r#""perft":null"#),
        "{refused:?}"
    );
    assert!(refused.code == Some(1) && refused.err.contains("the moves cannot be counted"), "{refused:?}");
}
