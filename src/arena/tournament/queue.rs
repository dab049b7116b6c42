//! Assigning games to tables, so that no outside player is at two at once.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::schedule::Seating;
use crate::sync::lock;

pub(crate) type ScheduledGame = (u64, Seating);

const STALL_CHECK_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct GameQueue<I> {
    queue: Mutex<Queue<I>>,
    changed: Condvar,
    /// For each entrant, whether it can be at only one table at a time.
    is_exclusive: Vec<bool>,
}

struct Queue<I> {
    schedule: I,
    /// The next games. A busy player's games wait here while later games go first.
    upcoming: VecDeque<ScheduledGame>,
    is_busy: Vec<bool>,
    /// The tables in play.
    playing: Vec<Seating>,
    is_stopped: bool,
}

impl<I: Iterator<Item = ScheduledGame>> GameQueue<I> {
    pub(crate) fn new(schedule: I, is_exclusive: Vec<bool>) -> Self {
        let (upcoming, is_busy) = (VecDeque::new(), vec![false; is_exclusive.len()]);
        let queue = Queue { schedule, upcoming, is_busy, playing: Vec::new(), is_stopped: false };
        Self { queue: Mutex::new(queue), changed: Condvar::new(), is_exclusive }
    }

    /// Frees the players of the game just `finished`, and waits for one whose players are all free.
    ///
    /// The games of players who are held up at a table that `is_stalled` are left out, so that the others go on.
    pub(crate) fn next(
        &self,
        finished: &[usize],
        is_stalled: impl Fn(&[usize]) -> bool,
    ) -> Option<ScheduledGame> {
        let mut queue = lock(&self.queue);
        finished.iter().for_each(|&entrant| queue.is_busy[entrant] = false);
        if let Some(index) = queue.playing.iter().position(|table| table == finished) {
            queue.playing.swap_remove(index);
        }
        loop {
            crate::interrupt::check();
            let Queue { schedule, upcoming, is_busy, playing, is_stopped } = &mut *queue;
            upcoming.extend(schedule.take(8 * is_busy.len() - upcoming.len()));
            if *is_stopped || upcoming.is_empty() {
                self.changed.notify_all();
                return None;
            }
            let is_ready = |(_, seating): &ScheduledGame, is_busy: &[bool]| {
                seating.iter().all(|&entrant| !is_busy[entrant])
            };
            if let Some(game) = upcoming
                .iter()
                .position(|game| is_ready(game, is_busy))
                .and_then(|index| upcoming.remove(index))
            {
                game.1.iter().for_each(|&entrant| is_busy[entrant] = self.is_exclusive[entrant]);
                if upcoming.is_empty() || upcoming.iter().any(|game| is_ready(game, is_busy)) {
                    self.changed.notify_one();
                }
                playing.push(game.1.clone());
                return Some(game);
            }
            let stalled = playing.iter().filter(|table| is_stalled(table)).flatten();
            let held: Vec<_> = stalled.filter(|&&entrant| is_busy[entrant]).collect();
            let waiting = upcoming.len();
            upcoming.retain(|(_, seating)| !seating.iter().any(|entrant| held.contains(&entrant)));
            if upcoming.len() == waiting {
                let woken = self.changed.wait_timeout(queue, STALL_CHECK_INTERVAL);
                queue = woken.unwrap_or_else(PoisonError::into_inner).0;
            }
        }
    }

    /// Starts no more games.
    pub(crate) fn stop(&self) {
        lock(&self.queue).is_stopped = true;
        self.changed.notify_all();
    }
}
