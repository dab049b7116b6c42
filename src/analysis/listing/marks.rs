//! A set of positions, in one bit each.

use super::positions::Id;

#[derive(Clone, Default)]
pub(crate) struct Marks(Vec<u64>);

impl Marks {
    #[inline(always)]
    pub(crate) fn has(&self, id: Id) -> bool {
        self.0.get(id as usize / 64).is_some_and(|word| word >> (id % 64) & 1 == 1)
    }

    /// Whether any position has ever been marked.
    #[inline]
    pub(crate) fn is_used(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub(crate) fn set(&mut self, id: Id) {
        if self.0.len() <= id as usize / 64 {
            self.0.resize(id as usize / 64 + 16, 0);
        }
        self.0[id as usize / 64] |= 1 << (id % 64);
    }

    /// Unmarks every position from this number on.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.0.truncate(len / 64 + 1);
        self.0.get_mut(len / 64).into_iter().for_each(|word| *word &= (1 << (len % 64)) - 1);
    }

    /// Visits the marked positions in order. It is not generic, so that it is not compiled for each game.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(Id)) {
        for (place, mut rest) in (0..).zip(self.0.iter().copied()) {
            while rest != 0 {
                visit(64 * place + rest.trailing_zeros());
                rest &= rest - 1;
            }
        }
    }
}
