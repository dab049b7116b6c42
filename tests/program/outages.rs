//! Remote players who are away for a while, or for good.

use serde_json::json;
use tabletop::arena::read_games;

use crate::remote::{Client, first_choice};
use crate::{Workdir, eventually, row};

const CUP: &str =
    "tournament pig:goal=20 random hold:8 --games 12 --seed 1 --out j --listen 0 --remote 1 --json";

fn games_in_journal(dir: &Workdir) -> usize {
    dir.read("j").lines().count().saturating_sub(1)
}

#[test]
fn silence_in_mid_game_is_covered_by_the_rejoin_time() {
    let dir = Workdir::new();
    let mut host = dir.start(&format!("{CUP} --move-time 1s --bank 0 --rejoin-time 2min"));
    let mut ann = Client::greet(&host.wait_for("JSON"), json!({ "name": "ann" }));
    for _ in 0..2 {
        let turn = ann.next("turn").unwrap();
        host.wait_for("ann's game waits for it");
        ann.say(first_choice(&turn));
    }
    ann.play_honestly();
    assert_eq!(row(&host.finish().json(), "ann")["fouls"], 0);
}

#[test]
fn a_token_replaces_its_old_connection_and_the_game_goes_on() {
    let dir = Workdir::new();
    dir.write("tokens", "ann,s3cret");
    let mut host = dir.start(&format!("{CUP} --tokens tokens --move-time 30s --rejoin-time 2min"));
    let (address, greeting) = (host.wait_for("JSON"), json!({ "name": "x", "token": "s3cret" }));
    let mut old = Client::greet(&address, &greeting);
    let unanswered = old.next("turn").unwrap();

    let mut new = Client::greet(&address, &greeting);
    let (_, again) = (new.next("start").unwrap(), new.next("turn").unwrap());
    assert_eq!((&again["view"], &again["events"]), (&unanswered["view"], &unanswered["events"]));
    assert_eq!(old.next("turn"), None);
    new.say(first_choice(&again));
    new.play_honestly();
    assert_eq!(row(&host.finish().json(), "ann")["fouls"], 0);
}

#[test]
fn an_absent_players_games_come_last_and_are_forfeited_only_on_request() {
    for comes_back in [true, false] {
        let dir = Workdir::new();
        let rejoin_time = if comes_back { "" } else { "--rejoin-time 200ms --forfeit-absent" };
        let mut host = dir.start(&format!("{CUP} --move-time 30s --at-once 1 {rejoin_time}"));
        let address = host.wait_for("JSON");
        Client::greet(&address, json!({ "name": "ann" })).next("turn").unwrap();
        host.wait_for("7 games are left; waiting");
        if comes_back {
            Client::greet(&address, json!({ "name": "ann" })).play_honestly();
        }
        assert_eq!(row(&host.finish().json(), "ann")["fouls"], if comes_back { 1 } else { 8 });
        let last_seven = read_games(dir.path("j")).unwrap().skip(5);
        assert_eq!(
            last_seven.filter(|game| game.as_ref().unwrap().players().contains(&"ann".into())).count(),
            7
        );
    }
}

#[test]
fn dropping_out_costs_the_game_under_way_and_no_other() {
    let dir = Workdir::new();
    let command = format!("{CUP} --move-time 30s");
    let mut host = dir.start(&command);
    Client::greet(&host.wait_for("JSON"), json!({ "name": "ann" })).next("turn").unwrap();
    host.finish().fails(1, "7 games are unplayed, since these players have not come back: ann");

    let mut host = dir.start(&command);
    Client::greet(&host.wait_for("JSON"), json!({ "name": "ann" })).play_honestly();
    let standings = host.finish().json();
    assert_eq!(["games", "fouls"].map(|key| &row(&standings, "ann")[key]), [8, 1]);
}

#[test]
fn resuming_before_anybody_is_back_leaves_their_games_unplayed() {
    let dir = Workdir::new();
    let mut host = dir.start(&format!("{CUP} --move-time 30s"));
    let ann = Client::greet(&host.wait_for("JSON"), json!({ "name": "ann" }));
    eventually(|| dir.read("j").ends_with('\n'));
    drop((host, ann));

    let resume = format!("{CUP} --move-time 30s --wait 10ms --rejoin-time 10ms");
    let stopped =
        dir.run(&resume).fails(1, "8 games are unplayed, since these players have not come back: ann");
    assert!(stopped.err.contains("--forfeit-absent"), "{stopped:?}");
    assert_eq!(games_in_journal(&dir), 4);

    let forfeited = dir.run(&format!("{resume} --forfeit-absent")).json();
    assert_eq!(row(&forfeited, "ann")["fouls_by_kind"], json!({ "disconnect": 8 }));
}
