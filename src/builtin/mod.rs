//! The `tabletop` program: the generic command line, with the built-in games and what serves only one of them.

mod circuit;
mod course;
mod dialogue;

pub use course::{CourseXml, TurnError, play_turns};

use std::io;

use crate::cli::{Cli, Error};
use crate::games::{self, liars_dice, pig, tsuro, twenty_one};

/// Play turns of Tsuro as the course's filter does: five lines of XML in, five out
#[derive(clap::Args)]
struct PlayATurn {}

/// The program, ready to run or to be given more games.
// Inline, so that only a crate which calls this compiles the built-in games into a program.
#[inline]
pub fn cli() -> Cli {
    Cli::new("tabletop")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Play, test, solve and hold tournaments of turn-based games")
        .game(games::circuit::entry())
        .game(pig::entry())
        .game(twenty_one::entry())
        .game_with_xml(tsuro::entry(), CourseXml)
        .game(liars_dice::entry())
        .command("circuit", circuit::run)
        .command("play-a-turn", |PlayATurn {}, _| match play_turns(io::stdin().lock(), io::stdout().lock()) {
            Err(TurnError::Io(error)) => Err(error.into()),
            result => result.map_err(Error::failed),
        })
        .examples(&[
            "play tsuro",
            "play pig:goal=50 Ann=human optimal --record game.json",
            "replay game.json",
            "circuit --sides 4 --cells 10 --laps 1e6 --svg board.svg",
            "simulate pig hold:20 keep-pace --games 1e6 --rotate",
            "simulate pig:goal=G chase chase --vary G=20..200:20 --stats --svg goal.svg",
            "compare pig hold:21 hold:20",
            "solve pig best hold:20",
            "solve pig --at 78,99,20",
            "solve liars-dice --csv strategy.csv",
            "train pig --time 1min --out pig.model",
            "check twenty-one:rounds=none",
            "check tsuro 'exec:python3 player.py'",
            "tournament tsuro simple strong random --games 300 --out cup.jsonl",
            "standings cup.jsonl --csv",
            "join tsuro Ann=strong --host localhost:4000",
            #[cfg(feature = "web")]
            "web cup.jsonl",
        ])
}
