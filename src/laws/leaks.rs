//! Leaks that are found by comparing what a seat's events tell it with what its view shows.
//!
//! Each check takes a step again with another action or roll, and sees who can tell. Each returns
//! a description of the first leak in a game.

use std::collections::HashMap;

use super::channels;
use super::position::legal_actions;
use super::trace::{Difference, Trace};
use crate::dice::Seeded;
use crate::erased::{AnyAction, AnyState};
use crate::{Game, Seat};

/// How many other actions are tried in place of one, and how many of one step's rolls are varied.
const MAX_ALTERNATIVES: usize = 3;
const MAX_VARIED_ROLLS: usize = 8;
/// How many of an earlier secret move's other actions are tried, to see whether a step reveals it.
const MAX_EARLIER_ALTERNATIVES: usize = 64;
/// How many random games are searched for a step that reveals a secret move.
const SAMPLE_GAMES: u64 = 32;
/// How often a stated secret is changed, to see whether that can give the result of another action.
const SECRET_SAMPLES: usize = 8;
/// For how many steps a varied action or roll is followed.
const MAX_DELAY: usize = 200;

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
                    && let Some(Difference { channel, real, varied }) = trace.difference(real, &varied, seat)
                    && !showdowns.ends_round(trace, event)
                {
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

/// A seat is told an action that is a stated secret, or that its view hides until after it has moved.
pub(super) fn action_leak(trace: &Trace<'_>) -> Option<String> {
    // Once a view has left out an action that is no secret, what it leaves out later proves nothing.
    let mut first_forgotten = usize::MAX;
    for event in 1..=trace.last_event() {
        let (real, action) = (&trace.states[event], trace.action(event).1);
        let variations = alternatives(trace, event, MAX_ALTERNATIVES);
        for (other, varied) in variations.filter(|(_, varied)| varied != real) {
            for seat in onlookers(trace, event) {
                if !is_told(trace, event, action, seat) || trace.can_tell(real, &varied, seat) {
                    continue;
                }
                let reason = if let Some(secret) = stated_secret(trace, event, &varied, seat) {
                    format!("`{action}` or `{other}` is part of `{secret}`")
                } else if event > first_forgotten {
                    continue;
                } else if let Some(later) = unsealed_at(trace, event, &varied, seat) {
                    if !moves_between(trace, seat, event, later) {
                        continue;
                    }
                    format!("its view does not tell `{action}` from `{other}` until move {later}")
                } else {
                    first_forgotten = event;
                    continue;
                };
                return Some(format!(
                    "seat {} is told move {event}, but {reason}. If the move is a secret, have `sees` return false.\n  After `{action}`: {real:?}\n  After `{other}`: {varied:?}",
                    seat + 1
                ));
            }
        }
    }
    None
}

/// The stated secret, if any, whose function can change the state after `event` into `varied`.
fn stated_secret(trace: &Trace<'_>, event: usize, varied: &AnyState, seat: Seat) -> Option<String> {
    let (game, real, dice) = (trace.game, &trace.states[event], &mut Seeded::new(event as u64));
    let mut gives_varied = |secret| {
        let mut changed = real.clone();
        game.change_secret(secret, &mut changed, seat, dice);
        changed == *varied
    };
    let mut secrets = game.meta().laws.secrets.iter().enumerate().filter(|_| !game.is_terminal(real));
    Some(secrets.find(|&(secret, _)| (0..SECRET_SAMPLES).any(|_| gives_varied(secret)))?.1.clone())
}

/// The event at which a variation comes to light for `seat`, as a sealed action would.
///
/// After one round only the view counts, since an open action that a view leaves out may still decide the game.
fn unsealed_at(trace: &Trace<'_>, event: usize, varied: &AnyState, seat: Seat) -> Option<usize> {
    let later = trace.revealed_at(event, varied.clone(), seat, MAX_DELAY)?;
    let (_, state) = trace.follow(event, varied.clone()).nth(later - event)?;
    let channel = trace.difference(&trace.states[later], &state, seat)?.channel;
    (later - event <= round_length(trace) || channel == "view").then_some(later)
}

/// A seat is told a roll that its view hides until after it has moved, as if it were drawn face down.
pub(super) fn roll_leak(trace: &Trace<'_>) -> Option<String> {
    for event in 0..=trace.last_event() {
        let (real, rolls) = (&trace.states[event], trace.history.rolls(event));
        let can_vary = |&index: &usize| rolls[index].open && rolls[index].range[0] < rolls[index].range[1];
        for index in (0..rolls.len()).filter(can_vary).take(MAX_VARIED_ROLLS) {
            let (mut changed, [low, high], value) = (rolls.to_vec(), rolls[index].range, rolls[index].value);
            let other = if value == high { low } else { value + 1 };
            changed[index].value = other;
            let Some(varied) = trace.with_rolls(event, &changed) else { continue };
            for seat in 0..trace.game.seats() {
                if let Some(later) = trace.revealed_at(event, varied.clone(), seat, MAX_DELAY)
                    && moves_between(trace, seat, event, later)
                {
                    let when = if event == 0 { "the set-up".to_owned() } else { format!("move {event}") };
                    return Some(format!(
                        "seat {} is told a roll of {value} in {when}, but its view does not tell that from {other} until move {later}. If the roll is a secret, use `draw`.\n  After {value}: {real:?}\n  After {other}: {varied:?}",
                        seat + 1
                    ));
                }
            }
        }
    }
    None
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
fn round_length(trace: &Trace<'_>) -> usize {
    2 * trace.game.seats()
}

/// Every seat but the one that moved in `event`.
fn onlookers(trace: &Trace<'_>, event: usize) -> impl Iterator<Item = Seat> {
    let mover = trace.action(event).0;
    (0..trace.game.seats()).filter(move |&seat| seat != mover)
}

fn is_told(trace: &Trace<'_>, event: usize, action: &AnyAction, seat: Seat) -> bool {
    trace.game.sees(&trace.states[event - 1], action, seat)
}

/// Whether `seat` chose an action after `event`, and no later than `later`.
fn moves_between(trace: &Trace<'_>, seat: Seat, event: usize, later: usize) -> bool {
    (event + 1..=later).any(|event| trace.action(event).0 == seat)
}

/// Up to `max` other legal actions, spread over the list, with the states that they would have given.
fn alternatives(trace: &Trace<'_>, event: usize, max: usize) -> impl Iterator<Item = (AnyAction, AnyState)> {
    let mut others = legal_actions(trace.game, &trace.states[event - 1]);
    others.retain(|other| other != trace.action(event).1);
    let stride = others.len().div_ceil(max).max(1);
    let with_state = move |other: AnyAction| Some((other.clone(), trace.with_action(event, &other)?));
    others.into_iter().step_by(stride).filter_map(with_state)
}
