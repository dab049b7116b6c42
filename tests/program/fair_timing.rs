//! An honest player loses nothing to the host.
//!
//! Each limit is several times what the behaviour under test needs, so that a busy machine changes nothing.

use std::process::Command;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Workdir, eventually, row};

const CUP: &str = "tournament pig:goal=6 hold:4 --out j";

/// A player of Pig that always rolls, and runs a piece of shell script at each of these times.
#[derive(Default)]
pub(crate) struct Bot {
    pub(crate) first_turn: &'static str,
    pub(crate) each_turn: &'static str,
    pub(crate) after_game: &'static str,
    pub(crate) on_leaving: &'static str,
}

impl Bot {
    /// A dir with this player in `bot`. It adds a line to `starts` whenever it is started.
    pub(crate) fn dir(self) -> Workdir {
        let Self { first_turn, each_turn, after_game, on_leaving } = self;
        let script = format!(
            r#"echo >>starts
            while read -r line; do case $line in
                '{{"type":"hello"'*) echo '{{"name":"x"}}' ;;
                '{{"type":"turn"'*)
                    if [ -z "$id" ]; then : ; {first_turn}
                    fi
                    {each_turn}
                    id=${{line#*\"id\":}}
                    echo "{{\"id\":${{id%%,*}},\"action\":\"roll\"}}" ;;
                '{{"type":"end"'*) {after_game} ;;
            esac; done
            {on_leaving}"#
        );
        let dir = Workdir::new();
        dir.write("bot", script);
        dir
    }
}

fn fouls(dir: &Workdir, options: &str) -> Value {
    row(&dir.json(&format!("{CUP} 'bot=exec:sh bot' {options}")), "bot")["fouls_by_kind"].clone()
}

