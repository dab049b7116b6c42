//! A test case: a whole game as a few numbers, any values of which are valid.

use std::ops::{Range, RangeInclusive};

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use crate::Dice;
use crate::dice::{self, Seeded, sealed::Sealed};

/// No rule needs this many rolls for one step, unless it never stops.
pub(super) const MAX_ROLLS: usize = 2_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Case {
    /// A value for each option that varies.
    pub(super) options: Vec<u64>,
    /// The dice of the set-up.
    pub(super) opening: u32,
    pub(super) moves: Vec<Move>,
    pub(super) followers: Option<Followers>,
}

/// The seats that follow one of the entry's strategies, whatever the case's choices are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Followers {
    /// An index into the strategies.
    pub(super) strategy: usize,
    /// A bit for each seat, which is used again past 64 seats.
    pub(super) seats: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    /// An index into the legal actions, modulo their number, so that no case is ever discarded.
    pub(super) choice: u16,
    pub(super) dice: u32,
}

impl Move {
    pub(super) fn pick<A>(self, legal: &[A]) -> &A {
        &legal[usize::from(self.choice) % legal.len()]
    }
}

impl Case {
    pub(super) fn strategy(
        options: Vec<RangeInclusive<u64>>,
        lengths: Range<usize>,
    ) -> impl Strategy<Value = Self> + use<> {
        // Uniformly random players never repeat one action for long, so half the games favour one choice.
        let bias = (any::<u8>(), 0..6u16);
        let moves = vec(any::<(u8, u16, u32)>(), lengths);
        (options, any::<u32>(), moves, bias).prop_map(|(options, opening, moves, (strength, favourite))| {
            let strength = strength.saturating_sub(128) * 2;
            let biased = |sample, choice| if sample < strength { favourite } else { choice };
            let to_move = |(sample, choice, dice)| Move { choice: biased(sample, choice), dice };
            Self { options, opening, moves: moves.into_iter().map(to_move).collect(), followers: None }
        })
    }

    pub(super) fn from_bytes(mut bytes: &[u8], ranges: &[RangeInclusive<u64>], longest: usize) -> Self {
        let mut number = |width: usize| {
            let taken = bytes.split_off(..width.min(bytes.len())).unwrap_or_default();
            taken.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
        };
        let mut option = |low: u64, high: u64| {
            let spread = high.saturating_sub(low);
            let raw = number(spread.checked_ilog2().map_or(0, |bits| bits as usize / 8 + 1));
            low + spread.checked_add(1).map_or(raw, |values| raw % values)
        };
        let options = ranges.iter().map(|range| option(*range.start(), *range.end())).collect();
        let opening = number(4) as u32;
        let to_move = |&[a, b, ref dice @ ..]: &[u8; 6]| Move {
            choice: u16::from_le_bytes([a, b]),
            dice: u32::from_le_bytes(*dice),
        };
        let moves = bytes.as_chunks().0.iter().take(longest).map(to_move).collect();
        Self { options, opening, moves, followers: None }
    }
}

/// Dice that read their rolls off one number, lowest digit first, so that 0 is the lowest roll of
/// every die. When the digits run out they go on at random, so that a rule which rerolls can end.
pub(super) struct Digits {
    number: u32,
    /// In how many ways the rolls so far could have fallen.
    pub(super) ways: u64,
    counter: RollCounter,
    fallback: Option<Seeded>,
}

impl Digits {
    pub(super) fn new(number: u32) -> Self {
        Self { number, ways: 1, counter: RollCounter::default(), fallback: None }
    }

    /// Fresh dice that will give the same rolls.
    pub(super) fn restarted(&self) -> Self {
        Self::new(self.number)
    }

    /// A seed for other randomness that belongs to the same step.
    pub(super) fn seed(&self) -> u64 {
        self.number.into()
    }
}

impl Sealed for Digits {}

impl Dice for Digits {
    fn roll(&mut self, faces: u32) -> u32 {
        dice::require_faces(faces);
        self.counter.count();
        let below = self.ways;
        self.ways = below.saturating_mul(faces.into());
        if self.ways <= 1 << 32 {
            return (u64::from(self.number) / below % u64::from(faces)) as u32 + 1;
        }
        self.fallback.get_or_insert_with(|| Seeded::new(self.number.into())).roll(faces)
    }

    /// A rare entry is as likely as any other here: bugs hide in rare entries.
    fn weighted(&mut self, weights: &[u32]) -> usize {
        let branch = self.draw(dice::possible(weights).count() as u32);
        dice::possible(weights).nth(branch as usize).unwrap_or_default()
    }
}

/// Stops a rule that rolls for ever, by a panic.
#[derive(Default)]
struct RollCounter(usize);

impl RollCounter {
    fn count(&mut self) {
        self.0 += 1;
        assert!(self.0 <= MAX_ROLLS, "a rule rolled {MAX_ROLLS} times in one step, and may never stop");
    }
}

/// Other dice, with the same limit on rolls as [`Digits`].
pub(super) struct Capped<D>(D, RollCounter);

impl<D> Capped<D> {
    pub(super) fn new(dice: D) -> Self {
        Self(dice, RollCounter::default())
    }

    fn counted(&mut self) -> &mut D {
        self.1.count();
        &mut self.0
    }
}

impl<D> Sealed for Capped<D> {}

impl<D: Dice> Dice for Capped<D> {
    fn roll(&mut self, faces: u32) -> u32 {
        self.counted().roll(faces)
    }

    fn draw(&mut self, among: u32) -> u32 {
        self.counted().draw(among)
    }

    fn weighted(&mut self, weights: &[u32]) -> usize {
        self.counted().weighted(weights)
    }

    fn draw_weighted(&mut self, weights: &[u32]) -> usize {
        self.counted().draw_weighted(weights)
    }
}
