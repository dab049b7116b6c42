//! Running Rust for Python, and Python for Rust, so that failures and Ctrl-C get through whole.
//!
//! A rule cannot return an error, so an exception in one unwinds as a panic does. The laws then shrink it like any other.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tabletop::{interrupt, text};

pyo3::import_exception!(tabletop._values, Error);

/// The exception that unwound last, and the message that stood for it.
static RAISED: Mutex<Option<(String, PyErr)>> = Mutex::new(None);

pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The error of a wrong call.
pub(crate) fn refusal(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}

/// The error of work that failed. If its message quotes an exception, it is that exception again.
pub(crate) fn failure(problem: impl Display) -> PyErr {
    let problem = problem.to_string();
    let raised =
        lock(&RAISED).take().filter(|(quote, _)| text::plain(&problem).contains(&text::plain(quote)));
    raised.map_or_else(|| Error::new_err(problem), |(_, error)| error)
}

/// Turns a panic in some quick work into an exception.
#[inline]
pub(crate) fn catch<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(failure(message.unwrap_or("the work was stopped")))
    })
}

/// Does long work without the GIL, until Python has a signal to raise.
pub(crate) fn native<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let poll = || Ok(Python::attach(|py| py.check_signals())?);
    let raise = |reason: interrupt::Reason| Err(reason.downcast().map_or_else(failure, |error| *error));
    catch(|| py.detach(|| interrupt::watch(poll, work).unwrap_or_else(raise)))
}

/// Calls a rule. Only an exception such as Ctrl-C's stops the work at once.
#[cfg(feature = "module")]
#[inline]
pub(crate) fn rule<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    Python::attach(|py| {
        call(py).unwrap_or_else(|error| {
            unwind(py, !error.is_instance_of::<pyo3::exceptions::PyException>(py), error)
        })
    })
}

/// Calls a player. Its exception stops the work, so that its author sees it and no foul is recorded.
pub(crate) fn player<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    Python::attach(|py| call(py).unwrap_or_else(|error| unwind(py, true, error)))
}

#[cold]
fn unwind(py: Python<'_>, stops_work: bool, error: PyErr) -> ! {
    if stops_work {
        interrupt::stop(error.clone_ref(py).into());
    }
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok());
    let message = format!("{error}\n{}", traceback.unwrap_or_default()).trim_end().to_owned();
    let _earlier = lock(&RAISED).replace((message.clone(), error));
    panic::resume_unwind(Box::new(message))
}
