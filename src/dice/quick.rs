//! Dice for a search's own random play, where only speed matters.

use super::{Dice, require_faces, sealed::Sealed};

/// A linear congruential generator, with Steele and Vigna's multiplier. A roll is its leading digit.
///
/// Random play spends its time on branches that the processor has mispredicted. These dice have their next roll ready in
/// a register, so each such branch is found out sooner. A player could foresee them, so no real game may use them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Quick(pub(crate) u64);

impl Quick {
    #[inline(always)]
    fn next(&mut self) -> u64 {
        let next = self.0.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
        std::mem::replace(&mut self.0, next)
    }

    /// A number from 0 to below 1.
    #[inline(always)]
    pub(crate) fn fraction(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    /// One of some items. A choice of one or two, which is common, then needs no arithmetic.
    #[inline(always)]
    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        match items {
            [only] => only.clone(),
            [first, second] => {
                if self.next() >> 63 == 0 {
                    first.clone()
                } else {
                    second.clone()
                }
            }
            _ => items[self.draw(items.len() as u32) as usize].clone(),
        }
    }
}

impl Sealed for Quick {}

impl Dice for Quick {
    #[inline(always)]
    fn roll(&mut self, faces: u32) -> u32 {
        require_faces(faces);
        ((u128::from(self.next()) * u128::from(faces)) >> 64) as u32 + 1
    }
}
