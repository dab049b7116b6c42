//! A client's connection to its host, and the game in progress on it.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::time::Instant;

use super::GuestError;
use crate::dice::Seeded;
use crate::erased::{AnyAction, AnyGame, AnyView};
use crate::player::Past;
use crate::{Event, Game, Outcome, Playable, Player, PlayerError, Seat, Turn, panics, text};

/// A client's session with its host: the connection and the player that a [`Dialect`] works with.
///
/// ```
/// use tabletop::arena::{GuestError, Visit};
/// use tabletop::games::Pig;
///
/// /// Part of a dialect: answers each `name?` until the host closes.
/// fn answer(session: &mut Visit<'_, Pig>) -> Result<(), GuestError> {
///     while let Some(line) = session.receive()? {
///         if line != "name?" {
///             return Err(session.bad_request("expected `name?`"));
///         }
///         let name = session.name().to_owned();
///         session.send(&name)?;
///     }
///     Ok(())
/// }
/// ```
///
/// [`Dialect`]: crate::arena::Dialect
#[doc(alias("ClientSession", "session"))]
pub struct Visit<'a, G: Game> {
    pub(super) client: &'a mut Client,
    read_line: &'a mut dyn FnMut() -> io::Result<Option<String>>,
    output: &'a mut dyn Write,
    game: PhantomData<G>,
}

impl<'a, G: Game> Visit<'a, G> {
    pub(super) fn new(
        client: &'a mut Client,
        read_line: &'a mut dyn FnMut() -> io::Result<Option<String>>,
        output: &'a mut dyn Write,
    ) -> Self {
        Self { client, read_line, output, game: PhantomData }
    }

    /// The same session, for code that knows the game by its own type or by the erased one.
    pub(crate) fn with_type<H: Game>(&mut self) -> Visit<'_, H> {
        Visit::new(self.client, self.read_line, self.output)
    }

    /// The player's name.
    pub fn name(&self) -> &str {
        &self.client.name
    }

    /// The host's next line that is not blank, or `None` once it has closed.
    ///
    /// # Errors
    ///
    /// If reading fails, or the line is longer than [`LONGEST_LINE`](crate::arena::LONGEST_LINE).
    pub fn receive(&mut self) -> Result<Option<String>, GuestError> {
        loop {
            let line = match (self.read_line)() {
                Ok(Some(line)) => line,
                Err(error) if error.kind() != io::ErrorKind::ConnectionReset => return Err(error.into()),
                _ => return Ok(None),
            };
            self.client.lines_read += 1;
            if !text::trim(&line).is_empty() {
                return Ok(Some(line));
            }
        }
    }

    /// Sends the host a line.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn send(&mut self, line: &str) -> Result<(), GuestError> {
        self.output.write_all(format!("{line}\n").as_bytes())?;
        Ok(self.output.flush()?)
    }

    /// An error that names the line received last.
    pub fn bad_request(&self, problem: impl fmt::Display) -> GuestError {
        self.client.bad_request(problem)
    }

    /// Begins a game with this number of `seats`, and the other options unchanged.
    ///
    /// # Errors
    ///
    /// If the game cannot have that many seats, or `seat` is not one of them.
    pub fn begin(&mut self, seats: usize, seat: Seat) -> Result<(), GuestError> {
        let mut options = self.client.game.settings().values();
        options.remove("seats");
        self.client.begin(self.client.game.entry().restore(&options, seats)?, seat)
    }
}

impl<G: Playable> Visit<'_, G> {
    /// Asks the player for an action. If the player fails there is none: send the host an invalid reply.
    ///
    /// # Errors
    ///
    /// If no game has begun.
    pub fn choose(&mut self, view: &G::View, legal: &[G::Action]) -> Result<Option<G::Action>, GuestError> {
        let legal: Vec<_> = legal.iter().cloned().map(AnyAction::new).collect();
        let chosen = self.client.choose(&AnyView::new(view.clone()), &legal, Vec::new(), None)?;
        Ok(chosen.map(|action| action.get::<G::Action>().clone()))
    }
}

