//! The input and output that people at one terminal share.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::sync::{Arc, Mutex};

use crate::sync::lock;
use crate::{Lines, Seat};

type Streams = (Lines<Box<dyn BufRead + Send>>, Box<dyn Write + Send>);

/// A keyboard and a screen. Clones share them, so several people can take turns.
///
/// ```
/// let console = tabletop::players::Console::new("Ann\n".as_bytes(), std::io::sink());
/// assert_eq!(console.ask("Your name? ")?.as_deref(), Some("Ann"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Console {
    streams: Arc<Mutex<Streams>>,
    interactive: bool,
    /// The seats in which people at this console have begun a game, each with the lines that wait for its eyes alone.
    seats: Arc<Mutex<BTreeMap<Seat, Vec<String>>>>,
}

impl Console {
    /// Reads answers from `input`, and writes questions to `output`.
    pub fn new(input: impl BufRead + Send + 'static, output: impl Write + Send + 'static) -> Self {
        let streams: Streams = (Lines::new(Box::new(input), 1 << 16), Box::new(output));
        Self { streams: Arc::new(Mutex::new(streams)), interactive: false, seats: Arc::default() }
    }

    /// Reads answers from standard input.
    pub fn stdin(output: impl Write + Send + 'static) -> Self {
        Self { interactive: io::stdin().is_terminal(), ..Self::new(BufReader::new(io::stdin()), output) }
    }

    /// Whether a person is typing, whose answers the terminal echoes.
    pub fn is_interactive(&self) -> bool {
        self.interactive
    }

    pub(super) fn seat(&self, seat: Seat) {
        lock(&self.seats).insert(seat, Vec::new());
    }

    /// Keeps a line until only the person in `seat` can see the screen.
    pub(crate) fn keep_for(&self, seat: Seat, line: String) {
        lock(&self.seats).entry(seat).or_default().push(line);
    }

    pub(crate) fn take_kept(&self, seat: Seat) -> Vec<String> {
        lock(&self.seats).get_mut(&seat).map(std::mem::take).unwrap_or_default()
    }

    /// Whether several people look at one screen.
    pub(crate) fn is_shared(&self) -> bool {
        self.interactive && lock(&self.seats).len() > 1
    }

    /// Shows text as it is, at once.
    pub fn say(&self, text: &str) -> io::Result<()> {
        let (_, output) = &mut *lock(&self.streams);
        output.write_all(text.as_bytes())?;
        output.flush()
    }

    /// Shows a prompt and reads a line, or `None` if the input has ended.
    ///
    /// # Errors
    ///
    /// If reading or writing fails, or the line is longer than 64 KiB.
    pub fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        self.say(prompt)?;
        lock(&self.streams).0.read()
    }
}

debug_fields!(Console, interactive);
