//! A line of options, and then players, for each game.

#![no_main]

use tabletop::games::{circuit, liars_dice, pig, tsuro, twenty_one};
use tabletop::{Entry, Playable, arena::Tokens, players::Roster, text};

fn read<G: Playable>(entry: Entry<G>, typed: &str) {
    let mut lines = typed.lines();
    let Ok(setup) = entry.setup(lines.next().unwrap_or_default()) else { return };
    let shown = setup.to_string();
    assert_eq!(entry.setup(shown.split_once(':').unwrap().1).unwrap().to_string(), shown);
    // `optimal` would solve the game, and both would open any file.
    let players =
        lines.filter(|line| !["optimal", "learned"].iter().any(|kind| line.to_lowercase().contains(kind)));
    for contender in Roster::new(&setup).lineup(players).unwrap_or_default() {
        assert_eq!(text::plain(contender.name()), contender.name());
    }
}

libfuzzer_sys::fuzz_target!(|typed: &str| {
    read(circuit::entry(), typed);
    read(pig::entry(), typed);
    read(twenty_one::entry(), typed);
    read(tsuro::entry(), typed);
    read(liars_dice::entry(), typed);
    let _ = Tokens::read(typed.as_bytes());
});
