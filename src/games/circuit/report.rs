//! The circuit's screen in the page: the heat map, and the simulated landings beside the exact chances.

use super::{BoardCircuit, Landings, most_landings, svg};
use crate::analysis::Workers;
use crate::{Options, PageReport, SpecError};

/// These limits keep an answer within a second or two.
const MAX_SPOTS: usize = 1000;
const MAX_ROLLS: u64 = 150_000_000;

pub(super) fn report(options: &mut Options, seed: u64) -> Result<PageReport, SpecError> {
    let default = BoardCircuit::default();
    let sides = options.number("sides", default.sides(), 1..=100)?;
    let board = BoardCircuit::new(sides, options.number("cells", default.cells(), 1..=MAX_SPOTS)?)?;
    let dice = options.number("dice", default.dice, 1..=100)?;
    let board = board.with_dice(dice, options.number("faces", default.faces, 1..=1000)?)?;
    let laps = options.number("laps", 100_000, 1..=10_000_000)?;
    let too_large =
        |problem| Err(SpecError::Invalid(format!("{problem}; the circuit command takes far more")));
    if board.spots() > MAX_SPOTS {
        let spots = board.spots();
        return too_large(format!("the page shows up to {MAX_SPOTS} spots, and this board has {spots}"));
    }
    if laps > MAX_ROLLS / board.rolls_in_lap() {
        let most = MAX_ROLLS / board.rolls_in_lap();
        return too_large(format!("the page runs up to {most} laps of this board"));
    }

    let (chances, landings) = (board.chances()?, Landings::simulate(board, laps, seed, Workers::new(1)));
    let percent = |chance: f64| format!("{:.3}%", 100.0 * chance);
    let row = |index: usize| {
        let (side, count) = (index / board.cells() + 1, landings.by_spot()[index]);
        let [simulated, exact] = [count as f64 / laps as f64, chances[index]].map(percent);
        [side.to_string(), (index + 1).to_string(), count.to_string(), simulated, exact]
    };
    let headings = ["Side", "Spot", "Landings", "Simulated", "Exact"].map(String::from);
    let table = |spots: Vec<usize>| [headings.clone()].into_iter().chain(spots.into_iter().map(row));
    let best_on = |side: usize| {
        most_landings(landings.by_spot(), side * board.cells()..=(side + 1) * board.cells() - 1)
    };
    let best = table((0..board.sides()).flat_map(best_on).collect());
    Ok(PageReport::new()
        .picture(svg(&board, Some(&landings))?)
        .table("The spot with the most landings on each side", best)
        .table("Every spot, with the part of the laps that land on it", table((0..board.spots()).collect())))
}
