//! Pig's fixed strategies.

use super::{Action, Pig, State};
use crate::Game;

/// Rolls while the turn's total is below `total`.
pub fn hold(total: u16) -> impl Fn(&Pig, &State) -> Action + Clone {
    move |_, state| roll_if(state, state.turn_total() < total)
}

/// Holds at 20, but never once a rival has more than 80% of the goal.
pub fn chase(pig: &Pig, state: &State) -> Action {
    let (_, theirs) = race(pig, state);
    roll_if(state, 100 * theirs > 80 * i32::from(pig.goal()) || state.turn_total() < 20)
}

/// Holds at 21 plus an eighth of what it trails by, but never once anybody has 71% of the goal.
pub fn keep_pace(pig: &Pig, state: &State) -> Action {
    let (mine, theirs) = race(pig, state);
    let enough = 21 + (theirs - mine + 4).div_euclid(8);
    let ending = 100 * mine.max(theirs) >= 71 * i32::from(pig.goal());
    roll_if(state, ending || i32::from(state.turn_total()) < enough)
}

/// The mover's score, and the leading rival's.
fn race(pig: &Pig, state: &State) -> (i32, i32) {
    let rivals = (0..pig.seats()).filter(|&seat| seat != state.mover());
    let theirs = rivals.map(|seat| state.score(seat)).max().unwrap_or(0);
    (state.score(state.mover()).into(), theirs.into())
}

fn roll_if(state: &State, wanted: bool) -> Action {
    if wanted || state.turn_total() == 0 { Action::Roll } else { Action::Hold }
}
