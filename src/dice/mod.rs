//! Chance, as an argument to the rules.
//!
//! A rule says `dice.roll(6)`, and each tool passes the [`Dice`] that suits it.

mod glibc;
mod quick;
mod script;
mod seeded;

use serde::{Deserialize, Serialize};

pub use glibc::Glibc;
pub(crate) use quick::Quick;
pub use script::{Script, ScriptError};
pub use seeded::Seeded;

pub(crate) mod sealed {
    /// Keeps the set of dice closed, so that `Dice` can gain methods.
    #[allow(unreachable_pub)]
    pub trait Sealed {
        /// Whether anything has been left to these dice, or may have been.
        fn is_used(&self) -> bool {
            true
        }

        /// A number that changes whenever dice that play whole games are rolled.
        fn progress(&self) -> u64 {
            0
        }
    }
}

/// Where a game's chance comes from.
///
/// ```
/// use tabletop::{Dice, dice::Seeded};
///
/// let mut dice = Seeded::new(7);
/// assert!((1..=6).contains(&dice.roll(6)));
/// assert_eq!(dice.weighted(&[0, 3, 0]), 1);
/// ```
pub trait Dice: sealed::Sealed {
    /// Rolls a die in the open, and gives a number from 1 to `faces`.
    ///
    /// # Panics
    ///
    /// If `faces` is 0.
    fn roll(&mut self, faces: u32) -> u32;

    /// Draws face down, and gives a number below `among`. No seat is told.
    ///
    /// # Panics
    ///
    /// If `among` is 0.
    #[inline(always)]
    fn draw(&mut self, among: u32) -> u32 {
        self.roll(among) - 1
    }

    /// Picks an index in the open, with a chance in proportion to its weight.
    ///
    /// The solver follows one branch an entry, so this is the cheap way to throw many dice.
    ///
    /// # Panics
    ///
    /// If the weights add up to 0, or to more than `u32::MAX`.
    fn weighted(&mut self, weights: &[u32]) -> usize {
        let mut left = self.roll(total(weights));
        let mut index = 0;
        while left > weights[index] {
            left -= weights[index];
            index += 1;
        }
        index
    }

    /// As [`weighted`](Dice::weighted), but face down: no seat is told. A [`Pile`](crate::Pile) of cards draws by it.
    fn draw_weighted(&mut self, weights: &[u32]) -> usize {
        self.weighted(weights)
    }

    /// Rolls `count` dice whose order does not matter, and adds to `faces` how many show each face, from 1.
    ///
    /// The rolls are those that [`roll`](Dice::roll) would give one by one. But the solver follows one branch for
    /// each different result, which for five dice is 252 and not 7,776.
    ///
    /// # Panics
    ///
    /// If `faces` is empty.
    fn roll_unordered(&mut self, count: u8, faces: &mut [u8]) {
        for _ in 0..count {
            faces[self.roll(faces.len() as u32) as usize - 1] += 1;
        }
    }

    /// Makes `times` throws of `count` dice, and calls `each` with the sum of every throw.
    ///
    /// The rolls are those that [`roll`](Dice::roll) would give one by one, but small dice come
    /// several times as fast.
    ///
    /// # Panics
    ///
    /// If `faces` is 0. A sum must fit 32 bits.
    fn throw_many(&mut self, count: u32, faces: u32, times: u64, mut each: impl FnMut(u32))
    where
        Self: Sized,
    {
        (0..times).for_each(|_| each(throw(self, count, faces)));
    }
}

#[inline]
fn throw(dice: &mut impl Dice, count: u32, faces: u32) -> u32 {
    (0..count).map(|_| dice.roll(faces)).sum()
}

impl<D: Dice + ?Sized> sealed::Sealed for &mut D {
    fn is_used(&self) -> bool {
        (**self).is_used()
    }

    fn progress(&self) -> u64 {
        (**self).progress()
    }
}

impl<D: Dice + ?Sized> Dice for &mut D {
    #[inline]
    fn roll(&mut self, faces: u32) -> u32 {
        (**self).roll(faces)
    }

    #[inline]
    fn draw(&mut self, among: u32) -> u32 {
        (**self).draw(among)
    }

    fn weighted(&mut self, weights: &[u32]) -> usize {
        (**self).weighted(weights)
    }

    fn draw_weighted(&mut self, weights: &[u32]) -> usize {
        (**self).draw_weighted(weights)
    }

    fn roll_unordered(&mut self, count: u8, faces: &mut [u8]) {
        (**self).roll_unordered(count, faces);
    }
}

/// A seed from the operating system. It is below 2⁵³, so any JSON reader keeps it exact.
///
/// # Errors
///
/// If the system has no randomness to give.
#[cfg(feature = "os-seed")]
pub fn fresh_seed() -> std::io::Result<u64> {
    use rand::TryRng;
    match rand::rngs::SysRng.try_next_u64() {
        Ok(word) => Ok(word >> 11),
        Err(error) => Err(std::io::Error::other(format!("the system gave no seed: {error}"))),
    }
}

/// One answer that the dice gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Roll {
    pub(crate) value: u32,
    /// The lowest and the highest value that it could have had.
    pub(crate) range: [u32; 2],
    pub(crate) open: bool,
}

/// Dice that log the rolls of other dice.
pub(crate) struct Logged<'a, D> {
    pub(crate) dice: &'a mut D,
    pub(crate) log: &'a mut Vec<Roll>,
}

impl<D> sealed::Sealed for Logged<'_, D> {}

impl<D: Dice> Dice for Logged<'_, D> {
    #[inline(always)]
    fn roll(&mut self, faces: u32) -> u32 {
        let value = self.dice.roll(faces);
        self.log.push(Roll { value, range: [1, faces], open: true });
        value
    }

    #[inline(always)]
    fn draw(&mut self, among: u32) -> u32 {
        let value = self.dice.draw(among);
        self.log.push(Roll { value, range: [0, among - 1], open: false });
        value
    }

    fn weighted(&mut self, weights: &[u32]) -> usize {
        let index = self.dice.weighted(weights);
        self.log.push(Roll { value: index as u32, range: [0, weights.len() as u32 - 1], open: true });
        index
    }

    fn draw_weighted(&mut self, weights: &[u32]) -> usize {
        let index = self.dice.draw_weighted(weights);
        self.log.push(Roll { value: index as u32, range: [0, weights.len() as u32 - 1], open: false });
        index
    }
}

#[inline]
pub(crate) fn require_faces(faces: u32) {
    assert!(faces > 0, "a die needs a face, and a draw needs something to draw");
}

pub(crate) fn total(weights: &[u32]) -> u32 {
    let sum = weights.iter().try_fold(0u32, |sum, &weight| sum.checked_add(weight));
    sum.filter(|&sum| sum > 0).expect("weights must add up to between 1 and u32::MAX")
}

/// The indices that [`Dice::weighted`] can give.
pub(crate) fn possible(weights: &[u32]) -> impl Iterator<Item = usize> {
    total(weights);
    (0..weights.len()).filter(|&index| weights[index] > 0)
}
