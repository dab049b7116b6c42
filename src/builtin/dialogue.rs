//! Asking for counts, in a way that suits both a keyboard and a pipe.

use std::io;

use crate::cli::{Context, Error};
use crate::players::Console;

pub(super) struct Dialogue {
    console: Console,
    /// Answers that came on the line of an earlier one, last first.
    typed_ahead: Vec<String>,
    /// Whether a prompt is still waiting for its newline: piped answers are not echoed.
    is_line_open: bool,
}

impl Dialogue {
    pub(super) fn new(console: Console) -> Self {
        Self { console, typed_ahead: Vec::new(), is_line_open: false }
    }

    /// Asks until it gets a count of up to `most`. `later` is the number of questions still to come.
    pub(super) fn ask(
        &mut self,
        question: &str,
        option: &str,
        most: u64,
        later: usize,
    ) -> Result<u64, Error> {
        loop {
            self.console.say(question)?;
            self.is_line_open = true;
            while self.typed_ahead.is_empty() {
                let missing = format!("the input ended before the answer to \"{}\"", question.trim());
                let ended = || Error::failed(format!("{missing}; type it, or give {option}"));
                let line = self.console.ask("")?.ok_or_else(ended)?;
                let answers = line.split_whitespace().map(|answer| answer.trim_matches([',', ';']));
                let answers = answers.filter(|answer| !answer.is_empty());
                self.typed_ahead = answers.rev().map(str::to_owned).collect();
                self.is_line_open = !self.console.is_interactive();
                if self.typed_ahead.is_empty() && self.console.is_interactive() {
                    self.console.say(question)?;
                    self.is_line_open = true;
                }
            }
            let answer = Context::count(1, most)(&self.typed_ahead.pop().unwrap_or_default());
            // `10 000` must not be taken for 10.
            let is_spaced =
                self.typed_ahead.len() > later && self.typed_ahead.last().is_some_and(|rest| rest.len() == 3);
            let problem = match answer {
                Ok(_) if is_spaced => "a number cannot have spaces in it".to_owned(),
                Ok(answer) => return Ok(answer),
                Err(problem) => problem,
            };
            self.typed_ahead.clear();
            self.end_line()?;
            self.console.say(&format!("That will not do: {problem}.\n"))?;
        }
    }

    pub(super) fn end_line(&mut self) -> io::Result<()> {
        self.console.say(if std::mem::take(&mut self.is_line_open) { "\n" } else { "" })
    }
}
