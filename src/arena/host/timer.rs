//! Time limits, and a timer that charges a player only for the time in which the host was running.

use std::thread;
use std::time::{Duration, Instant};

/// The longest that the host blocks at once, so that it notices having been stopped.
const SLICE: Duration = Duration::from_millis(100);
/// A wait that ends this much too late was not the player's doing.
const STALL: Duration = Duration::from_millis(50);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How long a program may take. A limit that is `None` has its default.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeLimits {
    pub(crate) move_time: Option<Duration>,
    pub(crate) bank: Option<Duration>,
    pub(crate) hello_time: Option<Duration>,
}

impl TimeLimits {
    /// A clock without a bank.
    pub(crate) fn per_move(time: Duration) -> Self {
        Self { move_time: Some(time), bank: Some(Duration::ZERO), hello_time: None }
    }

    pub(crate) fn move_time(&self) -> Duration {
        at_most_a_day(self.move_time.unwrap_or(Duration::from_millis(500)))
    }

    /// The extra time for each game.
    pub(crate) fn bank(&self) -> Duration {
        at_most_a_day(self.bank.unwrap_or(Duration::from_secs(2)))
    }

    /// How long a player has to start and answer `hello`, or to finish a reply that is late.
    pub(crate) fn hello_time(&self) -> Duration {
        at_most_a_day(self.hello_time.unwrap_or(Duration::from_secs(10)))
    }
}

/// Caps a time limit, so that adding it to the clock cannot overflow.
pub(crate) fn at_most_a_day(time: Duration) -> Duration {
    time.min(Duration::from_secs(86_400))
}

/// Counts down a limit. It nearly stands still while the host is suspended, as by Ctrl-Z, or starved of the processor.
pub(crate) struct Timer {
    limit: Duration,
    used: Duration,
    updated: Instant,
    /// How long the host last meant to block.
    slice: Duration,
}

impl Timer {
    pub(crate) fn new(limit: Duration) -> Self {
        Self { limit, used: Duration::ZERO, updated: Instant::now(), slice: Duration::ZERO }
    }

    pub(crate) fn used(&mut self) -> Duration {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.updated, now);
        // A little is charged even for a stall, so that a host which always stalls still comes to an end.
        self.used += if elapsed <= self.slice + STALL { elapsed } else { self.slice / 4 };
        self.used
    }

    pub(crate) fn left(&mut self) -> Duration {
        self.limit.saturating_sub(self.used())
    }

    pub(crate) fn is_up(&mut self) -> bool {
        self.left().is_zero()
    }

    /// How long the caller should now block, at most.
    pub(crate) fn slice(&mut self) -> Duration {
        crate::interrupt::check();
        self.slice = self.left().min(SLICE);
        self.slice
    }

    /// Polls until there is an answer, or the time is up.
    pub(crate) fn wait_for<T>(&mut self, mut poll: impl FnMut() -> Option<T>) -> Option<T> {
        // Most waits are short, so the first pauses are too.
        let mut pause = POLL_INTERVAL / 32;
        loop {
            match poll() {
                None if !self.is_up() => thread::sleep(self.slice().min(pause)),
                found => return found,
            }
            pause = (2 * pause).min(POLL_INTERVAL);
        }
    }
}
