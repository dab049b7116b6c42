//! What a tournament costs its host: `cargo bench --bench arena`. With `-- sandbox` it times that instead.

#[expect(dead_code, reason = "it runs no examples")]
mod common;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::thread;

use common::{scratch, tabletop, timed, watch};

/// Takes the first legal action, with as little work as a player can do. Returns the moves
/// that it made, and the bytes that it read.
fn play(mut stream: &TcpStream, name: usize) -> (usize, usize) {
    stream.set_nodelay(true).unwrap();
    let (mut reader, mut line, mut moves, mut bytes) = (BufReader::new(stream), String::new(), 0, 0);
    while reader.read_line(&mut line).unwrap_or(0) > 0 {
        if let Some(turn) = line.strip_prefix(r#"{"type":"turn","id":"#) {
            let (id, legal) = (turn.split_once(',').unwrap().0, turn.rsplit_once(r#""legal":["#).unwrap().1);
            stream
                .write_all(
                    format!("{{\"id\":{id},\"action\":{}}}}}\n", legal.split_once('}').unwrap().0).as_bytes(),
                )
                .unwrap();
            (moves, bytes) = (moves + 1, bytes + line.len());
        } else if line.starts_with(r#"{"type":"hello""#) {
            stream.write_all(format!("{{\"name\":\"player {name}\"}}\n").as_bytes()).unwrap();
        }
        line.clear();
    }
    (moves, bytes)
}

struct Run {
    seconds: f64,
    memory: f64,
    moves: usize,
    request: usize,
}

fn tournament(players: usize, games: usize) -> Run {
    let journal = scratch("arena.jsonl");
    let _ = std::fs::remove_file(&journal);
    let mut host = tabletop(&format!(
        "tournament tsuro --table 4 --games {games} --remote {players} --listen 0 --seed 1 --move-time 10s --out"
    ));
    let mut host = host.arg(&journal).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(host.stderr.take().unwrap()).lines();
    let address = log.next().unwrap().unwrap().rsplit(' ').next().unwrap().to_owned();

    let (seconds, (memory, played)) = timed(|| {
        let join = |name| {
            let stream = TcpStream::connect(&address).unwrap();
            thread::spawn(move || play(&stream, name))
        };
        let players: Vec<_> = (0..players).map(join).collect();
        (watch(host), players.into_iter().map(|player| player.join().unwrap()).collect::<Vec<_>>())
    });
    let standings = tabletop::arena::Standings::read([&journal]).unwrap();
    assert!(standings.games == games as u64 && standings.players.iter().all(|row| row.fouls == 0));
    std::fs::remove_file(journal).unwrap();
    let (moves, bytes) = played.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    Run { seconds, memory, moves, request: bytes / moves }
}

/// Seconds for a line of this size to go to one of the same four players, and for its reply to come.
fn bare_round_trip(size: usize, trips: usize) -> f64 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let join = |name| {
        let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        thread::spawn(move || play(&stream, name));
        let stream = listener.accept().unwrap().0;
        stream.set_nodelay(true).unwrap();
        BufReader::new(stream)
    };
    let mut players: Vec<_> = (0..4).map(join).collect();
    let request = format!("{{\"type\":\"turn\",\"id\":1,{}\"legal\":[{{}}]}}\n", " ".repeat(size - 36));
    let mut reply = String::new();
    let trip = |number: usize| {
        players[number % 4].get_mut().write_all(request.as_bytes()).unwrap();
        reply.clear();
        players[number % 4].read_line(&mut reply).unwrap();
    };
    timed(|| (0..trips).for_each(trip)).0 / trips as f64
}

/// Seconds for a move of a child that plays at random, with the cost of starting it taken out.
fn child_move(options: &str) -> f64 {
    let run = |games: u32| {
        let journal = scratch("children.jsonl");
        let _ = std::fs::remove_file(&journal);
        let mut host = tabletop(&format!(
            "tournament pig random --games {games} --seed 1 --move-time 10s {options}--out"
        ));
        host.arg(&journal).arg("child=exec:./tabletop join pig random --seed 1");
        host.current_dir(std::path::Path::new(env!("CARGO_BIN_EXE_tabletop")).parent().unwrap());
        let seconds = timed(|| assert!(host.stdout(Stdio::null()).status().unwrap().success())).0;
        let moves = tabletop::arena::read_games(&journal).unwrap().map(|game| {
            let game: serde_json::Value = serde_json::from_str(&game.unwrap().to_json()).unwrap();
            assert!(game["fouls"].is_null());
            let seat = usize::from(game["players"][1] == "child");
            game["steps"].as_array().unwrap().iter().filter(|step| step["seat"] == seat).count()
        });
        (seconds, moves.sum::<usize>() as f64)
    };
    let (few, many) = (run(1), run(300));
    (many.0 - few.0) / (many.1 - few.1)
}

fn sandbox() {
    let pairs = (0..7).map(|_| (child_move(""), child_move("--sandbox ")));
    let (plain, confined) =
        pairs.fold((f64::MAX, f64::MAX), |best, pair| (best.0.min(pair.0), best.1.min(pair.1)));
    println!(
        "A child's move takes {:.1} µs, and in the sandbox {:.1} µs: {:.2} times as long.\n",
        1e6 * plain,
        1e6 * confined,
        confined / plain
    );
}

fn main() {
    if std::env::args().any(|argument| argument == "sandbox") {
        return sandbox();
    }
    // Four players fill one table, so every move waits for the one before, as a bare trip does.
    let pairs = (0..5).map(|_| {
        let run = tournament(4, 3000);
        (run.seconds / run.moves as f64, bare_round_trip(run.request, run.moves))
    });
    let (ours, bare) =
        pairs.fold((f64::MAX, f64::MAX), |best, pair| (best.0.min(pair.0), best.1.min(pair.1)));
    println!(
        "A move takes {:.1} µs, and a bare round trip {:.1} µs: {:.2} times as long.\n",
        1e6 * ours,
        1e6 * bare,
        ours / bare
    );

    println!("| Four-seat Tsuro games among 64 TCP players | Time | Host's memory |\n|---|---|---|");
    for games in [10_000, 100_000] {
        let Run { seconds, memory, .. } = tournament(64, games);
        println!("| {games} | {seconds:.1} s | {memory:.0} MB |");
    }
}
