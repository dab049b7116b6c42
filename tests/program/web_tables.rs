//! The server's games across a restart, undo, people who leave, programs, and what a finished game holds.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::web::{Server, invite};
use crate::{Workdir, eventually};

const TWO: [&str; 2] = ["Ann=human", "Bo=human"];

fn file_of(dir: &Workdir, table: &str) -> PathBuf {
    dir.path(&format!("state/{}.table", &table["/api/tables/".len()..][..14]))
}

fn shown(server: &Server, table: &str) -> [Value; 2] {
    let mut state = server.get(table);
    ["frame", "moves"].map(|key| state[key].take())
}

fn undo(server: &Server, table: &str, to: usize) -> Value {
    server.ok(&format!("POST {table}/undo"), &json!({ "to": to }))
}

#[test]
fn every_link_outlasts_a_kill_and_its_file_is_private() {
    let dir = Workdir::new();
    let server = Server::start(&dir, "--state state");
    let (links, solo) =
        (invite(&server, "tsuro", &TWO), server.open("liars-dice:faces=3", &["optimal", "human"]));
    [1, 2, 1].iter().for_each(|&seat| drop(server.advance(&links[seat])));
    server.advance(&solo);
    let ended = server.open("pig", &TWO);
    server.ok(&format!("DELETE {ended}"), &Value::Null);
    let before = Vec::from_iter(links.iter().chain([&solo]).map(|table| shown(&server, table)));
    for method in ["GET", "DELETE"] {
        Server::start(&dir, "--state state").refuses(
            &format!("{method} {solo}"),
            &Value::Null,
            429,
            "another server",
        );
    }
    drop(server);

    let server = Server::start(&dir, "--state state");
    let guess = format!("GET {}{}", &links[1][..26], "0".repeat(28));
    [guess, format!("GET {ended}")]
        .iter()
        .for_each(|request| server.refuses(request, &Value::Null, 404, "no such game"));
    assert_eq!(Vec::from_iter(links.iter().chain([&solo]).map(|table| shown(&server, table))), before);
    assert_eq!(server.advance(&links[2])["step"], 4);
    while server.get(&solo)["frame"]["verdict"].is_null() {
        server.advance(&solo);
    }
    #[cfg(unix)]
    for path in [dir.path("state"), file_of(&dir, &solo)] {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o77, 0);
    }
}

