//! `train`, and the models that it writes.

use std::fs;
use std::process::Command;

use crate::{Workdir, eventually};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/model-1/pig.model");

fn bytes(dir: &Workdir, name: &str) -> Vec<u8> {
    fs::read(dir.path(name)).unwrap()
}

/// The checksum in a model's header, which covers all its weights.
fn checksum(model: &[u8]) -> String {
    let header = String::from_utf8_lossy(model);
    header.split_once(r#"checksum\":"#).unwrap().1.chars().take_while(char::is_ascii_digit).collect()
}

#[test]
#[ignore = "slow"]
fn a_model_is_judged_exactly_and_steers_search() {
    let dir = Workdir::new();
    let trained =
        dir.json("train pig:goal=40 --games 30000 --seed 1 --out m --against optimal --svg curve.svg");
    let last = trained["curve"].as_array().unwrap().last().unwrap();
    assert!(
        trained["games"] == 30000
            && last["games"] == 30000
            && dir.read("curve.svg").contains("against optimal")
    );

    let value = |players: &str, seat: usize| {
        dir.json(&format!("solve pig:goal=40 {players}"))["values"][seat].as_f64().unwrap()
    };
    let exact = value("learned:file=m optimal", 0).midpoint(value("optimal learned:file=m", 1));
    assert!(exact > 0.49, "{exact}");

    let share = |player: &str| {
        let run = dir.json(&format!("simulate pig:goal=40 a={player} optimal --games 600 --rotate --seed 1"));
        run["players"][0]["share"].as_f64().unwrap()
    };
    assert!(share("mcts:4,policy=learned:file=m") > share("mcts:4,knowledge=off") + 0.05);
    assert!(share("mcts:4,evaluation=learned:file=m") > share("mcts:4,knowledge=off") + 0.05);
    // Looking one action ahead with the model's values is what the model does itself.
    let by_search = value("minimax:1,evaluation=learned:file=m optimal", 0);
    assert!((by_search - value("learned:file=m optimal", 0)).abs() < 1e-9);
    assert_ne!(by_search, value("minimax:1,evaluation=off optimal", 0));
}

#[test]
#[ignore = "slow"]
fn the_result_so_far_covers_the_exact_share_and_a_model_ties_with_itself() {
    let dir = Workdir::new();
    for seats in [2, 3] {
        let (game, mut covered) = (format!("pig:goal=6,seats={seats}"), [0, 0]);
        for seed in 0..8 {
            let model = format!("{seats}-{seed}");
            let covers = |against: &str, truth: &dyn Fn() -> f64| {
                let trained = dir.json(&format!(
                    "train {game} --games 99 --seed {seed} --out {model} --against {against}"
                ));
                let last = trained["curve"].as_array().unwrap().last().unwrap();
                let [low, high] = [0, 1].map(|end| last["ci95"][end].as_f64().unwrap());
                usize::from((low..=high).contains(&truth()))
            };
            let player = format!("learned:file={model}");
            let in_seat = |seat: usize| {
                let mut players = vec!["random"; seats];
                players[seat] = &player;
                dir.json(&format!("solve {game} {}", players.join(" ")))["values"][seat].as_f64().unwrap()
            };
            covered[0] += covers("random", &|| (0..seats).map(in_seat).sum::<f64>() / seats as f64);
            covered[1] += covers(&player, &|| 1.0 / seats as f64);
        }
        assert!(covered[0] >= 7 && covered[1] >= 7, "{covered:?} at {seats} seats");
    }
}

#[test]
#[ignore = "builds an example"]
fn a_hint_in_a_large_game_of_dice_follows_a_model_of_its_own() {
    let dir = Workdir::for_example("yahtzee");
    let shown = dir.run_with_input("play yahtzee:boxes=13 human --seed 3", "throw\nhint\nquit\n").ok();
    let best = shown.lines().skip_while(|line| !line.contains("your mean")).nth(1).unwrap();
    // Random playouts score about 50, and make it seem best to fill a box at once.
    let mean: f64 = best.split_whitespace().last().unwrap().parse().unwrap();
    // The search has a time limit, so the machine's speed decides how many actions it can tell apart.
    let close = shown.lines().find(|line| line.starts_with("Too close")).unwrap_or(best);
    assert!(close.contains("keep") && mean > 100.0, "{shown}");
}

#[test]
#[ignore = "builds an example"]
fn it_learns_to_bluff_and_to_play_alone_for_scores() {
    let poker = Workdir::for_example("poker");
    poker.run("train kuhn --games 150000 --seed 1 --out m").ok();
    let judged = poker.json("solve kuhn a=learned:file=m b=learned:file=m");
    // Without any bluff, a strategy can be exploited for more than 0.05.
    assert!(judged["exploitability"].as_f64().unwrap() < 0.04, "{judged}");

    let yahtzee = Workdir::for_example("yahtzee");
    assert!(yahtzee.run("train yahtzee:boxes=2 --games 30000 --seed 1 --out m").ok().contains("a score of"));
    let score =
        |player| yahtzee.json(&format!("solve yahtzee:boxes=2 {player}"))["scores"][0].as_f64().unwrap();
    assert!(score("learned:file=m") > 0.9 * score("best"));
}

#[test]
#[ignore = "builds an example"]
fn a_model_that_goes_round_in_circles_can_be_a_policy() {
    let dir = Workdir::for_example("published");
    dir.run("train morris:centre=off --games 3000 --seed 1 --out m").ok();
    let run = dir.json("simulate morris:centre=off mcts:200,policy=learned:file=m random --games 10 --seed 1 --draw-after 60");
    assert!(run["players"][0]["share"].as_f64().unwrap() > 0.8, "{run}");
}

#[test]
#[ignore = "slow"]
fn a_seed_gives_one_file_on_any_threads_and_after_an_interruption() {
    let dir = Workdir::new();
    for game in ["pig:goal=10,seats=3", "liars-dice"] {
        for (out, threads) in [("a", 1), ("b", 5)] {
            dir.run(&format!("train {game} --games 3001 --seed 1 --out {out} --threads {threads}")).ok();
        }
        dir.run(&format!("train {game} --games 3001 --seed 2 --out c")).ok();
        assert!(bytes(&dir, "a") == bytes(&dir, "b") && bytes(&dir, "a") != bytes(&dir, "c"), "{game}");
        // Any platform must give these very bytes.
        insta::assert_snapshot!(
            format!("the_checksum_of_a_model_of_{}", &game[..3]),
            checksum(&bytes(&dir, "a"))
        );
        ["a", "b", "c"].iter().for_each(|name| fs::remove_file(dir.path(name)).unwrap());
    }

    let running = dir.start("train pig --games 1e9 --seed 1 --out cut");
    eventually(|| dir.path("cut").exists());
    assert!(Command::new("kill").args(["-INT", &running.0.id().to_string()]).status().unwrap().success());
    running.finish().fails(1, "repeat the command to go on");
    let games = dir.json("train pig --games 1 --out cut")["games"].as_u64().unwrap() + 100;
    assert_eq!(dir.json(&format!("train pig --games {games} --out cut"))["new_games"], 100);
    dir.run(&format!("train pig --games {games} --seed 1 --out whole")).ok();
    assert!(bytes(&dir, "cut") == bytes(&dir, "whole"));
}

#[test]
fn a_model_of_format_1_plays_and_trains_on() {
    let dir = Workdir::new();
    fs::copy(SAMPLE, dir.path("m")).unwrap();
    let solve = |player| dir.json(&format!("solve pig:goal=4,faces=2 {player} random"))["values"].clone();
    assert_eq!(solve("learned:file=m"), solve("optimal"));
    assert_eq!(dir.json("train pig:goal=4,faces=2 --games 5010 --out m")["new_games"], 10);
}

#[test]
fn a_wrong_or_damaged_model_is_refused_and_no_file_is_lost() {
    let (dir, sample) = (Workdir::new(), fs::read(SAMPLE).unwrap());
    let changed = |old: &str, new: &str| {
        let place = sample.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
        [&sample[..place], new.as_bytes(), &sample[place + old.len()..]].concat()
    };
    let flipped = [&sample[..sample.len() - 1], &[!sample[sample.len() - 1]]].concat();
    for (game, contents, problem) in [
        ("pig", sample.clone(), "a model of pig:faces=2,goal=4,seats=2"),
        ("tsuro", sample.clone(), "a model of pig"),
        ("pig:goal=4,faces=2", sample[..sample.len() / 2].to_vec(), "cut short"),
        ("pig:goal=4,faces=2", flipped, "damaged"),
        ("pig:goal=4,faces=2", changed(r#"\"games\":5000"#, r#"\"games\":6000"#), "damaged"),
        ("pig:goal=4,faces=2", changed(r#"\"version\":1"#, r#"\"version\":2"#), "upgrade"),
        ("pig:goal=4,faces=2", b"my notes".to_vec(), "not a model"),
    ] {
        fs::write(dir.path("m"), &contents).unwrap();
        dir.run(&format!("simulate {game} learned:file=m random --games 1")).fails(2, problem);
        dir.run(&format!("train {game} --games 9000 --out m")).fails(1, problem);
        assert!(bytes(&dir, "m") == contents, "{problem}");
    }

    fs::write(dir.path("m"), &sample).unwrap();
    dir.run("train pig:goal=4,faces=2 --seed 2 --out m").fails(1, "begun with seed 1");
    dir.run("train pig:goal=4,faces=2 --out m --svg m").fails(1, "a trained model");
    dir.run("simulate pig --games 1 --svg m").fails(1, "a trained model");
    dir.run("train pig --out new --svg new").fails(2, "the same file");
    dir.run("train pig --out new --against nobody").fails(2, "nobody");
    dir.run("simulate pig learned random --games 1").fails(2, "learned:file=FILE");
    assert!(bytes(&dir, "m") == sample && !dir.path("new").exists());
}
