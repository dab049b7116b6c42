//! The built-in games, compiled again as if by another crate: they can use nothing private.

#![allow(dead_code, unused_imports, unreachable_pub)]

use tabletop::*;

#[path = "../src/builtin/mod.rs"]
mod builtin;
#[path = "../src/games/mod.rs"]
mod games;

#[test]
fn an_outside_copy_of_a_game_replays_the_record_of_ours() {
    let setup = tabletop::games::tsuro::entry().setup("").unwrap();
    let mut table = Table::new(*setup.game(), 1);
    let outcome = table.play(&mut [players::Random; 2]).unwrap();
    let record = Record::new(&setup, &table, ["a", "b"]).unwrap();
    assert_eq!(record.replay(&games::tsuro::entry(), |_| {}).unwrap().outcome(), Some(&outcome));
}
