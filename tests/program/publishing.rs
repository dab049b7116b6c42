//! What leaves the teacher's hands: an exported site, and each student's feedback.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::fair_timing::Bot;
use crate::{Workdir, row};

const SEED: &str = "8675309123";

/// Ann plays, Bodil fouls in every game, and a program without a label fails to start.
fn class() -> Workdir {
    let dir = Bot { each_turn: r#"echo "notes of $1" >&2; [ $1 = Ann ] || exit 1"#, ..Bot::default() }.dir();
    let players =
        "'Ann=exec:sh bot Ann' 'Bodil/B=exec:sh bot Bodil' 'exec:false /private/path' +Formula=chase";
    dir.run(&format!("tournament pig:goal=20 {players} hold:9 --games 100 --seed {SEED} --move-time 20s --out cup.jsonl --logs logs")).ok();
    dir
}

/// The paths and the contents of all the files under a folder.
fn everything(path: &Path) -> String {
    let Ok(entries) = fs::read_dir(path) else { return fs::read_to_string(path).unwrap() };
    entries.flatten().map(|entry| format!("{:?}\n{}", entry.file_name(), everything(&entry.path()))).collect()
}

#[test]
fn a_site_is_bounded_and_holds_no_seed_log_or_path() {
    let dir = class();
    let replays = dir.json("web cup.jsonl --export site --games 2")["replays"].as_u64().unwrap();
    let site = everything(&dir.path("site"));
    assert!(
        (5..=10).contains(&replays) && site.matches("moments\\\"").count() as u64 == replays,
        "{replays}"
    );
    assert!(site.contains("Bodil") && site.contains("its program ended"));
    [SEED, "notes of", "/private", "sh bot"]
        .iter()
        .for_each(|secret| assert!(!site.contains(secret), "{secret}"));

    dir.run("web cup.jsonl --export site --games 1 --anonymous --without Ann").ok();
    let (site, key) = (everything(&dir.path("site")), dir.read("cup.key.csv"));
    ["Bodil", "Formula", "hold:9", "cup.jsonl"]
        .iter()
        .for_each(|name| assert!(!site.contains(name), "{name}"));
    assert!(site.contains("Player 4") && key.contains(",Bodil/B\n") && key.contains(",'+Formula\n"), "{key}");
    assert_eq!(dir.path("cup.key.csv").metadata().unwrap().permissions().mode() & 0o77, 0);
    dir.run("web cup.jsonl --export site --anonymous").ok();
    assert_eq!(dir.read("cup.key.csv"), key + "Player 5,Ann\n", "everybody keeps their number");

    dir.run("web cup.jsonl --export logs").fails(1, "neither empty nor an earlier export");
    dir.run("web cup.jsonl --export .").fails(1, "must stay private");
    dir.run("web missing.jsonl --export site").fails(1, "missing.jsonl");
}

#[test]
fn each_folder_of_feedback_is_private_and_has_only_its_own_player() {
    let dir = class();
    assert_eq!(
        dir.json("feedback cup.jsonl --logs logs --out feedback --games 2")["players"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    let [ann, bodil] = ["Ann", "Bodil_B"].map(|name| everything(&dir.path("feedback").join(name)));
    assert!(
        ann.contains("notes of Ann")
            && !ann.contains("Bodil")
            && !ann.contains(SEED)
            && !ann.contains("/private")
    );
    assert!(bodil.contains("notes of Bodil") && !bodil.contains("Ann") && !bodil.contains("/private"));
    assert_eq!(dir.path("feedback/Ann").metadata().unwrap().permissions().mode() & 0o77, 0);

    let (report, standings) = (dir.read("feedback/Ann/report.txt"), dir.json("standings cup.jsonl"));
    assert!(report.contains(&format!(" {} of 5\n", row(&standings, "Ann")["rank"])), "{report}");
    let lost = Vec::from_iter(report.lines().filter_map(|line| line.trim().split_once(": you had seat")));
    assert_eq!(lost.len(), 2);
    for (file, _) in lost {
        let game = dir.json(&format!("replay feedback/Ann/{file} --logs feedback/Ann/logs"));
        let seat = usize::from(game["players"][1] == "Ann");
        assert!(game["outcome"][seat] == 0.0 && game["printed"][0]["line"] == "notes of Ann", "{game}");
    }
    let report = dir.read("feedback/Bodil_B/report.txt");
    assert!(
        report.matches("\nFoul in game-").count() == 10 && report.contains("The legal actions were"),
        "{report}"
    );
    dir.run("feedback cup.jsonl --out feedback").fails(1, "it is not empty");
}