#[test]
fn the_bank_depends_on_its_own_option_alone() {
    for (options, bank) in [("--move-time 20s", 2000), ("--move-time 20s --bank 0", 0), ("--bank 9s", 9000)] {
        let dir = Bot { first_turn: r#"echo "$line" >turn"#, ..Bot::default() }.dir();
        fouls(&dir, &format!("--games 2 --seed 1 {options}"));
        let turn: Value = serde_json::from_str(&dir.read("turn")).unwrap();
        assert_eq!(turn["bank_ms"].as_u64().unwrap_or(0), bank, "{options}");
    }
}

#[test]
fn a_slow_first_move_draws_on_the_bank_of_which_the_player_is_told() {
    let dir = Bot { first_turn: "sleep 0.8", each_turn: r#"echo "$line" >>turns"#, ..Bot::default() }.dir();
    assert_eq!(fouls(&dir, "--games 6 --seed 1 --at-once 1"), json!({}));
    let turns: Vec<Value> =
        dir.read("turns").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let banks: Vec<_> = turns.iter().map(|turn| turn["bank_ms"].as_u64().unwrap()).collect();
    assert_eq!((&turns[0]["time_ms"], banks[0]), (&json!(500), 2000));
    assert!(banks[1] < 2000 && banks[2..].contains(&2000), "each game has a new bank: {banks:?}");
    assert!(dir.read("j").contains(r#""move_time_ms":500,"bank_ms":2000,"scoring":"redistribute""#));
}

#[test]
fn being_late_once_costs_one_foul_and_no_restart() {
    let dir = Bot { first_turn: "sleep 2", ..Bot::default() }.dir();
    let run = dir.run(&format!("{CUP} 'bot=exec:sh bot' --games 6 --seed 1 --move-time 1s --bank 0 --json"));
    assert!(
        run.err.contains("foul by bot (timeout): no reply came in time (at the turn with id 1, after 1"),
        "{run:?}"
    );
    assert_eq!(row(&run.json(), "bot")["fouls_by_kind"], json!({ "timeout": 1 }));
    assert_eq!(dir.read("starts"), "\n");
    assert!(dir.read("j").contains(r#""bank_ms":0"#));
}

#[test]
fn a_player_that_is_stuck_is_started_again() {
    let dir = Bot { first_turn: "test -e ran || { touch ran; sleep 300; }", ..Bot::default() }.dir();
    assert_eq!(
        fouls(&dir, "--games 6 --seed 1 --move-time 1s --bank 0 --hello-time 2s"),
        json!({ "timeout": 1 })
    );
    assert_eq!(dir.read("starts"), "\n\n");
}

#[test]
fn work_after_a_game_is_no_foul_in_the_next() {
    let dir = Bot { after_game: "sleep 0.7", ..Bot::default() }.dir();
    assert_eq!(fouls(&dir, "--games 3 --seed 1"), json!({}));
}

#[test]
fn no_more_children_think_at_once_than_there_are_threads() {
    let most_at_once = |options: &str| {
        let dir =
            Bot { each_turn: "echo + >>thinking; sleep 0.1; echo - >>thinking", ..Bot::default() }.dir();
        let bots: String = (0..8).map(|bot| format!(" '{bot}=exec:sh bot'")).collect();
        dir.run(&format!("tournament pig:goal=4 {bots} --games 8 --out j --move-time 20s {options}")).ok();
        let thinking = dir.read("thinking");
        let counts = thinking.lines().scan(0, |count, change| {
            *count += if change == "+" { 1 } else { -1 };
            Some(*count)
        });
        counts.max().unwrap()
    };
    assert_eq!(most_at_once("--threads 1"), 1);
    assert!(most_at_once("--threads 1 --at-once 4") > 1);
}

#[test]
fn a_suspended_host_blames_nobody() {
    let dir =
        Bot { first_turn: "touch asked; until test -e stopped; do sleep 0.01; done", ..Bot::default() }.dir();
    let host =
        dir.start(&format!("{CUP} 'bot=exec:sh bot' --games 4 --seed 1 --move-time 2s --bank 0 --json"));
    let signal = |name| Command::new("sh").args(["-c", &format!("kill -s {name} {}", host.0.id())]).status();
    eventually(|| dir.path("asked").exists());
    signal("STOP").unwrap();
    dir.write("stopped", "");
    thread::sleep(Duration::from_secs(3));
    signal("CONT").unwrap();
    assert_eq!(row(&host.finish().json(), "bot")["fouls"], 0);
}

#[test]
fn players_have_time_to_leave_and_all_at_once() {
    // Each saves only when all three have been told to leave.
    let on_leaving =
        "echo >>leaving; until [ $(wc -l <leaving) -eq 3 ]; do sleep 0.01; done; sleep 0.5; echo >>saved";
    let dir = Bot { on_leaving, ..Bot::default() }.dir();
    dir.run(&format!("{CUP} 'a=exec:sh bot' 'b=exec:sh bot' 'c=exec:sh bot' --games 4 --threads 1")).ok();
    assert_eq!(dir.read("saved"), "\n\n\n");

    for command in ["play pig:goal=6 random", "simulate pig:goal=6 --games 2 random", "check pig:goal=6"] {
        let dir = Bot { on_leaving: "sleep 0.5; touch saved", ..Bot::default() }.dir();
        dir.run(&format!("{command} 'exec:sh bot'")).ok();
        assert!(dir.path("saved").exists(), "{command}");
    }
}

#[test]
#[ignore = "builds an example"]
fn an_offenders_share_goes_to_the_seats_that_did_not_foul() {
    let dir = Workdir::new();
    let two = dir.json("tournament pig:goal=20 random bad=exec:false --games 20 --out two");
    assert_eq!(["random", "bad"].map(|name| row(&two, name)["share"].as_f64().unwrap()), [1.0, 0.0]);

    let three = dir.json(
        "tournament pig:goal=20 a=random b=random bad=exec:false --table 3 --games 30 --out j --seed 1",
    );
    let shares = ["a", "b", "bad"].map(|name| row(&three, name)["share"].as_f64().unwrap());
    assert!((shares[0] + shares[1] - 1.0).abs() < 1e-9 && shares[2] == 0.0, "{shares:?}");
    assert_eq!(dir.json("standings j"), three);

    let hands =
        Workdir::for_example("poker").json("tournament kuhn random bad=exec:false --games 20 --out j");
    assert!(row(&hands, "random")["score"].as_f64() >= Some(1.0), "{hands}");
    assert!(row(&hands, "bad")["score"].as_f64() <= Some(-1.0), "{hands}");
}

#[test]
fn a_command_that_cannot_run_stops_the_tournament_before_it_begins() {
    let dir = Workdir::new();
    dir.write("not-executable", "");
    for (command, words) in [("./no-such-bot", "not found"), ("./not-executable", "ermission denied")] {
        let run = dir.run(&format!("{CUP} ann=exec:{command} --games 10")).fails(1, "no game was played");
        assert!(run.err.contains("warning: ann does not start") && run.err.contains(words), "{run:?}");
        assert_eq!(dir.read("j"), "");
    }
    let run = dir.run(&format!("{CUP} 'ann=exec:echo oops >&2; exit 3' --games 10"));
    assert!(run.code == Some(0) && run.err.find("oops") < run.err.find("game 1:"), "{run:?}");
}
