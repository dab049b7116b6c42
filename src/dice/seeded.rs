//! The default dice: fair, fast, and repeatable from a seed.

use std::convert::Infallible;

use rand::{Rng, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;

use super::{Dice, require_faces, sealed::Sealed, throw};

/// Fair dice on ChaCha8. A seed gives the same rolls on every platform and in every release.
///
/// It is also a [`rand::Rng`], for players that want more than dice.
///
/// ```
/// use tabletop::{Dice, dice::Seeded};
///
/// assert_eq!(Seeded::new(7).roll(1000), Seeded::stream(7, 0).roll(1000));
/// ```
#[derive(Clone)]
pub struct Seeded {
    words: ChaCha8Rng,
    /// A fraction whose next `left` digits in base `faces` are fair rolls.
    fraction: u64,
    faces: u32,
    left: u32,
}

/// For each small die, how many rolls one word gives and in how many ways they can fall.
///
/// The ways stay within 2⁵⁸, so that fewer than one word in 64 is rejected.
const ROLLS_PER_WORD: [(u32, u64); 64] = {
    let mut yields = [(1, 1); 64];
    let mut faces = 2;
    while faces < 64 {
        let rolls = (1u64 << 58).ilog(faces);
        yields[faces as usize] = (rolls, faces.pow(rolls));
        faces += 1;
    }
    yields
};

impl Seeded {
    /// The dice of `seed`, which are its [stream](Self::stream) 0.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of many independent sequences from one seed: give each game or batch its own.
    pub fn stream(seed: u64, stream: u64) -> Self {
        Self::keyed([seed, stream, 0, 0])
    }

    /// A seat's own randomness, which says nothing of the table's dice.
    pub(crate) fn for_seat(seed: u64, stream: u64, seat: usize) -> Self {
        Self::keyed([seed, stream, seat as u64 + 1, 0])
    }

    pub(crate) fn for_seats(seed: u64, stream: u64, seats: usize) -> Vec<Self> {
        (0..seats).map(|seat| Self::for_seat(seed, stream, seat)).collect()
    }

    /// The table's dice for one turn of one seat, where the turns count from 1.
    pub(crate) fn for_turn(seed: u64, stream: u64, seat: usize, turn: u64) -> Self {
        Self::keyed([seed, stream, seat as u64 + 1, turn])
    }

    /// Counts as a use of the dice, and changes no roll. It is for a player whose choice may depend on a clock or
    /// on a generator of its own.
    pub(crate) fn mark_used(&mut self) {
        self.faces = self.faces.max(1);
    }

    /// The items in a random order. Seeded results depend on which draws this makes.
    pub(crate) fn shuffled(&mut self, items: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut order = Vec::new();
        for item in items {
            order.insert(self.draw(order.len() as u32 + 1) as usize, item);
        }
        order
    }

    fn keyed(parts: [u64; 4]) -> Self {
        let mut key = [0; 32];
        for (bytes, part) in key.chunks_exact_mut(8).zip(parts) {
            bytes.copy_from_slice(&part.to_le_bytes());
        }
        Self { words: ChaCha8Rng::from_seed(key), fraction: 0, faces: 0, left: 0 }
    }

    #[inline(never)]
    fn refill(&mut self, faces: u32) {
        require_faces(faces);
        let (rolls, ways) = ROLLS_PER_WORD.get(faces as usize).copied().unwrap_or((1, faces.into()));
        (self.fraction, self.faces, self.left) = (self.fair_word(ways), faces, rolls);
    }

    /// A word whose leading digits fall in each of `ways` with equal chances: Lemire's rejection
    /// test, applied to all of those digits at once.
    #[inline]
    fn fair_word(&mut self, ways: u64) -> u64 {
        loop {
            let word = self.words.next_u64();
            let rest = word.wrapping_mul(ways);
            if rest >= ways || rest >= ways.wrapping_neg() % ways {
                return word;
            }
        }
    }
}

#[inline]
fn next_digit(fraction: &mut u64, faces: u32) -> u32 {
    let product = u128::from(*fraction) * u128::from(faces);
    *fraction = product as u64;
    (product >> 64) as u32
}

impl Sealed for Seeded {
    fn is_used(&self) -> bool {
        self.faces != 0 || self.words.get_word_pos() != 0
    }

    fn progress(&self) -> u64 {
        (self.words.get_word_pos() as u64).wrapping_mul(64).wrapping_sub(self.left.into())
    }
}

impl Dice for Seeded {
    #[inline(always)]
    fn roll(&mut self, faces: u32) -> u32 {
        if faces == 1 {
            return 1;
        }
        if faces != self.faces || self.left == 0 {
            self.refill(faces);
        }
        self.left -= 1;
        next_digit(&mut self.fraction, faces) + 1
    }

    /// Where it can, this takes a whole throw as one digit, and looks its sum up.
    #[inline]
    fn throw_many(&mut self, count: u32, faces: u32, mut times: u64, mut each: impl FnMut(u32)) {
        if let Some(&(rolls, all_ways)) = ROLLS_PER_WORD.get(faces as usize)
            && let Some(ways @ 2..=256) = faces.checked_pow(count)
            && rolls.is_multiple_of(count)
        {
            let mut sums = [count; 256];
            for way in 1..ways {
                sums[way as usize] = sums[(way / faces) as usize] + way % faces;
            }
            while times > 0 && self.faces == faces && self.left > 0 {
                each(throw(self, count, faces));
                times -= 1;
            }
            let in_word = u64::from(rolls / count);
            for _ in 0..times / in_word {
                let mut fraction = self.fair_word(all_ways);
                let mut next = || each(sums[next_digit(&mut fraction, ways) as usize % 256]);
                match in_word {
                    // Two ordinary dice: a constant lets the compiler unroll the loop.
                    11 => (0..11).for_each(|_| next()),
                    _ => (0..in_word).for_each(|_| next()),
                }
                self.left = 0;
            }
            times %= in_word;
        }
        for _ in 0..times {
            each(throw(self, count, faces));
        }
    }
}

impl TryRng for Seeded {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.words.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.words.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.words.try_fill_bytes(bytes)
    }
}

// It shows no field, so that a log cannot give away the rolls to come.
debug_fields!(Seeded);
