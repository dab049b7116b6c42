//! The findings that a game could intend. `leaks.rs` has the checks for leaked secrets.

use std::collections::HashMap;

use super::leaks::{self, Showdowns};
use super::trace::Trace;
use crate::analysis::AllRolls;
use crate::erased::AnyState;
use crate::{Game, Outcome, Status};

/// How many states `imagine` may be asked for in one game.
const MAX_GUESSES: usize = 4000;

#[derive(Clone, Copy)]
pub(super) struct Warning {
    pub(super) name: &'static str,
    /// Looks for this warning in a game, and describes what it finds.
    pub(super) find: fn(&Trace<'_>, &mut Memory) -> Option<String>,
}

impl Warning {
    pub(super) const ALL: [Self; 6] = [
        Self { name: "view-leak", find: |trace, memory| leaks::view_leak(trace, &mut memory.showdowns) },
        Self { name: "action-leak", find: |trace, _| leaks::action_leak(trace) },
        Self { name: "roll-leak", find: |trace, _| leaks::roll_leak(trace) },
        Self { name: "public-leak", find: |trace, _| leaks::public_leak(trace) },
        Self { name: "imagine-gap", find: |trace, _| imagine_gap(trace) },
        Self { name: "share-sum", find: share_sum },
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|warning| warning.name == name)
    }
}

/// What the checks have learnt from earlier games.
#[derive(Default)]
pub(super) struct Memory {
    showdowns: Showdowns,
    /// The first outcome that was seen with each set of options.
    endings: HashMap<String, Outcome>,
}

/// Tries every roll of `imagine`, in the positions where there are few enough.
///
/// A guess counts as true if no seat can tell it from the real state in the rest of the game, so
/// `imagine` need not restore what nothing depends on.
fn imagine_gap(trace: &Trace<'_>) -> Option<String> {
    let (game, mut guesses_left) = (trace.game, MAX_GUESSES);
    let is_like = |event: usize, guess: &AnyState| {
        let can_tell = |event: usize, state: &AnyState| {
            (0..game.seats()).any(|seat| trace.can_tell(&trace.states[event], state, seat))
        };
        !trace.follow(event, guess.clone()).any(|(event, state)| can_tell(event, &state))
    };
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
        if listed == Ok(true) && !guesses.iter().any(|guess| is_like(event, guess)) {
            let (seat, count, first) = (mover + 1, guesses.len(), guesses.first()?);
            return Some(format!(
                "from the view of seat {seat}, `imagine` can never give the true state, so search ignores it.\n  The view: {view:?}\n  The true state: {real:?}\n  The first of {count} guesses: {first:?}"
            ));
        }
    }
    None
}

fn share_sum(trace: &Trace<'_>, memory: &mut Memory) -> Option<String> {
    // A lone player's share is simply its result.
    let game = Some(trace.game).filter(|game| game.seats() > 1)?;
    let Status::Over(outcome) = game.status(trace.states.last()?) else { return None };
    let first = memory.endings.entry(game.to_string()).or_insert_with(|| outcome.clone());
    let (this, other) = (outcome.shares(), first.shares());
    ((this.iter().sum::<f64>() - other.iter().sum::<f64>()).abs() > 1e-6).then(|| {
    format!(
        "this game ends with the shares {this:?}, and another with {other:?}, which have another sum. For a draw use `Outcome::draw`: without winners everybody loses, and best play avoids that"
    )
})
}
