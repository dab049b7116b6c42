//! An estimate of who will win, for search.

use super::{Pig, State};
use crate::{Game, Seat};

/// What having the die is worth, in points.
const INITIATIVE: f64 = 4.0;

/// A seat's chance to win, from how its lead over each rival compares with the spread of the rest of the race.
pub fn evaluate(pig: &Pig, state: &State, seat: Seat) -> f64 {
    let has_die = |seat| f64::from(seat == state.mover());
    let needs = |seat| {
        f64::from(pig.goal()) - f64::from(state.score(seat)) - has_die(seat) * f64::from(state.turn_total())
    };
    let odds_of = |rival| {
        let lead = needs(seat) - needs(rival) + INITIATIVE * (has_die(rival) - has_die(seat));
        growth(lead / (2.2 * (needs(seat) + needs(rival) + 10.0).max(1.0).sqrt()))
    };
    1.0 / (1.0 + (0..pig.seats()).filter(|&rival| rival != seat).map(odds_of).sum::<f64>())
}

/// Close to `x.exp()`, but unlike it the same on every platform.
fn growth(x: f64) -> f64 {
    let eighth = x / 8.0 + (1.0 + x * x / 64.0).sqrt();
    (0..3).fold(eighth, |power, _| power * power)
}
