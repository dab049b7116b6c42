//! Stopping long work from outside, as at Ctrl-C.
//!
//! Simulations, solvers, searches, the laws and tournaments all look now and then whether they should stop.
//! If so they unwind, on every thread that they have started, so a program that aborts on panics cannot use this.
//!
//! ```
//! use tabletop::analysis::Simulation;
//! use tabletop::{games::Pig, interrupt, players::Random};
//!
//! let simulate = || Simulation::new(Pig::default(), u64::MAX).run(1, || vec![Random, Random]);
//! let stopped = interrupt::watch(|| Err("enough".into()), simulate);
//! assert_eq!(stopped.unwrap_err().to_string(), "enough");
//! ```

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::sync::lock;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Why some work was stopped.
pub type Reason = Box<dyn std::error::Error + Send + Sync>;

/// What a stopped thread unwinds with.
pub(crate) struct Stopped;

/// What all the threads of one piece of work share.
#[derive(Default)]
struct Signal {
    is_raised: AtomicBool,
    reason: Mutex<Option<Reason>>,
}

struct Poll {
    ask: Box<dyn Fn() -> Result<(), Reason>>,
    next: Cell<Instant>,
}

/// Only the thread that began to watch has a poll.
type Watch = (Arc<Signal>, Option<Rc<Poll>>);

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// Does `work`, and calls `poll` on this thread about twenty times a second.
///
/// # Errors
///
/// The first reason that `poll` or [`stop`] gives.
pub fn watch<T>(
    poll: impl Fn() -> Result<(), Reason> + 'static,
    work: impl FnOnce() -> T,
) -> Result<T, Reason> {
    let (signal, next) = (Arc::<Signal>::default(), Cell::new(Instant::now() + POLL_INTERVAL));
    let outer = WATCH.replace(Some((Arc::clone(&signal), Some(Rc::new(Poll { ask: Box::new(poll), next })))));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    WATCH.set(outer);
    match lock(&signal.reason).take() {
        Some(reason) => Err(reason),
        None => Ok(result.unwrap_or_else(|panic| panic::resume_unwind(panic))),
    }
}

/// Stops the work that this thread is part of, from a player or a rule. It returns only if no [`watch`] covers the thread.
pub fn stop(reason: Reason) {
    if let Some((signal, _)) = WATCH.with_borrow(Clone::clone) {
        lock(&signal.reason).get_or_insert(reason);
        signal.is_raised.store(true, Relaxed);
        panic::resume_unwind(Box::new(Stopped));
    }
}

/// Unwinds if the work should stop. Call it now and then in a long loop of your own.
#[inline(never)]
pub fn check() {
    // A destructor must not unwind while its thread already does.
    let Some((signal, poll)) = WATCH.with_borrow(Clone::clone).filter(|_| !thread::panicking()) else {
        return;
    };
    if signal.is_raised.load(Relaxed) {
        panic::resume_unwind(Box::new(Stopped));
    }
    if let Some(poll) = poll.filter(|poll| Instant::now() >= poll.next.get()) {
        poll.next.set(Instant::now() + POLL_INTERVAL);
        (poll.ask)().unwrap_or_else(stop);
    }
}

pub(crate) fn is_watched() -> bool {
    WATCH.with_borrow(Option::is_some)
}

/// Gives `None` if `work` is stopped, so that the caller can keep what it has found.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    let pass_on = |panic: Box<dyn std::any::Any + Send>| {
        if !panic.is::<Stopped>() {
            panic::resume_unwind(panic)
        }
    };
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(pass_on).ok()
}

/// Does `lead` while up to this number of other threads `help`. They stop with the caller's work, and a panic of theirs is passed on.
pub(crate) fn with_helpers(threads: usize, help: &(dyn Fn() + Sync), lead: &mut dyn FnMut()) {
    // Nothing is ever sent: the channel closes when the last helper has ended.
    let (at_work, helpers_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let spawn = |at_work| {
            let signal = WATCH.with_borrow(|watch| watch.as_ref().map(|(signal, _)| Arc::clone(signal)));
            let help = move || {
                let _at_work = at_work;
                WATCH.set(signal.map(|signal| (signal, None)));
                help();
            };
            thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        // If the system refuses a thread, those already started do all the work.
        let helpers: Vec<_> = std::iter::repeat_n(at_work, threads).map_while(spawn).collect();
        lead();
        while is_watched() && helpers_ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            check();
        }
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
        }
    });
}
