//! Keeping what has been found when the user presses Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Error;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Does `work`. If the program is interrupted meanwhile, it calls `rescue` and ends with that error.
pub(super) fn guard<T>(work: impl FnOnce() -> T, rescue: impl FnOnce() -> Error + Send) -> Result<T, Error> {
    // While this is set a signal has its usual effect, so a second one ends the program at once.
    let is_over = &Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(is_over))?;
        flag::register(signal, Arc::clone(is_over))?;
    }
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            while done.recv_timeout(POLL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                if is_over.load(SeqCst) {
                    std::process::exit(rescue().report().into());
                }
            }
            is_over.store(true, SeqCst);
        })?;
        let _working = working;
        Ok(work())
    })
}
