//! The server, without a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::{Running, Workdir};

struct Server {
    address: String,
    _process: Running,
}

impl Server {
    fn start(dir: &Workdir, files: &str) -> Self {
        let (mut process, mut line) =
            (dir.start(&format!("web {files} --port 0 --seed 8675309123")), String::new());
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address =
            line.trim().strip_prefix("The table is at http://").unwrap().trim_end_matches('/').to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self { address, _process: process }
    }

    fn raw(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(
            stream,
            "{request} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let _ = stream.read_to_string(&mut response);
        assert!(!response.contains("8675309123"), "the seed is in {response}");
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn call(&self, request: &str, body: &Value) -> (u16, Value) {
        let (status, body) = self.raw(request, &format!("Host: {}", self.address), &body.to_string());
        (status, serde_json::from_str(&body).unwrap())
    }

    #[track_caller]
    fn ok(&self, request: &str, body: &Value) -> Value {
        let (status, answer) = self.call(request, body);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), &Value::Null)
    }

    #[track_caller]
    fn refuses(&self, request: &str, body: &Value, status: u16, cause: &str) {
        let answer = self.call(request, body);
        assert!(answer.0 == status && answer.1["error"].as_str().unwrap().contains(cause), "{answer:?}");
    }

    fn open(&self, game: &str, players: &[&str]) -> String {
        format!(
            "/api/tables/{}",
            self.ok("POST /api/tables", &json!({ "game": game, "players": players }))["id"].as_str().unwrap()
        )
    }

