//! Players that are child processes.

use std::process::Command;

use serde_json::json;

use crate::{Workdir, eventually, row, skip};

pub(crate) const HELLO: &str = r#"read -r _; echo '{"name":"x"}'"#;

/// Whether the tests that need an interpreter can run. In CI they must.
pub(crate) fn has(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok() || skip(&format!("a test that needs {program}"))
}

#[test]
fn the_example_players_are_legal_in_every_game_and_over_tcp() {
    let dir = Workdir::new();
    for (interpreter, file) in
        [("python3", "player.py"), ("node", "player.mjs")].into_iter().filter(|player| has(player.0))
    {
        for game in ["circuit", "pig", "21", "tsuro:seats=4"] {
            let report = dir
                .run(&format!(
                    "check {game} 'exec:{interpreter} \"$EXAMPLES/{file}\"' --move-time 20s --games 8"
                ))
                .ok();
            assert!(report.ends_with("played 8 games without a foul.\n"));
        }
        let mut host = dir.start(&format!("tournament tsuro random --games 6 --out {interpreter} --listen 0 --remote 1 --move-time 20s --json"));
        let client = Command::new(interpreter)
            .args([&format!("examples/{file}"), &host.wait_for("listening"), "Zoë"])
            .status();
        assert!(client.unwrap().success());
        assert_eq!(row(&host.finish().json(), "Zoë")["fouls"], 0);
    }
}

#[test]
fn a_program_plays_the_same_games_as_the_built_in_player_behind_it() {
    let dir = Workdir::new();
    for command in ["play tsuro a={} random", "simulate tsuro a={} random random --games 70 --rotate"] {
        let run = |player| dir.run(&format!("{} --seed 3", command.replace("a={}", player))).ok();
        assert_eq!(run("'a=exec:\"$TABLETOP\" join tsuro simple'"), run("a=simple"));
    }
    dir.run("simulate pig random bad=exec:false --rotate").fails(1, "bad does not start");
    dir.write("brief.sh", "read hello; echo '{\"name\":\"brief\"}'");
    dir.run("simulate pig random 'bad=exec:sh brief.sh' --rotate").fails(1, "in game 1, bad could not move");
}

