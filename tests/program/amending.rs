//! Leaving a player out, replacing a mended one, gauntlets for several, and the time that programs take.

use serde_json::{Value, json};

use crate::fair_timing::Bot;
use crate::{Workdir, row};

pub(crate) fn games(dir: &Workdir, journal: &str) -> Vec<Value> {
    dir.read(journal).lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn has(game: &Value, player: &str) -> bool {
    game["players"].as_array().unwrap().contains(&json!(player))
}

#[test]
fn without_a_player_the_standings_are_those_of_the_other_games() {
    for table in [2, 3] {
        let dir = Workdir::new();
        dir.run(&format!(
            "tournament pig:goal=20 a=hold:5 b=hold:9 c=chase d=random --table {table} --games 120 --out j"
        ))
        .ok();
        let mut settings: Value = serde_json::from_str(dir.read("j").lines().next().unwrap()).unwrap();
        settings["players"].as_array_mut().unwrap().retain(|player| player["name"] != "c");
        let rest = Vec::from_iter(games(&dir, "j").into_iter().filter(|game| !has(game, "c")));
        dir.write(
            "edited",
            String::from_iter([&settings].into_iter().chain(&rest).map(|line| format!("{line}\n"))),
        );
        for pool in ["", "--pool"] {
            let run = dir.run(&format!("standings j --without c {pool} --json"));
            assert_eq!(run.err, "");
            let standings = run.json();
            assert_eq!(standings["players"], dir.json("standings edited")["players"]);
            assert!(standings["games"] == rest.len() && standings["scheduled"] == rest.len());
        }
        dir.run("standings j --without C").fails(2, "unknown player `C`");
    }
}

#[test]
fn a_mended_program_replaces_the_old_one_in_a_pool() {
    let bot = Bot::default().dir().read("bot").replace("echo >>starts", "");
    let broken = bot.replace("roll", "pass");
    for entered in ["--entrants class --no-sandbox", "'Ann=exec:sh class/Ann/run' 'Bo=exec:sh class/Bo/run'"]
    {
        let (dir, cup) = (
            Workdir::new(),
            format!("tournament pig:goal=6 random chase {entered} --move-time 20s --games 12"),
        );
        dir.write("class/Ann/run", &bot);
        dir.write("class/Bo/run", &broken);
        dir.run(&format!("{cup} --out class.jsonl")).ok();
        dir.write("class/Bo/run", &bot);
        let alone = dir.json(&format!("{cup} --out bo.jsonl --gauntlet Bo"));
        for files in ["class.jsonl bo.jsonl", "bo.jsonl class.jsonl"] {
            let pool = dir.json(&format!("standings --pool {files}"));
            assert_eq!(
                (&pool["replaced"], &pool["games"], &pool["scheduled"]),
                (&json!(["Bo"]), &json!(18), &json!(18))
            );
            assert!(
                ["games", "share", "fouls"].iter().all(|key| row(&pool, "Bo")[key] == row(&alone, "Bo")[key])
            );
            assert_eq!(row(&pool, "Ann")["games"], 8, "Ann keeps her games against the others");
        }
        // Only a submission is known not to have changed.
        dir.run(&format!("{cup} --out more.jsonl --gauntlet Bo")).ok();
        let games =
            &row(&dir.json("standings --pool class.jsonl bo.jsonl more.jsonl"), "Bo")["games"].clone();
        assert_eq!(games, if entered.starts_with("--") { 24 } else { 12 });
    }
}

#[test]
fn a_mend_that_does_not_start_is_not_graded_as_its_old_version() {
    let (dir, bot) = (Workdir::new(), Bot::default().dir().read("bot").replace("echo >>starts", ""));
    let cup = "tournament pig:goal=6 random chase --entrants class --no-sandbox --move-time 20s --games 6";
    for (name, script) in [("first", &*bot), ("second", "exit 3"), ("third", "exit 4"), ("fourth", &*bot)] {
        dir.write("class/Ann/run", script);
        dir.run(&format!("{cup} --out {name}")).ok();
    }
    let pool = dir.json("standings --pool third second first");
    assert!(row(&pool, "Ann")["problem"].as_str().unwrap().contains("status: 4"), "{pool}");
    assert_eq!(pool["replaced"], json!(["Ann"]));
    assert_eq!(row(&dir.json("standings --pool first second fourth"), "Ann")["games"], 8);
}

#[test]
fn the_challengers_of_a_gauntlet_take_its_games_in_turn() {
    let dir = Workdir::new();
    let cup = "tournament pig:goal=20 a=hold:9 b=hold:9 'Lee, Ann=hold:9' d=hold:9 e=hold:9 f=hold:9 --table 3 --seed 1 --out j";
    dir.run(&format!("{cup} --gauntlet 'Lee, Ann' --gauntlet b,a --games 30")).ok();
    let standings = dir.json(&format!("{cup} --gauntlet 'a,Lee, Ann,b' --games 1800"));
    for game in games(&dir, "j") {
        assert!(has(&game, ["a", "b", "Lee, Ann"][(game["number"].as_u64().unwrap() as usize - 1) % 3]));
    }
    for name in ["a", "b", "Lee, Ann", "d", "e", "f"] {
        let [low, high] = [0, 1].map(|end| row(&standings, name)["rating_ci95"][end].as_f64().unwrap());
        assert!(
            low - 5.0 < 1500.0 && 1500.0 < high + 5.0,
            "copies of one player tie: {name} has {low} to {high}"
        );
    }
    dir.run(&format!("{cup} --gauntlet a,x --games 1800")).fails(2, "`x`");
}

#[test]
fn standings_give_an_outside_players_times() {
    let dir = Bot { first_turn: "sleep 0.3", ..Bot::default() }.dir();
    let standings =
        dir.json("tournament pig:goal=20 random 'bot=exec:sh bot' --games 8 --move-time 20s --out j");
    let [mean, longest] =
        ["mean_time_ms", "longest_time_ms"].map(|key| row(&standings, "bot")[key].as_f64().unwrap());
    assert!(
        longest >= 290.0
            && 0.0 < mean
            && mean < longest
            && row(&standings, "random").get("mean_time_ms").is_none()
    );
    for game in games(&dir, "j") {
        let seat = usize::from(game["players"][1] == "bot");
        let moves = game["steps"].as_array().unwrap().iter().filter(|step| step["seat"] == seat).count();
        assert!(game["thinking"][seat]["moves"] == moves && game["thinking"][1 - seat].is_null(), "{game}");
    }
    assert!(dir.run("standings j --csv").ok().contains(&format!(",{mean},{longest}\n")));
}

#[test]
fn a_program_that_always_hangs_is_seldom_asked_and_one_that_recovers_plays_on() {
    let cup = "tournament pig:goal=40 'bot=exec:sh bot' random --out j --logs logs --move-time 100ms --bank 0 --at-once 1";
    let dir = Bot { each_turn: "continue", ..Bot::default() }.dir();
    let standings = dir.json(&format!("{cup} --games 2000 --hello-time 1s"));
    assert_eq!(row(&standings, "bot")["fouls_by_kind"], json!({ "timeout": 2000 }));
    // Ten games, and then one after each of 1, 4, 16, 64, 256 and 1,024 forfeits.
    assert_eq!(
        games(&dir, "j").iter().filter(|game| !game.to_string().contains("it was not asked")).count(),
        16
    );

    let dir =
        Bot { each_turn: "echo >>turns; [ $(wc -l <turns) -gt 10 ] || continue", ..Bot::default() }.dir();
    dir.run(&format!("{cup} --games 30 --hello-time 1s").replace("100ms", "400ms")).ok();
    let games = games(&dir, "j");
    assert_eq!(games.iter().filter(|game| game.to_string().contains("it was not asked")).count(), 1);
    assert!(games[11..].iter().filter(|game| game.get("fouls").is_none()).count() > 15);
}
