//! Tournaments that are held through the library.

use std::io::BufReader;
use std::net::{TcpListener, TcpStream};
use std::time::Duration;
use std::{fs, thread};

use tabletop::arena::{Guest, GuestError, Standings, Tokens, Tournament};
use tabletop::games::pig::{self, Pig};
use tabletop::players::Roster;
use tabletop::{Entry, Setup, Turn};

fn setup() -> Setup<Pig> {
    pig::entry().setup("goal=10").unwrap()
}

fn tournament(players: &[&str], games: u64) -> Tournament<'static, Pig> {
    Tournament::new(&setup(), Roster::new(&setup()).lineup(players).unwrap(), games).seed(1)
}

#[test]
fn shards_together_give_what_one_run_gives() {
    let (folder, players) = (tempfile::tempdir().unwrap(), ["random", "hold:5", "chase"]);
    let whole = tournament(&players, 60).run(folder.path().join("whole")).unwrap();
    let parts = [1, 2].map(|index| {
        let path = folder.path().join(index.to_string());
        assert_eq!(tournament(&players, 60).shard(index, 2).run(&path).unwrap().games, 30);
        path
    });
    assert_eq!(Standings::read(parts).unwrap().to_csv(), whole.to_csv());
}

#[test]
fn a_listener_admits_only_a_token_holder_and_the_logs_and_the_bank_follow_it() {
    let (folder, listener) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, logs) = (listener.local_addr().unwrap(), folder.path().join("logs"));
    let join = move |token| {
        let host = TcpStream::connect(address).unwrap();
        Guest::new(&setup(), "hold:5").unwrap().visit(Some(token), BufReader::new(&host), &host)
    };
    let guests = thread::spawn(move || [join("wrong"), join("s3cret")]);
    let standings = tournament(&["random"], 4)
        .listen(listener)
        .remote(1)
        .tokens(Tokens::read(&b"Ann,s3cret"[..]).unwrap())
        .bank(Duration::from_secs(77))
        .logs(&logs)
        .run(folder.path().join("cup"))
        .unwrap();
    assert!(matches!(guests.join().unwrap(), [Err(GuestError::Refused(_)), Ok(())]));
    assert!(standings.players.iter().any(|row| row.name == "Ann" && row.games == 4), "{standings}");
    let messages = fs::read_to_string(logs.join("Ann.messages.log")).unwrap();
    assert!(messages.contains(r#""bank_ms":77000"#) && !messages.contains("s3cret"), "{messages}");
}

#[test]
fn a_guest_takes_it_that_its_moves_are_timed() {
    let wary = |turn: Turn<Pig>| if turn.is_watched { pig::Action::Hold } else { pig::Action::Roll };
    let setup = pig::entry().player("wary", "", move |_| Ok(wary)).setup("goal=15").unwrap();
    let requests = r#"{"type":"hello","protocol":1,"game":"pig"}
{"type":"start","seat":0,"seats":2,"rules":1,"options":{"faces":6,"goal":15,"seats":2}}
{"type":"turn","id":1,"time_ms":10000,"seat":0,"events":[],"view":{"scores":[0,0],"turn_total":3,"mover":0},"legal":["roll","hold"]}
"#;
    let mut replies = Vec::new();
    Guest::new(&setup, "wary").unwrap().visit(None, requests.as_bytes(), &mut replies).unwrap();
    assert_eq!(String::from_utf8(replies).unwrap().lines().last(), Some(r#"{"id":1,"action":"hold"}"#));
}

#[cfg(target_os = "linux")]
#[test]
fn a_sandbox_keeps_a_program_from_the_users_files() {
    use tabletop::arena::Sandbox;

    if !std::process::Command::new("bwrap")
        .args(["--ro-bind", "/", "/", "true"])
        .status()
        .is_ok_and(|it| it.success())
    {
        return eprintln!("skipped: this needs bubblewrap");
    }
    let folder = tempfile::tempdir().unwrap();
    let [outside, confined] = [("none", Sandbox::none()), ("all", Sandbox::new())].map(|(name, sandbox)| {
        let mark = folder.path().join(name);
        let player = format!("exec:touch {}", mark.display());
        tournament(&["random", &player], 1).sandbox(sandbox).run(mark.with_extension("jsonl")).unwrap();
        mark.exists()
    });
    assert!(outside && !confined);
}

#[test]
fn a_host_cannot_name_a_guests_files_or_send_it_another_encoding() {
    let entry = Entry::new("pig", |options| options.path("board").map(|_| Pig::default()));
    let visit = |lines: &[u8]| Guest::new(&entry.setup("")?, "random")?.visit(None, lines, Vec::new());
    let start = br#"{"type":"start","seat":0,"seats":2,"rules":1,"options":{"board":"notes.txt"}}"#;
    assert!(visit(start).unwrap_err().to_string().contains("no file can be named from here"));
    let error = visit(b"{\"type\":\"refused\",\"reason\":\"Jos\xe9\"}").unwrap_err();
    assert_eq!(error.to_string(), "line 1 from the host: it is not UTF-8");
}

#[test]
fn a_journal_line_that_is_not_utf_8_is_damage() {
    let path = tempfile::tempdir().unwrap().keep().join("cup");
    tournament(&["Zoë=random", "chase"], 2).run(&path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    let last = bytes.iter().rposition(|&byte| byte == 0xc3).unwrap();
    bytes.splice(last..last + 2, [0xeb]);
    fs::write(&path, bytes).unwrap();
    let error = Standings::read([&path]).unwrap_err().to_string();
    assert!(error.contains("line 3") && error.contains("UTF-8"), "{error}");
    fs::remove_dir_all(path.parent().unwrap()).unwrap();
}
