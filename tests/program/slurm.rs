//! `--slurm`, on the real Slurm that `.ci/with_slurm` starts.

use std::collections::BTreeSet;
use std::process::Command;

use crate::fair_timing::Bot;
use crate::{Running, Workdir, eventually, row, skip};

/// A cluster that happens to be there is not to be used unasked.
fn has_slurm() -> bool {
    std::env::var_os("TABLETOP_TEST_SLURM").is_some() || skip("a test of Slurm, which needs .ci/with_slurm")
}

/// A journal's lines, without the times, which no seed repeats.
fn lines(dir: &Workdir, file: &str) -> BTreeSet<String> {
    let untimed = |line: &str| {
        let mut keys: serde_json::Map<_, _> = serde_json::from_str(line).ok()?;
        keys.retain(|key, _| key != "began" && key != "thinking");
        serde_json::to_string(&keys).ok()
    };
    let journal = std::fs::read_to_string(dir.path(file)).unwrap_or_default();
    journal.lines().map(|line| untimed(line).unwrap_or(line.into())).collect()
}

#[test]
fn a_whole_run_gives_the_journal_of_a_local_one() {
    if !has_slurm() {
        return;
    }
    let dir = Bot::default().dir();
    dir.write("class/Zoë L/run", dir.read("bot"));
    dir.write("class/broken/README", "");
    dir.write("class/crashes/run", "exit 1");
    let cup = r#"tournament pig:goal=20 random 'a "b" $c=exec:test "$(echo "x  y")" = x\ \ y && sh bot' --entrants class --sandbox --games 30 --move-time 20s"#;
    let standings =
        dir.json(&format!("{cup} --out j --slurm 3 --sbatch --time=10 --sbatch=--partition=main"));
    assert_eq!([r#"a "b" $c"#, "Zoë L"].map(|name| row(&standings, name)["fouls"].clone()), [0, 0]);

    let header: serde_json::Value = serde_json::from_str(dir.read("j").lines().next().unwrap()).unwrap();
    assert_eq!(["broken", "crashes"].map(|name| row(&standings, name)["games"].clone()), [0, 0]);
    // The reason for which `crashes` is left out has a time in it.
    std::fs::remove_dir_all(dir.path("class/crashes")).unwrap();
    dir.write(
        "j",
        dir.read("j").replacen(&format!(r#","crashes":{}"#, header["left_out"]["crashes"]), "", 1),
    );
    let local = dir.json(&format!("{cup} --out local --seed {}", header["seed"]));
    assert_eq!(crate::untimed(local), crate::untimed(dir.json("standings j")));
    assert_eq!(lines(&dir, "j"), lines(&dir, "local"));
    assert!(dir.read("j").lines().count() == 31 && !dir.path("j.shards").exists());
}

#[test]
fn a_cancelled_task_loses_nothing_and_only_it_is_submitted_again() {
    if !has_slurm() {
        return;
    }
    // Each task stalls after two games, until the test lets it go on.
    let each_turn = r#"if [ -n "$SLURM_ARRAY_TASK_ID" ] && [ "${games:-0}" -ge 2 ]; then touch "stalled$SLURM_ARRAY_TASK_ID"; until test -e go; do sleep 0.1; done; fi"#;
    let dir = Bot { each_turn, after_game: "games=$((games + 1))", ..Bot::default() }.dir();
    let cup = "tournament pig:goal=20 random 'exec:sh bot' --games 20 --seed 1 --move-time 5min --json";
    let command = format!("{cup} --out j --slurm 2");

    let mut first = dir.start(&command);
    let job = first.wait_for("submitted shards 1-2");
    eventually(|| {
        dir.path("stalled1").exists() && dir.path("stalled2").exists() && lines(&dir, "j").len() > 4
    });
    assert!(dir.json("standings j")["games"].as_u64() >= Some(4), "the journal grows while the shards run");
    drop(first);

    dir.run(&format!("{cup} --out j --slurm 3")).fails(1, "give --slurm 2 --games 20");
    dir.run(&command.replace("--games 20", "--games 30")).fails(1, "give --slurm 2 --games 20");
    let mut second = dir.start(&command);
    second.wait_for("still queued or running: 2");
    assert!(Command::new("scancel").arg(format!("{job}_2")).status().unwrap().success());
    second.wait_for("1 running");
    dir.write("go", "");
    let stopped = second.finish().fails(1, "shards 2 are unfinished");
    assert!(stopped.err.contains("CANCELLED") && !stopped.err.contains("submitted"), "{stopped:?}");

    let third = dir.run(&command);
    assert!(third.err.contains("submitted shards 2 as"), "{third:?}");
    assert_eq!(crate::untimed(third.json()), crate::untimed(dir.run(&format!("{cup} --out local")).json()));
    assert_eq!((lines(&dir, "j"), dir.read("j").lines().count()), (lines(&dir, "local"), 21));
}

#[test]
fn a_local_journal_is_extended_and_a_rejected_job_gets_slurms_words() {
    if !has_slurm() {
        return;
    }
    let (dir, cup) = (Workdir::new(), "tournament pig random chase --seed 1");
    dir.run(&format!("{cup} --games 10 --out j")).ok();
    dir.run(&format!("{cup} --games 40 --out j --slurm 3 --sbatch --partition=none"))
        .fails(1, "invalid partition");
    assert_eq!(
        dir.json(&format!("{cup} --games 40 --out j --slurm 2")),
        dir.json(&format!("{cup} --games 40 --out local"))
    );
    assert_eq!((lines(&dir, "j"), dir.read("j").lines().count()), (lines(&dir, "local"), 41));
    dir.run("tournament pig random chase --games 1001 --out large --slurm 1001")
        .fails(1, "Invalid job array");
}

#[test]
fn without_slurm_it_says_so_and_stale_shards_are_refused() {
    let dir = Workdir::new();
    let run = || {
        let mut command = Command::new(crate::PROGRAM);
        command.args(crate::words("tournament pig random chase --games 4 --out j --slurm 2"));
        command.current_dir(dir.path("")).env("PATH", dir.path("none"));
        Running::spawn(command).finish()
    };
    run().fails(1, "--slurm needs `squeue`");
    std::fs::rename(dir.path("j"), dir.path("j.shards/1-of-2.jsonl")).unwrap();
    run().fails(1, "left from an earlier tournament");
}

#[test]
fn a_percent_sign_or_a_backslash_in_the_folder_is_no_pattern() {
    if !has_slurm() {
        return;
    }
    let dir = Workdir::new();
    for folder in ["100%a %j", r"a\b%a"] {
        std::fs::create_dir(dir.path(folder)).unwrap();
        let standings =
            dir.json(&format!("tournament pig random chase --games 4 --out '{folder}/j' --slurm 2"));
        assert_eq!(standings["games"], 4);
    }
}

#[test]
fn a_job_that_cannot_start_ends_the_wait_with_slurms_reason() {
    if !has_slurm() {
        return;
    }
    let dir = Workdir::new();
    let partition = ["create", "PartitionName=brief", "Nodes=ALL", "MaxTime=1"];
    assert!(Command::new("scontrol").args(partition).status().unwrap().success());
    let cup = "tournament pig random chase --games 4 --out j --slurm 2 --sbatch --partition=brief";
    let stopped = dir.run(&format!("{cup} --sbatch --time=10")).fails(1, "(PartitionTimeLimit)");
    let scancel = stopped.err.split('`').nth(1).unwrap();
    assert!(Command::new("sh").args(["-c", scancel]).status().unwrap().success());
    assert_eq!(dir.json(&format!("{cup} --sbatch --time=1"))["games"], 4);
}

#[test]
fn a_player_that_starts_only_on_the_login_node_loses_no_game() {
    if !has_slurm() {
        return;
    }
    let dir = Bot::default().dir();
    dir.write(
        "here",
        r#"test -n "$SLURM_JOB_ID" && test ! -e mended && { echo no module >&2; exit 1; }; exec sh bot"#,
    );
    let cup =
        "tournament pig:goal=20 random chase 'Ann=exec:sh here' --games 12 --move-time 20s --out j --slurm 2";
    let stopped = dir.run(cup).fails(1, "Ann");
    assert!(stopped.err.contains("no module"), "{stopped:?}");
    let standings = dir.json("standings j");
    assert_eq!((&standings["games"], &row(&standings, "Ann")["games"]), (&4.into(), &0.into()));

    dir.write("mended", "");
    let ann = row(&dir.json(cup), "Ann").clone();
    assert_eq!((&ann["games"], &ann["fouls"]), (&8.into(), &0.into()));
}

#[test]
fn a_sandboxed_player_cannot_read_another_shards_logs() {
    if !has_slurm() {
        return;
    }
    let dir = Bot { each_turn: "test ! -e logs/shard-9/hand || exit 1", ..Bot::default() }.dir();
    dir.write("logs/shard-9/hand", "");
    let cup =
        "tournament pig:goal=9 random 'Ann=exec:sh bot' --sandbox --logs logs --games 2 --move-time 20s";
    assert_eq!(row(&dir.json(&format!("{cup} --out j --slurm 1")), "Ann")["fouls"], 0);
}

#[test]
fn the_logs_stay_if_there_were_fouls() {
    if !has_slurm() {
        return;
    }
    let dir = Bot { each_turn: "exit 1", ..Bot::default() }.dir();
    let run = dir.run("tournament pig random 'exec:sh bot' --games 4 --move-time 20s --out j --slurm 2");
    assert!(run.err.contains("logs stay in j.shards"), "{run:?}");
    run.ok();
    assert!(dir.path("j.shards/2-of-2.log").exists() && !dir.path("j.shards/2-of-2.jsonl").exists());
}

/// Two clusters need an accounting database, so scripts stand in for Slurm here.
#[test]
fn a_job_on_another_cluster_is_found_there_and_keeps_its_throttle() {
    use std::os::unix::fs::PermissionsExt;
    let dir = Workdir::new();
    let sbatch = r#"for a; do case $a in --job-name=*) echo "${a#*=}" > name;; --array=*) array=$a;; esac; done
        echo "$array" >> submitted; echo '7;far'"#;
    let squeue = r#"case "$*" in *--clusters=far*)
        echo 'CLUSTER: far'; test ! -e name || for i in 1 2; do echo "$i PENDING $(cat name) Nodes are down"; done; esac"#;
    for (name, script) in [("bin/sbatch", sbatch), ("bin/squeue", squeue)] {
        dir.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(dir.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    for options in ["--sbatch --clusters=far --sbatch --array=1-4%1", ""] {
        let mut command = Command::new(crate::PROGRAM);
        command.args(crate::words(&format!(
            "tournament pig random chase --games 4 --out j --slurm 2 {options}"
        )));
        command.current_dir(dir.path("")).env("PATH", format!("{}:/usr/bin:/bin", dir.path("bin").display()));
        let mut running = Running::spawn(command);
        running.wait_for("--clusters");
        running.wait_for("2 pending (Nodes are down)");
    }
    assert_eq!(dir.read("submitted"), "--array=1-2%1\n");
}
