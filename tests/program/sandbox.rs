//! `--sandbox`. Each test's player looks only for what the test itself has made.

use std::net::TcpListener;
use std::process::Command;

use serde_json::json;

use crate::child_players::has;
use crate::fair_timing::Bot;
use crate::{Running, Workdir, eventually, row};

pub(crate) const CUP: &str =
    "tournament pig:goal=6 random --games 2 --seed 8675309123 --move-time 20s --hello-time 1min --logs logs";

pub(crate) fn bot() -> String {
    Bot::default().dir().read("bot").replace("echo >>starts", "")
}

/// The probes that succeed, without the sandbox and with it, for a plain player and a submission alike.
fn succeeding(dir: &Workdir, probes: &[(&str, String)], options: &str) -> [Vec<String>; 2] {
    let tries = probes
        .iter()
        .map(|(name, probe)| format!("if ({probe}) >/dev/null 2>&1; then echo {name} >&2; fi\n"));
    let script = tries.collect::<String>() + &bot();
    ["probe", "class/spy/run"].into_iter().for_each(|file| dir.write(file, &script));
    dir.write("class/rival/run", bot());
    ["--no-sandbox", "--sandbox"].map(|sandbox| {
        let _ = std::fs::remove_dir_all(dir.path("logs"));
        let _ = std::fs::remove_file(dir.path("j"));
        let standings =
            dir.json(&format!("{CUP} 'plain=exec:sh probe' --entrants class --out j {options} {sandbox}"));
        let [plain, spy] = ["plain", "spy"].map(|name| {
            assert_eq!(row(&standings, name)["fouls"], 0);
            Vec::from_iter(dir.read(&format!("logs/{name}.stderr.log")).lines().map(String::from))
        });
        assert_eq!(plain, spy);
        spy
    })
}

