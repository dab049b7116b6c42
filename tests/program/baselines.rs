//! The C programs of `benches/baselines`, as oracles.

use std::process::Command;

use crate::Workdir;

/// Compiles a baseline, and gives a function that runs it.
fn baseline(dir: &Workdir, name: &str) -> impl Fn(&str) -> String + use<> {
    let program = dir.path(name);
    let built = Command::new("cc")
        .args(["-O2", &format!("benches/baselines/{name}.c"), "-lm", "-o"])
        .arg(&program)
        .status();
    assert!(built.unwrap().success());
    move |arguments| {
        String::from_utf8(Command::new(&program).args(arguments.split(' ')).output().unwrap().stdout).unwrap()
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn the_circuit_agrees_for_any_seed_board_and_dice() {
    let dir = Workdir::new();
    let oracle = baseline(&dir, "circuit");
    for seed in [0, 1, 333, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, 3_000_000_000, u32::MAX] {
        for (sides, cells, dice, faces) in
            [(6, 12, 2, 6), (40, 1, 1, 20), (3, 50, 5, 1), (7, 900, 3, 1000), (1, 1, 2, 6)]
        {
            let ours = dir.run(&format!("circuit --sides {sides} --cells {cells} --laps 2000 --srand {seed} --dice {dice} --faces {faces}"));
            assert_eq!(
                ours.ok(),
                oracle(&format!("{sides} {cells} 2000 {seed} {dice} {faces}")),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_solver_agrees_for_other_goals_dice_and_positions() {
    let dir = Workdir::new();
    let oracle = baseline(&dir, "pig");
    for (goal, faces, at) in [
        (1, 6, "0,0,0"),
        (10, 2, "0,0,0"),
        (25, 3, "1,24,1"),
        (40, 6, "7,30,12"),
        (30, 20, "0,0,0"),
        (60, 4, "0,0,0"),
    ] {
        let ours = dir.json(&format!("solve pig:goal={goal},faces={faces} --at {at}"))["values"][0]
            .as_f64()
            .unwrap();
        let theirs: f64 = oracle(&format!("{goal} {faces} {}", at.replace(',', " "))).trim().parse().unwrap();
        assert!((ours - theirs).abs() < 1e-11, "{goal} {faces} {at}: {ours} {theirs}");
    }
}

#[test]
#[ignore = "slow"]
fn random_tsuro_agrees_in_every_seat() {
    let dir = Workdir::new();
    let oracle = baseline(&dir, "tsuro");
    for seats in [2, 5, 8] {
        let ours = dir.json(&format!("simulate tsuro:seats={seats} --games 1e5 --seed 1"));
        let theirs: Vec<f64> = oracle(&format!("{seats} 100000"))
            .split_whitespace()
            .map(|share| share.parse().unwrap())
            .collect();
        for seat in 0..seats {
            assert!(
                (ours["players"][seat]["share"].as_f64().unwrap() - theirs[seat]).abs() < 0.006,
                "{ours} {theirs:?}"
            );
        }
    }
}
