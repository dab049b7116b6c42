//! Players on real sockets, well and badly behaved.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Workdir, row};

pub(crate) struct Client(BufReader<TcpStream>);

impl Client {
    /// Connects, and answers the host's first line.
    pub(crate) fn greet(address: &str, greeting: impl ToString) -> Self {
        let mut client = Self(BufReader::new(TcpStream::connect(address).unwrap()));
        client.0.get_ref().set_nodelay(true).unwrap();
        client.line().unwrap();
        client.say(greeting);
        client
    }

    pub(crate) fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        (self.0.read_line(&mut line).ok()? > 0).then_some(line)
    }

    pub(crate) fn say(&mut self, line: impl ToString) -> bool {
        self.0.get_mut().write_all(format!("{}\n", line.to_string()).as_bytes()).is_ok()
    }

    /// The next message of this type.
    pub(crate) fn next(&mut self, kind: &str) -> Option<Value> {
        std::iter::from_fn(|| serde_json::from_str::<Value>(&self.line()?).ok())
            .find(|message| message["type"] == kind)
    }

    fn play_tsuro_in_xml(self) {
        let (setup, output) =
            (tabletop::games::tsuro::entry().setup("").unwrap(), self.0.get_ref().try_clone().unwrap());
        let guest = tabletop::arena::Guest::new(&setup, "simple");
        guest.unwrap().visit_in(&tabletop::builtin::CourseXml, self.0, output).unwrap();
    }

    pub(crate) fn play_honestly(mut self) {
        while let Some(turn) = self.next("turn") {
            self.say(first_choice(&turn));
        }
    }
}

pub(crate) fn first_choice(turn: &Value) -> Value {
    json!({ "id": turn["id"], "action": turn["legal"][0] })
}

#[cfg(unix)]
const MOVE_TIME: Duration = Duration::from_millis(1500);

