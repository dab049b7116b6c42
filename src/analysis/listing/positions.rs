//! A numbered set of positions.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

/// A position's number, in order of discovery.
pub(crate) type Id = u32;

const EMPTY: u32 = u32::MAX;

/// Each position is stored once, and found through an open-addressed index.
///
/// Listing a game is mostly waiting for memory. A general hash table reads two cache lines to
/// learn that a position is new; this one reads one, of an index less than half the size.
#[derive(Clone)]
pub(crate) struct Positions<S> {
    states: Vec<S>,
    /// A power of two of them, at most half in use. A slot's low bits are a position's number,
    /// and those that no number needs are bits of its hash.
    slots: Vec<u32>,
    /// Copies of some positions whose last field is 0, with their numbers. It is empty if copies are costly.
    ///
    /// Such a position begins a run of neighbours, as a turn's start does, and is looked for again and again from far
    /// away. Here that costs one line of a small table, and not one of `slots` and one of `states`.
    run_starts: Vec<[(S, Id); 2]>,
}

/// Hashes all of a position but its last small field, which it holds back.
///
/// Positions that differ only there are usually found together, as when a total counts up.
/// They are first tried in neighbouring slots, so that one cache line serves many.
#[derive(Clone, Default)]
struct LocalityHasher {
    earlier: FxHasher,
    last: u64,
}

impl LocalityHasher {
    #[inline(always)]
    fn of(state: &impl Hash) -> Self {
        let mut hasher = Self::default();
        state.hash(&mut hasher);
        hasher
    }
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
        mix(self.earlier.finish().wrapping_add(mix(self.last)))
    }
}

#[inline(always)]
fn mix(bits: u64) -> u64 {
    let product = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl<S: Clone + Eq + Hash> Positions<S> {
    pub(crate) fn new() -> Self {
        Self { states: Vec::new(), slots: vec![EMPTY; 1 << 3], run_starts: Vec::new() }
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

    pub(crate) fn find(&self, state: &S) -> Option<Id> {
        self.probe(&LocalityHasher::of(state), |id| self.state(id) == state).ok()
    }

    /// The position's number, which is `len() - 1` if it is new.
    #[inline(always)]
    pub(crate) fn add(&mut self, state: &S) -> Id {
        let hash = LocalityHasher::of(state);
        let place = (hash.last == 0)
            .then(|| mix(hash.earlier.finish()) as usize & self.run_starts.len().wrapping_sub(1));
        if let Some(pair) = place.and_then(|place| self.run_starts.get(place))
            && let Some((_, id)) = pair.iter().find(|(known, _)| known == state)
        {
            return *id;
        }
        match self.probe(&hash, |id| self.state(id) == state) {
            Ok(id) => {
                if let Some(pair) = place.and_then(|place| self.run_starts.get_mut(place)) {
                    pair[1] = std::mem::replace(&mut pair[0], (state.clone(), id));
                }
                id
            }
            Err((slot, tag)) => {
                let id = self.states.len() as Id;
                self.slots[slot] = tag | id;
                self.states.push(state.clone());
                if 2 * self.states.len() >= self.slots.len() {
                    self.grow();
                }
                id
            }
        }
    }

    /// The number that `is_it` accepts, or else a free slot and the hash bits to put there.
    #[inline(always)]
    fn probe(&self, hasher: &LocalityHasher, is_it: impl Fn(Id) -> bool) -> Result<Id, (usize, u32)> {
        let mask = self.slots.len() - 1;
        // Neighbours fill whole runs of slots, so a second try must go far. They share a stride, and so stay neighbours.
        let stride = (mix(hasher.earlier.finish() ^ hasher.last >> 7) >> 32) as usize | 1;
        let tag = hasher.finish() as u32 & !(mask as u32);
        let mut slot = mix(hasher.earlier.finish()).wrapping_add(hasher.last) as usize;
        loop {
            slot &= mask;
            match self.slots[slot] {
                EMPTY => return Err((slot, tag)),
                entry if (entry ^ tag) as usize <= mask && is_it(entry ^ tag) => return Ok(entry ^ tag),
                _ => slot = slot.wrapping_add(stride),
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let slots = std::mem::take(&mut self.slots).len();
        self.slots = vec![EMPTY; slots * if slots < 1 << 21 { 4 } else { 2 }];
        if size_of::<S>() <= 28 && !std::mem::needs_drop::<S>() {
            // Any true entry serves as an empty one.
            self.run_starts =
                vec![[0; 2].map(|id| (self.state(id).clone(), id)); (self.slots.len() / 64).min(1 << 20)];
        }
        for id in 0..self.states.len() as Id {
            if let Err((slot, tag)) = self.probe(&LocalityHasher::of(self.state(id)), |_| false) {
                self.slots[slot] = tag | id;
            }
        }
    }
}
