//! Counting how often each action is legal, and how often it is chosen.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::text;

/// The most actions or kinds that are counted. The limit keeps memory from growing with the games.
const MAX_ACTIONS: usize = 1000;
const SLOTS: usize = 2048;

/// The use of one action, or of one [kind](crate::Entry::action_kinds) of action.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionCount {
    /// The action's text or the kind's name, made safe for a terminal.
    pub name: String,
    /// For each player, the number of times that it was legal.
    pub legal: Vec<u64>,
    /// For each player, the number of times that it was chosen.
    pub chosen: Vec<u64>,
}

/// Counts by a key, which is an action or a kind. The caller hashes it, since an action need not implement `Hash`.
pub(super) struct Counts<K> {
    /// An open-addressed table.
    keys: Box<[Option<K>; SLOTS]>,
    used: usize,
    /// By player and slot: how often the key was legal, and how often chosen.
    cells: Vec<[[u64; 2]; SLOTS]>,
}

impl<K: Clone + PartialEq> Counts<K> {
    pub(super) fn new(players: usize) -> Self {
        let keys = vec![None; SLOTS].try_into().ok().expect("the length is that of the array");
        Self { keys, used: 0, cells: vec![[[0; 2]; SLOTS]; players] }
    }

    #[inline(always)]
    pub(super) fn has_overflowed(&self) -> bool {
        self.used > MAX_ACTIONS
    }

    /// The slot of a key, which is given one if it is new. After an overflow it may be any.
    #[inline(always)]
    pub(super) fn slot(&mut self, key: &K, hash: u64) -> usize {
        let slot = (hash >> (64 - SLOTS.ilog2())) as usize;
        if self.keys[slot].as_ref() == Some(key) { slot } else { self.probe(key, slot) }
    }

    #[cold]
    fn probe(&mut self, key: &K, first: usize) -> usize {
        let is_usable = |slot: &usize| self.keys[*slot].as_ref().is_none_or(|known| known == key);
        let slot = (first..SLOTS).chain(0..first).find(is_usable).unwrap_or(first);
        if self.keys[slot].is_none() && !self.has_overflowed() {
            (self.keys[slot], self.used) = (Some(key.clone()), self.used + 1);
        }
        slot
    }

    #[inline(always)]
    pub(super) fn count_legal(&mut self, player: usize, slot: usize, times: u64) {
        self.cells[player][slot % SLOTS][0] += times;
    }

    #[inline(always)]
    pub(super) fn count_chosen(&mut self, player: usize, slot: usize, times: u64) {
        self.cells[player][slot % SLOTS][1] += times;
    }

    /// Counts one step, in which each of `legal` is another key.
    #[inline(always)]
    pub(super) fn count(&mut self, player: usize, legal: &[K], chosen: &K, hash: impl Fn(&K) -> u64) {
        for key in legal {
            let slot = self.slot(key, hash(key));
            self.count_legal(player, slot, 1);
        }
        let slot = self.slot(chosen, hash(chosen));
        self.count_chosen(player, slot, 1);
    }

    fn entries(&self) -> impl Iterator<Item = (usize, &K)> {
        self.keys.iter().enumerate().filter_map(|(slot, key)| Some((slot, key.as_ref()?)))
    }

    /// Adds the counts of another thread.
    pub(super) fn merge(&mut self, other: &Self, hash: impl Fn(&K) -> u64) {
        for (theirs, key) in other.entries() {
            let ours = self.slot(key, hash(key));
            for (player, cells) in other.cells.iter().enumerate() {
                self.count_legal(player, ours, cells[theirs][0]);
                self.count_chosen(player, ours, cells[theirs][1]);
            }
        }
    }

    /// The counts by name, unless there were too many keys.
    pub(super) fn by_name(&self, name_of: impl Fn(&K) -> String) -> Option<Vec<ActionCount>> {
        let names = self.entries().map(|(slot, key)| (slot, name_of(key)));
        (!self.has_overflowed()).then(|| by_name(names.collect(), &self.cells))
    }
}

/// Adds up the slots that have one name, and puts the most chosen first.
fn by_name(names: Vec<(usize, String)>, cells: &[[[u64; 2]; SLOTS]]) -> Vec<ActionCount> {
    let mut counts = BTreeMap::new();
    for (slot, name) in names {
        let (name, zeros) = (text::plain(&name), vec![0; cells.len()]);
        let count =
            counts.entry(name.clone()).or_insert(ActionCount { name, legal: zeros.clone(), chosen: zeros });
        for (player, [legal, chosen]) in cells.iter().map(|cells| cells[slot]).enumerate() {
            count.legal[player] += legal;
            count.chosen[player] += chosen;
        }
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|count| Reverse(count.chosen.iter().sum::<u64>()));
    counts
}