#[test]
#[cfg(unix)]
#[ignore = "slow"]
fn a_tournament_survives_every_misbehaviour() {
    let dir = Workdir::new();
    let hello = crate::child_players::HELLO;
    let children = [
        ("child", "exec \"$TABLETOP\" join tsuro simple".to_owned(), ""),
        ("chatty", "yes >&2 & exec \"$TABLETOP\" join tsuro simple".to_owned(), ""),
        ("crashes", format!("{hello}; read -r _; read -r _; exit 1"), "crash"),
        ("mute", "sleep 300".to_owned(), "timeout"),
        ("deaf", "echo '{\"name\":\"x\"}'; sleep 300".to_owned(), "timeout"),
        ("floods", format!("{hello}; yes"), "unreadable"),
        ("endless", format!("{hello}; cat /dev/zero"), "unreadable"),
        ("blank", format!("{hello}; while :; do echo; sleep 0.01; done"), "timeout"),
    ];
    type Behaviour = fn(&mut Client, &Value);
    let remotes: [(&str, Behaviour, &str); 8] = [
        ("honest", |client, turn| _ = client.say(first_choice(turn)), ""),
        (
            "cheats",
            |client, turn| _ = client.say(json!({ "id": turn["id"], "action": { "start": ["h", 3, 3] } })),
            "illegal",
        ),
        ("babbles", |client, _| _ = client.say("\x1b[2Jhello?"), "unreadable"),
        ("nests", |client, _| _ = client.say("[".repeat(500_000)), "unreadable"),
        ("silent", |_, _| {}, "timeout"),
        ("stale", |client, turn| _ = client.say(json!({ "id": 0, "action": turn["legal"][0] })), "timeout"),
        (
            "drips",
            |client, _| {
                (0..20).for_each(|_| _ = (client.0.get_mut().write(b" "), thread::sleep(MOVE_TIME / 10)))
            },
            "timeout",
        ),
        ("leaves", |client, _| _ = client.0.get_ref().shutdown(std::net::Shutdown::Both), "disconnect"),
    ];

    let mut command = "tournament tsuro random --table 5 --games 8 --out j --listen 0 --listen-xml 0 --remote 11 --json --move-time 1500ms --bank 0 --hello-time 4s --forfeit-absent".to_owned();
    for (name, script, _) in &children {
        dir.write(name, script);
        command += &format!(" '{name}=exec:sh {name}'");
    }
    let mut host = dir.start(&command);
    let (xml, address) = (host.wait_for("XML"), host.wait_for("JSON"));
    assert!(address.starts_with("127.0.0.1:"));
    let _silent_connection = TcpStream::connect(&address).unwrap();
    let clients = [format!("json=simple --host {address}"), format!("xml=simple --xml --host {xml}")]
        .map(|client| dir.start(&format!("join tsuro {client}")));
    for (name, behaviour, _) in remotes {
        let mut client = Client::greet(&address, json!({ "name": name }));
        thread::spawn(move || {
            std::iter::from_fn(|| client.next("turn").map(|turn| behaviour(&mut client, &turn))).count()
        });
    }
    let mut rude = Client::greet(&xml, "<player-name>rude</player-name>");
    thread::spawn(move || while rude.line().is_some() && rude.say("<!DOCTYPE a><void/>") {});

    let standings = host.finish().json();
    clients.into_iter().for_each(|client| assert_eq!(client.finish().ok(), ""));
    assert_eq!(standings["games"], 8);
    let others = [("random", ""), ("json", ""), ("xml", ""), ("rude", "unreadable")];
    for (name, foul) in children
        .map(|child| (child.0, child.2))
        .into_iter()
        .chain(remotes.map(|remote| (remote.0, remote.2)))
        .chain(others)
    {
        let row = row(&standings, name);
        assert_eq!(row["games"], 2);
        assert_eq!(
            row["fouls_by_kind"],
            if foul.is_empty() { json!({}) } else { json!({ foul: 2 }) },
            "{name}"
        );
        assert!(foul.is_empty() || row["share"] == 0.0);
    }
    let narrations: String = (1..=8).map(|game| dir.run(&format!("replay j --game {game}")).ok()).collect();
    assert!(narrations.contains("Foul by babbles (unreadable): it sent `�[2Jhello?`"));
}

#[test]
fn a_late_reply_is_never_taken_for_the_next_answer() {
    let dir = Workdir::new();
    let mut host = dir.start(
        "tournament tsuro --games 3 --out j --listen 0 --listen-xml 0 --remote 2 --json --move-time 1s --bank 0 --hello-time 3s",
    );
    let (xml, address) = (host.wait_for("XML"), host.wait_for("JSON"));

    // Each holds back an illegal answer until its game is over.
    let mut late = Client::greet(&address, json!({ "name": "json" }));
    thread::spawn(move || {
        let (first, second) = (late.next("turn").unwrap(), late.next("turn").unwrap());
        late.say(json!({ "id": first["id"], "action": "late" }));
        late.say(first_choice(&second));
        late.play_honestly();
    });
    let mut late = Client::greet(&xml, "<?xml version='1.0'?>\r\n<player-name> xml </player-name>");
    assert!(late.line().unwrap().starts_with("<initialize>") && late.say("<void> </void>"));
    assert!(late.line().unwrap().starts_with("<place-pawn>"));
    host.wait_for("foul by xml");
    late.say("<pawn-loc><h/><n>3</n><n>3</n></pawn-loc>");
    assert!(late.line().unwrap().starts_with("<end-game>") && late.say("<void/>"));
    late.play_tsuro_in_xml();

    let standings = host.finish().json();
    assert_eq!(
        ["json", "xml"].map(|name| &row(&standings, name)["fouls_by_kind"]),
        [&json!({ "timeout": 1 }); 2]
    );
}

