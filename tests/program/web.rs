//! The server, without a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::{Running, Workdir};

pub(crate) struct Server {
    pub(crate) address: String,
    /// `None` for a server on one of this process's threads.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(crate) process: Option<Running>,
    _dir: Option<Workdir>,
}

impl Server {
    pub(crate) fn start(dir: &Workdir, files: &str) -> Self {
        let (mut process, mut line) =
            (dir.start(&format!("web {files} --port 0 --seed 8675309123")), String::new());
        // What follows the first line is left for the test to read.
        BufReader::with_capacity(1, process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address =
            line.trim().strip_prefix("The table is at http://").unwrap().trim_end_matches('/').to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self { address, process: Some(process), _dir: None }
    }

    pub(crate) fn alone(dir: Workdir, files: &str) -> Self {
        let server = Self::start(&dir, files);
        Self { _dir: Some(dir), ..server }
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

    pub(crate) fn call(&self, request: &str, body: &Value) -> (u16, Value) {
        let (status, body) = self.raw(request, &format!("Host: {}", self.address), &body.to_string());
        (status, serde_json::from_str(&body).unwrap())
    }

    #[track_caller]
    pub(crate) fn ok(&self, request: &str, body: &Value) -> Value {
        let (status, answer) = self.call(request, body);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    pub(crate) fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), &Value::Null)
    }

    #[track_caller]
    pub(crate) fn refuses(&self, request: &str, body: &Value, status: u16, cause: &str) {
        let answer = self.call(request, body);
        assert!(answer.0 == status && answer.1["error"].as_str().unwrap().contains(cause), "{answer:?}");
    }

    pub(crate) fn open(&self, game: &str, players: &[&str]) -> String {
        format!(
            "/api/tables/{}",
            self.ok("POST /api/tables", &json!({ "game": game, "players": players }))["id"].as_str().unwrap()
        )
    }

