//! The processes of one child player, which has one for each seat that it is in.

use std::sync::{Arc, Mutex};

use super::program::{Program, SharedProgram};
use crate::sync::lock;

/// A single process in two partners' seats would see each one's hand from the other's.
pub(crate) struct Copies(Mutex<Vec<SharedProgram>>);

impl Copies {
    pub(crate) fn new(child: Program) -> Self {
        Self(Mutex::new(vec![Arc::new(Mutex::new(child))]))
    }

    /// The first copy that nobody holds, which may be a new one.
    pub(crate) fn take(&self) -> SharedProgram {
        let mut copies = lock(&self.0);
        let free = copies.iter().find(|copy| Arc::strong_count(copy) == 1).cloned();
        free.unwrap_or_else(|| {
            let copy = Arc::new(Mutex::new(lock(&copies[0]).another()));
            copies.push(Arc::clone(&copy));
            copy
        })
    }

    /// Ends every copy but the first.
    pub(crate) fn keep_one(&self) {
        lock(&self.0).truncate(1);
    }
}
