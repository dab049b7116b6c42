//! Building a submission.

use std::io;
use std::time::Duration;

use super::Submission;
use crate::arena::host::process::{Child, Recipe};
use crate::arena::host::timer::Timer;
use crate::text;

pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(120);

impl Submission {
    /// Builds it if need be, and gives the line of shell that starts it or else why there is none.
    ///
    /// `recipe` says how to run a line of shell in its folder. An error is the host's fault.
    pub(in crate::arena::host) fn build(
        &self,
        recipe: impl FnOnce(String) -> io::Result<Recipe>,
    ) -> io::Result<Result<String, String>> {
        if let Some((command, time)) = &self.build {
            // Some compilers report errors on standard output.
            let mut child = Child::spawn(&recipe(format!("exec >&2\n{command}"))?)?;
            child.hang_up(&mut Timer::new(*time));
            if !child.has_succeeded() {
                let end = child.end().unwrap_or_else(|| format!("it took more than {time:?}"));
                let lines = child.stderr.last_lines();
                let introduction = if lines.is_empty() { "" } else { "; its output ends:" };
                return Ok(Err(format!("its build failed: {end}{introduction}{lines}")));
            }
        }
        Ok(self.command().map_err(|error| text::plain(&error.to_string())))
    }
}
