//! Catching panics in a game's or a player's code.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`, and turns a panic into its message and location.
///
/// Shrinking repeats a panic hundreds of times, so nothing is printed. Panics anywhere else
/// still reach the previous hook.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(describe)
}

// These two are apart, so that they are not compiled anew for each kind of work.

fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| match info.location() {
        Some(place) if CATCHING.get() => PLACE.set(format!(" (at {place})")),
        _ => previous(info),
    }));
}

#[cold]
fn describe(payload: Box<dyn Any + Send>) -> String {
    if payload.is::<crate::interrupt::Stopped>() {
        panic::resume_unwind(payload);
    }
    let message = payload.downcast_ref::<String>().map(String::as_str);
    let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    format!("{message}{}", PLACE.take())
}
