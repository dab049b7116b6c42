//! The number of the game that this thread is playing.
//!
//! A player is not told it, but the log of an outside player and the record of the game must agree on it.

use std::cell::Cell;

thread_local!(static NUMBER: Cell<u64> = const { Cell::new(1) });

/// The number counts from 1.
pub(crate) fn set(number: u64) {
    NUMBER.set(number);
}

pub(crate) fn get() -> u64 {
    NUMBER.get()
}
