//! Sharing a long run among threads without changing its result.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

use crate::interrupt;
use crate::sync::lock;

/// The threads of a long run, and a callback for its progress.
///
/// The work is cut into numbered batches of a fixed size. Give each batch its own
/// [stream](crate::dice::Seeded::stream) of dice, and the number of threads cannot matter.
///
/// ```
/// use tabletop::analysis::Workers;
///
/// let sums = Workers::new(2).run(1000, 64, |batches| {
///     batches.flat_map(|(_, items)| items).sum::<u64>()
/// });
/// assert_eq!(sums.iter().sum::<u64>(), 999 * 1000 / 2);
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Workers<'a> {
    threads: usize,
    progress: &'a (dyn Fn(u64) + Sync),
}

/// One thread for each core.
impl Default for Workers<'_> {
    fn default() -> Self {
        // Asking the system takes as long as solving a small game.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
        Self::new(*CORES)
    }
}

impl<'a> Workers<'a> {
    /// This number of threads, and at least one. The caller's own thread is the first.
    pub fn new(threads: usize) -> Self {
        Self { threads: threads.max(1), progress: &|_| {} }
    }

    /// The same, with at most this number of threads.
    pub fn at_most(self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads).max(1), ..self }
    }

    /// Calls `progress` with the size of each batch that is finished.
    pub fn progress(self, progress: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn report(&self, done: u64) {
        interrupt::check();
        (self.progress)(done);
    }

    /// Calls `work` once on each thread, and returns what each made of its batches.
    ///
    /// A batch is its number and its part of `0..total`. If a thread returns early, the others
    /// finish the batch that they have and get no more.
    ///
    /// # Panics
    ///
    /// If `size` is 0, or if `work` panics.
    pub fn run<T: Send>(
        &self,
        total: u64,
        size: u64,
        work: impl Fn(&mut dyn Iterator<Item = (u64, Range<u64>)>) -> T + Sync,
    ) -> Vec<T> {
        let results = Mutex::new(Vec::new());
        self.on_each_thread(total, size, &|batches| {
            let result = work(batches);
            lock(&results).push(result);
        });
        results.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// This is not generic, so that a user's crate does not compile the starting of threads for each game and task.
    fn on_each_thread(&self, total: u64, size: u64, work: &(dyn Fn(&mut Batches<'_>) + Sync)) {
        let (count, next) = (total.div_ceil(size), AtomicU64::new(0));
        let worker = || {
            work(&mut Batches { total, size, count, next: &next, current_size: 0, progress: self.progress });
        };
        let helpers = (count.min(self.threads as u64) as usize).saturating_sub(1);
        interrupt::with_helpers(helpers, &worker, &mut &worker);
    }
}

debug_fields!(Workers<'_>, threads);

struct Batches<'a> {
    total: u64,
    size: u64,
    count: u64,
    next: &'a AtomicU64,
    current_size: u64,
    progress: &'a (dyn Fn(u64) + Sync),
}

impl Iterator for Batches<'_> {
    type Item = (u64, Range<u64>);

    fn next(&mut self) -> Option<Self::Item> {
        (self.progress)(std::mem::take(&mut self.current_size));
        interrupt::check();
        let number = self.next.fetch_add(1, Relaxed);
        (number < self.count).then(|| {
            let start = number * self.size;
            self.current_size = self.size.min(self.total - start);
            (number, start..start + self.current_size)
        })
    }
}

impl Drop for Batches<'_> {
    fn drop(&mut self) {
        self.next.fetch_max(self.count, Relaxed);
    }
}
