//! How well `train` plays after two minutes on one thread, and how fast it trains: `cargo bench --bench learning [-- GAME]`.
//!
//! With `-- threads` or `-- layer` it gives only those speeds, and with the start of a game's name only that game's strength.

#[expect(dead_code, reason = "it measures no memory")]
mod common;

use std::hint::black_box;
use std::path::PathBuf;

use common::{example, json, output, scratch, tabletop, timed};
use ndarray::Array2;
use serde_json::Value;
use tabletop::analysis::Trainer;
use tabletop::games::{liars_dice, pig, tsuro};
use tabletop::players::Random;
use tabletop::{Encoding, Entry, Playable, Table};

/// How a model is judged.
#[derive(Clone, Copy)]
enum Judge {
    /// By its exact share against `optimal`, over both seats.
    Optimal,
    /// By this number of games against this number of a player.
    Games(u64, usize, &'static str),
    Score,
    /// By the score of two copies of it.
    Together,
    Exploitability,
}

/// Each game, with the example that has it unless it is built in.
const GAMES: [(&str, &str, Judge); 10] = [
    ("", "pig", Judge::Optimal),
    ("ur", "ur:pieces=2", Judge::Optimal),
    ("ur", "ur:pieces=3", Judge::Optimal),
    ("published", "cant-stop:sides=6,shortest=3", Judge::Games(10_000, 1, "glenn")),
    ("love_letter", "love-letter", Judge::Games(200_000, 1, "counter")),
    ("published", "hanabi:colours=2,hand=2,hints=3,lives=1", Judge::Together),
    ("yahtzee", "yahtzee", Judge::Score),
    ("poker", "leduc", Judge::Exploitability),
    ("", "tsuro", Judge::Games(200, 1, "strong")),
    ("", "tsuro:seats=8", Judge::Games(10_000, 7, "random")),
];

fn run(program: &str, arguments: &str) -> Value {
    let arguments = &format!("{arguments} --seed 1 --json");
    let mut command = if program.is_empty() { tabletop(arguments) } else { example(program, arguments) };
    json(&output(command.current_dir(scratch(""))))
}

/// Trains a new model, and gives its file and the games a second.
fn train(program: &str, game: &str, time: &str, threads: usize) -> (PathBuf, f64) {
    let file = PathBuf::from(format!("{}-{time}.model", game.replace([':', ',', '='], "-")));
    let _ = std::fs::remove_file(scratch("").join(&file));
    let trained =
        run(program, &format!("train {game} --time {time} --threads {threads} --out {}", file.display()));
    (file, trained["games"].as_f64().unwrap() / trained["seconds"].as_f64().unwrap())
}

fn judge(program: &str, game: &str, player: &str, judge: Judge) -> String {
    let solve = |players: String| run(program, &format!("solve {game} {players}"));
    let number = |value: &Value| value.as_f64().unwrap();
    match judge {
        Judge::Optimal => {
            let [first, second] = [format!("{player} optimal"), format!("optimal {player}")].map(solve);
            format!(
                "a share of {:.4} against `optimal`",
                number(&first["values"][0]).midpoint(number(&second["values"][1]))
            )
        }
        Judge::Games(games, rivals, rival) => {
            let others = vec![rival; rivals].join(" ");
            let result = &run(
                program,
                &format!("simulate {game} {player} {others} --games {games} --rotate"),
            )["players"][0];
            let [share, low, high] = [&result["share"], &result["ci95"][0], &result["ci95"][1]].map(number);
            format!("a share of {share:.3} ({low:.3} to {high:.3}) against {rivals} × `{rival}`")
        }
        Judge::Score => format!("a score of {:.2}", number(&solve(player.into())["scores"][0])),
        Judge::Together => {
            let result = run(program, &format!("simulate {game} a={player} b={player} --games 20000"));
            format!("a score of {:.2} with itself", number(&result["players"][0]["score"]))
        }
        Judge::Exploitability => {
            format!(
                "an exploitability of {:.3}",
                number(&solve(format!("a={player} b={player}"))["exploitability"])
            )
        }
    }
}

/// Times a whole evaluation, with its encoding, beside a crate's product for the first layer alone, in the batches that suit it best.
fn layer<G: Playable>(entry: Entry<G>) {
    const POSITIONS: usize = 512;
    const UNITS: usize = 256;
    let setup = entry.setup("").unwrap();
    let (game, encoding, player) = (setup.game(), Encoding::new(&setup), Trainer::new(&setup, 1).player());
    let (mut states, mut inputs) = (Vec::new(), Vec::new());
    for seed in 0..POSITIONS as u64 {
        let mut table = Table::new(game.clone(), seed);
        for _ in 0..seed % 8 {
            let _ = table.ask(&mut Random);
        }
        inputs.extend(encoding.encode(&table.view(table.mover().unwrap_or(0))));
        states.push(table.state().clone());
    }
    let rows = encoding.inputs();
    let (inputs, weights) =
        (Array2::from_shape_vec((POSITIONS, rows), inputs).unwrap(), Array2::from_elem((rows, UNITS), 0.5));
    let best = |work: &mut dyn FnMut()| {
        (0..200).map(|_| timed(&mut *work).0).fold(f64::MAX, f64::min) * 1e9 / POSITIONS as f64
    };
    let ours = best(&mut || states.iter().for_each(|state| _ = black_box(player.evaluate(state, 0))));
    let theirs = best(&mut || _ = black_box(inputs.dot(&weights)));
    println!(
        "| `{}` | {rows} | {ours:.0} ns | {theirs:.0} ns | {:.1}× as fast |",
        entry.name(),
        theirs / ours
    );
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |name: &str| wanted.as_ref().is_none_or(|wanted| name.starts_with(wanted));
    for (program, game, how) in GAMES.into_iter().filter(|(_, game, _)| is_wanted(game)) {
        let player = format!("learned:file={}", train(program, game, "2min", 1).0.display());
        println!("| `{game}` | {} |", judge(program, game, &player, how));
    }
    if is_wanted("layer") {
        layer(pig::entry());
        layer(liars_dice::entry());
        layer(tsuro::entry());
    }
    for (program, game, _) in GAMES.into_iter().filter(|_| is_wanted("threads")) {
        let [one, two] = [1, 2].map(|threads| train(program, game, "3s", threads).1);
        println!("| `{game}` | {one:.0} | {two:.0} | {:.2} |", two / one);
    }
}
