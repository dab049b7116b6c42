//! glibc's `rand()` as dice, to match the results of a C program.

use super::{Dice, require_faces, sealed::Sealed, throw};

/// Each word is the sum of the words 3 and `LAG` before it.
const LAG: usize = 31;
/// Words made at a time: a multiple of 6, and few enough for the fastest cache.
const BLOCK: usize = 6 * 256;

/// `rand() % faces + 1` after `srand(seed)`, as the GNU C library computes it.
///
/// The remainder is slightly biased, as it is in C. Prefer [`Seeded`](super::Seeded) unless
/// the results must match such a program.
///
/// ```
/// use tabletop::{Dice, dice::Glibc};
///
/// let mut dice = Glibc::new(333);
/// assert_eq!([dice.roll(6), dice.roll(6), dice.roll(6)], [5, 4, 4]);
/// ```
#[derive(Clone, Debug)]
pub struct Glibc {
    /// The last `LAG` words of the block before, and then this block.
    words: Box<[u32; LAG + BLOCK]>,
    next: usize,
    /// The first word of the first block, which tells that block from the later ones.
    first_word: u32,
}

impl Glibc {
    /// The generator as `srand(seed)` leaves it.
    pub fn new(seed: u32) -> Self {
        // glibc reads 0 as 1, and a seed above 2³¹ as a negative number.
        let mut word = seed.max(1).cast_signed();
        let mut start = [0; LAG];
        for slot in &mut start {
            *slot = word.cast_unsigned();
            word = (16_807 * i64::from(word)).rem_euclid(i32::MAX.into()) as i32;
        }
        // glibc's first sum is of words 3 and 0, so word 3 counts as the oldest.
        start.rotate_left(3);

        let mut dice = Self { words: Box::new([0; LAG + BLOCK]), next: 0, first_word: 0 };
        dice.words[BLOCK..].copy_from_slice(&start);
        dice.refill(|_| {});
        dice.next += 10 * LAG;
        dice.first_word = dice.words[LAG];
        dice
    }

    /// Makes the next block, and calls `meanwhile` before every six words.
    #[inline(always)]
    fn refill(&mut self, mut meanwhile: impl FnMut(usize)) {
        let words = &mut *self.words;
        words.copy_within(BLOCK.., 0);
        // The three newest words stay in registers, so no sum waits for a store.
        let mut newest = [words[LAG - 3], words[LAG - 2], words[LAG - 1]];
        for six in 0..BLOCK / 6 {
            meanwhile(six);
            for step in 0..6 {
                newest[step % 3] = newest[step % 3].wrapping_add(words[6 * six + step]);
                words[6 * six + step + LAG] = newest[step % 3];
            }
        }
        self.next = LAG;
    }
}

impl Sealed for Glibc {
    fn is_used(&self) -> bool {
        self.next != 11 * LAG || self.words[LAG] != self.first_word
    }

    fn progress(&self) -> u64 {
        u64::from(self.words[LAG]) << 32 | self.next as u64
    }
}

impl Dice for Glibc {
    #[inline]
    fn roll(&mut self, faces: u32) -> u32 {
        require_faces(faces);
        let word = self.words[self.next];
        self.next += 1;
        if self.next == self.words.len() {
            self.refill(|_| {});
        }
        face(word, faces)
    }

    /// Two ordinary dice are thrown a block at a time. The caller's work on them is interleaved with
    /// the making of the next block, so that the processor can do both at once.
    #[inline]
    fn throw_many(&mut self, count: u32, faces: u32, mut times: u64, mut each: impl FnMut(u32)) {
        let mut sums = [0; BLOCK / 2];
        while times > 0 {
            if (count, faces, self.next) == (2, 6, LAG) && times >= sums.len() as u64 {
                throw_pairs(&self.words[LAG..], &mut sums);
                let triples = sums.as_chunks::<3>().0;
                self.refill(|six| triples[six].into_iter().for_each(&mut each));
                times -= sums.len() as u64;
            } else {
                each(throw(self, count, faces));
                times -= 1;
            }
        }
    }
}

#[inline(always)]
fn face(word: u32, faces: u32) -> u32 {
    (word >> 1) % faces + 1
}

fn throw_pairs(words: &[u32], sums: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide(words: &[u32], sums: &mut [u32]) {
            throw_pairs_portably(words, sums);
        }
        // SAFETY: the processor has just been found to have AVX2, which is all that `wide` asks.
        // It is the same safe code, and takes half the time in wider registers.
        #[allow(unsafe_code)]
        return unsafe { wide(words, sums) };
    }
    throw_pairs_portably(words, sums);
}

#[inline(always)]
fn throw_pairs_portably(words: &[u32], sums: &mut [u32]) {
    for (sum, &[a, b]) in sums.iter_mut().zip(words.as_chunks().0) {
        *sum = face(a, 6) + face(b, 6);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_path_equals_the_one_chosen_at_run_time() {
        let mut words = Glibc::new(333).words.to_vec();
        words[..2].copy_from_slice(&[0, u32::MAX]);
        let (mut portable, mut chosen) = ([0; BLOCK / 2], [0; BLOCK / 2]);
        throw_pairs_portably(&words, &mut portable);
        throw_pairs(&words, &mut chosen);
        assert_eq!(portable, chosen);
        assert_eq!(portable[0], 1 + 2, "rand() gives 0 and 2147483647");
    }
}