#[test]
fn a_saved_game_that_cannot_go_on_says_why_and_an_old_one_expires() {
    let dir = Workdir::new();
    let server = Server::start(&dir, "--state state");
    let cases = [
        (r#""digest":"#, r#""digest":1,"was":"#, "rules of pig have changed"),
        (r#""rules":1"#, r#""rules":9"#, "rules of pig have changed"),
        (r#"table","version":1"#, r#"table","version":2"#, "a later release"),
        (r#""ids""#, "", "damaged"),
    ];
    let (tables, old) = (cases.map(|_| server.open("pig", &TWO)), server.open("pig", &TWO));
    drop(server);
    dir.write("state/notes.table", "");
    for path in [file_of(&dir, &old), dir.path("state/notes.table")] {
        let long_ago = SystemTime::now() - Duration::from_secs(31 * 24 * 60 * 60);
        File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
    }

    let server = Server::start(&dir, "--state state");
    for (table, (from, to, cause)) in tables.iter().zip(cases) {
        let file = file_of(&dir, table);
        fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
        server.refuses(&format!("GET {table}"), &Value::Null, 410, cause);
        assert!(file.exists());
    }
    server.refuses(&format!("GET {old}"), &Value::Null, 404, "expired");
    assert!(!file_of(&dir, &old).exists() && dir.path("state/notes.table").exists());
    dir.run("web --port 0 --state state/notes.table").fails(1, "games cannot be kept here");
}

#[test]
fn a_table_of_format_1_opens_whole() {
    let (dir, sample) = (Workdir::new(), include_str!("../table-1/tsuro.table"));
    let saved: Value = serde_json::from_str(sample).unwrap();
    let [ann, bo] = [1, 2].map(|index| format!("/api/tables/{}", saved["ids"][index][1].as_str().unwrap()));
    dir.write("state/other", "");
    fs::write(file_of(&dir, &ann), sample).unwrap();
    let file = File::options().write(true).open(file_of(&dir, &ann)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(24 * 60 * 60)).unwrap();
    let yesterday = file.metadata().unwrap().modified().unwrap();
    let server = Server::start(&dir, "--state state");
    let (file, state) = (file_of(&dir, &ann), server.get(&ann));
    assert_eq!(file.metadata().unwrap().modified().unwrap(), yesterday, "only a move restarts its 30 days");
    assert_eq!(state["frame"]["names"], json!(["Ann", "Bo", "Cy"]));
    assert_eq!((&state["undos"], &state["fouls"]), (&saved["record"]["undos"], &saved["record"]["fouls"]));
    assert_eq!((&state["left"], &server.get(&bo)["own_seats"]), (&json!([2]), &json!([1])));
    assert_eq!(server.advance(&ann)["step"], 4);
}

#[test]
fn an_undo_needs_consent_restores_every_view_and_marks_the_record() {
    let dir = Workdir::new();
    let server = Server::start(&dir, "");
    let [host, ann, bo, onlooker] = &invite(&server, "tsuro", &TWO)[..] else { panic!() };
    [ann, bo].iter().for_each(|table| drop(server.advance(table)));
    let views = || [host, ann, bo, onlooker].map(|table| shown(&server, table));
    let before = views();
    server.advance(ann);
    let after = views();

    server.refuses(&format!("POST {bo}/undo"), &json!({ "to": 2 }), 409, "not the step of your last move");
    assert_eq!(undo(&server, ann, 2)["proposal"]["awaited"], json!([1]));
    for watcher in [host, onlooker] {
        server.refuses(&format!("POST {watcher}/undo"), &json!({ "to": 2 }), 403, "only a player");
    }
    assert_eq!(server.ok(&format!("DELETE {bo}/undo"), &Value::Null)["proposal"]["refused_by"], 1);
    (0..2).for_each(|_| drop(undo(&server, ann, 2)));
    assert_eq!(views(), after);
    undo(&server, bo, 2);
    assert_eq!(views(), before);

    while let Some(mover) = server.get(ann)["frame"]["mover"].as_u64() {
        server.advance([ann, bo][mover as usize]);
    }
    assert!(server.get(ann)["undo"].is_null(), "the end has shown the hands");
    dir.write("game.json", server.get(&format!("{bo}/record")).to_string());
    assert!(dir.run("replay game.json").ok().contains("Ann took back 1 action here."));
}

#[test]
fn a_machine_forgets_the_secret_moves_that_were_taken_back() {
    let server = Server::alone(Workdir::new(), "");
    for machine in ["optimal", "mcts:playouts=50"] {
        let table = server.open("liars-dice:faces=3", &["human", machine]);
        let start = shown(&server, &table);
        for _ in 0..5 {
            while server.advance(&table)["verdict"].is_null() {}
            while let Some(to) = server.get(&table)["undo"]["to"].as_u64() {
                undo(&server, &table, to as usize);
            }
            assert_eq!(shown(&server, &table), start);
        }
    }
}

#[test]
fn the_others_play_on_when_somebody_leaves_and_see_who_is_here() {
    let server = Server::alone(Workdir::new(), "");
    let [host, ann, bo, _] = &invite(&server, "pig:goal=2", &TWO)[..] else { panic!() };
    let bo_is = || server.get(host)["guests"][1]["is"].take();
    assert_eq!(bo_is(), "invited");
    server.get(&format!("{bo}?after=0"));
    eventually(|| bo_is() == "away");

    server.ok(&format!("DELETE {ann}"), &Value::Null);
    assert_eq!(server.get(bo)["guests"][0]["is"], "gone");
    eventually(|| {
        let frame = server.get(bo)["frame"].take();
        if frame["mover"] == 1 {
            server.advance(bo);
        }
        frame["verdict"].is_string()
    });
    let foul = server.get(&format!("{bo}/record"))["fouls"][0].take();
    assert_eq!((&foul["seat"], &foul["kind"]), (&json!(0), &json!("quit")));
    let next = server.ok(&format!("POST {bo}/rematch"), &Value::Null)["id"].take();
    assert_eq!(server.get(&format!("/api/tables/{}", next.as_str().unwrap()))["people"], json!([0]));
}

#[test]
fn the_machines_wait_for_the_answer_to_an_undo() {
    let server = Server::alone(Workdir::new(), "");
    let links = invite(&server, "tsuro", &[TWO[0], TWO[1], "random"]);
    let (ann, bo) = (&links[1], &links[2]);
    [ann, bo].iter().for_each(|table| drop(server.advance(table)));
    let step = undo(&server, bo, 1)["frame"]["step"].take();
    std::thread::sleep(Duration::from_millis(1500));
    assert_eq!(server.get(ann)["frame"]["step"], step);
    server.ok(&format!("DELETE {ann}/undo"), &Value::Null);
    eventually(|| server.get(ann)["frame"]["step"] == 3);
}

#[test]
#[cfg(unix)]
fn only_its_key_seats_a_program_and_nobody_sees_its_command_or_its_errors() {
    use std::io::{BufRead, BufReader};

    let dir = Workdir::new();
    dir.write("private", "echo my private source >&2; exit 1");
    let (mut server, mut line) = (Server::start(&dir, "--player 'Mine=exec:sh private'"), String::new());
    BufReader::new(server.process.as_mut().unwrap().0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let key = line.trim().rsplit_once("?program=").unwrap().1;
    for player in ["exec:Mine", "exec:sh private", "exec:"] {
        server.refuses(
            "POST /api/tables",
            &json!({ "game": "pig", "players": ["human", player] }),
            400,
            "cannot start programs",
        );
    }
    assert!(!server.get("/api/site").to_string().contains("Mine"));

    let table = server.open("pig:goal=2", &[&format!("exec:{key}"), "human"]);
    while server.advance(&table)["verdict"].is_null() {}
    for answer in [server.get(&table), server.get(&format!("{table}/record"))] {
        assert_eq!(answer["fouls"][0]["kind"], "crash");
        assert!(
            !answer.to_string().contains("private s")
                && !answer.to_string().contains("sh private")
                && !answer.to_string().contains(key)
        );
    }
}

#[test]
fn no_number_of_games_against_optimal_keeps_it_or_hints_from_others() {
    let server = Server::alone(Workdir::new(), "");
    let tables =
        Vec::from_iter((2..10).map(|goal| server.open(&format!("pig:goal={goal}"), &["human", "optimal"])));
    for table in &tables {
        assert_eq!(server.get(&format!("{table}/hint"))["shares"].as_array().unwrap().len(), 1);
        while server.advance(table)["verdict"].is_null() {}
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_keeps_no_tree_of_a_search() {
    let server = Server::alone(Workdir::new(), "");
    let resident = || {
        let status =
            fs::read_to_string(format!("/proc/{}/status", server.process.as_ref().unwrap().0.id())).unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap()
    };
    let (table, before) = (server.open("tsuro", &["mcts:playouts=20000"; 7]), resident());
    let after = [1, 6].map(|moves| {
        (0..moves).for_each(|_| drop(server.advance(&table)));
        resident().saturating_sub(before)
    });
    assert!(after[1] < 3 * after[0].max(8000), "{after:?} KiB after one search and after seven");
}