    /// Takes the first legal action, or has the machine move.
    fn advance(&self, table: &str) -> Value {
        let frame = &self.get(&format!("{table}?uncover=true"))["frame"];
        let mut request = json!({ "step": frame["step"] });
        if let Some(first) = frame["actions"].get(0) {
            request["action"] = first["action"].clone();
        }
        self.ok(&format!("POST {table}/moves"), &request)["frame"].take()
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start(&Workdir::new(), "");
    for (headers, status) in [
        ("Host: localhost:1", 200),
        ("Host: [::1]:1\r\nOrigin: http://[::1]:1", 200),
        ("Host: other.example", 403),
        ("Host: localhost.other.example", 403),
        ("Host: localhost:1\r\nOrigin: http://localhost:2", 403),
        ("Host: localhost:1\r\nOrigin: null", 403),
        ("Accept: */*", 403),
    ] {
        assert_eq!(server.raw("GET /api/site", headers, "").0, status, "{headers}");
    }
}

#[test]
fn a_request_starts_no_program_reads_no_file_and_has_limits() {
    let dir = Workdir::new();
    let server = Server::start(&dir, "");
    for (player, cause) in [
        ("a = EXEC :touch started", "cannot start programs"),
        ("mcts:playouts=1e9", "limit of 200000"),
        ("mcts:MS=9000", "limit of 5000"),
        ("strong:1e8", "limit"),
    ] {
        server.refuses(
            "POST /api/tables",
            &json!({ "game": "tsuro", "players": ["human", player] }),
            400,
            cause,
        );
    }
    assert!(!dir.path("started").exists());
    server.refuses("POST /api/tables", &json!({ "game": "x".repeat(66_000) }), 413, "64 KiB");
    server.refuses("GET /api/files/0/replay", &Value::Null, 404, "no such file");
    server.refuses("GET /../Cargo.toml", &Value::Null, 404, "nothing");

    let tables: Vec<_> = (0..100).map(|_| server.open("pig", &["human", "random"])).collect();
    server.refuses(
        "POST /api/tables",
        &json!({ "game": "circuit", "players": ["human"] }),
        429,
        "100 games are open",
    );
    server.ok(&format!("DELETE {}", tables[0]), &Value::Null);
    server.open("circuit", &["human"]);
}

#[test]
fn a_stale_repeated_or_illegal_action_changes_nothing() {
    let server = Server::start(&Workdir::new(), "");
    let table = server.open("pig:goal=20", &["human", "random"]);
    let moves = &format!("POST {table}/moves");
    server.refuses(moves, &json!({ "step": 0, "action": "hold" }), 400, "not legal");
    server.refuses(moves, &json!({ "step": 0 }), 409, "belongs to human");
    assert_eq!(server.get(&format!("{table}/hint"))["shares"].as_array().unwrap().len(), 1);
    let after = server.ok(moves, &json!({ "step": 0, "action": "roll" }));
    server.refuses(moves, &json!({ "step": 0, "action": "roll" }), 409, "moved on");
    assert_eq!(server.get(&table), after);
}

#[test]
fn hands_stay_on_the_server_until_their_owner_asks_or_the_game_ends() {
    let dir = Workdir::new();
    let server = Server::start(&dir, "");
    let table = server.open("tsuro", &["a=human", "b=human", "simple"]);
    let hand =
        |query| server.get(&format!("{table}{query}"))["frame"]["scene"]["hand"].as_array().map(Vec::len);
    (0..3).for_each(|_| drop(server.advance(&table)));
    assert_eq!([hand(""), hand("?uncover=true")], [None, Some(3)]);
    assert_eq!(server.get(&table)["frame"]["actions"], json!([]));
    (0..2).for_each(|_| drop(server.advance(&table)));
    assert_eq!((server.get(&table)["frame"]["mover"].as_u64(), hand("?uncover=true")), (Some(2), None));
    server.refuses(&format!("GET {table}/record"), &Value::Null, 409, "waits for the end");

    while server.advance(&table)["verdict"].is_null() {}
    let record = server.get(&format!("{table}/record"));
    dir.write("game.json", record.to_string());
    dir.run("replay game.json").ok();
    let moments = server.ok("POST /api/replay", &record)["moments"].take();
    assert_eq!(moments.as_array().unwrap().len(), record["steps"].as_array().unwrap().len() + 1);
    assert!(moments[3]["frame"]["scene"]["hand"].is_array());

    let mut unfinished = record;
    unfinished["steps"].as_array_mut().unwrap().truncate(3);
    unfinished["outcome"].take();
    assert!(server.ok("POST /api/replay", &unfinished)["moments"][3]["frame"]["scene"]["hand"].is_null());
}

#[test]
fn a_thinking_player_blocks_no_other_table() {
    let server = Server::start(&Workdir::new(), "");
    let (slow, quick) =
        (server.open("tsuro", &["mcts:ms=3000", "human"]), server.open("circuit", &["human"]));
    std::thread::scope(|scope| {
        let thinking = scope.spawn(|| server.advance(&slow));
        std::thread::sleep(std::time::Duration::from_millis(200));
        assert!(server.advance(&quick)["text"].is_string());
        assert!(!thinking.is_finished());
    });
}

#[test]
fn standings_follow_a_journal_as_it_grows() {
    let dir = Workdir::new();
    let standings =
        dir.json("tournament pig:goal=10 ann=random bo=chase --games 120 --seed 8675309123 --out whole");
    let whole = dir.read("whole");
    dir.write("j", "");
    let server = Server::start(&dir, "j");
    assert!(server.get("/api/files/0/standings").is_null());
    for end in [whole.len() / 3, whole.len() / 3 + 1, whole.len() / 2, whole.len() / 4, whole.len() - 1] {
        dir.write("j", &whole[..end]);
        assert_eq!(server.get("/api/files/0/standings"), dir.json("standings j"));
    }
    dir.write("j", &whole);
    assert_eq!(server.get("/api/files/0/standings"), standings);

    let pages = [0, 100].map(|skip| server.get(&format!("/api/files/0/games?player=ann&skip={skip}")));
    assert_eq!(
        pages.map(|page| (page["games"].as_array().unwrap().len(), page["more"] == true)),
        [(50, true), (20, false)]
    );
    assert!(server.get("/api/files/0/replay?game=120")["moments"][0]["frame"]["names"].is_array());
}

#[test]
fn a_game_with_secrets_has_a_mix_as_its_hint_and_an_opponent_that_suits_its_size() {
    let server = Server::start(&Workdir::new(), "");
    assert_eq!(server.get("/api/games/liars-dice")["opponent"], "optimal");
    assert_eq!(server.get("/api/games/liars-dice:dice=2")["opponent"], "mcts");
    server.refuses("GET /api/games/liars-dice:dice=9", &Value::Null, 400, "dice must be");

    // Tables that have dealt the person the same die must give the same hint.
    let mut hints = std::collections::HashMap::new();
    for _ in 0..12 {
        let table = server.open("liars-dice:faces=3", &["human", "optimal"]);
        let (shown, hint) = (server.get(&table), server.get(&format!("{table}/hint")));
        let chances = hint["chances"].as_array().unwrap().iter().map(|chance| chance.as_f64().unwrap());
        assert_eq!((&shown["hints"], chances.len()), (&json!(true), 6));
        assert!((chances.sum::<f64>() - 1.0).abs() < 1e-9);
        assert_eq!(*hints.entry(shown["frame"]["scene"]["hand"].to_string()).or_insert(hint.clone()), hint);
    }
    assert_eq!(hints.len(), 3);
}

#[test]
fn a_game_that_cannot_be_solved_has_a_hint_from_search() {
    let server = Server::start(&Workdir::new(), "");
    let hint = server.get(&format!("{}/hint", server.open("liars-dice:dice=5", &["human", "mcts"])));
    let search = hint["search"].as_array().unwrap();
    assert!(search.len() == 60 && hint["why_not"].is_string(), "{hint}");
    assert!(search[0]["mean"].as_f64().unwrap() > search[59]["mean"].as_f64().unwrap());
}