#[test]
fn a_name_cannot_be_taken_but_its_owner_can_come_back() {
    let dir = Workdir::new();
    let mut host =
        dir.start("tournament pig random --games 20 --out j --listen 0 --remote 2 --json --move-time 30s");
    let address = host.wait_for("JSON");
    let arrive = |name| Client::greet(&address, json!({ "name": name }));
    let refusal = |name| arrive(name).next("refused").unwrap()["reason"].as_str().unwrap().to_owned();

    let mut ann = arrive("ann");
    host.wait_for("ann has joined");
    assert_eq!(
        [refusal("ann"), refusal("random")],
        ["a player named ann is already here", "a player named random is already here"]
    );
    assert_eq!(refusal(" "), "a player needs a name");
    let bo = arrive("bo");
    thread::spawn(move || bo.play_honestly());
    ann.next("turn").unwrap();
    assert!(refusal("cy").contains("the list of players is closed"));
    drop(ann);
    arrive("ann").play_honestly();
    assert_eq!(row(&host.finish().json(), "ann")["fouls_by_kind"], json!({ "disconnect": 1 }));
}

#[test]
fn tokens_decide_who_is_let_in_and_under_which_name() {
    let dir = Workdir::new();
    dir.write("tokens.csv", "\u{feff}Name;Token\r\n\"Lee; Ann\";s3cret\r\n\r\nbo;other\r\n");
    let mut host = dir.start("tournament tsuro --games 6 --out j --listen 0 --listen-xml 0 --remote 3 --tokens tokens.csv --json --move-time 30s");
    let (xml, address) = (host.wait_for("XML"), host.wait_for("JSON"));
    dir.run(&format!("join tsuro bo=random --host {address}")).fails(1, "needs a token");
    dir.run(&format!("join tsuro bo=random --host {address} --token s3creT")).fails(1, "not on the list");
    dir.run(&format!("join pig random --host {address}")).fails(1, "it plays tsuro");
    let _clients = [
        format!("--host {address} --token s3cret"),
        format!("--host {xml} --xml"),
        format!("--host {address} --token other"),
    ]
    .map(|how| dir.start(&format!("join tsuro bo=random {how}")));
    let standings = host.finish().json();
    assert_eq!(["Lee; Ann", "bo", "bo#2"].map(|name| &row(&standings, name)["games"]), [&json!(4); 3]);
    assert!(!dir.read("j").contains("s3cret"));

    dir.write("tokens.csv", "ann x\nbo x\n");
    dir.run("tournament pig --games 1 --out k --listen 0 --remote 2 --tokens tokens.csv")
        .fails(1, "tokens.csv: line 2 repeats");
}

#[test]
fn places_are_kept_for_token_holders_and_the_absent_are_named() {
    let dir = Workdir::new();
    dir.write("tokens", "ann,s3cret\n");
    let command = "tournament tsuro random --games 2 --listen 0 --listen-xml 0 --remote 2 --tokens tokens --json --move-time 30s";
    let mut host = dir.start(&format!("{command} --out j"));
    let (xml, address) = (host.wait_for("XML"), host.wait_for("JSON"));
    let _twice = ["bo has joined", "kept for token holders"].map(|news| {
        let client = dir.start(&format!("join tsuro bo=random --host {xml} --xml"));
        host.wait_for(news);
        client
    });
    dir.run(&format!("join tsuro random --host {address} --token s3cret")).ok();
    assert_ne!(row(&host.finish().json(), "ann")["games"], 0);

    let run = dir.run(&format!("{command} simple --out k --wait 1ms"));
    assert!(run.err.contains("ann is left out: it has a token, but was not here"), "{run:?}");
    assert_eq!(row(&run.json(), "ann")["games"], 0);
}

#[test]
fn a_journal_that_was_played_with_tokens_is_not_resumed_without() {
    let dir = Workdir::new();
    dir.write("tokens", "ann,s3cret\n");
    let command = "tournament pig random --out j --listen 0 --remote 1 --move-time 30s --games";
    let mut host = dir.start(&format!("{command} 2 --tokens tokens"));
    dir.run(&format!("join pig random --host {} --token s3cret", host.wait_for("JSON"))).ok();
    host.finish().ok();
    let journal = dir.read("j");
    dir.run(&format!("{command} 4 --wait 1ms")).fails(1, "its remote players need tokens");
    dir.write("late", "cy,other\n");
    dir.run(&format!("{command} 4 --wait 1ms --tokens late")).fails(1, "which the token file lacks: ann");
    assert_eq!(dir.read("j"), journal);
}

