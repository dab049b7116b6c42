//! The range of a small game's scores, from a list of all its endings.

use rustc_hash::FxHashSet;

use crate::analysis::AllRolls;
use crate::{Game, Status};

/// The most steps that are followed. They take a few hundredths of a second.
const MAX_STEPS: usize = 200_000;

/// The lowest payoff and the highest, unless the game is too large to list.
pub(super) fn listed<G: Game>(game: &G) -> Option<[f64; 2]> {
    let (mut seen, mut steps, mut range) = (FxHashSet::default(), 0, [f64::MAX, f64::MIN]);
    let (mut rolls, mut legal, mut waiting) = (AllRolls::default(), Vec::new(), Vec::new());
    let mut reach = |state: G::State, waiting: &mut Vec<G::State>| {
        if seen.insert(state.clone()) {
            waiting.push(state);
        }
        steps += 1;
        steps < MAX_STEPS
    };
    rolls.all(|dice| game.initial_state(dice), |state, _| reach(state, &mut waiting)).ok()?.then_some(())?;
    while let Some(state) = waiting.pop() {
        if let Status::Over(outcome) = game.status(&state) {
            range = outcome.payoffs().iter().fold(range, |range, &payoff| widen(range, [payoff; 2]));
            continue;
        }
        game.legal_actions(&state, &mut legal);
        for action in legal.drain(..) {
            let step = |dice: &mut AllRolls| {
                let mut next = state.clone();
                game.apply(&mut next, action.clone(), dice);
                next
            };
            rolls.all(step, |next, _| reach(next, &mut waiting)).ok()?.then_some(())?;
        }
    }
    Some(range)
}

/// The smallest range that holds both.
pub(super) fn widen(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
