//! The arguments of `solve`.

use std::path::PathBuf;

use super::position::{self, Position};
use crate::cli::recorded::{FromArgs, Start};
use crate::cli::vary::Vary;
use crate::cli::{Error, parse};
use crate::erased::{AnyGame, AnyState};
use crate::players::{Contender, Solutions, split_label};
use crate::{Game, text};

type Seats = Vec<Option<Contender<AnyGame>>>;

/// Work out each seat's exact share of the wins and its score, or an equilibrium
#[derive(Clone, clap::Args)]
#[command(mut_arg("from", |from| from.conflicts_with_all(["vary", "at"])))]
pub(crate) struct Args {
    /// name[:key=value,...]; --load and --from need none
    #[arg(required_unless_present_any = ["load", "from"], default_value = "", hide_default_value = true)]
    pub(super) game: String,
    /// A fixed strategy, random, optimal or best, for each seat [default: best in every seat]
    pub(super) players: Vec<String>,
    /// Start from this position, and value each action in it; give the actions that lead to it, its JSON, or the game's own notation
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    pub(super) at: Option<String>,
    /// Prove the value of a game for two without chance, by a search that does not list its positions
    #[arg(long)]
    pub(super) search: bool,
    /// Solve once for each value, in place of every option whose value is NAME; as N=15..30, N=20..100:20 or N=1,2,5
    #[arg(long, value_name = "NAME=VALUES")]
    pub(super) vary: Option<Vary>,
    /// Write the solution, for --load and optimal:file=FILE; a solve that was stopped goes on from what it had written
    #[arg(long, value_name = "FILE", conflicts_with_all = ["search", "vary"])]
    pub(super) save: Option<PathBuf>,
    /// Answer from a solution that --save wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["search", "vary", "save", "max_states", "tolerance"])]
    pub(super) load: Option<PathBuf>,
    /// Give up after N states; under --search, keep N and search a thousand times as many [default: what fits in memory; under --search, 4,000,000]
    #[arg(long, value_name = "N", value_parser = parse::max_states())]
    pub(super) max_states: Option<usize>,
    /// In a game with secrets, stop once the exploitability is at most X [default: 0.0001 of the range of the payoffs]
    #[arg(long, value_name = "X", value_parser = parse::positive)]
    pub(super) tolerance: Option<f64>,
    /// Write best play as a table; under --vary, the table
    #[arg(long, value_name = "FILE")]
    pub(super) csv: Option<PathBuf>,
    /// Draw the first seat's policy as a chart; under --vary, the table
    #[arg(long, value_name = "FILE")]
    pub(super) svg: Option<PathBuf>,
    #[command(flatten)]
    pub(super) from: FromArgs,
    /// The point that `from` names, once that has been read.
    #[arg(skip)]
    pub(super) recorded: Option<Start>,
}

pub(super) fn lacks(game: &AnyGame, option: &str) -> Error {
    Error::usage(format!("{} does not offer {option}", game.name()))
}

pub(super) fn is_best(player: &str) -> bool {
    text::fold(split_label(player).1) == "best"
}

impl Args {
    /// The position of `--at` or `--from`, in a game without secrets.
    pub(super) fn start(&self, game: &AnyGame) -> Result<Option<AnyState>, Error> {
        let recorded = self.recorded.as_ref().map(|start| Ok(start.state.clone()));
        recorded.or(self.at.as_deref().map(|typed| position::state(game, typed))).transpose()
    }

    /// The same, in a game with secrets.
    pub(super) fn position(&self, game: &AnyGame) -> Result<Option<Position>, Error> {
        let recorded = self.recorded.as_ref().map(|Start { history, state, .. }| {
            Ok(Position::Played(
                history.steps().map(|(_, action, _)| action.clone()).collect(),
                vec![state.clone()],
            ))
        });
        recorded.or(self.at.as_deref().map(|typed| position::read(game, typed))).transpose()
    }

    pub(super) fn are_all_best(&self) -> bool {
        self.players.iter().all(|player| is_best(player))
    }

    /// Each seat's player, or `None` if it plays its best.
    pub(super) fn fixed_players(&self, game: &AnyGame, solutions: &Solutions) -> Result<Seats, Error> {
        let mut fixed = vec![None; game.seats()];
        for (seat, player) in self.players.iter().enumerate().filter(|(_, player)| !is_best(player)) {
            let kind = split_label(player).1;
            let contender = game.tools().contenders(&[kind], solutions)?.remove(0);
            if !contender.is_exact {
                let kind = text::excerpt(kind);
                return Err(Error::usage(format!(
                    "`{kind}` is not a fixed function of the position, so it has no exact value; simulate it"
                )));
            }
            fixed[seat] = Some(contender);
        }
        Ok(fixed)
    }

    /// Each seat's label, or else its description.
    pub(super) fn names(&self, seats: usize) -> Vec<String> {
        let name = |seat: usize| {
            let (label, kind) = split_label(self.players.get(seat).map_or("best", String::as_str));
            text::excerpt(label.unwrap_or(kind))
        };
        (0..seats).map(name).collect()
    }
}