/// Linux alone has a second loopback address without any setting up.
#[test]
#[cfg(target_os = "linux")]
fn without_tokens_a_name_comes_back_only_from_its_address() {
    use socket2::{Domain, Socket, Type};
    use std::net::SocketAddr;

    let dir = Workdir::new();
    let mut host = dir.start("tournament pig random --games 4 --out j --listen 0 --remote 1 --json --move-time 30s --rejoin-time 2min");
    let (address, greeting) = (host.wait_for("JSON"), json!({ "name": "ann" }));
    Client::greet(&address, &greeting).next("turn").unwrap();
    host.wait_for("ann's game waits for it");

    let elsewhere = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    elsewhere.bind(&SocketAddr::from(([127, 0, 0, 2], 0)).into()).unwrap();
    elsewhere.connect(&address.parse::<SocketAddr>().unwrap().into()).unwrap();
    let mut other = Client(BufReader::new(elsewhere.into()));
    assert!(other.line().is_some() && other.say(&greeting));
    assert!(other.line().unwrap().contains("from another address"));

    Client::greet(&address, &greeting).play_honestly();
    assert_eq!(row(&host.finish().json(), "ann")["fouls"], 0);
}

#[test]
fn a_resumed_tournament_waits_for_the_same_names() {
    let dir = Workdir::new();
    let command =
        "tournament pig:goal=20 random --games 10 --out j --listen 0 --remote 1 --json --move-time 30s";
    let play = |with_unknown_player: bool| {
        let mut host = dir.start(command);
        let address = host.wait_for("JSON");
        if with_unknown_player {
            dir.run(&format!("join pig cy=random --host {address}")).fails(1, "no place for cy");
        }
        dir.run(&format!("join pig ann=optimal --host {address}")).ok();
        crate::untimed(host.finish().json())
    };
    let whole = play(false);
    dir.write("j", dir.read("j").split_inclusive('\n').take(4).collect::<String>());
    assert_eq!(play(true), whole);
}

#[test]
fn it_can_start_without_those_who_never_come() {
    let standings = Workdir::new()
        .json("tournament pig random chase --games 4 --out j --listen 0 --remote 5 --wait 10ms");
    assert_eq!((standings["players"].as_array().unwrap().len(), &standings["games"]), (2, &json!(4)));
}

#[test]
fn a_player_who_leaves_before_the_start_gives_its_place_back() {
    let dir = Workdir::new();
    let mut host = dir.start(
        "tournament pig --games 2 --out j --listen 0 --remote 2 --rejoin-time 50ms --json --move-time 30s",
    );
    let address = host.wait_for("JSON");
    drop(Client::greet(&address, json!({ "name": "anm" })));
    host.wait_for("anm has left");
    let _clients = ["ann", "bo"].map(|name| dir.start(&format!("join pig {name}=random --host {address}")));
    let standings = host.finish().json();
    assert_eq!(["ann", "bo"].map(|name| &row(&standings, name)["fouls"]), [&json!(0); 2]);
    let numbers = tabletop::arena::read_games(dir.path("j")).unwrap().map(|record| record.unwrap().number());
    assert_eq!(numbers.collect::<Vec<_>>(), [Some(1), Some(2)]);
}

