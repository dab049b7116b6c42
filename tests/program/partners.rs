//! The commands on a game whose seats are all partners, and on one that tells a seat something in private.

use serde_json::{Value, json};

use crate::Workdir;

const SMALL: &str = "hanabi:colours=2,hand=2,hints=3,lives=1";

/// It plays its first card, and ends if it is given a game while it is in one.
const ONE_SEAT: &str = r#"
import json, sys
seat = None
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"name": "one-seat"}), flush=True)
    elif message["type"] == "start":
        assert seat is None
        seat = message["seat"]
    elif message["type"] == "turn":
        assert message["view"]["seat"] == seat
        print(json.dumps({"id": message["id"], "action": message["legal"][0]}), flush=True)
    elif message["type"] == "end":
        seat = None
"#;

fn covers(interval: &Value, truth: f64) -> bool {
    (interval[0].as_f64().unwrap()..=interval[1].as_f64().unwrap()).contains(&truth)
}

fn score(dir: &Workdir, game: &str, players: &str) -> f64 {
    dir.json(&format!("simulate {game} {players} --games 20000 --seed 9"))["players"][0]["score"]
        .as_f64()
        .unwrap()
}

#[test]
#[ignore = "builds an example"]
fn compare_sets_a_table_of_one_player_against_a_table_of_the_other() {
    let dir = Workdir::for_example("published");
    for seats in [2, 3] {
        let game = format!("{SMALL},seats={seats}");
        let [careful, random] =
            ["careful ", "random "].map(|player| score(&dir, &game, &player.repeat(seats)));
        let compared = dir.json(&format!("compare {game} careful random --seed 1"));
        assert!(
            compared["verdict"] == "better" && covers(&compared["score_ci95"], careful - random),
            "{compared}"
        );
        let copies = dir.json(&format!("compare {game} careful careful --margin 0.5 --seed 1"));
        assert_eq!((&copies["verdict"], &copies["score_difference"]), (&json!("level"), &json!(0.0)));
    }
    let refused = dir.run("compare hanabi careful random random");
    assert!(refused.code == Some(2) && refused.err.contains("name only those two"), "{refused:?}");
}

#[test]
#[ignore = "builds an example"]
fn a_tournament_has_tables_at_which_a_player_partners_itself() {
    let dir = Workdir::for_example("published");
    for seats in [2, 3] {
        let game = format!("{SMALL},seats={seats}");
        let standings = dir.json(&format!(
            "tournament {game} random a=careful b=careful --games 3000 --seed 1 --out {seats}"
        ));
        let (rows, alone) = (&standings["players"], score(&dir, &game, &"careful ".repeat(seats)));
        let with_random = score(&dir, &game, &format!("random {}", "careful ".repeat(seats - 1)));
        assert_eq!(rows[2]["name"], "random");
        for copy in 0..2 {
            assert!(
                (rows[copy]["pairings"][copy]["mean"].as_f64().unwrap() - alone).abs() < 0.3,
                "{standings}"
            );
            assert_eq!(rows[copy]["pairings"][2], rows[2]["pairings"][copy]);
            let [high, other_low] =
                [&rows[copy]["rating_ci95"][1], &rows[1 - copy]["rating_ci95"][0]].map(Value::as_f64);
            assert!(high > other_low, "{standings}");
            // At two seats a third of its games are with each player. At three, half are with both of the others.
            let truth =
                if seats == 2 { (2.0 * alone + with_random) / 3.0 } else { (alone + with_random) / 2.0 };
            assert!(covers(&rows[copy]["score_ci95"], truth), "{truth} {standings}");
        }
        assert_eq!(dir.json(&format!("standings {seats}")), standings);
    }
}

