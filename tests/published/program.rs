//! Published games as their rules are printed: tests of the library on them, and a program for tests of the commands.

mod hanabi;

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("published").game(hanabi::entry()).run()
}
