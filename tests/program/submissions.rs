//! Submissions as a course site exports them: zip files, builds, and programs that write beside themselves.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::child_players::has;
use crate::sandbox::bot;
use crate::{Workdir, eventually, row};

const CHECK: &str = "check pig:goal=6 --games 2 --move-time 20s --hello-time 1min --entrants";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// By name, each entrant's problem or the reason for its foul, which is empty if it has neither.
fn verdicts(dir: &Workdir, options: &str) -> Value {
    let report: Value = serde_json::from_str(&dir.run(&format!("{CHECK} {options} --json")).out).unwrap();
    let verdict =
        |row: &Value| row["problem"].as_str().or(row["foul"]["reason"].as_str()).unwrap_or("").to_owned();
    let rows = report["entrants"].as_array().unwrap().iter();
    rows.map(|row| (row["name"].as_str().unwrap(), verdict(row))).collect()
}

#[test]
fn a_download_plays_as_it_is_and_its_names_stay_whole() {
    if !has("bwrap") {
        return;
    }
    let (dir, bot, long) =
        (Workdir::new(), bot(), "Featherstonehaugh-".repeat(6) + "_4403_assignsubmission_file");
    let (bot, start) = (bot.as_bytes(), &b"exec sh bot.sh\r\n"[..]);
    let good = [
        ("leeann_1000_778000_hw.zip", zip(&[("run", start), ("bot.sh", bot), ("report.pdf", b"")])),
        (
            "Lee, José_4400_file/hw.ZIP",
            zip(&[("hw/run", bot), ("docs/a.pdf", b""), ("__MACOSX/hw/run", b"")]),
        ),
        ("windows.zip", zip(&[("hw\\src\\run", start), ("hw\\src\\bot.sh", bot)])),
        ("twice.zip", zip(&[("report.pdf", b""), ("code.zip", &zip(&[("run", bot)]))])),
        ("no-run.zip", zip(&[("src/bot.sh", bot), ("data/weights", b"")])),
        (&format!("{long}/hw.zip"), zip(&[("run", bot)])),
    ];
    let bad = [
        ("cut.zip", good[0].1[..40].to_vec(), "cut.zip cannot be unpacked"),
        ("up.zip", zip(&[("run", bot), ("../../escaped", b"")]), "`../../escaped` would lie outside"),
        ("two.zip", zip(&[("v1/run", bot), ("v2/run", bot)]), "any of v1, v2"),
        ("nul.zip", zip(&[("run", b"#!/bin/sh\0\n")]), "is not text"),
        ("other.rar", Vec::new(), "other.rar is not a zip file"),
    ];
    let mut files = Vec::from_iter(good.iter().map(|(name, content)| (*name, &content[..])));
    files.extend(
        bad.iter()
            .map(|(name, content, _)| (*name, &content[..]))
            .chain([("Lee, José_4400_file/a.pdf", &b""[..]), ("stray.py", b"")]),
    );
    files.iter().for_each(|(name, content)| dir.write(&format!("class/{name}"), content));
    dir.write("download.zip", zip(&files));

    let found = verdicts(&dir, "download.zip --run 'sh bot.sh'");
    assert_eq!(found, verdicts(&dir, "class --run 'sh bot.sh'"));
    for (file, _, problem) in bad {
        assert!(found[file.trim_end_matches(".zip")].as_str().unwrap().contains(problem), "{found}");
    }
    assert_eq!(
        verdicts(&dir, "class/no-run.zip"),
        json!({ "no-run": "it has no file named `run`, without an extension" })
    );
    assert_eq!(verdicts(&dir, "class/twice.zip"), json!({ "twice": "" }));

    let cup =
        "tournament pig:goal=6 --entrants class --run 'sh bot.sh' --move-time 20s --out j --csv --games";
    dir.run(&format!("{cup} 6")).fails(0, "neither folders nor zip files: stray.py");
    let (table, standings) = (dir.run(&format!("{cup} 12")).ok(), dir.json("standings j"));
    for name in ["leeann_1000_778000_hw", "Lee, José_4400_file", "windows", "twice", "no-run", &long] {
        assert!(
            table.contains(name)
                && row(&standings, name)["games"] == 4
                && row(&standings, name)["fouls"] == 0,
            "{name}"
        );
    }
    assert_eq!(
        fs::read_dir(dir.path("class")).unwrap().count(),
        12,
        "nothing is unpacked beside the originals"
    );
    dir.run(&format!("{cup} 18").replace("sh bot", "bash bot"))
        .fails(1, "its player no-run is `exec:sh bot.sh`");
}

#[test]
fn each_student_has_one_row_whatever_lies_beside_the_submissions() {
    let (dir, bot) = (Workdir::new(), bot());
    let packed = zip(&[("bot.sh", bot.as_bytes())]);
    for name in ["bot.sh", "solo_LATE_1008_778008_bot.sh"] {
        dir.write(&format!("class/{name}"), &bot);
    }
    dir.write("class/ann_1000_778000_hw.zip", &packed);
    dir.write("class/ann_1000_778001_report.pdf", "");
    dir.write("class/Bo_4400_assignsubmission_file/hw.zip", &packed);
    dir.write("class/Bo_4400_assignsubmission_file/report.zip", zip(&[("report.pdf", b"")]));
    dir.write("class/Bo_4400_assignsubmission_onlinetext/onlinetext.html", "");
    assert_eq!(
        verdicts(&dir, "class --run 'sh bot.sh' --no-sandbox"),
        json!({ "ann_1000_778000_hw": "", "Bo_4400_assignsubmission_file": "", "solo_1008": "" })
    );
    dir.write("hw.zip", zip(&[("run.sh", b"")]));
    dir.run(&format!("{CHECK} hw.zip")).fails(1, "hw.zip is taken as one submission");
    assert!(verdicts(&dir, "hw.zip")["hw"].as_str().unwrap().ends_with("rename run.sh"));
}

