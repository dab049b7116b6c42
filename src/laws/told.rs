//! Leaks through a seat's events: it is told an action or a roll that should have been a secret.
//!
//! An open step may also *move* secrets, as when two players trade hands. Its view then hides the result from a seat
//! although the step is no secret, so each check rules that out before it reports.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::breach::Breach;
use super::leaks::{MAX_ALTERNATIVES, alternatives, is_told, onlookers, round_length};
use super::trace::{Channel, Trace};
use crate::dice::{Roll, Seeded};
use crate::erased::{AnyAction, AnyState};
use crate::{Dice, Game, Seat};

/// How many of one step's rolls are varied.
const MAX_VARIED_ROLLS: usize = 8;
/// How often a stated secret is changed, to see whether that can give the result of another step.
const SECRET_SAMPLES: usize = 8;
/// How often a secret is changed before a step, to see what the step does with it.
const ODDS_SAMPLES: usize = 256;
/// How many of those changes must allow the real game's actions, to show that a secret plays no part in what is revealed.
const MIN_OTHER_GAMES: usize = 12;
/// For how many rolls of one game that is worked out.
const MAX_SUSPECT_ROLLS: usize = 4;
/// For how many steps a varied action or roll is followed.
const MAX_DELAY: usize = 200;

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
                let is_part_of = |&secret: &usize| {
                    // A secret can change both ways, while a function that wipes out some record cannot bring it back.
                    changes(trace, secret, real, seat).take(SECRET_SAMPLES).any(|changed| changed == varied)
                        && changes(trace, secret, &varied, seat)
                            .take(ODDS_SAMPLES)
                            .any(|changed| changed == *real)
                        && decides(trace, event, (&other, trace.history.rolls(event)), secret, seat)
                };
                let reason = if let Some(secret) = secrets(trace, event).find(is_part_of) {
                    format!("`{action}` or `{other}` is part of `{}`", trace.game.meta().laws.secrets[secret])
                } else if event > first_forgotten {
                    continue;
                } else if let Some(later) = unsealed_at(trace, event, &varied, seat) {
                    if !moves_between(trace, seat, event, later)
                        || may_show_older_secret(
                            trace,
                            event..=later,
                            (&other, trace.history.rolls(event)),
                            seat,
                        )
                    {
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

/// The event at which a variation comes to light for `seat`, as a sealed action would.
///
/// After one round only the view counts, since an open action that a view leaves out may still decide the game.
fn unsealed_at(trace: &Trace<'_>, event: usize, varied: &AnyState, seat: Seat) -> Option<usize> {
    let later = trace.revealed_at(event, varied.clone(), seat, MAX_DELAY)?;
    let (_, state) = trace.follow(event, varied.clone()).nth(later - event)?;
    let channel = trace.channel(&trace.states[later], &state, seat)?;
    (later - event <= round_length(trace) || channel == Channel::View).then_some(later)
}

/// An action with its rolls.
type Step<'a> = (&'a AnyAction, &'a [Roll]);

/// Whether the last of some events may show `seat` a secret from before the first, either in the real game or with the
/// `other` step as that first. What comes to light may then be a card that the step moved, and not the step.
///
/// The events are taken again with other secrets: the stated ones if there are any, and otherwise other face-down draws.
fn may_show_older_secret(
    trace: &Trace<'_>,
    events: RangeInclusive<usize>,
    other: Step<'_>,
    seat: Seat,
) -> bool {
    let ((first, last), dice) = (events.into_inner(), &mut Seeded::new(0));
    let real = |event| (trace.action(event).1, trace.history.rolls(event));
    let (start, secrets) = (&trace.states[first - 1], Vec::from_iter(secrets(trace, first - 1)));
    let mut others: Vec<_> = match secrets[..] {
        [] => (0..4 * ODDS_SAMPLES).filter_map(|_| redrawn(trace, first - 1, dice)).collect(),
        _ => Vec::from_iter(secrets.iter().cycle().take(ODDS_SAMPLES).map(|&secret| {
            let mut changed = start.clone();
            trace.game.change_secret(secret, &mut changed, seat, dice);
            changed
        })),
    };
    others.retain(|other| other != start);
    let may_show = |step| {
        // The states on either side of the last event.
        let around = |state: &AnyState| {
            (first..=last).try_fold([state.clone(), state.clone()], |[_, before], event| {
                let (action, rolls) = if event == first { step } else { real(event) };
                trace.retake(event, &before, action, rolls).map(|after| [before, after])
            })
        };
        let Some([before, after]) = around(start) else { return false };
        let alike =
            others.iter().filter_map(around).filter(|[other, _]| !trace.can_tell(&before, other, seat));
        let shown = Vec::from_iter(alike.map(|[_, other]| trace.can_tell(&after, &other, seat)));
        shown.contains(&true) || shown.len() < MIN_OTHER_GAMES
    };
    !others.is_empty() && [real(first), other].into_iter().any(may_show)
}

/// The state after `event` if one face-down draw had been another, unless the same actions could then not be taken.
fn redrawn(trace: &Trace<'_>, event: usize, dice: &mut Seeded) -> Option<AnyState> {
    let mut rolls = Vec::from_iter((0..=event).map(|event| trace.history.rolls(event).to_vec()));
    let mut draws = Vec::from_iter(rolls.iter_mut().flatten().filter(|roll| !roll.open));
    let changed = dice.draw(u32::try_from(draws.len()).ok().filter(|&count| count > 0)?) as usize;
    let (draw, later) = draws[changed..].split_first_mut()?;
    let old = std::mem::replace(&mut draw.value, dice.draw(draw.range[1] + 1));
    // Taking another card out of a pile shifts the places of some of the rest.
    let shift = old.cmp(&draw.value).reverse() as i32;
    later
        .iter_mut()
        .for_each(|draw| draw.value = draw.value.saturating_add_signed(shift * dice.draw(2) as i32));
    (1..=event).try_fold(trace.with_rolls(0, &rolls[0])?, |state, next| {
        trace.retake(next, &state, trace.action(next).1, &rolls[next])
    })
}

/// An event with another value for one of its open rolls.
struct OtherRoll {
    event: usize,
    /// The real value, and the other.
    values: [u32; 2],
    rolls: Vec<Roll>,
    varied: AnyState,
}

impl OtherRoll {
    fn all<'a>(trace: &'a Trace<'_>, event: usize) -> impl Iterator<Item = Self> + 'a {
        let real = trace.history.rolls(event);
        let can_vary = move |&index: &usize| real[index].open && real[index].range[0] < real[index].range[1];
        (0..real.len()).filter(can_vary).take(MAX_VARIED_ROLLS).filter_map(move |index| {
            let (Roll { value, range: [low, high], .. }, mut rolls) = (real[index], real.to_vec());
            rolls[index].value = if value == high { low } else { value + 1 };
            let (values, varied) = ([value, rolls[index].value], trace.with_rolls(event, &rolls)?);
            Some(Self { event, values, rolls, varied })
        })
    }

    /// The other step, unless the event is the set-up.
    fn step<'a>(&'a self, trace: &Trace<'a>) -> Step<'a> {
        (trace.action(self.event).1, &self.rolls)
    }

    fn report(&self, trace: &Trace<'_>, seat: Seat, problem: &str) -> String {
        let Self { event, values: [value, other], varied, .. } = self;
        let when = if *event == 0 { "the set-up".to_owned() } else { format!("move {event}") };
        format!(
            "seat {} is told a roll of {value} in {when}, but {problem}.\n  After {value}: {:?}\n  After {other}: {varied:?}",
            seat + 1,
            trace.states[*event]
        )
    }
}

/// A seat is told a roll that its view hides until after it has moved, as if it were drawn face down.
pub(super) fn roll_leak(trace: &Trace<'_>) -> Option<String> {
    for roll in (0..=trace.last_event()).flat_map(|event| OtherRoll::all(trace, event)) {
        for seat in 0..trace.game.seats() {
            if let Some(later) = trace.revealed_at(roll.event, roll.varied.clone(), seat, MAX_DELAY)
                && moves_between(trace, seat, roll.event, later)
                && (roll.event == 0
                    || !may_show_older_secret(trace, roll.event..=later, roll.step(trace), seat))
            {
                let hidden =
                    format!("its view does not tell that from {} until move {later}", roll.values[1]);
                return Some(roll.report(
                    trace,
                    seat,
                    &format!("{hidden}. If the roll is a secret, use `draw`"),
                ));
            }
        }
    }
    None
}

/// The law that no open roll decides a stated secret.
pub(super) fn check_rolls(trace: &Trace<'_>) -> Result<(), Breach> {
    // A late step comes first, since it has few secrets, and so a sample shows their odds.
    let events = [0].into_iter().chain((1..=trace.last_event()).rev());
    let mut suspects_left = MAX_SUSPECT_ROLLS;
    for event in events.filter(|&event| secrets(trace, event).next().is_some()) {
        let real = &trace.states[event];
        for roll in OtherRoll::all(trace, event).filter(|roll| roll.varied != *real) {
            for seat in (0..trace.game.seats()).filter(|&seat| !trace.can_tell(real, &roll.varied, seat)) {
                // Two states differ only in a secret if changing it can make them the same.
                let covers = |&secret: &usize| {
                    let [ours, theirs] = [real, &roll.varied].map(|state| {
                        changes(trace, secret, state, seat).take(SECRET_SAMPLES).chain([state.clone()])
                    });
                    !FxHashSet::from_iter(ours).is_disjoint(&theirs.collect())
                };
                let Some(secret) =
                    secrets(trace, event).find(covers).filter(|_| trace.ever_shows(event, &roll.varied))
                else {
                    continue;
                };
                if event == 0 || decides(trace, event, roll.step(trace), secret, seat) {
                    let name = &trace.game.meta().laws.secrets[secret];
                    let problem = format!(
                        "that roll is part of `{name}`. Everybody is told what `roll` and `weighted` give, so use `draw`, `draw_weighted` or a `Pile`"
                    );
                    return Err(Breach { law: "secret", detail: roll.report(trace, seat, &problem) });
                }
                suspects_left -= 1;
                if suspects_left == 0 {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

/// The indices of the stated secrets that hold after an event. A finished game may show them all.
fn secrets(trace: &Trace<'_>, event: usize) -> impl Iterator<Item = usize> {
    let count = trace.game.meta().laws.secrets.len();
    0..if count == 0 || trace.game.is_terminal(&trace.states[event]) { 0 } else { count }
}

/// Endless changes of a secret. Every state gets the same dice, so two states that are dealt afresh become equal.
fn changes(trace: &Trace<'_>, secret: usize, state: &AnyState, seat: Seat) -> impl Iterator<Item = AnyState> {
    (0..).map(move |sample| {
        let mut changed = state.clone();
        trace.game.change_secret(
            secret,
            &mut changed,
            seat,
            &mut Seeded::stream(trace.last_event() as u64, sample),
        );
        changed
    })
}

/// Whether the step of `event` and another one give a secret different odds. If they only move it, they give it the same.
///
/// Both are taken from many changes of the secret. Equal odds would make their results match each other as often as
/// they match among themselves. With too few matches to tell, the answer is no.
fn decides(trace: &Trace<'_>, event: usize, other: Step<'_>, secret: usize, seat: Seat) -> bool {
    let (steps, dice) = ([(trace.action(event).1, trace.history.rolls(event)), other], &mut Seeded::new(0));
    let (mut counts, mut totals) = (FxHashMap::<AnyState, [f64; 2]>::default(), [0.0; 2]);
    for _ in 0..ODDS_SAMPLES {
        let mut before = trace.states[event - 1].clone();
        trace.game.change_secret(secret, &mut before, seat, dice);
        for (which, (action, rolls)) in steps.into_iter().enumerate() {
            if let Some(after) = trace.retake(event, &before, action, rolls) {
                counts.entry(after).or_default()[which] += 1.0;
                totals[which] += 1.0;
            }
        }
    }
    let within: f64 = counts.values().map(|[real, _]| real * (real - 1.0)).sum();
    let across: f64 = counts.values().map(|[real, other]| real * other).sum();
    within >= 128.0 && 4.0 * across * totals[0] < within * totals[1]
}

/// Whether `seat` chose an action after `event`, and no later than `later`.
fn moves_between(trace: &Trace<'_>, seat: Seat, event: usize, later: usize) -> bool {
    (event + 1..=later).any(|event| trace.action(event).0 == seat)
}
