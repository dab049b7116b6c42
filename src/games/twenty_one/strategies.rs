//! Twenty-one's fixed strategies.

use super::{Action, Standing, State, TwentyOne};
use crate::Game;

/// Rolls while its score is below `score`, and is then done.
pub fn stand(score: u16) -> impl Fn(&TwentyOne, &State) -> Action + Clone {
    move |_, state| roll_if(state.score(state.mover()) < score)
}

/// Rolls when behind, stops when it has won, and otherwise rolls while most faces are safe.
pub fn watchful(game: &TwentyOne, state: &State) -> Action {
    let mine = state.score(state.mover());
    let mut rivals =
        (0..game.seats()).filter(|&seat| seat != state.mover() && state.standing(seat) != Standing::Out);
    let behind = rivals.clone().any(|seat| state.score(seat) > mine);
    let has_won = rivals.all(|seat| state.standing(seat) == Standing::Done && state.score(seat) < mine);
    let mostly_safe = 2 * (game.target - mine) > game.faces;
    roll_if(behind || (mostly_safe && !has_won))
}

fn roll_if(wanted: bool) -> Action {
    if wanted { Action::Roll } else { Action::Done }
}
