//! A numbered set of positions.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// A position's number, in order of discovery.
pub(super) type Id = u32;

const EMPTY: u32 = u32::MAX;

/// Each position is stored once, and found through an open-addressed index.
///
/// Listing a game is mostly waiting for memory. A general hash table reads two cache lines to
/// learn that a position is new; this one reads one, of an index less than half the size.
#[derive(Clone)]
pub(super) struct Positions<S> {
    states: Vec<S>,
    /// A power of two of them, at most half in use. A slot's low bits are a position's number,
    /// and those that no number needs are bits of its hash.
    slots: Vec<u32>,
}

#[inline(always)]
fn hash(state: &impl Hash) -> u64 {
    FxBuildHasher.hash_one(state).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<S: Clone + Eq + Hash> Positions<S> {
    pub(super) fn new() -> Self {
        Self { states: Vec::new(), slots: vec![EMPTY; 1 << 11] }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub(super) fn state(&self, id: Id) -> &S {
        &self.states[id as usize]
    }

    pub(super) fn find(&self, state: &S) -> Option<Id> {
        self.probe(hash(state), |id| self.state(id) == state).ok()
    }

    /// The position's number, which is `len() - 1` if it is new.
    #[inline(always)]
    pub(super) fn add(&mut self, state: &S) -> Id {
        self.probe(hash(state), |id| self.state(id) == state).unwrap_or_else(|(slot, tag)| {
            let id = self.states.len() as Id;
            self.slots[slot] = tag | id;
            self.states.push(state.clone());
            if 2 * self.states.len() >= self.slots.len() {
                self.grow();
            }
            id
        })
    }

    /// The number that `is_it` accepts, or else a free slot and the hash bits to put there.
    #[inline(always)]
    fn probe(&self, hash: u64, is_it: impl Fn(Id) -> bool) -> Result<Id, (usize, u32)> {
        let mask = self.slots.len() - 1;
        let tag = hash as u32 & !(mask as u32);
        let mut slot = (hash >> 32) as usize;
        loop {
            slot &= mask;
            match self.slots[slot] {
                EMPTY => return Err((slot, tag)),
                entry if (entry ^ tag) as usize <= mask && is_it(entry ^ tag) => return Ok(entry ^ tag),
                _ => slot += 1,
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![EMPTY; self.slots.len() * if self.slots.len() < 1 << 21 { 4 } else { 2 }];
        for id in 0..self.states.len() as Id {
            if let Err((slot, tag)) = self.probe(hash(self.state(id)), |_| false) {
                self.slots[slot] = tag | id;
            }
        }
    }
}
