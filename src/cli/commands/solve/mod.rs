//! The `solve` command: its arguments, and the parts of its report that every game has.

mod hidden;
mod open;
mod search;
mod strategy_csv;
mod sweep;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::analysis::{Limit, MAX_STATES, Progress, SolveError, TOLERANCE};
use crate::cli::output::Files;
use crate::cli::registry::Registry;
use crate::cli::vary::Vary;
use crate::cli::{Context, Error, parse};
use crate::erased::{AnyGame, AnyState, ChartFormat};
use crate::player::PlayerKind;
use crate::players::split_label;
use crate::{Game, text};

/// Work out each seat's exact share of the wins and its score, or an equilibrium
#[derive(Clone, clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    game: String,
    /// A fixed strategy, random, optimal or best, for each seat [default: best in every seat]
    players: Vec<String>,
    /// Start from this position, and value each action in it; the game says how one is written
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,
    /// Prove the value of a game for two without chance, by a search that does not list its positions
    #[arg(long)]
    search: bool,
    /// Solve once for each value, in place of every option whose value is NAME; as N=15..30, N=20..100:20 or N=1,2,5
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Option<Vary>,
    /// Give up after N states; under --search, keep N and search a thousand times as many
    #[arg(long, value_name = "N", default_value_t = MAX_STATES, value_parser = parse::max_states())]
    max_states: usize,
    /// In a game with secrets, stop once the exploitability is at most X
    #[arg(long, value_name = "X", default_value_t = TOLERANCE, value_parser = parse::positive)]
    tolerance: f64,
    /// Write the first seat's policy as a table or, in a game with secrets, every seat's strategy; under --vary, the table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the first seat's policy as a chart; under --vary, the table
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let files = Files::check(&args.csv, &args.svg)?;
    if let Some(vary) = &args.vary {
        return sweep::run(registry, args, vary, &files, context);
    }
    let Report { json, text, policy, shortfall } = solve(registry, args)?;
    Error::first([
        context.print(&json, text),
        policy.map_or(Ok(()), |policy| files.write(policy)),
        shortfall.map_or(Ok(()), Err),
    ])
}

fn solve(registry: &Registry, args: &Args) -> Result<Report, Error> {
    let game = registry.build(&args.game, args.players.len())?;
    match (game.entry().is_solvable(), args.search) {
        (true, false) => open::solve(&game, args),
        (true, true) => search::solve(&game, args),
        (false, false) => hidden::solve(&game, args),
        (false, true) => Err(Error::failed(SolveError::Hidden)),
    }
}

fn lacks(game: &AnyGame, option: &str) -> Error {
    Error::usage(format!("{} does not offer {option}", game.name()))
}

/// The position of `--at`.
fn start(game: &AnyGame, args: &Args) -> Result<Option<AnyState>, Error> {
    let read =
        |position| Ok(game.hot_paths().read_position(position).ok_or_else(|| lacks(game, "--at"))??);
    args.at.as_deref().map(read).transpose()
}

fn is_best(player: &str) -> bool {
    text::fold(split_label(player).1) == "best"
}

/// Each seat's `kind[:options]`, or `None` if it plays its best.
fn fixed_players<'a>(game: &AnyGame, args: &'a Args) -> Result<Vec<Option<&'a str>>, Error> {
    let mut fixed = vec![None; game.seats()];
    for (seat, player) in args.players.iter().enumerate().filter(|(_, player)| !is_best(player)) {
        let kind = split_label(player).1;
        let is_exact = game.hot_paths().is_equilibrium(kind)
            || matches!(
                game.player_kind(kind)?,
                PlayerKind::Random | PlayerKind::Strategy(_) | PlayerKind::Mixed(_) | PlayerKind::Search(..)
            );
        if !is_exact {
            return Err(Error::usage(format!(
                "`{}` is not a fixed function of the position, so it has no exact value; simulate it",
                text::excerpt(kind)
            )));
        }
        fixed[seat] = Some(kind);
    }
    Ok(fixed)
}

type Policy = Box<dyn Fn(ChartFormat) -> Result<String, Error>>;

struct Report {
    json: Value,
    text: String,
    /// Makes the contents of `--csv` and `--svg`.
    policy: Option<Policy>,
    /// How the answer falls short of what was asked for.
    shortfall: Option<Error>,
}

/// Each seat's label, or else its description.
fn names(players: &[String], seats: usize) -> Vec<String> {
    let name = |seat: usize| {
        let (label, kind) = split_label(players.get(seat).map_or("best", String::as_str));
        text::excerpt(label.unwrap_or(kind))
    };
    (0..seats).map(name).collect()
}

/// What any solver finds for the start of a game.
struct Answer<'a> {
    shares: &'a [f64],
    scores: Option<&'a [f64]>,
    states: usize,
    error_bound: f64,
}

impl Report {
    fn new(
        game: &AnyGame,
        args: &Args,
        &Answer { shares, scores, states, error_bound }: &Answer<'_>,
    ) -> Self {
        let names = names(&args.players, game.seats());
        let mut json = json!({
            "game": game.to_string(),
            "players": names,
            "values": shares,
            "states": states,
            "error_bound": error_bound,
        });
        let mut text = format!("{game}: {states} states\n\nseat  share           ");
        if let Some(scores) = scores {
            json["scores"] = json!(scores);
            text += &format!("{:>SCORE_WIDTH$}  ", "score");
        }
        text += "player\n";
        for (seat, name) in names.iter().enumerate() {
            text += &format!("{:4}  {}{name}\n", seat + 1, columns(shares, scores, seat));
        }
        Self { json, text, policy: None, shortfall: None }
    }
}

const SCORE_WIDTH: usize = 18;

/// A seat's share and any score, each followed by a gap.
fn columns(shares: &[f64], scores: Option<&[f64]>, seat: usize) -> String {
    let share =
        if shares[seat].is_nan() { format!("{:14}", "unknown") } else { format!("{:.12}", shares[seat]) };
    let score = scores.map(|scores| format!("{:SCORE_WIDTH$.12}  ", scores[seat]));
    format!("{share}  {}", score.unwrap_or_default())
}

/// Adds to a refusal how far the solver came, and what to try.
fn explain(error: &SolveError, last_progress: Option<Progress>) -> Error {
    Error::failed(match (error, last_progress) {
        (
            SolveError::Limit(Limit::States(_) | Limit::Moves(_) | Limit::Histories(_) | Limit::Searched(_)),
            _,
        ) => {
            format!("{error}; raise --max-states, or solve a smaller game")
        }
        (SolveError::TotalsKept(_), _) => format!("{error}; use only `best` and `random`, or simulate it"),
        (SolveError::Limit(Limit::Ways), _) => {
            format!("{error}; throw many dice as one `weighted` pick, or over several steps")
        }
        (SolveError::Unsettled, Some(progress @ Progress::Iterating { .. })) => {
            format!(
                "{error} ({progress}); raise --max-states, which allows more work, or make the rare ways out of it likelier"
            )
        }
        (SolveError::Unsettled, _) => format!("{error}; make the rare ways out of it likelier"),
        (SolveError::Repeats, _) => {
            format!("{error}; simulate it or, if it has no secrets, call `.solvable()` on its entry")
        }
        (SolveError::TooManyBest, _) => format!("{error}; give the others a fixed strategy, or `random`"),
        (SolveError::SumVaries, _) => {
            format!("{error}; give all seats but one a fixed strategy, or `random`")
        }
        _ => error.to_string(),
    })
}
