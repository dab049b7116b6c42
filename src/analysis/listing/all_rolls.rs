//! Dice that go through every sequence of rolls, which turns a rule into exact chances.

use super::limit::{Limit, MAX_ROLLS, MAX_WAYS};
use crate::Dice;
use crate::dice::{self, Seeded, sealed::Sealed};

#[derive(Default)]
pub(crate) struct AllRolls {
    /// For each roll of the current sequence, which of its branches is taken and how many it has.
    sequence: Vec<(u32, u32)>,
    rolled: usize,
    chance: f64,
    /// Random dice for a rule that has passed `MAX_ROLLS`, so that it can finish.
    fallback: Option<Box<Seeded>>,
    unordered: Vec<Unordered>,
}

/// The different results of dice whose order does not matter. It stops once there are too many to follow.
struct Unordered {
    /// The number of dice, and of their faces.
    kind: (u8, u32),
    /// The faces of each result in turn, from 0 and rising.
    dice: Vec<u32>,
    chances: Vec<f64>,
}

impl Unordered {
    #[cold]
    fn new(kind @ (count, faces): (u8, u32)) -> Self {
        dice::require_faces(faces);
        let (mut all, mut dice) =
            (Self { kind, dice: Vec::new(), chances: Vec::new() }, vec![0; count.into()]);
        loop {
            // A result counts for as many throws as it has orders.
            let ranks = dice.chunk_by(|a, b| a == b).flat_map(|alike| 1..=alike.len() as u32);
            let factors = (1u32..)
                .zip(ranks)
                .map(|(place, rank)| f64::from(place) / (f64::from(rank) * f64::from(faces)));
            all.chances.push(factors.product());
            all.dice.extend(&dice);
            let last = dice.iter().rposition(|&face| face + 1 < faces);
            let Some(last) = last.filter(|_| all.chances.len() <= MAX_WAYS) else { return all };
            let next = dice[last] + 1;
            dice[last..].fill(next);
        }
    }
}

impl AllRolls {
    /// Dice that will never need to allocate.
    pub(crate) fn with_room() -> Self {
        Self { sequence: Vec::with_capacity(MAX_ROLLS), ..Self::default() }
    }

    /// Runs `rule` for each way the dice can fall, and gives `found` the result and its chance.
    #[inline]
    pub(crate) fn each<T>(
        &mut self,
        rule: impl FnMut(&mut Self) -> T,
        mut found: impl FnMut(T, f64),
    ) -> Result<(), Limit> {
        let go_on = |result, chance| {
            found(result, chance);
            true
        };
        self.all(rule, go_on).map(drop)
    }

    /// As [`each`](Self::each), for as long as `holds` is true. It says whether that held every time.
    #[inline]
    pub(crate) fn all<T>(
        &mut self,
        mut rule: impl FnMut(&mut Self) -> T,
        mut holds: impl FnMut(T, f64) -> bool,
    ) -> Result<bool, Limit> {
        self.sequence.clear();
        for _ in 0..MAX_WAYS {
            (self.rolled, self.chance) = (0, 1.0);
            let result = rule(self);
            if self.fallback.is_some() {
                self.fallback = None;
                return Err(Limit::Rolls);
            }
            let has_held = holds(result, self.chance);
            if !has_held || !self.advance() {
                return Ok(has_held);
            }
        }
        Err(Limit::Ways)
    }

    /// Whether the dice of `rule` plainly fall in too many ways to list. It takes about a hundred runs of the rule.
    ///
    /// If each roll takes a random branch, the product of the numbers of branches has the number of ways as its mean (Knuth).
    /// So for a rule that can be listed, it is a hundred times the limit with a chance below one in a hundred.
    #[cold]
    pub(crate) fn seems_too_many<T>(&mut self, mut rule: impl FnMut(&mut Self) -> T) -> bool {
        let dice = &mut Seeded::new(0);
        (0..4).all(|_| {
            let (mut product, mut fixed) = (1.0, 0);
            while product < 100.0 * MAX_WAYS as f64 {
                self.sequence.truncate(fixed);
                self.rolled = 0;
                rule(self);
                self.fallback = None;
                let Some((taken, branches)) = self.sequence.get_mut(fixed) else { return false };
                (*taken, product, fixed) = (dice.draw(*branches), product * f64::from(*branches), fixed + 1);
            }
            true
        })
    }

    /// The result of `rule`, unless the dice could have fallen in another way.
    #[inline(always)]
    pub(crate) fn only<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.sequence.clear();
        self.rolled = 0;
        let result = rule(self);
        if self.rolled == 0 {
            return Some(result);
        }
        (self.fallback.take().is_none() && !self.advance()).then_some(result)
    }

    /// The chance of the rolls that the rule has made so far.
    pub(crate) fn chance(&self) -> f64 {
        self.chance
    }

    #[inline]
    fn advance(&mut self) -> bool {
        while let Some((taken, branches)) = self.sequence.last_mut() {
            *taken += 1;
            if taken < branches {
                return true;
            }
            self.sequence.pop();
        }
        false
    }

    #[inline]
    fn branch(&mut self, branches: u32) -> u32 {
        let taken = match self.sequence.get(self.rolled) {
            // Rules that are not deterministic could roll a smaller die this time.
            Some(&(taken, _)) => taken.min(branches - 1),
            None if self.rolled == MAX_ROLLS => return self.at_random(branches),
            None => {
                self.sequence.push((0, branches));
                0
            }
        };
        self.rolled += 1;
        taken
    }

    #[cold]
    fn at_random(&mut self, branches: u32) -> u32 {
        self.fallback.get_or_insert_with(|| Box::new(Seeded::new(0))).draw(branches)
    }
}

impl Sealed for AllRolls {}

impl Dice for AllRolls {
    #[inline]
    fn roll(&mut self, faces: u32) -> u32 {
        dice::require_faces(faces);
        self.chance /= f64::from(faces);
        self.branch(faces) + 1
    }

    #[inline]
    fn roll_unordered(&mut self, count: u8, faces: &mut [u8]) {
        let kind = (count, faces.len() as u32);
        let place = self.unordered.iter().position(|throws| throws.kind == kind).unwrap_or_else(|| {
            self.unordered.push(Unordered::new(kind));
            self.unordered.len() - 1
        });
        let taken = self.branch(self.unordered[place].chances.len() as u32) as usize;
        let Unordered { dice, chances, .. } = &self.unordered[place];
        dice[taken * usize::from(count)..][..count.into()].iter().for_each(|&face| faces[face as usize] += 1);
        self.chance *= chances[taken];
    }

    fn weighted(&mut self, weights: &[u32]) -> usize {
        let branch = self.branch(dice::possible(weights).count() as u32);
        let index = dice::possible(weights).nth(branch as usize).unwrap_or_default();
        self.chance *= f64::from(weights[index]) / f64::from(dice::total(weights));
        index
    }
}
