//! The `circuit` command, and its classroom dialogue.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::dialogue::Dialogue;
use crate::cli::{Context, Error};
use crate::dice::Glibc;
use crate::games::circuit::{self, BoardCircuit, Landings, most_landings};
use crate::players::Console;

const MAX_SPOTS: u64 = BoardCircuit::MAX_SPOTS as u64;
const MAX_LAPS: u64 = 1_000_000_000_000;

/// Count where a piece lands as it laps a board; asks for what is not given
#[derive(clap::Args)]
pub(super) struct Args {
    /// How many sides the board has
    #[arg(long, value_name = "N", value_parser = Context::count::<u64>(1, MAX_SPOTS))]
    sides: Option<u64>,
    /// How many spots each side has
    #[arg(long, value_name = "K", value_parser = Context::count::<u64>(1, MAX_SPOTS))]
    cells: Option<u64>,
    /// How many laps to simulate
    #[arg(long, value_name = "M", value_parser = Context::count::<u64>(1, MAX_LAPS))]
    laps: Option<u64>,
    /// How many dice make a throw
    #[arg(long, value_name = "D", default_value = "2", value_parser = Context::count::<u32>(1, 1000))]
    dice: u32,
    /// How many faces each die has
    #[arg(long, value_name = "F", default_value = "6", value_parser = Context::count::<u32>(1, 1_000_000))]
    faces: u32,
    /// Compute the true chances; with --laps, simulate as well
    #[arg(long)]
    exact: bool,
    /// Show every spot as a bar
    #[arg(long)]
    board: bool,
    /// Draw the board as a heat map, and the landings against the exact curve
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Serialize)]
struct Results<'a> {
    sides: usize,
    cells: usize,
    dice: u32,
    faces: u32,
    #[serde(flatten)]
    simulated: Option<Simulated<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probabilities: Option<&'a [f64]>,
}

#[derive(Serialize)]
struct Simulated<'a> {
    laps: u64,
    seed: u64,
    landings: &'a [u64],
}

pub(super) fn run(args: Args, context: &Context) -> Result<(), Error> {
    args.svg.iter().try_for_each(|path| Context::check_output(path))?;
    let console = if context.is_json() { Console::stdin(io::stderr()) } else { Console::stdin(io::stdout()) };
    let mut dialogue = Dialogue::new(console);
    let answers = fill_in(&mut dialogue, &args);
    dialogue.end_line()?;
    let (sides, cells, laps) = answers?;
    let board = BoardCircuit::new(sides as usize, cells as usize)?.with_dice(args.dice, args.faces)?;

    // The chart needs the exact chances too. They are computed first, so that an error does not wait for the simulation.
    let chances =
        (args.exact || args.svg.is_some()).then(|| board.chances()).transpose()?.filter(|_| args.exact);
    let seed = laps.map(|_| context.seed()).transpose()?;
    let landings = laps.zip(seed).map(|(laps, seed)| simulate(board, laps, seed, context));
    let printed = if context.is_json() {
        let simulated = landings.as_ref().zip(seed);
        let simulated =
            simulated.map(|(all, seed)| Simulated { laps: all.laps(), seed, landings: all.by_spot() });
        let (sides, cells, probabilities) = (board.sides(), board.cells(), chances.as_deref());
        let results = Results { sides, cells, dice: args.dice, faces: args.faces, simulated, probabilities };
        context.print(&results, "")
    } else {
        report(&board, landings.as_ref(), chances.as_deref(), args.board)
    };
    let draw = |path: &PathBuf| Context::write_file(path, &circuit::svg(&board, landings.as_ref())?);
    args.svg.iter().try_for_each(draw).and(printed)
}

fn simulate(board: BoardCircuit, laps: u64, seed: u64, context: &Context) -> Landings {
    context.with_workers(laps, |workers| {
        let Some(srand) = context.srand() else { return Landings::simulate(board, laps, seed, workers) };
        let in_one_stream = workers.at_most(1).run(laps, board.laps_in_batch(), |batches| {
            let (mut landings, mut dice) = (Landings::new(board), Glibc::new(srand));
            batches.for_each(|(_, laps)| landings.add_laps(laps.end - laps.start, &mut dice));
            landings
        });
        in_one_stream.into_iter().next().unwrap_or_else(|| Landings::new(board))
    })
}

fn report(
    board: &BoardCircuit,
    landings: Option<&Landings>,
    chances: Option<&[f64]>,
    every_spot: bool,
) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    let counts: Option<Vec<_>> =
        landings.map(|landings| landings.by_spot().iter().map(|&count| count as f64).collect());
    for (values, merit, decimals) in
        [(counts.as_deref(), "the most landings", 0), (chances, "the best chance of a landing", 9)]
    {
        let Some(values) = values else { continue };
        writeln!(out, "The following spots on each side have {merit}:")?;
        for side in 0..board.sides() {
            let best = most_landings(values, side * board.cells()..=(side + 1) * board.cells() - 1)
                .map_err(Error::failed)?;
            let (side, spot, value) = (side + 1, best + 1, values[best]);
            writeln!(out, "On side {side}, spot {spot} has {merit}: {value:.decimals$}")?;
        }
        if every_spot {
            circuit::write_board(&mut out, board, values)?;
        }
    }
    Ok(out.flush()?)
}

/// The sides, the cells and the laps, from the options or else from the person.
fn fill_in(dialogue: &mut Dialogue, args: &Args) -> Result<(u64, u64, Option<u64>), Error> {
    let asks_laps = args.laps.is_none() && !args.exact;
    let sides = match args.sides {
        Some(sides) => sides,
        None => {
            let later = usize::from(args.cells.is_none()) + usize::from(asks_laps);
            let most = MAX_SPOTS / args.cells.unwrap_or(1);
            dialogue.ask("How many sides of the board are there? ", "--sides", most, later)?
        }
    };
    let question = "How many spots are on each side? ";
    let mut ask = || dialogue.ask(question, "--cells", MAX_SPOTS / sides, asks_laps.into());
    let cells = args.cells.map_or_else(&mut ask, Ok)?;
    let laps =
        asks_laps.then(|| dialogue.ask("How many simulations? ", "--laps", MAX_LAPS, 0)).transpose()?;
    Ok((sides, cells, laps.or(args.laps)))
}
