//! A guess, from a few random games, at whether a game can be solved.

use super::cursor::Cursor;
use super::tree::MAX_LENGTH;
use crate::dice::{Logged, Seeded};
use crate::{Dice, Status};

const GAMES: u32 = 64;

/// No game with more histories than this can be solved.
const MAX_BRANCHES: f64 = 1e13;

/// What some random games showed.
pub(super) struct Sample {
    /// Knuth's estimate: the mean, over the games, of the product of the branches on the way.
    /// It counts every order of a hand's draws, and so is often too high.
    pub(super) histories: f64,
    pub(super) has_constant_sum: bool,
}

/// There is no answer if a sampled game repeats a position, or shows that the tree is far too large.
pub(super) fn of(cursor: &mut dyn Cursor) -> Option<Sample> {
    let (mut sample, mut first_sum, dice) =
        (Sample { histories: 0.0, has_constant_sum: true }, None, &mut Seeded::new(0));
    for _ in 0..GAMES {
        let (branches, sum) = play(cursor, dice)?;
        sample.histories += branches / f64::from(GAMES);
        sample.has_constant_sum &= cursor.seats() == 1 || (sum - *first_sum.get_or_insert(sum)).abs() <= 1e-6;
    }
    Some(sample)
}

/// The product of a random game's branches, and the sum of its payoffs.
fn play(cursor: &mut dyn Cursor, dice: &mut Seeded) -> Option<(f64, f64)> {
    let (mut action, mut branches, mut rolls, mut legal) = (None, 1.0, Vec::new(), Vec::new());
    for depth in 0..MAX_LENGTH {
        cursor.push(action, &mut Logged { dice, log: &mut rolls });
        branches *=
            rolls.drain(..).map(|roll| f64::from(roll.range[1] - roll.range[0]) + 1.0).product::<f64>();
        match cursor.enter(depth) {
            _ if branches > MAX_BRANCHES || (0..depth).any(|earlier| cursor.repeats(earlier)) => break,
            Status::Over(outcome) => return Some((branches, outcome.payoffs().iter().sum())),
            Status::ToMove(mover) if mover < cursor.seats() => cursor.turn(mover, &mut legal),
            Status::ToMove(_) => break,
        };
        branches *= legal.len() as f64;
        action = Some(*legal.get(dice.draw(legal.len().max(1) as u32) as usize)?);
    }
    None
}