impl<G: Game> fmt::Debug for Visit<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visit").field("name", &self.client.name).finish_non_exhaustive()
    }
}

/// The state of a client, in any game and any protocol.
pub(super) struct Client {
    pub(super) game: AnyGame,
    pub(super) name: String,
    player: Box<dyn Player<AnyGame> + Send>,
    /// A built-in player's description, to make it again if the host's options differ.
    spec: Option<String>,
    pub(super) dice: Seeded,
    /// Whether the player's deadline includes the host's bank. A built-in one would spend it all on its first move.
    pub(super) uses_bank: bool,
    pub(super) log: Box<dyn Fn(&str) + Send>,
    lines_read: usize,
    /// The player's seat in the current game, and the events that the host has sent of it.
    current: Option<(Seat, Vec<Event<AnyAction>>)>,
}

impl Client {
    pub(super) fn new(
        game: AnyGame,
        name: &str,
        player: Box<dyn Player<AnyGame> + Send>,
        spec: Option<String>,
    ) -> Self {
        Self {
            game,
            name: name.into(),
            player,
            spec,
            dice: Seeded::new(0),
            uses_bank: false,
            log: Box::new(|_| {}),
            lines_read: 0,
            current: None,
        }
    }

    pub(super) fn bad_request(&self, problem: impl fmt::Display) -> GuestError {
        GuestError::Request { line: self.lines_read, problem: text::shorten(&problem.to_string(), 300) }
    }

    pub(super) fn begin(&mut self, game: AnyGame, seat: Seat) -> Result<(), GuestError> {
        if seat >= game.seats() {
            return Err(self.bad_request(format!("there is no seat {seat}")));
        }
        if game.settings().values() != self.game.settings().values() {
            if let Some(spec) = &self.spec {
                self.player = game.lineup(&[spec])?[0].player()?;
            }
            self.game = game;
        }
        self.current = Some((seat, Vec::new()));
        let begun = self.player.begin(&self.game, seat);
        self.log_failure(begun);
        Ok(())
    }

    pub(super) fn choose(
        &mut self,
        view: &AnyView,
        legal: &[AnyAction],
        events: Vec<Event<AnyAction>>,
        deadline: Option<Instant>,
    ) -> Result<Option<AnyAction>, GuestError> {
        if legal.is_empty() {
            return Err(self.bad_request("there is no legal action"));
        }
        let chosen = self.ask(view, legal, events, deadline, |player, turn| player.choose(turn))?;
        Ok(self.log_failure(chosen))
    }

    pub(super) fn end(
        &mut self,
        view: &AnyView,
        events: Vec<Event<AnyAction>>,
        outcome: &Outcome,
    ) -> Result<(), GuestError> {
        self.ask(view, &[], events, None, |player, last| player.end(last, outcome))?;
        self.current = None;
        Ok(())
    }

    /// A player's failure is logged and the session goes on, so that it costs one game and not all the rest.
    fn log_failure<T>(&self, result: Result<T, PlayerError>) -> Option<T> {
        result
            .inspect_err(|error| (self.log)(&format!("the player failed: {}", text::plain(&error.reason))))
            .ok()
    }

    fn ask<T>(
        &mut self,
        view: &AnyView,
        legal: &[AnyAction],
        new_events: Vec<Event<AnyAction>>,
        deadline: Option<Instant>,
        question: impl FnOnce(&mut dyn Player<AnyGame>, Turn<'_, AnyGame>) -> T,
    ) -> Result<T, GuestError> {
        let Some((seat, events)) = &mut self.current else {
            return Err(self.bad_request("no game has begun"));
        };
        events.extend(new_events);
        let (game, dice, past) = (&self.game, &mut self.dice, Past::Events(events));
        let turn = Turn { game, seat: *seat, view, legal, dice, deadline, past };
        // The host may send a view that the rules could never give, and the player may panic on it.
        panics::catch(|| question(&mut *self.player, turn))
            .map_err(|panic| self.bad_request(format!("its position is impossible: {panic}")))
    }
}
