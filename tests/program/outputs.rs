//! Files that commands write, and work that is cut short.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::Value;

use crate::fair_timing::Bot;
use crate::{Output, PROGRAM, Running, Workdir, eventually};

const WRITERS: [&str; 5] = [
    "play pig random random --record",
    "solve pig:goal=30 --csv",
    "solve liars-dice:faces=3 --csv",
    "simulate pig:goal=G --vary G=5,6 --games 10 --svg",
    "circuit --sides 1 --cells 9 --laps 1 --svg",
];

fn shell(dir: &Workdir, script: &str) -> Output {
    let mut command = Command::new("sh");
    command.args(["-c", script, PROGRAM]).current_dir(dir.path(""));
    Running::spawn(command).finish()
}

#[test]
fn a_full_disk_leaves_the_earlier_file_and_the_answer() {
    for command in WRITERS {
        let dir = Workdir::new();
        dir.write("out", "earlier");
        let run = shell(&dir, &format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command} out"))
            .fails(1, "out: File too large");
        assert!(!run.out.is_empty() && dir.read("out") == "earlier", "{command}");
        assert_eq!(std::fs::read_dir(dir.path("")).unwrap().count(), 1, "{command}");
    }
}

#[test]
fn a_path_is_checked_before_the_work() {
    let dir = Workdir::new();
    for command in WRITERS {
        assert_eq!(dir.run(&format!("{command} nodir/out")).fails(1, "nodir/out: No such file").out, "");
        for folder in [".", "nodir/"] {
            assert_eq!(dir.run(&format!("{command} {folder}")).fails(1, "directory").out, "");
        }
    }
    symlink("one", dir.path("other")).unwrap();
    dir.run("solve pig --csv one --svg other").fails(2, "the same file");
    assert!(!dir.path("one").exists());
}

#[test]
fn links_permissions_and_streams_are_kept() {
    let dir = Workdir::new();
    dir.write("file", "earlier");
    std::fs::set_permissions(dir.path("file"), std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file", dir.path("link")).unwrap();
    let answer = dir.run("solve pig:goal=9 --csv link").ok();
    assert!(
        dir.path("link").is_symlink()
            && dir.path("file").metadata().unwrap().permissions().mode() & 0o777 == 0o640
    );

    let both = answer + &dir.read("file");
    assert_eq!(dir.run("solve pig:goal=9 --csv /dev/stdout").ok(), both);
    shell(&dir, "\"$0\" solve pig:goal=9 --csv /dev/stdout >redirected").ok();
    assert_eq!(dir.read("redirected"), both);
    shell(&dir, "{ \"$0\" solve pig:goal=60 --csv /dev/stdout --svg chart; echo $? >code; } | true").ok();
    assert!(dir.read("code") == "0\n" && dir.read("chart").starts_with("<svg"));
}

#[test]
fn a_record_outlasts_a_game_in_which_no_person_moves() {
    let dir = Workdir::new();
    dir.write("game", "earlier");
    dir.run_with_input("play pig human random --record game", "quit\n").ok();
    dir.run_with_input("play pig random human --record game", "quit\n").ok();
    assert_eq!(dir.read("game"), "earlier");
    dir.run_with_input("play pig human random --record game", "roll\nquit\n").ok();
    dir.run("replay game").ok();
}

#[test]
fn ctrl_c_keeps_a_sweeps_finished_runs() {
    // The player is started once for each run, and stalls in the third.
    let dir = Bot {
        first_turn: "if [ $(wc -l <starts) -eq 3 ]; then touch stalled; sleep 60; fi",
        ..Bot::default()
    }
    .dir();
    let running = dir.start("simulate pig:goal=G 'exec:sh bot' random --vary G=5..9 --games 2 --move-time 1min --csv t.csv --json");
    eventually(|| dir.path("stalled").exists());
    shell(&dir, &format!("kill -s INT {}", running.0.id())).ok();
    let stopped = running.finish().fails(1, "interrupted after 2 of the 5 runs");
    assert_eq!(serde_json::from_str::<Value>(&stopped.out).unwrap()["runs"][1]["value"], 6);
    assert_eq!(dir.read("t.csv").lines().count(), 3);
}

#[test]
fn an_equilibrium_that_misses_its_tolerance_is_kept() {
    let dir = Workdir::new();
    let run = dir
        .run("solve liars-dice:faces=3 --tolerance 1e-30 --max-states 2000 --csv s.csv --json")
        .fails(1, "raise --tolerance");
    let exploitability = serde_json::from_str::<Value>(&run.out).unwrap()["exploitability"].as_f64().unwrap();
    assert!(exploitability < 1e-4 && dir.read("s.csv").lines().count() > 100, "{run:?}");

    let sweep = "solve liars-dice:faces=N --vary N=3,2 --tolerance 1e-30 --max-states 2000 --csv s.csv";
    dir.run(sweep).fails(1, "raise --tolerance");
    assert_eq!(dir.read("s.csv").lines().count(), 3);
}
