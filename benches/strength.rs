//! How well the players play, with seats rotated: `cargo bench --bench strength [-- PLAYER]`.

#[path = "../tests/published/cant_stop.rs"]
mod cant_stop;
#[cfg_attr(test, expect(unused_imports, reason = "its tests are not run here"))]
#[path = "../tests/published/hanabi.rs"]
mod hanabi;
#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../examples/love_letter.rs"]
#[rustfmt::skip] // It has the examples' own layout.
mod love_letter;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tabletop::analysis::Simulation;
use tabletop::games::{pig, tsuro};
use tabletop::players::Roster;
use tabletop::{Entry, Playable, Player, Turn};

fn measure<G: Playable>(
    entry: &Entry<G>,
    options: &str,
    player: &str,
    (rivals, rival): (usize, &str),
    games: u64,
) {
    if std::env::args().skip(1).any(|wanted| !wanted.starts_with('-') && !player.starts_with(&wanted)) {
        return;
    }
    let setup = entry.setup(&format!("seats={}{options}", rivals + 1)).unwrap();
    let lineup = Roster::new(&setup).lineup([vec![player], vec![rival; rivals]].concat()).unwrap();
    let clock = &Mutex::new((Duration::ZERO, 0));
    let players = || {
        let mut players: Vec<Box<dyn Player<G>>> =
            lineup.iter().map(|contender| contender.player().unwrap() as _).collect();
        let mut measured = lineup[0].player().unwrap();
        players[0] = Box::new(move |turn: Turn<G>| {
            let (began, action) = (Instant::now(), measured.choose(turn).unwrap());
            let mut clock = clock.lock().unwrap();
            *clock = (clock.0 + began.elapsed(), clock.1 + 1);
            action
        });
        players
    };
    let share = Simulation::new(setup.game().clone(), games).rotate(true).run(1, players).unwrap()[0];
    let (mean, [low, high]) =
        share.score().zip(share.score_interval()).unwrap_or((share.mean(), share.interval()));
    let (time, moves) = *clock.lock().unwrap();
    let ms = 1e3 * time.as_secs_f64() / f64::from(moves);
    println!(
        "| `{player}` | {rivals} × `{rival}` | {games} | {mean:.3} | {low:.3} to {high:.3} | {ms:.1} ms |"
    );
}

fn main() {
    let heading = "| Player | Against | Games | Share | 95% interval | A move |\n|---|---|---|---|---|---|";
    println!("Tsuro\n\n{heading}");
    let (random, mcts) = ("random", "mcts:playouts=1000");
    for (player, rivals, games) in [
        ("simple", (1, random), 10_000),
        (mcts, (1, random), 2000),
        (mcts, (7, random), 2000),
        ("strong", (1, random), 1000),
        ("strong", (7, random), 1000),
        ("strong", (1, mcts), 1000),
    ] {
        measure(&tsuro::entry(), "", player, rivals, games);
    }

    println!("\nPig\n\n{heading}");
    for (player, games) in [
        ("mcts:playouts=1000,knowledge=off", 2000),
        ("mcts:playouts=100", 10_000),
        ("minimax:depth=4", 10_000),
        ("minimax:depth=6", 4000),
    ] {
        measure(&pig::entry(), "", player, (1, "optimal"), games);
    }

    println!("\nCan't Stop\n\n{heading}");
    measure(&cant_stop::entry(), ",sides=6,shortest=3", "mcts:policy=glenn", (1, "glenn"), 400);

    println!("\nLove Letter\n\n{heading}");
    measure(&love_letter::entry(), "", "mcts:policy=counter", (1, "counter"), 4000);

    for (name, options, games) in
        [("Small Hanabi", ",colours=2,hand=2,hints=3,lives=1", 400), ("Hanabi", "", 40)]
    {
        println!("\n{name}\n\n{}", heading.replace("Against", "With").replace("Share", "Score"));
        measure(&hanabi::entry(), options, "careful", (1, "careful"), 10_000);
        measure(&hanabi::entry(), options, "mcts:policy=careful", (1, "careful"), games);
    }
}
