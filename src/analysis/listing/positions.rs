//! A numbered set of positions.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

/// A position's number, in order of discovery.
pub(crate) type Id = u32;

const EMPTY: u32 = u32::MAX;
/// An index with this number of slots does not stay in the cache.
const LARGE: usize = 1 << 20;
/// How many positions are looked up together.
const GROUP: usize = 16;

/// Each position is stored once, and found through an open-addressed index.
///
/// Listing a game is mostly waiting for memory. A general hash table reads two cache lines to
/// learn that a position is new; this one reads one, of an index less than half the size.
#[derive(Clone)]
pub(crate) struct Positions<S> {
    states: Vec<S>,
    /// A power of two of them, at most half in use, and fewer while they are not `LARGE`. A slot's low bits are a position's number,
    /// and those that no number needs are bits of its hash.
    slots: Vec<u32>,
}

/// Hashes all of a position but its last small field, which it holds back.
///
/// Positions that differ only there are usually found together, as when a total counts up.
/// They are first tried in neighbouring slots, so that one cache line serves many.
#[derive(Default)]
struct LocalityHasher {
    earlier: FxHasher,
    last: u64,
}

macro_rules! hold_back_last {
    ($($method:ident: $number:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, number: $number) {
            self.earlier.write_u64(std::mem::replace(&mut self.last, number as u64));
        }
    )*};
}

impl Hasher for LocalityHasher {
    hold_back_last!(write_u8: u8, write_u16: u16, write_u32: u32, write_usize: usize);

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.write_u8(0);
        self.earlier.write(bytes);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        let product = self.earlier.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    }
}

/// What a [`LocalityHasher`] gives.
#[derive(Clone, Copy, Default)]
struct Key {
    earlier: u64,
    last: u64,
}

impl Key {
    #[inline(always)]
    fn of(state: &impl Hash) -> Self {
        let mut hasher = LocalityHasher::default();
        state.hash(&mut hasher);
        Self { earlier: hasher.finish(), last: hasher.last }
    }

    #[inline(always)]
    fn first_slot(self) -> usize {
        self.earlier.wrapping_add(self.last) as usize
    }

    /// Neighbours fill whole runs of slots, so a second try must go far. They share a stride, and so stay neighbours.
    #[inline(always)]
    fn stride(self) -> usize {
        ((self.earlier ^ self.last >> 7).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize | 1
    }

    #[inline(always)]
    fn tag(self) -> u32 {
        (self.earlier >> 32) as u32 ^ (self.last as u32).wrapping_mul(0x9e37_79b9)
    }
}

impl<S: Clone + Eq + Hash> Positions<S> {
    pub(crate) fn new() -> Self {
        Self { states: Vec::new(), slots: vec![EMPTY; 1 << 3] }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub(crate) fn state(&self, id: Id) -> &S {
        &self.states[id as usize]
    }

    /// The positions, in the order of their numbers.
    pub(crate) fn into_states(self) -> impl Iterator<Item = S> {
        self.states.into_iter()
    }

    /// Drops every position from this number on.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.states.truncate(len);
        self.slots.fill(EMPTY);
        self.fill_slots();
    }

    pub(crate) fn find(&self, state: &S) -> Option<Id> {
        self.probe(Key::of(state), |id| self.state(id) == state).ok()
    }

    /// Gives `found` the index of each position, and its number if it has one. That is faster than finding them one by one.
    #[inline]
    pub(crate) fn find_all(&self, states: &[S], mut found: impl FnMut(usize, Option<Id>)) {
        let mut keys = [Key::default(); GROUP];
        for (first, group) in (0..).step_by(GROUP).zip(states.chunks(GROUP)) {
            self.prepare(group, &mut keys);
            for (index, (state, &key)) in (first..).zip(group.iter().zip(&keys)) {
                found(index, self.probe(key, |id| self.state(id) == state).ok());
            }
        }
    }

    /// The position's number, which is `len() - 1` if it is new.
    #[inline]
    pub(crate) fn add(&mut self, state: &S) -> Id {
        self.add_by(Key::of(state), state)
    }

    /// As [`find_all`](Self::find_all), but it adds the positions that are new.
    #[inline(always)]
    pub(crate) fn add_all(&mut self, states: &[S], mut found: impl FnMut(usize, Id)) {
        let mut keys = [Key::default(); GROUP];
        for (first, group) in (0..).step_by(GROUP).zip(states.chunks(GROUP)) {
            self.prepare(group, &mut keys);
            for (index, (state, &key)) in (first..).zip(group.iter().zip(&keys)) {
                found(index, self.add_by(key, state));
            }
        }
    }

    /// Hashes some positions, and reads where they would be in a large table. In loops without branches the cache misses overlap.
    #[inline(always)]
    fn prepare(&self, group: &[S], keys: &mut [Key; GROUP]) {
        keys.iter_mut().zip(group).for_each(|(key, state)| *key = Key::of(state));
        if self.slots.len() >= LARGE && !self.states.is_empty() {
            let (mask, last) = (self.slots.len() - 1, self.len() - 1);
            let likeliest =
                |key: &Key| &self.states[(self.slots[key.first_slot() & mask] as usize & mask).min(last)];
            std::hint::black_box(
                keys[..group.len()].iter().fold(0, |bits, key| bits ^ Key::of(likeliest(key)).last),
            );
        }
    }

    #[inline(always)]
    fn add_by(&mut self, key: Key, state: &S) -> Id {
        self.probe(key, |id| self.state(id) == state).unwrap_or_else(|(slot, tag)| {
            let id = self.states.len() as Id;
            self.slots[slot] = tag | id;
            self.states.push(state.clone());
            if self.states.len() >= self.slots.len() / if self.slots.len() < LARGE { 6 } else { 2 } {
                self.grow();
            }
            id
        })
    }

    /// The number that `is_it` accepts, or else a free slot and the hash bits to put there.
    #[inline(always)]
    fn probe(&self, key: Key, is_it: impl Fn(Id) -> bool) -> Result<Id, (usize, u32)> {
        let mask = self.slots.len() - 1;
        let (tag, mut slot, mut is_second) = (key.tag() & !(mask as u32), key.first_slot(), false);
        loop {
            slot &= mask;
            match self.slots[slot] {
                EMPTY => return Err((slot, tag)),
                entry if (entry ^ tag) as usize <= mask && is_it(entry ^ tag) => return Ok(entry ^ tag),
                _ if mask < LARGE - 1 => slot = slot.wrapping_add(key.stride()),
                // Every other try is in the same line of the cache.
                _ if is_second => (slot, is_second) = ((slot ^ 8).wrapping_add(key.stride()), false),
                _ => (slot, is_second) = (slot ^ 8, true),
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let slots = std::mem::take(&mut self.slots).len();
        self.slots = vec![EMPTY; slots * if slots < 1 << 21 { 4 } else { 2 }];
        self.fill_slots();
    }

    fn fill_slots(&mut self) {
        for id in 0..self.states.len() as Id {
            if let Err((slot, tag)) = self.probe(Key::of(self.state(id)), |_| false) {
                self.slots[slot] = tag | id;
            }
        }
    }
}
