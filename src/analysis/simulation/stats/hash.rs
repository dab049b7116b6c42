//! Hashing a value through `Serialize`, for actions, which need not implement `Hash`.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Only the high bits are well mixed. A value that refuses to be serialized gets 0, which is slower to look up but not wrong.
#[inline(always)]
pub(super) fn hash(value: &impl Serialize) -> u64 {
    postcard::serialize_with_flavor(value, Hashing(0)).unwrap_or(0)
}

/// Most actions are a few small numbers, which then cost one multiplication in all.
struct Hashing(u64);

impl Flavor for Hashing {
    type Output = u64;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0 = self.0.rotate_left(7).wrapping_add(byte.into());
        Ok(())
    }

    #[inline(always)]
    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}
