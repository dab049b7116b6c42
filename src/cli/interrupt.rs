//! Keeping what has been found when the user presses Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Error;
use crate::interrupt;

/// Does `work`, and gives `None` if it is interrupted.
pub(super) fn guard<T>(work: impl FnOnce() -> T) -> Result<Option<T>, Error> {
    // A program that embeds the commands keeps its own way with signals.
    if interrupt::is_watched() {
        return Ok(interrupt::catch(work));
    }
    // While this is set a signal has its usual effect, so a second one ends the program at once.
    let is_over = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&is_over))?;
        flag::register(signal, Arc::clone(&is_over))?;
    }
    let is_signalled = Arc::clone(&is_over);
    let poll = move || if is_signalled.load(SeqCst) { Err("a signal came".into()) } else { Ok(()) };
    let result = interrupt::watch(poll, work);
    is_over.store(true, SeqCst);
    Ok(result.ok())
}
