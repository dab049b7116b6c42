//! Rewriting some random cases so that they reach a late game, which random play seldom does.

use rand::Rng;
use rustc_hash::FxHashSet;

use super::case::{Case, Digits, Followers, Move};
use super::judge::Judge;
use super::position::legal_actions;
use crate::dice::Seeded;
use crate::erased::{AnyGame, AnyState};
use crate::{Dice, Game, Status, panics};

/// How many moves an exploring game tries in one position, to find one that leads somewhere new.
const CANDIDATES: usize = 12;

/// Where a move leads, from the least welcome to the most.
///
/// An ending comes before a known position, or a game that can go round in circles would never end.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Find {
    KnownPosition,
    KnownEnding,
    NewPosition,
    NewEnding,
}

impl Judge<'_> {
    /// Of every four cases one explores, and one is played by a strategy if the entry has any. The rest stay random.
    ///
    /// A case gets at most `longest` moves. If the game's code panics, the case ends there, for the laws to report.
    pub(super) fn steer(&self, case: &mut Case, number: usize, longest: usize) {
        let _ = panics::catch(|| {
            let game = self.suite.build(&case.options).ok()?;
            let dice = &mut Seeded::stream(case.opening.into(), number as u64);
            match (number % 4, self.strategies.of(&game).len()) {
                (1, _) => self.explore(&game, case, longest, dice),
                (3, strategies @ 1..) => self.follow(&game, case, (number / 4, strategies), longest, dice),
                _ => {}
            }
            Some(())
        });
    }

    /// Has each strategy in turn play at a whole table, and then beside random players.
    fn follow(
        &self,
        game: &AnyGame,
        case: &mut Case,
        (turn, strategies): (usize, usize),
        longest: usize,
        dice: &mut Seeded,
    ) {
        let one_seat = 1 << (dice.draw(game.seats() as u32) % 64);
        let seats = if (turn / strategies).is_multiple_of(2) { u64::MAX } else { one_seat };
        case.followers = Some(Followers { strategy: turn % strategies, seats });
        case.moves.resize_with(longest, || random_move(dice));
    }

    /// Replaces each move that leads nowhere new. A game then goes on for as long as it can find new positions, so that
    /// a player who could lose at once, say, seldom does.
    fn explore(&self, game: &AnyGame, case: &mut Case, longest: usize, dice: &mut Seeded) {
        let (mut planned, mut visited) = (std::mem::take(&mut case.moves).into_iter(), FxHashSet::default());
        let mut state = game.initial_state(&mut Digits::new(case.opening));
        while case.moves.len() < longest && !game.is_terminal(&state) {
            let (legal, mut best) = (legal_actions(game, &state), None::<(Find, Move, AnyState)>);
            let first = planned.next();
            for next in first.into_iter().chain(std::iter::repeat_with(|| random_move(dice))).take(CANDIDATES)
            {
                let mut after = state.clone();
                // The move is in the case while it is tried, so that it stays there if the rules panic.
                case.moves.push(next);
                game.apply(&mut after, next.pick(&legal).clone(), &mut Digits::new(next.dice));
                let find = match game.status(&after) {
                    Status::Over(outcome) if self.coverage.has_ending(&outcome) => Find::KnownEnding,
                    Status::Over(_) => Find::NewEnding,
                    _ if visited.contains(&after) || self.coverage.has_position(&case.options, &after) => {
                        Find::KnownPosition
                    }
                    _ => Find::NewPosition,
                };
                case.moves.pop();
                if best.as_ref().is_none_or(|(best, ..)| find > *best) {
                    best = Some((find, next, after));
                }
                if find >= Find::NewPosition {
                    break;
                }
            }
            let (_, next, after) = best.expect("there are candidates");
            case.moves.push(next);
            visited.insert(std::mem::replace(&mut state, after));
        }
    }
}

fn random_move(dice: &mut Seeded) -> Move {
    Move { choice: dice.next_u32() as u16, dice: dice.next_u32() }
}
