//! Threads that stay awake through many short rounds of jobs. Starting them anew can take longer than a round.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use crate::interrupt;

/// The counts run on from one round to the next.
#[derive(Default)]
pub(crate) struct Crew {
    before_round: AtomicUsize,
    posted: AtomicUsize,
    taken: AtomicUsize,
    done: AtomicUsize,
    is_dismissed: AtomicBool,
}

/// Dismisses the crew when any thread leaves, so that a panic leaves nobody waiting.
struct Member<'a>(&'a Crew);

impl Drop for Member<'_> {
    fn drop(&mut self) {
        self.0.is_dismissed.store(true, Release);
    }
}

impl Crew {
    /// Runs rounds until `plan` gives no number of jobs for the next. Only the caller's thread plans, while the others wait.
    ///
    /// A round's jobs are begun in the order of their numbers.
    pub(crate) fn run(
        threads: usize,
        plan: &mut dyn FnMut() -> Option<usize>,
        job: &(dyn Fn(usize, &Self) + Sync),
    ) {
        let crew = &Self::default();
        let help = || Member(crew).work_until(&|| false, job);
        interrupt::with_helpers(threads.saturating_sub(1), &help, &mut || {
            let leader = Member(crew);
            while !crew.is_dismissed.load(Acquire)
                && let Some(jobs) = plan()
            {
                let first = crew.posted.load(Acquire);
                crew.before_round.store(first, Release);
                crew.posted.store(first + jobs, Release);
                leader.work_until(&|| crew.has_done(jobs), job);
            }
        });
    }

    /// Waits until this number of the round's jobs are done.
    pub(crate) fn wait_for(&self, jobs: usize) {
        while !self.has_done(jobs) && !self.is_dismissed.load(Acquire) {
            thread::yield_now();
        }
    }

    fn has_done(&self, jobs: usize) -> bool {
        self.done.load(Acquire) >= self.before_round.load(Acquire) + jobs
    }
}

impl Member<'_> {
    fn work_until(&self, is_over: &dyn Fn() -> bool, job: &dyn Fn(usize, &Crew)) {
        let crew = self.0;
        while !is_over() && !crew.is_dismissed.load(Acquire) {
            let next = |taken: usize| (taken < crew.posted.load(Acquire)).then_some(taken + 1);
            match crew.taken.fetch_update(AcqRel, Acquire, next) {
                Ok(ticket) => {
                    job(ticket - crew.before_round.load(Acquire), crew);
                    crew.done.fetch_add(1, Release);
                }
                Err(_) => thread::yield_now(),
            }
        }
    }
}

/// Does `work` on each of some parts.
pub(crate) fn share<T: Send>(threads: usize, parts: Vec<T>, work: impl Fn(T) + Sync) {
    let (mut jobs, parts) = (Some(parts.len()), std::sync::Mutex::new(parts));
    Crew::run(threads, &mut || jobs.take(), &|_, _| {
        let part = crate::sync::lock(&parts).pop();
        part.into_iter().for_each(&work);
    });
}