    /// Takes the first legal action, or has the machine move.
    pub(crate) fn advance(&self, table: &str) -> Value {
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
    let server = Server::alone(Workdir::new(), "");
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
    let server = Server::alone(Workdir::new(), "");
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
fn an_upload_is_read_as_a_file_would_be() {
    let dir = Workdir::new();
    let record = dir.run("play pig:goal=2 José=random random --json").ok();
    let (server, windows) = (Server::start(&dir, ""), Vec::from_iter(record.chars().map(|c| c as u8)));
    let mut stream = TcpStream::connect(&server.address).unwrap();
    write!(
        stream,
        "POST /api/replay HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n",
        windows.len()
    )
    .unwrap();
    stream.write_all(&windows).unwrap();
    assert!(std::io::read_to_string(stream).unwrap().contains(r#""names":["José","random"]"#));
}

#[test]
fn a_visitor_cannot_name_a_file() {
    let (listener, pig) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), tabletop::games::Pig::default());
    let entry = tabletop::Entry::new("board", move |options| options.path("file").map(|_| pig)).player(
        "net",
        "",
        |options| options.path("file").map(|_| tabletop::players::Random),
    );
    let server = Server { address: listener.local_addr().unwrap().to_string(), process: None, _dir: None };
    std::thread::spawn(|| tabletop::web::Site::default().game(entry).serve(listener));
    for (game, player) in [("board:file=a", "net"), ("board", "net:file=a")] {
        let request = json!({ "game": game, "players": ["human", player] });
        server.refuses("POST /api/tables", &request, 400, "no file can be named from here");
    }
    server.open("board", &["human", "net"]);
}

#[test]
fn a_thinking_player_blocks_no_other_table() {
    let server = Server::alone(Workdir::new(), "");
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
#[cfg(unix)]
fn no_viewer_sees_what_a_failing_player_wrote() {
    let dir = Workdir::new();
    dir.write("bot", "echo my private source >&2; exit 1");
    dir.write("class/bo/run", dir.read("bot"));
    dir.run("tournament pig random 'ann=exec:sh bot' --entrants class --no-sandbox --games 2 --out j").ok();
    dir.write("record", dir.run("replay j --game 1 --json").ok());
    assert!(dir.read("record").contains("private") && dir.run("standings j").ok().contains("private"));

    let server = Server::start(&dir, "j record");
    for (route, foul) in [
        ("0/standings", "crash"),
        ("0/games?player=ann", "crash"),
        ("0/replay?game=1", "Foul by ann (crash)"),
        ("1/replay", "Foul by ann (crash)"),
    ] {
        let answer = server.get(&format!("/api/files/{route}")).to_string();
        assert!(answer.contains(foul) && !answer.contains("private source"), "{route}: {answer}");
    }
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
    server.refuses("GET /api/files/0/games", &Value::Null, 400, "name a `player`");
    assert!(server.get("/api/files/0/replay?game=120")["moments"][0]["frame"]["names"].is_array());
}

#[test]
fn a_game_with_secrets_has_a_mix_as_its_hint_and_an_opponent_that_suits_its_size() {
    let server = Server::alone(Workdir::new(), "");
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
fn a_saved_solution_is_named_on_the_command_line_and_never_in_a_request() {
    let dir = Workdir::new();
    dir.run("solve liars-dice:faces=2 --tolerance 0.9 --save rough").ok();
    let request = |player| json!({ "game": "liars-dice:faces=2", "players": ["human", player] });
    let hint = |server: &Server| {
        let table = server.ok("POST /api/tables", &request("optimal"))["id"].take();
        server.get(&format!("/api/tables/{}/hint", table.as_str().unwrap()))["chances"].take()
    };
    let (plain, saved) = (Server::start(&dir, ""), Server::start(&dir, "--player optimal:file=rough"));
    assert!(hint(&saved).as_array().is_some_and(|chances| chances.len() == 4));
    assert_ne!(hint(&Server::start(&dir, "--player optimal:file=rough")), hint(&plain));
    saved.refuses("POST /api/tables", &request("optimal:file=rough"), 400, "no file can be named");
    dir.run("web --player optimal:file=absent").fails(2, "absent: ");
    dir.run("web --player random").fails(2, "is not optimal:file=FILE");
}

#[test]
fn the_page_has_only_the_model_that_its_command_line_names() {
    let (dir, game) = (Workdir::new(), "liars-dice:dice=5");
    dir.run(&format!("train {game} --games 3000 --seed 1 --out m")).ok();
    let (plain, trained) = (Server::start(&dir, ""), Server::start(&dir, "--player learned:file=m"));
    let hint = |server: &Server| server.get(&format!("{}/hint", server.open(game, &["human", "random"])));
    assert_ne!(hint(&plain)["search"], hint(&trained)["search"]);

    let request = |game, player| json!({ "game": game, "players": ["human", player] });
    trained.ok("POST /api/tables", &request(game, "learned"));
    trained.refuses("POST /api/tables", &request("liars-dice", "learned"), 400, "no model of");
    plain.refuses("POST /api/tables", &request(game, "learned"), 400, "no model of");
    for player in ["learned:file=m", "mcts:policy=learned:file=m", "mcts:evaluation=learned:file=m"] {
        trained.refuses("POST /api/tables", &request(game, player), 400, "no file can be named");
    }
}

#[test]
fn a_game_that_cannot_be_solved_has_a_hint_from_search() {
    let server = Server::alone(Workdir::new(), "");
    let hint = server.get(&format!("{}/hint", server.open("liars-dice:dice=5", &["human", "mcts"])));
    let search = hint["search"].as_array().unwrap();
    assert!(search.len() == 60 && hint["why_not"].is_string(), "{hint}");
    assert!(search[0]["mean"].as_f64().unwrap() > search[59]["mean"].as_f64().unwrap());
}

#[test]
fn an_allowed_host_is_answered_directly_and_behind_a_proxy() {
    let server = Server::alone(Workdir::new(), "--allow-host http://Teacher.local:80/");
    for (headers, status) in [
        ("Host: teacher.local:8080\r\nOrigin: http://teacher.local:8080", 200),
        ("Host: 127.0.0.1:8080\r\nOrigin: https://teacher.local", 200),
        ("Host: teacher.local.example", 403),
        ("Host: teacher.local\r\nOrigin: http://other.example", 403),
    ] {
        assert_eq!(server.raw("GET /api/site", headers, "").0, status, "{headers}");
    }
    let from_a_proxy = "Host: 127.0.0.1:8080\r\nOrigin: http://class.example";
    assert_eq!(server.raw("GET /app.js", from_a_proxy, "").0, 200);
    assert!(server.raw("POST /api/tables", from_a_proxy, "").1.contains("--allow-host class.example"));
    let refused = Workdir::new().run("web --port 0 --allow-host '*.local'");
    assert!(refused.code == Some(2) && refused.err.contains("`*.local` is not one whole name"));
}

/// The addresses of a game by invitation: the host's, each person's, and the onlookers'.
pub(crate) fn invite(server: &Server, game: &str, players: &[&str]) -> Vec<String> {
    let opened = server.ok("POST /api/tables", &json!({ "game": game, "players": players, "invite": true }));
    let address = |holder: &Value| format!("/api/tables/{}", holder["id"].as_str().unwrap());
    let invitations = server.get(&address(&opened))["invitations"].take();
    [&opened].into_iter().chain(invitations.as_array().unwrap()).map(address).collect()
}

#[test]
fn by_invitation_each_route_keeps_to_its_seat() {
    let server = Server::alone(Workdir::new(), "");
    let [host, ann, bo, onlooker] = &invite(&server, "liars-dice:faces=3", &["Ann=human", "Bo=human"])[..]
    else {
        panic!()
    };
    for (table, hand) in [(host, None), (ann, Some(0)), (bo, Some(1)), (onlooker, None)] {
        let state = server.get(&format!("{table}?uncover=true"));
        assert_eq!(
            (state["frame"]["seat"].as_u64(), state["frame"]["scene"]["hand"].is_array()),
            (hand, hand.is_some())
        );
        assert_eq!(
            (state["invitations"].is_array(), state["frame"]["actions"] != json!([])),
            (table == host, table == ann)
        );
        server.refuses(&format!("GET {table}/record"), &Value::Null, 409, "waits for the end");
    }
    let bid = json!({ "step": 0, "action": server.get(ann)["frame"]["actions"][0]["action"] });
    for (table, cause) in [(host, "for watching"), (bo, "belongs to Ann"), (onlooker, "for watching")] {
        server.refuses(&format!("POST {table}/moves"), &bid, 403, cause);
        server.refuses(&format!("GET {table}/hint"), &Value::Null, 403, "only for the person");
    }
    server.refuses(&format!("DELETE {onlooker}"), &Value::Null, 403, "cannot end");
    server.refuses(&format!("POST {bo}/rematch"), &Value::Null, 409, "waits for the end");
    assert!(server.get(&format!("{ann}/hint"))["chances"].is_array());

    server.advance(ann);
    server.ok(&format!("POST {bo}/moves"), &json!({ "step": 1, "action": "call" }));
    assert!(
        server.get(onlooker)["frame"]["reason"].as_str().unwrap().starts_with("Bo doubted that 1 or more")
    );
    server.refuses(&format!("DELETE {bo}"), &Value::Null, 403, "kept for the others");
    server.refuses(&format!("POST {onlooker}/rematch"), &Value::Null, 403, "cannot begin");
    let again =
        [bo, bo, ann].map(|table| server.ok(&format!("POST {table}/rematch"), &Value::Null)["id"].take());
    assert!(again[0] == again[1] && again[0] != again[2] && again[2] == server.get(ann)["rematch"]);
    let [bo_next, ann_next] = [0, 2].map(|index| format!("/api/tables/{}", again[index].as_str().unwrap()));
    assert_eq!(server.get(&bo_next)["own_seats"], json!([0]), "a rematch changes who starts");
    for next in [&bo_next, &ann_next] {
        server.ok(&format!("DELETE {next}"), &Value::Null);
    }
    server.refuses(&format!("GET {bo_next}"), &Value::Null, 404, "its last player left");
    assert_ne!(server.ok(&format!("POST {bo}/rematch"), &Value::Null)["id"], again[0]);
    server.ok(&format!("DELETE {host}"), &Value::Null);
    server.refuses(&format!("GET {ann}"), &Value::Null, 404, "ended by its host");
}

#[test]
#[ignore = "builds an example"]
fn by_invitation_the_server_moves_the_machines_and_a_secret_move_reaches_only_its_seat() {
    let server = Server::alone(Workdir::for_example("duel"), "");
    let [_, ann, _, onlooker] = &invite(&server, "duel", &["Ann=human", "Bo=human"])[..] else { panic!() };
    server.advance(ann);
    let moves = [ann, onlooker].map(|table| server.get(table)["moves"][0].take());
    assert!(moves[0]["action"].is_number() && moves[1]["action"].is_null());
    assert_eq!(moves[1]["line"], "Ann: a secret move");

    let [_, bo, _] = &invite(&server, "duel", &["high", "Bo=human"])[..] else { panic!() };
    let mut state = server.get(bo);
    while state["frame"]["step"] == 0 {
        state =
            Some(server.get(&format!("{bo}?after={}", state["revision"]))).filter(Value::is_object).unwrap();
    }
    assert_eq!(state["log"], json!(["high: a secret move"]));
}

#[test]
fn the_index_of_a_journal_finds_what_a_plain_reading_does() {
    let dir = Workdir::new();
    dir.run("tournament pig:goal=4 a=random b=random c=chase --games 5000 --seed 1 --out j").ok();
    // The games are put out of order, as shards leave them, and `a` is given some fouls.
    let journal = dir.read("j");
    let mut games: Vec<Value> =
        journal.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
    games.sort_by_key(|game| game["number"].as_u64().unwrap() % 3);
    for game in games.iter_mut().step_by(20).filter(|game| game["players"][0] == "a") {
        game["fouls"] = json!([{ "seat": 0, "step": 0, "kind": "timeout", "reason": "it was late" }]);
    }
    dir.write(
        "j",
        games.iter().fold(journal.lines().next().unwrap().to_owned(), |text, game| format!("{text}\n{game}"))
            + "\n",
    );
    let server = Server::start(&dir, "j");

    for only_fouls in [false, true] {
        let is_listed = |game: &&Value| {
            game["players"].as_array().unwrap().contains(&json!("a"))
                && (!only_fouls || game["fouls"].is_array())
        };
        let wanted: Vec<_> = games.iter().filter(is_listed).map(|game| &game["number"]).collect();
        for skip in [0, 30, 660, 2040, wanted.len() - 50, wanted.len(), usize::MAX] {
            let page = server.get(&format!("/api/files/0/games?player=a&fouls={only_fouls}&skip={skip}"));
            let found: Vec<_> =
                page["games"].as_array().unwrap().iter().map(|game| &game["number"]).collect();
            assert_eq!(found, Vec::from_iter(wanted.iter().copied().skip(skip).take(50)));
            assert_eq!(page["more"], wanted.len().saturating_sub(skip) > 50);
        }
    }

    let fouled = games.iter().find(|game| game["fouls"].is_array() && game["outcome"][0] == 1.0).unwrap();
    let replay = server.get(&format!("/api/files/0/replay?game={}", fouled["number"]));
    let verdict = format!("For fouling, a scores nothing. {} wins.", fouled["players"][1].as_str().unwrap());
    assert_eq!(replay["moments"].as_array().unwrap().last().unwrap()["frame"]["verdict"], verdict);
    assert!(dir.run(&format!("replay j --game {}", fouled["number"])).ok().ends_with(&(verdict + "\n")));
    server.refuses("GET /api/files/0/replay?game=5001", &Value::Null, 404, "no game 5001");

    // Only a block is read again: damage to the start of the file goes unseen.
    dir.write(
        "j",
        dir.read("j").replacen(r#"{"format":"tabletop-record""#, r#"{"format":"tabletop-broken""#, 1),
    );
    assert_eq!(server.get("/api/files/0/replay?game=5000")["number"], 5000);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn many_large_requests_at_once_stay_under_250_megabytes() {
    let dir = Workdir::new();
    dir.run(&format!("tournament pig:goal=2 {} --games 2000 --seed 1 --out j", "random ".repeat(500))).ok();
    let record = dir.run("play pig:goal=8000 random random --seed 1 --json").ok();
    let server = Server::start(&dir, "j");
    std::thread::scope(|scope| {
        for (count, request, body) in
            [(10, "GET /api/files/0/standings", ""), (20, "POST /api/replay", &*record)]
        {
            for _ in 0..count {
                let server = &server;
                scope.spawn(move || {
                    let (status, answer) = server.raw(request, "Host: localhost", body);
                    assert!(status == 200 && answer.len() > 3 << 20, "{status}, {} bytes", answer.len());
                });
            }
        }
    });
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.process.as_ref().unwrap().0.id())).unwrap();
    let kibibytes: u64 =
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    assert!(kibibytes * 1024 < 250_000_000, "{kibibytes} KiB");
}

#[test]
fn a_request_that_is_only_half_sent_is_closed() {
    let server = Server::alone(Workdir::new(), "");
    let halves = [
        "GET / HTTP/1.1\r\nHo",
        "POST /api/replay HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ];
    let streams = halves.map(|half| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(half.as_bytes()).unwrap();
        // The limit only keeps a failure from being a hang.
        stream.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
        stream
    });
    let answers = streams.map(|stream| std::io::read_to_string(stream).unwrap());
    assert!(answers[1].starts_with("HTTP/1.1 408"), "{answers:?}");
}

#[test]
fn a_machine_is_told_that_its_game_has_ended() {
    use tabletop::games::{Pig, pig};
    use tabletop::{Outcome, Player, PlayerError, Turn};

    #[derive(Clone)]
    struct Teller(std::sync::mpsc::Sender<(usize, f64)>);
    impl Player<Pig> for Teller {
        fn choose(&mut self, turn: Turn<'_, Pig>) -> Result<pig::Action, PlayerError> {
            Ok(turn.legal[0])
        }

        fn end(&mut self, last: Turn<'_, Pig>, outcome: &Outcome) {
            self.0.send((last.seat, outcome.shares()[last.seat])).unwrap();
        }
    }

    let ((sender, endings), listener) =
        (std::sync::mpsc::channel(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let server = Server { address: listener.local_addr().unwrap().to_string(), process: None, _dir: None };
    let entry = pig::entry().player("teller", "", move |_| Ok(Teller(sender.clone())));
    std::thread::spawn(|| tabletop::web::Site::default().game(entry).serve(listener));
    let table = server.open("pig:goal=2", &["human", "teller"]);
    while server.advance(&table)["verdict"].is_null() {}
    let share = server.get(&table)["frame"]["shares"][1].as_f64().unwrap();
    assert_eq!(Vec::from_iter(endings.try_iter()), [(1, share)]);
}

#[test]
fn a_pool_is_shown_as_it_is_graded_and_a_journal_is_waited_for() {
    let dir = Workdir::new();
    let (single, pool) = (Server::start(&dir, "a"), Server::start(&dir, "a b --pool --without random"));
    let standings = |server: &Server| server.get("/api/files/0/standings");
    assert!(standings(&single).is_null() && standings(&pool).is_null());

    let cup = "tournament pig:goal=9 chase random hold:4 --games 12";
    let first = dir.json(&format!("{cup} --seed 1 --out a"));
    assert_eq!(standings(&single), first);
    dir.run(&format!("{cup} Cy=hold:2 --gauntlet Cy --out b")).ok();
    assert_eq!(standings(&pool), dir.json("standings a b --pool --without random"));
    let games = pool.get("/api/files/0/games?player=chase")["games"].clone();
    assert_eq!(games.as_array().unwrap().len(), 8);
    for game in games.as_array().unwrap() {
        let replay = pool.get(&format!("/api/files/0/replay?game={}", game["id"]));
        assert_eq!(
            [&replay["number"], &replay["moments"][0]["frame"]["names"]],
            [&game["number"], &game["names"]]
        );
    }

    // The same games, but in another order.
    let journal = dir.read("a");
    let (settings, games) = journal.split_once('\n').unwrap();
    std::fs::remove_file(dir.path("a")).unwrap();
    dir.write("a", format!("{settings}\n\n\n{}\n", Vec::from_iter(games.lines().rev()).join("\n")));
    assert_eq!(standings(&single), first);
    dir.run("web no/such/folder").fails(1, "no/such/folder");
}