#[test]
fn a_late_xml_player_is_asked_one_thing_at_a_time_and_places_its_pawn_before_the_end() {
    let dir = Workdir::new();
    let mut host = dir.start(
        "tournament tsuro random --games 2 --out j --listen-xml 0 --remote 1 --json --move-time 1s --bank 0",
    );
    let mut late = Client::greet(&host.wait_for("XML"), "<player-name>xml</player-name>");
    assert!(late.line().unwrap().starts_with("<initialize>"));
    host.wait_for("(at initialize, after 1");

    late.0.get_ref().set_read_timeout(Some(Duration::from_millis(300))).unwrap();
    assert_eq!(late.line(), None, "a request came while a reply was owed");
    late.0.get_ref().set_read_timeout(None).unwrap();
    assert!(late.say("<void/>") && late.line().unwrap().starts_with("<place-pawn>"));
    assert!(
        late.say("<pawn-loc><h/><n>0</n><n>0</n></pawn-loc>")
            && late.line().unwrap().starts_with("<end-game>")
    );
    late.say("<void/>");
    late.play_tsuro_in_xml();
    assert_eq!(row(&host.finish().json(), "xml")["fouls_by_kind"], json!({ "timeout": 1 }));
}

#[test]
fn check_waits_for_a_remote_player_and_an_xml_error_keeps_its_detail() {
    let dir = Workdir::new();
    for (listen, xml) in [("--listen", ""), ("--listen-xml", "--xml")] {
        let mut host = dir.start(&format!("check tsuro {listen} 0 --games 3 --move-time 30s"));
        dir.run(&format!("join tsuro ann=simple {xml} --host {}", host.wait_for("listening"))).ok();
        assert_eq!(host.finish().ok(), "ann played 3 games without a foul.\n");
    }
    let mut host = dir.start("check tsuro --listen-xml 0 --move-time 30s");
    let mut client = Client::greet(&host.wait_for("XML"), "<player-name>bo</player-name>");
    assert!(client.line().is_some() && client.say("<list><tile></list>"));
    let report = host.finish().fails(1, "bo fouled").out;
    assert!(
        report.contains("expected 'tile' tag, not 'list'") && report.contains("(at initialize)"),
        "{report}"
    );
}

#[test]
fn a_token_is_found_under_its_heading_and_stays_out_of_the_logs() {
    let dir = Workdir::new();
    dir.write("tokens", "CS 101\rE-mail,Token,Name\rann@example.org,\"s3, cret\",Ann\r");
    let mut host = dir.start("tournament pig random --games 2 --out j --listen 0 --remote 1 --tokens tokens --logs . --json --move-time 30s");
    assert_eq!(host.wait_for("read the tokens of 1 player"), "Ann");
    let join = format!("join pig random --host {} --token", host.wait_for("JSON"));
    dir.run(&format!("{join} ann@example.org")).fails(1, "not on the list");
    dir.run(&format!("{join} 's3, cret'")).ok();
    assert_eq!(row(&host.finish().json(), "Ann")["fouls"], 0);
    let messages = dir.read("Ann.messages.log");
    assert!(messages.contains(r#""action""#) && !messages.contains("cret"), "{messages}");
}

#[test]
fn an_xml_players_long_silence_costs_one_foul_or_under_a_rejoin_time_none() {
    for (rejoin_time, news, fouls) in
        [("", "xml is away", 1), ("--rejoin-time 2min", "xml's game waits for it", 0)]
    {
        let dir = Workdir::new();
        let mut host = dir.start(&format!("tournament tsuro random --games 6 --out j --listen-xml 0 --remote 1 --json --move-time 1s --bank 0 --hello-time 2s {rejoin_time}"));
        let mut slow = Client::greet(&host.wait_for("XML"), "<player-name>xml</player-name>");
        let initialize = slow.line().unwrap();
        host.wait_for(news);
        let (setup, output) =
            (tabletop::games::tsuro::entry().setup("").unwrap(), slow.0.get_ref().try_clone().unwrap());
        let (guest, input) = (
            tabletop::arena::Guest::new(&setup, "simple").unwrap(),
            std::io::Read::chain(initialize.as_bytes(), slow.0),
        );
        guest.visit_in(&tabletop::builtin::CourseXml, input, output).unwrap();
        assert_eq!(row(&host.finish().json(), "xml")["fouls"], fouls);
    }
}
