//! Looking for a game that breaks a law, and then for the shortest.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;

use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use rustc_hash::FxHashSet;

use super::Failure;
use super::breach::{Breach, guard};
use super::case::{Case, Digits, MAX_ROLLS, Move};
use super::judge::Judge;
use super::position::Position;
use super::trial::Trial;

/// How many steps the breadth-first search may try, and how many falls of the dice for each action.
const MAX_STEPS: usize = 100_000;
const MAX_FALLS: u64 = 256;
/// How many steps may be checked in all the new games that are tried for a shorter failure.
const MAX_RETRIED_STEPS: u64 = 100_000;

/// Plays the suite's games, up to the first that breaks a law.
pub(super) fn find_failure(judge: &mut Judge<'_>) -> Option<(Case, Breach)> {
    let suite = judge.suite;
    search(judge, suite.games, suite.longest / 4..suite.longest + 1, None).or_else(|| judge.bad_guess.take())
}

/// Has proptest look for a case that breaks `law`, or any law, and shrink it.
fn search(judge: &mut Judge, cases: u32, lengths: Range<usize>, law: Option<&str>) -> Option<(Case, Breach)> {
    let (suite, longest) = (judge.suite, lengths.end - 1);
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(suite.seed),
        failure_persistence: None,
        // Most of a long case lies past its failure, and proptest would spend its time there.
        max_shrink_iters: if law.is_some() { 2000 } else { 0 },
        ..Config::default()
    };
    let state = RefCell::new((judge, None, 0));
    let result = TestRunner::new(config).run(&Case::strategy(suite.ranges(), lengths), |mut case| {
        let (judge, found, number) = &mut *state.borrow_mut();
        if law.is_some() && judge.steps_checked > MAX_RETRIED_STEPS {
            return Ok(());
        }
        // Once a case has failed, proptest sends simpler forms of it, which are steered as it was.
        *number += usize::from(found.is_none());
        judge.steer(&mut case, *number - 1, longest);
        match judge.try_case(&case) {
            Err(breach) if law.is_none_or(|law| law == breach.law) => {
                case.moves.truncate(played(judge));
                // A steered case can grow when proptest simplifies it.
                if found.as_ref().is_none_or(|(best, _): &(Case, _)| case.moves.len() <= best.moves.len()) {
                    *found = Some((case, breach));
                }
                Err(TestCaseError::fail("a law is broken"))
            }
            _ => Ok(()),
        }
    });
    state.into_inner().1.filter(|_| matches!(result, Err(TestError::Fail(..))))
}

fn played(judge: &Judge<'_>) -> usize {
    judge.trial.as_ref().map_or(0, |trial| trial.history.len())
}

/// Shrinks a failing case in three ways. Each finds shorter games that the one before cannot.
pub(super) fn shortest(judge: &mut Judge<'_>, mut case: Case, breach: Breach) -> Failure {
    let law = breach.law;
    judge.focus_on(law);
    prune(judge, &mut case, law);
    // A step that rolls for ever is too slow to repeat thousands of times.
    let is_slow = |judge: &mut Judge<'_>| {
        judge.try_case(&case).is_err()
            && judge.trial.as_ref().is_some_and(|trial| trial.history.roll_count() >= MAX_ROLLS)
    };
    if !is_slow(judge) {
        judge.steps_checked = 0;
        // A bug may need high rolls or other options, which no cutting of this case would give.
        while !case.moves.is_empty()
            && let Some((shorter, _)) = search(judge, 1000, case.moves.len() / 2..case.moves.len(), Some(law))
        {
            case = shorter;
            prune(judge, &mut case, law);
        }
        case = breadth_first(judge, &case, law).unwrap_or(case);
        // Options that a longer game needed may not matter to this one.
        prune(judge, &mut case, law);
    }
    // Rules that are not deterministic may not fail twice. The first breach is then the one reported.
    let breach = judge.try_case(&case).err().filter(|again| again.law == law).unwrap_or(breach);
    Failure::new(breach, judge.trial.as_ref())
}

/// Cuts runs of moves out of a case, and lowers its options, for as long as it still breaks `law`.
fn prune(judge: &mut Judge<'_>, case: &mut Case, law: &str) {
    let suite = judge.suite;
    let mut accept = |case: &mut Case, change: &dyn Fn(&mut Case)| {
        let mut changed = case.clone();
        change(&mut changed);
        let breaks = judge.try_case(&changed).is_err_and(|breach| breach.law == law);
        if breaks {
            changed.moves.truncate(played(judge));
            *case = changed;
        }
        breaks
    };
    accept(case, &|_| {});
    for (index, (_, range)) in suite.varied.iter().enumerate() {
        for halvings in 0..u64::BITS {
            let step = |case: &Case| (case.options[index] - range.start()) >> halvings;
            while step(case) > 0 && accept(case, &|case| case.options[index] -= step(case)) {}
        }
    }
    for run in [64, 16, 8, 6, 4, 3, 2, 1] {
        let mut start = 0;
        while start + run <= case.moves.len() {
            if !accept(case, &|case| drop(case.moves.drain(start..start + run))) {
                start += run.div_ceil(4);
            }
        }
    }
}

/// Tries every game shorter than `case`, shortest first, until its budget is spent.
fn breadth_first(judge: &mut Judge<'_>, case: &Case, law: &str) -> Option<Case> {
    judge.try_case(case).err()?;
    // This search checks single steps, and so cannot find what shows only in a whole game.
    let mut trial: Trial = judge.trial.take().filter(|trial| !trial.is_played_out)?;
    let (mut queue, mut seen) = (VecDeque::<(Case, Position)>::new(), FxHashSet::default());

    // The failing deal goes first, for there may be too many others to try.
    let mut ways = 1;
    for (index, opening) in std::iter::once(case.opening).chain(0..MAX_FALLS as u32).enumerate() {
        if index as u64 > ways {
            break;
        }
        let (dice, start) = (&mut Digits::new(opening), Case { opening, moves: Vec::new(), ..case.clone() });
        match guard(|| judge.begin(&mut trial, dice)) {
            Ok(position) if seen.insert(position.state.clone()) => queue.push_back((start, position)),
            Err(breach) if breach.law == law => return Some(start),
            _ => {}
        }
        ways = ways.max(dice.ways);
    }

    let mut budget = MAX_STEPS;
    while let Some((so_far, position)) =
        queue.pop_front().filter(|(so_far, _)| so_far.moves.len() + 1 < case.moves.len())
    {
        for choice in (0..=u16::MAX).take(position.legal.len()) {
            let (mut fall, mut ways) = (0, 1);
            while u64::from(fall) < ways.min(MAX_FALLS) {
                budget = budget.checked_sub(1)?;
                let (next, dice) = (Move { choice, dice: fall }, &mut Digits::new(fall));
                let longer = || Case { moves: [&so_far.moves[..], &[next]].concat(), ..so_far.clone() };
                match guard(|| judge.step(&mut trial, &position, next, dice)) {
                    Ok(position) if seen.insert(position.state.clone()) => {
                        queue.push_back((longer(), position))
                    }
                    Err(breach) if breach.law == law => return Some(longer()),
                    _ => {}
                }
                (fall, ways) = (fall + 1, ways.max(dice.ways));
            }
        }
    }
    None
}
