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
    if board.spots() > MAX_SPOTS {
        return Err(SpecError::Invalid(format!(
            "the page shows up to {MAX_SPOTS} spots, and this board has {}; the circuit command takes far more",
            board.spots()
        )));
    }
    let most_laps = MAX_ROLLS / board.rolls_in_lap();
    let laps = options.number("laps", most_laps.min(100_000), 1..=most_laps)?;

    let (chances, landings) = (board.chances()?, Landings::simulate(board, laps, seed, Workers::new(1)));
    let percent = |chance: f64| format!("{:.3}%", 100.0 * chance);
    let simulated = |index: usize| percent(landings.by_spot()[index] as f64 / laps as f64);
    let spot = |index: usize| {
        let [side, number] = [index / board.cells() + 1, index + 1].map(|number| number.to_string());
        [side, number, landings.by_spot()[index].to_string(), simulated(index), percent(chances[index])]
    };
    let best_on = |side: usize| {
        let spots = || side * board.cells()..=(side + 1) * board.cells() - 1;
        let (exact, most) =
            (most_landings(&chances, spots()).ok()?, most_landings(landings.by_spot(), spots()).ok()?);
        let [side, exact_spot, most_spot] = [side, exact, most].map(|index| (index + 1).to_string());
        Some([side, exact_spot, percent(chances[exact]), most_spot, simulated(most)])
    };
    let best = [["Side", "Best spot", "Exact", "Best in this run", "Simulated"].map(String::from)];
    let all = [["Side", "Spot", "Landings", "Simulated", "Exact"].map(String::from)];
    Ok(PageReport::new()
        .picture(svg(&board, Some(&landings))?)
        .table(
            "The spot with the most landings on each side",
            best.into_iter().chain((0..board.sides()).flat_map(best_on)),
        )
        .table(
            "Every spot, with the part of the laps that land on it",
            all.into_iter().chain((0..board.spots()).map(spot)),
        ))
}
