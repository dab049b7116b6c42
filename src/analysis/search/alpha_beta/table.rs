//! The transposition table.

use crate::analysis::fingerprint::{Fingerprint, scramble};

/// Where a position's entry goes, and what tells it from the others that go there.
#[derive(Clone, Copy)]
pub(super) struct Key {
    index: u32,
    check: u64,
}

impl Key {
    /// Entries with different values of `salt` are kept apart.
    #[inline(always)]
    pub(super) fn new(position: Fingerprint, salt: u16) -> Self {
        let salt = u64::from(salt);
        Self { index: scramble(position.linear ^ salt) as u32, check: position.mixed ^ salt }
    }
}

/// How the true value compares with an entry's.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Bound {
    #[default]
    Exact,
    AtLeast,
    AtMost,
}

impl Bound {
    /// What a value says, if it was searched for between `alpha` and `beta`.
    #[inline(always)]
    pub(super) fn of(value: f64, alpha: f64, beta: f64) -> Self {
        match value {
            _ if value <= alpha => Self::AtMost,
            _ if value >= beta => Self::AtLeast,
            _ => Self::Exact,
        }
    }
}

/// What a search of one position found. Its value is for the mover's side.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) value: f64,
    pub(super) bound: Bound,
    /// Whether it rests on finished games alone, and so holds at any greater depth.
    pub(super) is_proven: bool,
    pub(super) depth: u16,
    /// The index of the best legal action.
    pub(super) best: u16,
    /// The number of bits in the work that it took. It is 0 in an empty slot.
    pub(super) cost: u8,
}

impl Entry {
    /// Whether it answers a search to this depth, for a value between `alpha` and `beta`.
    #[inline(always)]
    pub(super) fn settles(&self, depth: u16, alpha: f64, beta: f64) -> bool {
        let is_enough = match self.bound {
            Bound::Exact => true,
            Bound::AtLeast => self.value >= beta,
            Bound::AtMost => self.value <= alpha,
        };
        is_enough && (self.depth == depth || self.is_proven && self.depth < depth)
    }
}

/// Two entries in one cache line: the costliest that has come here, and the latest.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    checks: [u64; 2],
    indices: [u32; 2],
    entries: [Entry; 2],
}

/// It starts small and grows to a limit, so that a short search neither clears nor touches much memory.
pub(super) struct Table {
    buckets: Vec<Bucket>,
    max_buckets: usize,
    used: usize,
}

impl Table {
    pub(super) fn new(max_entries: usize) -> Self {
        let max_buckets = (max_entries / 2).clamp(1, 1 << 30).next_power_of_two();
        Self { buckets: vec![Bucket::default(); max_buckets.min(64)], max_buckets, used: 0 }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<&Entry> {
        let bucket = &self.buckets[key.index as usize & (self.buckets.len() - 1)];
        let slot = usize::from(bucket.checks[1] == key.check);
        (bucket.checks[slot] == key.check && bucket.entries[slot].cost > 0).then(|| &bucket.entries[slot])
    }

    #[inline]
    pub(super) fn insert(&mut self, key: Key, entry: Entry) {
        let mask = self.buckets.len() - 1;
        let bucket = &mut self.buckets[key.index as usize & mask];
        let slot = match bucket.checks.iter().position(|&check| check == key.check) {
            Some(same) => same,
            None => {
                self.used += usize::from(bucket.entries[1].cost == 0);
                if entry.cost >= bucket.entries[0].cost {
                    (bucket.checks[1], bucket.indices[1], bucket.entries[1]) =
                        (bucket.checks[0], bucket.indices[0], bucket.entries[0]);
                }
                usize::from(entry.cost < bucket.entries[0].cost)
            }
        };
        (bucket.checks[slot], bucket.indices[slot], bucket.entries[slot]) = (key.check, key.index, entry);
        if self.used > mask && self.buckets.len() < self.max_buckets {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Bucket::default(); (4 * self.buckets.len()).min(self.max_buckets)];
        self.used = 0;
        for Bucket { checks, indices, entries } in std::mem::replace(&mut self.buckets, larger) {
            for slot in (0..2).filter(|&slot| entries[slot].cost > 0) {
                self.insert(Key { index: indices[slot], check: checks[slot] }, entries[slot]);
            }
        }
    }
}
