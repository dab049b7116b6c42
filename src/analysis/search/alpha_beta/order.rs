//! The order in which a position's actions are searched.

use std::cmp::Reverse;

use crate::analysis::fingerprint::scramble;

const SLOTS: usize = 1024;

/// An action, with its claim to be searched early.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    /// An estimate of its value in the high half, and its history in the low half, to break ties.
    merit: i64,
    pub(super) action: u32,
    slot: u16,
}

/// The history heuristic: for each kind of move, how often it was better than those tried before it.
///
/// Actions have no hash, and the same one can mean different things, as a column does. So a kind of move
/// is the change that it makes to a position's [linear hash](crate::analysis::fingerprint::Fingerprint::linear).
pub(super) struct History(Box<[i32; SLOTS]>);

impl History {
    pub(super) fn new() -> Self {
        Self(Box::new([0; SLOTS]))
    }

    #[inline(always)]
    pub(super) fn rank(&self, action: usize, change: u64, estimate: f64) -> Ranked {
        // A float's bits are its sign and then its size, so those of a negative one count the wrong way.
        let bits = (estimate as f32).to_bits() as i32;
        let (ordered, slot) =
            (if bits < 0 { i32::MIN - bits } else { bits }, scramble(change) as usize % SLOTS);
        let merit = (i64::from(ordered) << 32) + i64::from(self.0[slot]);
        Ranked { merit, action: action as u32, slot: slot as u16 }
    }

    /// Moves the last of the actions that were `tried` ahead of the others, in every position that has them.
    #[inline]
    pub(super) fn learn(&mut self, tried: &[Ranked]) {
        let Some((best, worse)) = tried.split_last() else { return };
        for (ranked, change) in worse.iter().map(|ranked| (ranked, -1)).chain([(best, worse.len() as i32)]) {
            let merit = &mut self.0[usize::from(ranked.slot)];
            *merit = merit.saturating_add(change);
        }
    }
}

/// Puts the most promising first. Equals keep the order of the legal actions.
#[inline]
pub(super) fn sort(actions: &mut [Ranked]) {
    actions.sort_by_key(|ranked| Reverse(ranked.merit));
}
