//! A guess, from a few random games, at whether a game can be solved.

use super::cursor::Cursor;
use super::tree::MAX_LENGTH;
use crate::dice::{Logged, Seeded};
use crate::{Dice, Status};

const GAMES: u32 = 64;

/// Whether no sampled game repeats a position or has another sum, and the tree seems to be within the limit.
///
/// The size is Knuth's estimate: the mean, over random games, of the product of the branches on the way.
pub(super) fn seems_solvable(cursor: &mut dyn Cursor, max_states: usize) -> bool {
    // The estimate counts every order of a hand's draws, and so is often too high.
    let (mut room, mut first_sum) = (4.0 * max_states as f64 * f64::from(GAMES), None);
    let dice = &mut Seeded::new(0);
    (0..GAMES).all(|_| {
        play(cursor, room, dice).is_some_and(|(branches, sum)| {
            room -= branches;
            cursor.seats() == 1 || (sum - *first_sum.get_or_insert(sum)).abs() <= 1e-6
        })
    })
}

/// The product of a random game's branches and the sum of its payoffs, unless it repeats or passes `max_branches`.
fn play(cursor: &mut dyn Cursor, max_branches: f64, dice: &mut Seeded) -> Option<(f64, f64)> {
    let (mut action, mut branches, mut rolls, mut legal) = (None, 1.0, Vec::new(), Vec::new());
    for depth in 0..MAX_LENGTH {
        cursor.push(action, &mut Logged { dice, log: &mut rolls });
        branches *=
            rolls.drain(..).map(|roll| f64::from(roll.range[1] - roll.range[0]) + 1.0).product::<f64>();
        match cursor.enter(depth) {
            _ if branches > max_branches || (0..depth).any(|earlier| cursor.repeats(earlier)) => break,
            Status::Over(outcome) => return Some((branches, outcome.payoffs().iter().sum())),
            Status::ToMove(mover) => cursor.turn(mover, &mut legal),
        };
        branches *= legal.len() as f64;
        action = Some(*legal.get(dice.draw(legal.len().max(1) as u32) as usize)?);
    }
    None
}