#[test]
fn a_player_reads_its_own_folder_and_nothing_of_the_hosts() {
    if !has("bwrap") {
        return;
    }
    let (dir, elsewhere) = (Workdir::new(), Workdir::new());
    elsewhere.write("grades", "A");
    dir.write("tokens", "ann,s3cret");
    dir.write("j.copy", r#"{"format":"tabletop-journal","seed":8675309123}"#);
    let read = |file| format!("cat '{}'", dir.path(file).display());
    let probes = [
        ("own", "cat \"$0\"".into()),
        ("scratch", "file=$(mktemp) && echo x >$file && rm $file".into()),
        ("journal", read("j")),
        ("copy", read("j.copy")),
        ("tokens", read("tokens")),
        ("logs", read("logs/spy.messages.log")),
        ("rival", read("class/rival/run")),
        ("elsewhere", format!("cat '{}'", elsewhere.path("grades").display())),
        ("environment", "cat /proc/$$/environ /proc/$PPID/environ | grep -a EXAMPLES=".into()),
        ("large", "file=$(mktemp); head -c 70000000 /dev/zero >$file; kept=$?; rm $file; exit $kept".into()),
    ];
    let [open, confined] = succeeding(&dir, &probes, "--listen 0 --remote 1 --wait 1ms --tokens tokens");
    assert_eq!(open, probes.map(|probe| probe.0));
    assert_eq!(confined, ["own", "scratch"]);
}

#[test]
fn submissions_are_confined_unless_asked_otherwise_and_a_plain_program_is_not() {
    if !has("bwrap") {
        return;
    }
    let (dir, elsewhere) = (Workdir::new(), Workdir::new());
    elsewhere.write("grades", "top secret\n");
    let script = format!("cat '{}' >&2\n{}", elsewhere.path("grades").display(), bot());
    ["probe", "class/spy/run"].into_iter().for_each(|file| dir.write(file, &script));
    let has_read = |name| dir.read(&format!("logs/{name}.stderr.log")).contains("top secret");

    let (check, cup) = (
        "check pig --entrants class --games 1 --move-time 20s --logs logs",
        format!("{CUP} 'plain=exec:sh probe' --entrants class --out j"),
    );
    dir.run(check).ok();
    dir.run(&cup).ok();
    assert_eq!(["spy", "plain"].map(has_read), [false, true]);
    dir.run(&format!("{check} --no-sandbox")).ok();
    assert!(has_read("spy"));
}

#[test]
fn a_journal_keeps_its_sandbox_and_its_seed_when_the_options_are_left_out() {
    if !has("bwrap") {
        return;
    }
    let (dir, tools, elsewhere) = (Workdir::new(), Workdir::new(), Workdir::new());
    elsewhere.write("grades", "top secret\n");
    tools.write("bot", format!("cat '{}' >&2\n{}", elsewhere.path("grades").display(), bot()));
    let cup = format!(
        "tournament pig:goal=6 random 'spy=exec:sh {}' --out j --logs logs --move-time 20s --games",
        tools.path("bot").display()
    );
    let has_read = || dir.read("logs/spy.stderr.log").contains("top secret");
    dir.run(&format!("{cup} 2 --sandbox --sandbox-read {}", tools.path("").display())).ok();
    let settings: serde_json::Value = serde_json::from_str(dir.read("j").lines().next().unwrap()).unwrap();

    let extended = dir.run(&format!("{cup} 4 --json"));
    assert!(!extended.err.contains(&settings["seed"].to_string()) && !has_read(), "{extended:?}");
    assert_eq!(row(&extended.json(), "spy")["fouls"], 0);
    dir.run(&format!("{cup} 6 --no-sandbox")).ok();
    assert!(has_read());
    std::fs::remove_dir_all(dir.path("logs")).unwrap();
    dir.run(&format!("{cup} 8")).ok();
    assert!(!has_read());
}

#[test]
fn a_change_to_a_submission_stops_a_run_and_a_new_file_is_a_new_version() {
    if !has("bwrap") {
        return;
    }
    let dir = Workdir::new();
    dir.write("class/ann/run", bot());
    let cup = "tournament pig:goal=6 random --entrants class --move-time 20s";
    let host = dir.start(&format!("{cup} --games 1e7 --out j"));
    eventually(|| dir.path("j").exists() && dir.read("j").lines().count() > 2);
    dir.write("class/ann/mended.py", "");
    host.finish().fails(1, "j has games of another version of ann (./mended.py is new)");
    dir.run(&format!("{cup} --games 2 --out k")).ok();
    assert_eq!(row(&dir.json("standings --pool j k"), "ann")["games"], 2);
}

#[test]
fn a_player_finds_no_other_process_and_no_network() {
    if !has("bwrap") {
        return;
    }
    let (dir, listener) = (Workdir::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut sleep = Command::new("sleep");
    sleep.arg("300");
    let other = Running::spawn(sleep);
    let probes = [
        (
            "host",
            "grep -a '867530912[3]' /proc/$PPID/cmdline /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/cmdline -q"
                .into(),
        ),
        ("signal", format!("kill -0 {}", other.0.id())),
        ("network", format!("bash -c ': </dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port())),
    ];
    assert_eq!(succeeding(&dir, &probes, ""), [vec!["host", "signal", "network"], vec![]]);
}

#[test]
fn a_journal_stays_hidden_when_it_is_replaced() {
    if !has("bwrap") {
        return;
    }
    let dir = Workdir::new();
    dir.write("bot", Bot { each_turn: "cat j >&2", ..Bot::default() }.dir().read("bot"));
    dir.run(&format!("{CUP} 'spy=exec:sh bot' --out j --sandbox")).ok();
    dir.run(&format!("{} 'spy=exec:sh bot' --out j --sandbox", CUP.replace("--games 2", "--games 9"))).ok();
    let errors = dir.read("logs/spy.stderr.log");
    assert!(errors.contains("No such file") && !errors.contains("seed"), "{errors}");
}

#[test]
fn every_command_takes_it_and_sandbox_read_adds_a_folder() {
    if !has("bwrap") {
        return;
    }
    let (dir, tools) = (Workdir::new(), Workdir::new());
    tools.write("bot", bot());
    let player = format!("'exec:sh {}' --sandbox", tools.path("bot").display());
    for command in ["play pig random", "simulate pig --games 2 random", "check pig", "join pig"] {
        let refused = dir.run(&format!("{command} {player}"));
        assert!(
            refused.code != Some(0) && (refused.out + &refused.err).contains("No such file"),
            "{command}"
        );
        dir.run(&format!("{command} {player} --sandbox-read {}", tools.path("").display())).ok();
    }
}

#[test]
fn a_runaway_player_is_stopped_with_a_foul_that_says_so() {
    if !has("bwrap") {
        return;
    }
    for (first_turn, limit) in [
        ("{ head -c 100000000 /dev/zero; sleep 2; } | tail >/dev/null", "32 MiB of memory"),
        ("for i in $(seq 80); do sleep 2 & done; wait", "64 processes"),
    ] {
        let dir = Bot { first_turn, ..Bot::default() }.dir();
        let command = "check pig 'exec:sh bot' --games 1 --move-time 1min";
        dir.run(command).ok();
        let report = dir.run(&format!("{command} --sandbox --memory 32M")).fails(1, "fouled").out;
        assert!(
            report.contains(&format!("crash: it was stopped for passing the limit of {limit}")),
            "{report}"
        );
    }
}

#[test]
fn python_node_and_java_run_under_the_defaults() {
    let java = r#"class Player { public static void main(String[] none) {
        for (var lines = new java.util.Scanner(System.in); lines.hasNextLine();) {
            var line = lines.nextLine();
            if (line.contains("\"hello\"")) System.out.println("{\"name\":\"x\"}");
            if (line.contains("\"turn\"")) System.out.println("{" + line.split(",")[1] + ",\"action\":\"roll\"}");
        }
    } }"#;
    let example = |file| std::fs::read_to_string(format!("examples/{file}")).unwrap();
    for (interpreter, file, source) in [
        ("python3", "player.py", example("player.py")),
        ("node", "player.mjs", example("player.mjs")),
        ("java", "Player.java", java.into()),
    ] {
        if has("bwrap") && has(interpreter) {
            let dir = Workdir::new();
            dir.write(file, source);
            // Only Python is found by itself if it is installed for one user alone.
            let found = Command::new("sh")
                .args(["-c", &format!("command -v {interpreter}")])
                .output()
                .unwrap()
                .stdout;
            let found = std::fs::canonicalize(String::from_utf8(found).unwrap().trim()).unwrap();
            let is_the_systems = ["/usr/bin", "/usr/local/bin"]
                .iter()
                .any(|folder| std::path::Path::new(folder).join(interpreter).exists());
            let read = if is_the_systems || interpreter == "python3" {
                String::new()
            } else {
                format!("--sandbox-read {}", found.ancestors().nth(2).unwrap().display())
            };
            dir.run(&format!("check pig 'exec:{interpreter} {file}' --games 2 --move-time 20s --hello-time 2min --sandbox {read}")).ok();
        }
    }
}

#[test]
fn nothing_in_a_sandbox_outlives_a_killed_host() {
    if !has("bwrap") {
        return;
    }
    // Outside a sandbox this one escapes: it leaves the process group and clears its environment.
    let seconds = format!("60.{}", std::process::id());
    let dir = Workdir::new();
    dir.write(
        "bot",
        format!(
            "env -i setsid sleep {seconds} &\n{}",
            Bot { each_turn: "sleep 60", ..Bot::default() }.dir().read("bot")
        ),
    );
    let is_alive = || {
        let mut lines = std::fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| std::fs::read(entry.ok()?.path().join("cmdline")).ok());
        lines.any(|line| line == format!("sleep\0{seconds}\0").as_bytes())
    };
    let host = dir.start(&format!("{CUP} 'exec:sh bot' --out j --sandbox"));
    eventually(is_alive);
    drop(host);
    let killed = std::time::Instant::now();
    eventually(|| !is_alive());
    assert!(killed.elapsed().as_secs() < 30, "it only ended by itself");
}

#[test]
fn without_a_sandbox_no_player_is_started() {
    let dir = Bot::default().dir();
    dir.write("broken/bwrap", "#!/bin/sh\necho 'bwrap: no permission to make a namespace' >&2; exit 1");
    Command::new("chmod").arg("+x").arg(dir.path("broken/bwrap")).status().unwrap();
    for (path, cause) in [("none", "install bubblewrap"), ("broken", "no permission to make a namespace")] {
        let mut command = Command::new(crate::PROGRAM);
        command.args(crate::words(&format!("{CUP} 'exec:/bin/sh bot' --out j --sandbox")));
        command.current_dir(dir.path("")).env("PATH", dir.path(path));
        Running::spawn(command).finish().fails(1, "the sandbox cannot be set up").fails(1, cause);
        assert_eq!((dir.path("starts").exists(), json!(dir.read("j"))), (false, json!("")));
    }
    if has("bwrap") {
        dir.run("check pig 'exec:sh bot' --sandbox --logs .").fails(1, "must be kept from them");
    }
    dir.run("check pig 'exec:sh bot' --sandbox --memory 512").fails(2, "such as 512M");
}

#[test]
fn the_hosts_own_output_gives_no_seed_away() {
    if !has("bwrap") {
        return;
    }
    let dir = Workdir::new();
    dir.write("bot", format!("cat output >&2\n{}", bot()));
    for command in [
        "check pig 'exec:sh bot' 2>output",
        "tournament pig random 'exec:sh bot' --games 1 --out j 2>&1 | cat >output",
    ] {
        let (command, redirection) = command.split_once(" 2>").unwrap();
        let line = format!("\"$0\" {command} --sandbox --logs logs 2>{redirection}");
        Command::new("sh").args(["-c", &line, crate::PROGRAM]).current_dir(dir.path("")).output().unwrap();
        assert!(dir.read("logs/exec_sh_bot.messages.log").contains("\"end\""));
        assert!(!dir.read("logs/exec_sh_bot.stderr.log").contains("seed"), "{command}");
    }
}
