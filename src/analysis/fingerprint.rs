//! A hash that is wide and even enough to stand for a position in a search.

use std::hash::{Hash, Hasher};

/// Two independent hashes of one value. They are the same on every platform if the value's `Hash` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// A weighted sum of the value's words. So the same change, such as a piece put on one square,
    /// moves it by the same amount in any position.
    pub(crate) linear: u64,
    /// A hash with no such structure.
    pub(crate) mixed: u64,
}

impl Fingerprint {
    #[inline(always)]
    pub(crate) fn of(value: &impl Hash) -> Self {
        let mut hasher = Self { linear: 0, mixed: 0x243f_6a88_85a3_08d3 };
        value.hash(&mut hasher);
        hasher
    }
}

/// Spreads every bit of `bits` over the whole word.
#[inline(always)]
pub(crate) fn scramble(bits: u64) -> u64 {
    let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

macro_rules! write_as_word {
    ($($method:ident: $number:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, number: $number) {
            self.write_u64(number as u64);
        }
    )*};
}

impl Hasher for Fingerprint {
    write_as_word!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize);

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.linear = self.linear.wrapping_add(word).wrapping_mul(0xd134_2543_de82_ef95);
        self.mixed = scramble(self.mixed ^ word).rotate_left(23).wrapping_add(self.mixed);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.mixed
    }
}
