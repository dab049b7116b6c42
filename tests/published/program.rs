//! Published games as their rules are printed: tests of the library on them, and a program for tests of the commands.

mod cant_stop;
mod hanabi;
mod morris;
mod oshi_zumo;

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("published")
        .game(cant_stop::entry())
        .game(hanabi::entry())
        .game(morris::entry("morris"))
        .game(morris::entry("threefold").repetition_draw(3))
        .game(oshi_zumo::entry())
        .run()
}