#[test]
fn check_shows_the_first_foul() {
    let dir = Workdir::new();
    dir.write("holds.sh", format!(r#"{HELLO}; echo '{{"id":1,"action":"hold"}}'; cat >/dev/null"#));
    insta::assert_snapshot!(
        dir.run("check pig 'exec:sh holds.sh' --seed 1 --move-time 20s").fails(1, "fouled").out
    );
    let crash = dir.run("check pig 'exec:echo oops >&2; exit 3'").fails(1, "fouled").out;
    assert!(
        crash.contains("crash: at hello, it ended with exit status: 3 (after ")
            && crash.contains(" ms); its standard error ends: oops\n"),
        "{crash}"
    );
}

#[test]
fn a_dead_child_is_restarted_for_its_next_game() {
    let dir = Workdir::new();
    let standings = dir.json("tournament pig 'once=exec:test -e ran || { touch ran; exit 1; }; exec \"$TABLETOP\" join pig random' random --games 6 --out j --move-time 20s");
    assert_eq!(row(&standings, "once")["fouls_by_kind"], json!({ "crash": 1 }));
}

#[test]
fn a_player_learns_neither_the_seed_nor_another_hand() {
    let dir = Workdir::new();
    dir.run("tournament tsuro 'spy=exec:env >seen; tee -a seen | \"$TABLETOP\" join tsuro random --seed 1' random --games 1 --out j --seed 8675309123 --move-time 20s").ok();
    let seen = dir.read("seen");
    assert!(!seen.contains("8675309123"));

    let record = tabletop::arena::read_game(dir.path("j"), 1).unwrap();
    let spy = usize::from(record.players()[1] == "spy");
    let mut turns = seen.lines().filter(|line| line.starts_with(r#"{"type":"turn""#));
    let table = record.replay(&tabletop::games::tsuro::entry(), |table| {
        if table.mover() == Some(spy) {
            let turn = turns.next().unwrap();
            for tile in table.state().hand(1 - spy).iter().flat_map(|tile| tile.rotations()) {
                assert!(
                    !turn.contains(&json!(tile).to_string()) && !turn.contains(r#""rolls":[0"#),
                    "{turn}"
                );
            }
        }
    });
    assert!(table.unwrap().steps() > 4 && turns.next().is_none());
}

#[test]
fn no_descendant_outlives_the_tournament_however_it_ends() {
    let is_alive = |pid: &str| {
        let state = Command::new("sh")
            .args(["-c", &format!("cat /proc/{pid}/stat || ps -o stat= -p {pid}")])
            .output()
            .unwrap();
        !state.stdout.is_empty() && !state.stdout.contains(&b'Z')
    };
    for signal in ["", "INT", "TERM", "HUP", "KILL"] {
        let dir = Workdir::new();
        // One grandchild ignores signals, and on Linux another leaves the process group.
        let leaver = if cfg!(target_os = "linux") { "setsid" } else { "" };
        let spawn = format!(
            "trap '' INT TERM HUP; sleep 300 & a=$!; {leaver} sleep 300 & echo $$ $a $! >pids.new; mv pids.new pids"
        );
        dir.write("parent.sh", format!("{spawn}\n\"$TABLETOP\" join pig random\nsleep 300"));
        let games = if signal.is_empty() { "2" } else { "1e7" };
        let mut host = dir.start(&format!(
            "tournament pig 'exec:sh parent.sh' random --games {games} --out j --move-time 20s"
        ));
        eventually(|| dir.path("pids").exists());
        if !signal.is_empty() {
            assert!(dir.read("pids").split_whitespace().all(is_alive));
            // A kill by name also hits any child of the host whose command line has that name.
            let by_name = format!("pkill -{signal} -P {0} -f tabletop; kill -s {signal} {0}", host.0.id());
            Command::new("sh").args(["-c", &by_name]).output().unwrap();
        }
        // A test run in the background inherits ignored signals, so the host may need a second one.
        let (began, most) = (std::time::Instant::now(), if signal.is_empty() { 60 } else { 2 });
        eventually(|| host.0.try_wait().unwrap().is_some() || began.elapsed().as_secs() >= most);
        drop(host);
        eventually(|| !dir.read("pids").split_whitespace().any(is_alive));
    }
}

#[test]
fn stray_output_costs_a_child_only_the_game_that_it_spoils() {
    let dir = Workdir::new();
    let babble = format!("{HELLO}; touch ran; seq 12; cat >/dev/null");
    dir.write("once.sh", format!("if test -e ran; then exec \"$TABLETOP\" join pig random; fi; {babble}"));
    let standings =
        dir.json("tournament pig 'once=exec:sh once.sh' random --games 12 --out j --move-time 20s");
    assert_eq!(row(&standings, "once")["fouls_by_kind"], json!({ "unreadable": 1 }));
}

#[test]
fn a_program_behind_join_starts_early_knows_the_time_and_survives_a_foul() {
    let dir = Workdir::new();
    let first_run = format!("touch ran; sleep 2; {HELLO}; head -n 2 >turn; exit 1");
    dir.write(
        "player.sh",
        format!("if test -e ran; then exec \"$TABLETOP\" join pig random; fi; {first_run}"),
    );
    let mut host = dir.start(
        "tournament pig:goal=37 random --games 6 --out j --listen 0 --remote 1 --json --move-time 1500ms --bank 0",
    );
    let client = dir.run(&format!("join pig 'ann=exec:sh player.sh' --host {}", host.wait_for("listening")));
    assert!(
        client.code == Some(0) && client.err.contains("the player failed: it ended with exit status: 1"),
        "{client:?}"
    );
    assert_eq!(row(&host.finish().json(), "ann")["fouls_by_kind"], json!({ "illegal": 1 }));
    let heard = dir.read("turn");
    let (start, turn) = heard.split_once('\n').unwrap();
    assert!(start.contains(r#""goal":37"#), "{start}");
    let turn: serde_json::Value = serde_json::from_str(turn).unwrap();
    assert!((1..=1200).contains(&turn["time_ms"].as_u64().unwrap()), "{turn}");
}

#[test]
fn a_host_that_cannot_start_a_child_blames_no_player() {
    let dir = Workdir::new();
    let mut limited = Command::new("sh");
    let script = "ulimit -n 8; exec \"$0\" tournament pig exec:cat random --games 4 --out j";
    limited.args(["-c", script, crate::PROGRAM]).current_dir(dir.folder.path());
    crate::Running::spawn(limited).finish().fails(1, "the system cannot start a player");
    assert_eq!(dir.read("j"), "");
}
