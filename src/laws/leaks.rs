//! Leaks through what a seat is shown. `told.rs` has those through its events.
//!
//! Each check takes a step again with another action or roll, and sees who can tell. Each returns
//! a description of the first leak in a game.

use std::collections::HashMap;

use super::channels;
use super::position::legal_actions;
use super::trace::Trace;
use crate::erased::{AnyAction, AnyState};
use crate::{Game, Seat};

/// How many other actions are tried in place of one.
pub(super) const MAX_ALTERNATIVES: usize = 3;
/// How many of an earlier secret move's other actions are tried, to see whether a step reveals it.
const MAX_EARLIER_ALTERNATIVES: usize = 64;
/// How many random games are searched for a step that reveals a secret move.
const SAMPLE_GAMES: u64 = 32;

/// `sees` hides an action from a seat, which can tell all the same.
pub(super) fn view_leak(trace: &Trace<'_>, showdowns: &mut Showdowns) -> Option<String> {
    // The end of the game may show anything.
    let is_running = |state: &AnyState| !trace.game.is_terminal(state);
    for event in (1..=trace.last_event()).filter(|&event| is_running(&trace.states[event])) {
        let (real, action) = (&trace.states[event], trace.action(event).1);
        for seat in onlookers(trace, event).filter(|&seat| !is_told(trace, event, action, seat)) {
            for (other, varied) in alternatives(trace, event, MAX_ALTERNATIVES) {
                if !is_told(trace, event, &other, seat)
                    && is_running(&varied)
                    && let Some(channel) = trace.channel(real, &varied, seat)
                    && !showdowns.ends_round(trace, event)
                {
                    let [(channel, real), (_, varied)] =
                        [real, &varied].map(|state| channel.read(trace.game, state, seat));
                    return Some(format!(
                        "`sees` hides move {event} from seat {}, but its {channel} can tell `{action}` from `{other}`.\n  After `{action}`: {real}\n  After `{other}`: {varied}",
                        seat + 1
                    ));
                }
            }
        }
    }
    None
}

/// For each set of options and seat, whether that seat's secret actions can reveal earlier ones.
#[derive(Default)]
pub(super) struct Showdowns(HashMap<(String, Seat), bool>);

impl Showdowns {
    /// Whether a secret action is the last of some simultaneous moves, and so may be revealed at once.
    ///
    /// It is if another seat's secret action is still hidden, and this seat's actions can reveal such
    /// a one. They need not in every round, as when the highest card wins whatever the other was.
    fn ends_round(&mut self, trace: &Trace<'_>, event: usize) -> bool {
        let (game, mover) = (trace.game, trace.action(event).0);
        // A forced move has no alternative to try, and is taken to belong to the round.
        let is_forced = |earlier: usize| legal_actions(game, &trace.states[earlier - 1]).len() == 1;
        if earlier_secrets(trace, event).any(is_forced) {
            return true;
        }
        let in_any_event = |trace: &Trace<'_>| {
            (1..=trace.last_event()).any(|event| trace.action(event).0 == mover && is_showdown(trace, event))
        };
        let in_samples =
            || (0..SAMPLE_GAMES).any(|seed| Trace::of_random_game(game, seed, in_any_event) == Some(true));
        hidden_variations(trace, event).next().is_some()
            && (is_showdown(trace, event)
                || *self.0.entry((game.to_string(), mover)).or_insert_with(in_samples))
    }
}

/// Whether an event reveals an earlier secret action, without ending the game.
fn is_showdown(trace: &Trace<'_>, event: usize) -> bool {
    let (real, action) = (&trace.states[event], trace.action(event).1);
    let is_revealed = |(earlier, before): (usize, AnyState)| {
        // A step that asks for other dice has also shown a difference.
        let varied = trace.rerun(Some((&before, action)), trace.history.rolls(event));
        varied.is_none_or(|varied| onlookers(trace, earlier).any(|seat| trace.can_tell(real, &varied, seat)))
    };
    !trace.game.is_terminal(real) && hidden_variations(trace, event).any(is_revealed)
}

/// The recent events whose actions the mover of `event` was not told.
fn earlier_secrets(trace: &Trace<'_>, event: usize) -> impl Iterator<Item = usize> {
    let mover = trace.action(event).0;
    (event.saturating_sub(round_length(trace)).max(1)..event).filter(move |&earlier| {
        let (seat, action) = trace.action(earlier);
        seat != mover && !is_told(trace, earlier, action, mover)
    })
}

/// Each earlier secret event, with a state before `event` that another action there gives and that
/// nobody else can yet tell from the real one.
fn hidden_variations(trace: &Trace<'_>, event: usize) -> impl Iterator<Item = (usize, AnyState)> {
    earlier_secrets(trace, event).flat_map(move |earlier| {
        let is_hidden = move |(at, state): &(usize, AnyState)| {
            !onlookers(trace, earlier).any(|seat| trace.can_tell(&trace.states[*at], state, seat))
        };
        alternatives(trace, earlier, MAX_EARLIER_ALTERNATIVES).filter_map(move |(_, varied)| {
            let (_, before) = trace.follow(earlier, varied).take_while(is_hidden).nth(event - 1 - earlier)?;
            Some((earlier, before))
        })
    })
}

/// A remark or a scene's open part, which everybody gets, depends on the view that it is made from.
pub(super) fn public_leak(trace: &Trace<'_>) -> Option<String> {
    let game = trace.game;
    let others = game.seats().checked_sub(1).filter(|&others| others > 0 && !game.meta().is_solvable)?;
    for (event, state) in trace.states.iter().enumerate().filter(|(_, state)| !game.is_terminal(state)) {
        // Comparing every seat in every position would be slow, so the others take turns.
        let seats = [0, 1 + event % others];
        let remarks =
            seats.map(|seat| channels::remark(seat, game, &trace.states[event.checked_sub(1)?], state));
        let scenes = seats.map(|seat| {
            game.scene(&game.view(state, seat)).and_then(|[open, _]| Some(open.ok()?.to_string()))
        });
        for (channel, [first, second]) in [("remark", remarks), ("scene's open part", scenes)] {
            if first != second {
                let [first, second] = [first, second].map(Option::unwrap_or_default);
                return Some(format!(
                    "everybody gets the {channel}, but it depends on whose view it is made from.\n  From seat 1: {first}\n  From seat {}: {second}",
                    seats[1] + 1
                ));
            }
        }
    }
    None
}

/// The most steps that a round of simultaneous moves is taken to have.
pub(super) fn round_length(trace: &Trace<'_>) -> usize {
    2 * trace.game.seats()
}

/// Every seat but the one that moved in `event`.
pub(super) fn onlookers(trace: &Trace<'_>, event: usize) -> impl Iterator<Item = Seat> {
    let mover = trace.action(event).0;
    (0..trace.game.seats()).filter(move |&seat| seat != mover)
}

pub(super) fn is_told(trace: &Trace<'_>, event: usize, action: &AnyAction, seat: Seat) -> bool {
    trace.game.sees(&trace.states[event - 1], action, seat)
}

/// Up to `max` other legal actions, spread over the list, with the states that they would have given.
pub(super) fn alternatives(
    trace: &Trace<'_>,
    event: usize,
    max: usize,
) -> impl Iterator<Item = (AnyAction, AnyState)> {
    let mut others = legal_actions(trace.game, &trace.states[event - 1]);
    others.retain(|other| other != trace.action(event).1);
    let stride = others.len().div_ceil(max).max(1);
    let with_state = move |other: AnyAction| Some((other.clone(), trace.with_action(event, &other)?));
    others.into_iter().step_by(stride).filter_map(with_state)
}
