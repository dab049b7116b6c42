//! What goes to standard error: notes, and progress, which is shown only on a terminal and only once a run turns out to be long.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::analysis::Progress;
use crate::analysis::listing::memory;
use crate::sync::lock;

const DELAY: Duration = Duration::from_millis(500);

/// Prints a line on standard error, and ignores a failure to write.
pub(super) fn note(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(super) struct DelayedBar {
    bar: ProgressBar,
    began: Instant,
    shown: Once,
}

impl DelayedBar {
    pub(super) fn new(total: Option<u64>, template: &str) -> Self {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        Self { bar, began: Instant::now(), shown: Once::new() }
    }

    /// The bar, to be updated. It appears at the first update after the delay.
    pub(super) fn get(&self) -> &ProgressBar {
        if !self.shown.is_completed() && self.began.elapsed() > DELAY {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        &self.bar
    }

    pub(super) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

fn memory_used() -> String {
    memory::used().map(|bytes| format!(", in {} MB", bytes / 1_000_000)).unwrap_or_default()
}

/// Shows a solver's progress, and keeps the latest report for an error message.
pub(crate) struct SolverProgress(Arc<(DelayedBar, Mutex<Option<Progress>>)>);

impl SolverProgress {
    pub(crate) fn new() -> Self {
        Self(Arc::new((DelayedBar::new(None, "{elapsed}: {wide_msg}"), Mutex::default())))
    }

    pub(crate) fn callback(&self) -> impl Fn(Progress) + Send + Sync + use<> {
        let (shared, is_terminal) = (Arc::clone(&self.0), io::stderr().is_terminal());
        move |progress| {
            *lock(&shared.1) = Some(progress);
            if is_terminal {
                shared.0.get().set_message(format!("{progress}{}", memory_used()));
            }
        }
    }

    pub(crate) fn latest(&self) -> Option<Progress> {
        *lock(&self.0.1)
    }

    pub(crate) fn clear(&self) {
        self.0.0.clear();
    }
}
