//! The arguments of `check`.

use crate::cli::outside::{ClassArgs, LaunchArgs, ListenArgs, TimeArgs};
use crate::cli::{Context, parse};

/// Test a game's laws and whether it always ends, or try out a player or some submissions
#[derive(clap::Args)]
#[command(mut_group("listeners", |group| group.conflicts_with_all(["player", "deny_warnings", "perft"])))]
#[command(mut_group("ClassArgs", |group| group.conflicts_with_all(["player", "listeners", "deny_warnings", "perft"])))]
pub(crate) struct Args {
    /// name[:key=value,...]
    pub(super) game: String,
    /// A player to try against random ones, such as "exec:python3 player.py"; or --listen for a remote one
    pub(super) player: Option<String>,
    /// How many games to play [default: 256 for the laws, 20 for a player]
    #[arg(long, value_name = "N", value_parser = Context::count::<u32>(1, 100_000_000))]
    pub(super) games: Option<u32>,
    /// Keep a player's games in this journal, or the game that breaks a law in this record, for replay and the page
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<std::path::PathBuf>,
    /// List at most N states [default: 4000000, or 100000 for a game in Python]
    #[arg(long, value_name = "N", value_parser = parse::max_states())]
    pub(super) max_states: Option<usize>,
    /// Fail if the laws give a warning
    #[arg(long, conflicts_with = "player")]
    pub(super) deny_warnings: bool,
    /// Also count the sequences of 1 to N moves; each different result of a move's dice counts
    #[arg(long, value_name = "N", conflicts_with = "player", value_parser = Context::count::<usize>(1, 10_000))]
    pub(super) perft: Option<usize>,
    #[command(flatten)]
    pub(super) class: ClassArgs,
    #[command(flatten)]
    pub(super) times: TimeArgs,
    #[command(flatten)]
    pub(super) launch: LaunchArgs,
    #[command(flatten)]
    pub(super) listeners: ListenArgs,
}