#[test]
#[ignore = "builds an example"]
fn a_program_has_a_process_for_each_of_its_seats() {
    let dir = Workdir::for_example("published");
    dir.write("bot.py", ONE_SEAT);
    let bot = "'bot=exec:python3 bot.py' --move-time 20s --seed 1";
    let rows = &dir.json(&format!("tournament {SMALL} careful {bot} --games 30 --out cup"))["players"];
    assert_eq!(
        (&rows[1]["name"], &rows[1]["fouls"], &rows[1]["pairings"][1]["games"]),
        (&json!("bot"), &json!(0), &json!(10))
    );
    let compared = dir.json(&format!("compare {SMALL},seats=3 careful {bot} --games 20"));
    assert_eq!(compared["players"][1]["fouls"], 0);
}

#[test]
#[ignore = "builds an example"]
fn people_are_shown_no_shares_without_rivals() {
    let dir = Workdir::for_example("published");
    let tiny = "hanabi:colours=1,hand=1,hints=1,lives=1";
    let lines = [
        format!("simulate {SMALL} careful careful --games 50 --stats --rotate --svg 1.svg"),
        format!("simulate {SMALL},seats=N --vary N=2,3 --games 50 --stats --svg 2.svg"),
        format!("compare {SMALL} careful random"),
        format!("tournament {SMALL} careful random --games 60 --out cup"),
        format!("play {tiny} careful careful"),
        "replay cup --game 2".into(),
    ];
    let texts = lines.map(|line| dir.run(&format!("{line} --seed 1")).ok());
    for text in texts.iter().chain(&[dir.read("1.svg"), dir.read("2.svg")]) {
        let text = text.to_lowercase();
        assert!(
            text.contains("score") && !["share", " win", "ties"].iter().any(|word| text.contains(word)),
            "{text}"
        );
    }
    insta::assert_snapshot!(texts[3]);
}

#[test]
#[ignore = "builds an example"]
fn a_private_remark_is_printed_only_for_its_seat_or_in_a_replay() {
    let dir = Workdir::for_example("love_letter");
    let mut told = 0;
    for seed in 0..20 {
        let line = format!("play love-letter Ann=human Bo=random Cy=random --seed {seed} --record game");
        let played = dir.run_with_input(&line, "priest 2\n1\n".repeat(9)).out;
        let replayed = dir.run("replay game").ok();
        let remarks = |text: &str, to: &str| {
            Vec::from_iter(text.lines().filter(|line| line.starts_with(to)).map(String::from))
        };
        assert_eq!(remarks(&played, "To "), remarks(&replayed, "To Ann alone: "));
        told += usize::from(played.contains("Ann: priest 2\nTo Ann alone: Bo holds the "));
        assert!(
            !dir.run(&format!("play love-letter random random random --seed {seed}"))
                .ok()
                .contains(" alone: ")
        );
    }
    assert!(told >= 3, "{told}");
}

#[test]
#[ignore = "builds an example"]
fn a_remote_player_never_partners_itself_and_ties_with_its_local_copy() {
    let dir = Workdir::for_example("published");
    let mut host = dir.start(&format!(
        "tournament {SMALL} careful random --remote 1 --listen 0 --games 600 --seed 1 --out cup --json"
    ));
    let address = host.wait_for("listening").split_whitespace().last().unwrap().to_owned();
    dir.run(&format!("join {SMALL} twin=careful --host {address}")).ok();
    let standings = host.finish().json();
    let row = |name: &str| {
        standings["players"].as_array().unwrap().iter().position(|row| row["name"] == name).unwrap()
    };
    let ([local, remote], rows) = ([row("careful"), row("twin")], &standings["players"]);
    assert!(
        rows[local]["pairings"][local]["games"].as_u64() > Some(100)
            && rows[remote]["pairings"][remote]["games"] == 0
    );
    assert!(covers(&rows[local]["score_ci95"], rows[remote]["score"].as_f64().unwrap()), "{standings}");
    assert!(covers(&rows[local]["rating_ci95"], rows[remote]["rating"].as_f64().unwrap()), "{standings}");
}
