//! The findings that a game could intend. `leaks.rs` has the checks for leaked secrets.

use std::collections::HashMap;

use super::leaks::{self, Showdowns};
use super::trace::Trace;
use crate::analysis::AllRolls;
use crate::erased::AnyState;
use crate::{Game, Outcome, Status};

/// How many states `imagine` may be asked for in one game.
const MAX_GUESSES: usize = 4000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Warning {
    ViewLeak,
    ActionLeak,
    RollLeak,
    PublicLeak,
    ImagineGap,
    ShareSum,
}

impl Warning {
    pub(super) const ALL: [Self; 6] = [
        Self::ViewLeak,
        Self::ActionLeak,
        Self::RollLeak,
        Self::PublicLeak,
        Self::ImagineGap,
        Self::ShareSum,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::ViewLeak => "view-leak",
            Self::ActionLeak => "action-leak",
            Self::RollLeak => "roll-leak",
            Self::PublicLeak => "public-leak",
            Self::ImagineGap => "imagine-gap",
            Self::ShareSum => "share-sum",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|warning| warning.name() == name)
    }

    /// Looks for this warning in a game, and describes what it finds.
    pub(super) fn find(self, trace: &Trace<'_>, memory: &mut Memory) -> Option<String> {
        match self {
            Self::ViewLeak => leaks::view_leak(trace, &mut memory.showdowns),
            Self::ActionLeak => leaks::action_leak(trace),
            Self::RollLeak => leaks::roll_leak(trace),
            Self::PublicLeak => leaks::public_leak(trace),
            Self::ImagineGap => imagine_gap(trace),
            Self::ShareSum => memory.share_sums.check(trace),
        }
    }
}

/// What the checks have learnt from earlier games.
#[derive(Default)]
pub(super) struct Memory {
    showdowns: Showdowns,
    share_sums: ShareSums,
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
        let listed = AllRolls::default().all(
            |dice| game.imagine(&view, dice),
            |guess, chance| {
                if guess.as_ref() == Some(real) || chance * (guesses_left as f64) < 1.0 {
                    return false;
                }
                guesses_left -= 1;
                guesses.extend(guess);
                true
            },
        );
        if listed == Ok(true) && !guesses.iter().any(|guess| is_like(event, guess)) {
            return Some(format!(
                "from the view of seat {}, `imagine` can never give the true state, so search ignores it.\n  The view: {view:?}\n  The true state: {real:?}\n  The first of {} guesses: {:?}",
                mover + 1,
                guesses.len(),
                guesses.first()?
            ));
        }
    }
    None
}

/// The first outcome that was seen with each set of options.
#[derive(Default)]
struct ShareSums(HashMap<String, Outcome>);

impl ShareSums {
    fn check(&mut self, trace: &Trace<'_>) -> Option<String> {
        // A lone player's share is simply its result.
        let (Status::Over(outcome), 2..) = (trace.game.status(trace.states.last()?), trace.game.seats())
        else {
            return None;
        };
        let sum = |outcome: &Outcome| outcome.shares().iter().sum::<f64>();
        let first = self.0.entry(trace.game.to_string()).or_insert_with(|| outcome.clone());
        ((sum(first) - sum(&outcome)).abs() > 1e-6).then(|| {
            format!(
                "this game ends with the shares {:?}, and another with {:?}, which have another sum. For a draw use `Outcome::draw`: without winners everybody loses, and best play avoids that",
                outcome.shares(),
                first.shares()
            )
        })
    }
}
