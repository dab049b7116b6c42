//! The warnings that `imagine` leaves out the true state, or gives one that cannot occur.

use std::collections::HashMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::case::Capped;
use super::position::legal_actions;
use super::trace::Trace;
use crate::analysis::AllRolls;
use crate::analysis::listing::reachable::reachable;
use crate::dice::Seeded;
use crate::erased::{AnyGame, AnyState, AnyView};
use crate::samples::random_action;
use crate::{Game, Status, panics};

/// How many states `imagine` may be asked for in one game.
const MAX_GUESSES: usize = 2000;
/// How many steps one run may spend on listing positions, with all its sets of options together.
const MAX_LISTED_STEPS: usize = 400_000;
/// How many random games show whether two states are alike, and how many actions each has at most.
const PLAYOUTS: u64 = 8;
const PLAYOUT_STEPS: usize = 100;

/// Tries every roll of `imagine`, in the positions where there are few enough.
///
/// A guess counts as true if no seat can tell it from the real state in the rest of the game, so
/// `imagine` need not restore what nothing depends on.
pub(super) fn gap(trace: &Trace<'_>) -> Option<String> {
    let (game, mut guesses_left) = (trace.game, MAX_GUESSES);
    for (event, real) in trace.states.iter().enumerate().filter(|_| game.meta().is_searchable) {
        let Status::ToMove(mover) = game.status(real) else { break };
        let (view, mut guesses) = (game.view(real, mover), Vec::new());
        // The listing stops early at the true state, or as soon as it is seen to be too long.
        let keep = |guess: Option<AnyState>, chance: f64| {
            if guess.as_ref() == Some(real) || chance * (guesses_left as f64) < 1.0 {
                return false;
            }
            guesses_left -= 1;
            guesses.extend(guess);
            true
        };
        let listed = AllRolls::default().all(|dice| game.imagine(&view, dice), keep);
        if listed == Ok(true) && !guesses.iter().any(|guess| !trace.ever_shows(event, guess)) {
            let (seat, count, first) = (mover + 1, guesses.len(), guesses.first()?);
            return Some(format!(
                "from the view of seat {seat}, `imagine` can never give the true state, so search ignores it.\n  The view: {view:?}\n  The true state: {real:?}\n  The first of {count} guesses: {first:?}"
            ));
        }
    }
    None
}

/// For each set of options, the positions that can occur, if there are few enough.
#[derive(Default)]
pub(super) struct Listings {
    by_options: HashMap<String, Option<Listing>>,
    steps_spent: usize,
}

struct Listing {
    states: FxHashSet<AnyState>,
    /// The same, by the views of all the seats. It is filled when a guess is first found missing.
    by_views: FxHashMap<Vec<AnyView>, Vec<AnyState>>,
}

impl Listings {
    fn of(&mut self, game: &AnyGame) -> Option<&mut Listing> {
        let list = || {
            // One deal that is rarer than this shows that there are too many.
            let mut chance = 1.0;
            let _ = AllRolls::default().all(
                |dice| game.initial_state(dice),
                |_, first| {
                    chance = first;
                    false
                },
            );
            let mut steps_left = MAX_LISTED_STEPS - self.steps_spent;
            if chance * (steps_left as f64) < 1.0 {
                return None;
            }
            let states = panics::catch(|| reachable(game, &mut steps_left));
            self.steps_spent = MAX_LISTED_STEPS - steps_left;
            Some(Listing { states: states.ok()??, by_views: FxHashMap::default() })
        };
        self.by_options.entry(game.to_string()).or_insert_with(list).as_mut()
    }
}

impl Listing {
    /// Whether some position that can occur plays just as `guess` does. `imagine` need not restore what nothing depends on.
    fn has(&mut self, trace: &Trace<'_>, guess: &AnyState) -> bool {
        let views = |state| Vec::from_iter((0..trace.game.seats()).map(|seat| trace.game.view(state, seat)));
        if self.states.contains(guess) {
            return true;
        }
        if self.by_views.is_empty() {
            self.states
                .iter()
                .for_each(|state| self.by_views.entry(views(state)).or_default().push(state.clone()));
        }
        let plays_alike = |twin: &AnyState| (0..PLAYOUTS).all(|seed| play_alike(trace, [twin, guess], seed));
        panics::catch(|| self.by_views.get(&views(guess)).is_some_and(|twins| twins.iter().any(plays_alike)))
            == Ok(true)
    }
}

/// Whether no seat can tell two states apart, in one random game from both.
fn play_alike(trace: &Trace<'_>, states: [&AnyState; 2], seed: u64) -> bool {
    let (game, mut states, picks) = (trace.game, states.map(AnyState::clone), &mut Seeded::new(seed));
    for step in 1..=PLAYOUT_STEPS as u64 {
        if (0..game.seats()).any(|seat| trace.can_tell(&states[0], &states[1], seat)) {
            return false;
        }
        if states[0] == states[1] || game.is_terminal(&states[0]) {
            break;
        }
        let action = random_action(&legal_actions(game, &states[0]), picks);
        for state in &mut states {
            game.apply(state, action.clone(), &mut Capped::new(Seeded::stream(seed, step)));
        }
    }
    true
}

/// Looks for a guess that is not among the game's positions, if those can be listed.
pub(super) fn impossible(trace: &Trace<'_>, listings: &mut Listings) -> Option<String> {
    let game = Some(trace.game).filter(|game| game.meta().is_searchable && !game.meta().is_solvable)?;
    let listing = listings.of(game)?;
    for real in trace.states {
        let Status::ToMove(mover) = game.status(real) else { break };
        let (view, dice) = (game.view(real, mover), &mut Seeded::new(0));
        let mut guesses = (0..8).filter_map(|_| game.imagine(&view, dice));
        if let Some(guess) = guesses.find(|guess| !listing.has(trace, guess)) {
            return Some(format!(
                "from the view of seat {}, `imagine` gives a state that no game can reach, so search plans for what cannot be.\n  The view: {view:?}\n  The true state: {real:?}\n  The guess: {guess:?}",
                mover + 1
            ));
        }
    }
    None
}
