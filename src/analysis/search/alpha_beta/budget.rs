//! When a search must stop.

use std::time::Instant;

use crate::analysis::Progress;

/// The work between looks at the clock: some ten microseconds.
const CLOCK_INTERVAL: u64 = 256;
const PROGRESS_INTERVAL: u64 = 1 << 20;

/// Why a search stopped before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// The time or the work ran out.
    Spent,
    /// A line of play passed [`MAX_DEPTH`](super::MAX_DEPTH).
    TooLong,
    /// A proof met dice.
    Chance,
    /// A proof met two endings whose payoffs have different sums.
    SumVaries,
    /// An outcome does not suit the game.
    Outcome,
    /// A running game has no legal action.
    Rules,
    /// A proof met a mover whose view is not the state.
    Masked,
}

pub(crate) struct Budget<'a> {
    /// The positions made so far.
    pub(super) work: u64,
    pub(super) max_work: u64,
    pub(super) deadline: Option<Instant>,
    progress: &'a dyn Fn(Progress),
    next_check: u64,
    next_report: u64,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(deadline: Option<Instant>, progress: &'a dyn Fn(Progress)) -> Self {
        let (work, max_work) = (0, u64::MAX);
        Self { work, max_work, deadline, progress, next_check: 0, next_report: PROGRESS_INTERVAL }
    }

    #[inline(always)]
    pub(super) fn check(&mut self) -> Result<(), Stop> {
        if self.work < self.next_check { Ok(()) } else { self.look() }
    }

    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    #[cold]
    fn look(&mut self) -> Result<(), Stop> {
        crate::interrupt::check();
        if self.work >= self.max_work || self.is_late() {
            return Err(Stop::Spent);
        }
        if self.work >= self.next_report {
            (self.progress)(Progress::Searching { states: self.work });
            self.next_report = self.work + PROGRESS_INTERVAL;
        }
        self.next_check = self.work + CLOCK_INTERVAL;
        Ok(())
    }
}
