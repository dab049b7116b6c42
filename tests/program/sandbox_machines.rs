//! The sandbox starts on the machines that teachers have, and common runtimes work in it.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::child_players::has;
use crate::fair_timing::Bot;
use crate::sandbox::bot;
use crate::{Output, PROGRAM, Running, Workdir};

/// Checks one submission, with this `run`, in a shell that has first run `setting`.
fn check(dir: &Workdir, setting: &str, run: &str) -> Output {
    dir.write("class/ann/run", run);
    let line = "check pig:goal=6 --entrants class --games 1 --move-time 1min --hello-time 2min";
    let mut command = Command::new("bash");
    command.args(["-c", &format!("{setting}\nexec \"$0\" {line}"), PROGRAM]).current_dir(dir.path(""));
    Running::spawn(command).finish()
}

/// Gives the setting that puts this script in front of the real `bwrap`.
fn in_place_of_bwrap(dir: &Workdir, script: &str) -> &'static str {
    dir.write("tools/bwrap", format!("#!/bin/sh\n{script}\nPATH=/usr/bin:/usr/local/bin exec bwrap \"$@\""));
    std::fs::set_permissions(dir.path("tools/bwrap"), PermissionsExt::from_mode(0o755)).unwrap();
    "PATH=$PWD/tools:$PATH"
}

#[test]
fn bubblewrap_0_6_will_do_and_its_scratch_folder_still_has_a_limit() {
    if !has("bwrap") {
        return;
    }
    let dir = Workdir::new();
    let old = in_place_of_bwrap(
        &dir,
        r#"for word; do case $word in --disable-userns|--size) echo "bwrap: Unknown option $word" >&2; exit 1; esac; done"#,
    );
    check(&dir, old, &bot()).ok();
    let filler = Bot { first_turn: "head -c 70000000 /dev/zero >/tmp/big; sleep 50", ..Bot::default() };
    let report = check(&dir, old, &filler.dir().read("bot")).fails(1, "failed").out;
    assert!(report.contains("passing the limit of 64 MiB in /tmp"), "{report}");
}

#[test]
fn apparmors_refusal_comes_with_its_remedy() {
    let dir = Workdir::new();
    let refusing = in_place_of_bwrap(
        &dir,
        "echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1",
    );
    check(&dir, refusing, &bot())
        .fails(1, "Failed RTM_NEWADDR")
        .fails(1, "apparmor_parser -r")
        .fails(1, "--no-sandbox");
}

#[test]
fn a_low_limit_on_processes_is_kept() {
    if has("bwrap") {
        check(
            &Workdir::new(),
            "ulimit -u 1024",
            &format!("grep -q 'processes *1024 ' /proc/self/limits || exit\n{}", bot()),
        )
        .ok();
    }
}

#[test]
fn java_finds_its_host_and_can_ask_for_a_large_heap() {
    if !has("bwrap") || !has("javac") {
        return;
    }
    let dir = Workdir::new();
    let source = "class Host { public static void main(String[] none) throws Exception { java.net.InetAddress.getLocalHost(); } }";
    dir.write("class/ann/Host.java", source);
    check(&dir, "", &format!("java -Xms768m Host.java || exit\n{}", bot())).ok();
}

#[test]
fn pythons_pool_has_two_processes_on_any_machine() {
    if has("bwrap") && has("python3") {
        let pool = "import multiprocessing as m; pool = m.Pool(); assert len(m.active_children()) == 2";
        let cores = "[ $(cat /sys/devices/system/cpu/online) = 0-1 ]";
        check(&Workdir::new(), "", &format!("{cores} && python3 -c '{pool}' || exit\n{}", bot())).ok();
    }
}

#[test]
fn the_teachers_virtual_environment_is_the_players_python() {
    if !has("bwrap") || !has("python3") {
        return;
    }
    let dir = Workdir::new();
    // The environment's interpreter links to a copy that lies outside the system's folders.
    let setting = r#"set -e
        python3 -m venv --copies --without-pip base
        base/bin/python3 -m venv --without-pip venv
        ln -sf "$PWD/base/bin/python3" venv/bin/python3
        touch "$(echo venv/lib/python3*/site-packages)/course.py"
        . venv/bin/activate"#;
    check(&dir, setting, &format!("python3 -c 'import course' || exit\n{}", bot())).ok();
}

#[test]
fn a_users_packages_are_shown_but_not_what_lies_beside_a_link_to_python() {
    if !has("bwrap") || !has("/usr/bin/python3") {
        return;
    }
    let dir = Workdir::new();
    ["home/.local/bin/upload-grades", "home/.local/lib/solution.py"]
        .into_iter()
        .for_each(|file| dir.write(file, ""));
    let setting = r#"set -e
        export HOME=$PWD/home PATH=$PWD/home/.local/bin:$PATH
        ln -s /usr/bin/python3 home/.local/bin
        site=$(python3 -m site --user-site)
        mkdir -p "$site" && touch "$site/course.py""#;
    let local = dir.path("home/.local").display().to_string();
    let is_private = format!("! [ -e {local}/bin/upload-grades -o -e {local}/lib/solution.py ]");
    check(&dir, setting, &format!("python3 -c 'import course' && {is_private} || exit\n{}", bot())).ok();
}

#[test]
fn a_submissions_environment_that_leads_out_of_the_sandbox_is_named() {
    if !has("bwrap") {
        return;
    }
    let dir = Workdir::new();
    dir.write("elsewhere/python3", "");
    dir.write("class/ann/venv/bin/activate", "");
    symlink(dir.path("elsewhere/python3"), dir.path("class/ann/venv/bin/python3")).unwrap();
    let run = check(&dir, "", &bot());
    assert!(run.err.contains("elsewhere/python3, which the sandbox does not show"), "{run:?}");
}
