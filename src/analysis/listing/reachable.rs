//! Every position of a small game, without the moves between them.

use rustc_hash::FxHashSet;

use super::all_rolls::AllRolls;
use super::successors::after;
use crate::Game;

/// The positions that can occur, unless listing them takes more than `steps_left`. Each fall of the dice is a step.
pub(crate) fn reachable<G: Game>(game: &G, steps_left: &mut usize) -> Option<FxHashSet<G::State>> {
    let (mut seen, mut rolls, mut legal, mut waiting) =
        (FxHashSet::default(), AllRolls::default(), Vec::new(), Vec::new());
    let mut reach = |state: G::State, waiting: &mut Vec<G::State>| {
        if seen.insert(state.clone()) {
            waiting.push(state);
        }
        *steps_left = steps_left.saturating_sub(1);
        *steps_left > 0
    };
    let deal = |dice: &mut AllRolls| game.initial_state(dice);
    rolls.all(deal, |state, _| reach(state, &mut waiting)).ok()?.then_some(())?;
    while let Some(state) = waiting.pop() {
        if game.is_terminal(&state) {
            continue;
        }
        game.legal_actions(&state, &mut legal);
        for action in legal.drain(..) {
            let step = |dice: &mut AllRolls| after(game, &state, &action, dice);
            rolls.all(step, |next, _| reach(next, &mut waiting)).ok()?.then_some(())?;
        }
    }
    Some(seen)
}
