//! The search players and `solve --search`, on the command line.

use serde_json::json;

use crate::Workdir;

#[test]
fn a_game_too_large_to_list_is_pointed_to_search_and_proven() {
    let dir = Workdir::for_example("connect_four");
    dir.run("solve connect-four:columns=5,rows=4 --max-states 1e4").fails(1, "try --search");
    let proven = dir.json("solve connect-four:columns=5,rows=4 --max-states 1e4 --search");
    assert_eq!((&proven["values"], proven["line"].as_array().unwrap().len()), (&json!([0.5, 0.5]), 20));

    let text = dir.run("solve connect-four --at 3344 --search").ok();
    assert!(text.contains("1  1.000000000000  best") && text.contains("One game of best play: "), "{text}");
    dir.run("solve connect-four --at 38 --search").fails(2, "'8' is not legal");
    dir.run("solve connect-four random best --search").fails(2, "name no players");
    dir.run("solve connect-four --search --max-states 10")
        .fails(1, "after searching 10000 states; raise --max-states");
}

#[test]
fn search_is_refused_with_chance_or_secrets() {
    Workdir::new().run("solve pig --search").fails(1, "a game without chance");
    Workdir::new().run("solve tsuro --search").fails(1, "no hidden information");
}

#[test]
fn solve_judges_minimax_at_a_depth_but_not_on_a_clock() {
    let dir = Workdir::new();
    let exact = dir.json("solve pig:goal=20 minimax:depth=2 hold:5")["values"][0].as_f64().unwrap();
    let played = &dir.json("simulate pig:goal=20 minimax:depth=2 hold:5 --games 4000 --seed 1")["players"][0];
    assert!((played["share"].as_f64().unwrap() - exact).abs() < 0.025, "{played} and {exact}");
    dir.run("solve pig:goal=20 minimax:ms=1 best").fails(2, "not a fixed function");
    dir.run("play pig minimax:depth=0 random").fails(2, "depth must be from 1 to 500");
}