#[test]
fn an_archive_is_unpacked_only_within_the_limits() {
    let (dir, names) = (Workdir::new(), Vec::from_iter((0..10_001).map(|number| number.to_string())));
    dir.write("class/many.zip", zip(&Vec::from_iter(names.iter().map(|name| (&**name, &b""[..])))));
    // The size that a file unpacks to is 24 bytes into its entry in the archive's directory.
    let with_size = |size: u32| {
        let mut archive = zip(&[("run", &[b'#'; 1000])]);
        let entry = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        archive
    };
    dir.write("class/large.zip", with_size(300 << 20));
    dir.write("class/lying.zip", with_size(10));
    dir.write("class/deep.zip", (0..10).fold(zip(&[("run", b"")]), |inner, _| zip(&[("a.zip", &inner)])));
    let found = verdicts(&dir, "class --no-sandbox");
    for (name, problem) in
        [("many", "10000 files"), ("large", "256 MiB"), ("lying", "cannot be unpacked"), ("deep", "8 deep")]
    {
        assert!(found[name].as_str().unwrap().contains(problem), "{found}");
    }
}

#[test]
fn a_build_runs_once_in_the_sandbox_on_a_copy() {
    if !has("bwrap") {
        return;
    }
    let (dir, elsewhere) = (Workdir::new(), Workdir::new());
    elsewhere.write("grades", "A");
    dir.write(
        "class/own/build",
        format!("cat '{}' && exit 1; echo building; cp source run", elsewhere.path("grades").display()),
    );
    dir.write("class/common/build/left-over", "");
    ["own", "common"].iter().for_each(|name| dir.write(&format!("class/{name}/source"), bot()));
    dir.write("class/broken/build", "seq 100; echo '  no such variable' >&2; exit 2");
    dir.write("class/idle/build", "true");
    let standings = dir.json("tournament pig:goal=6 --entrants class --build 'cp source run' --games 4 --move-time 20s --out j --logs logs");
    assert!(
        ["own", "common"]
            .iter()
            .all(|name| row(&standings, name)["games"] == 4 && row(&standings, name)["fouls"] == 0)
    );
    assert_eq!(dir.read("logs/own.stderr.log").matches("building").count(), 1);
    assert!(!dir.path("class/own/run").exists() && !dir.path("class/common/run").exists());
    let problem = row(&standings, "broken")["problem"].as_str().unwrap();
    assert!(
        problem.contains("status: 2; its output ends:\n82\n")
            && problem.ends_with("\n100\n  no such variable"),
        "{problem}"
    );
    assert!(row(&standings, "idle")["problem"].as_str().unwrap().contains("no file named `run`"));

    dir.write("slow/build", "sleep 300");
    assert_eq!(
        verdicts(&dir, "slow --build-time 200ms"),
        json!({ "slow": "its build failed: it took more than 200ms" })
    );
}

#[test]
fn a_submission_writes_to_a_copy_that_is_thrown_away() {
    if !has("bwrap") {
        return;
    }
    let dir = Workdir::new();
    let writes =
        "set -e; test ! -e debug.log; echo x >debug.log; echo x >>lib/table; test -s weights; test ! -e j
        echo x >>stale.log; echo x >data/debug.log; test -s data/weights";
    (0..300).for_each(|number| dir.write(&format!("ann/{number}"), ""));
    dir.write("ann/data/weights", "");
    dir.write("ann/run", format!("{writes}\n{}", bot()));
    dir.write("ann/lib/table", "1");
    for large in ["ann/weights", "ann/stale.log", "ann/data/weights"] {
        fs::File::create(dir.path(large)).unwrap().set_len(100 << 20).unwrap();
    }
    for _ in 0..2 {
        assert_eq!(verdicts(&dir, "ann --out ann/j"), json!({ "ann": "" }));
    }
    assert!(!dir.path("ann/debug.log").exists() && dir.read("ann/lib/table") == "1");
    dir.run("check pig 'exec:echo >made' --sandbox").fails(1, "fouled");
    assert!(!dir.path("made").exists());
}

#[test]
fn what_was_unpacked_is_removed_even_after_a_kill() {
    let dir = Workdir::new();
    dir.write(
        "hw.zip",
        zip(&[("run", format!("pwd >'{}'; sleep 300", dir.path("where").display()).as_bytes())]),
    );
    let host = dir.start(&format!("{CHECK} hw.zip --no-sandbox"));
    eventually(|| fs::read_to_string(dir.path("where")).is_ok_and(|folder| folder.ends_with('\n')));
    let unpacked = std::path::PathBuf::from(dir.read("where").trim());
    assert!(unpacked.join("run").exists());
    drop(host);
    eventually(|| !unpacked.parent().unwrap().exists());
}
