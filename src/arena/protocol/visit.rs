//! A client's connection to its host, and the game in progress on it.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::time::Instant;

use crate::dice::Seeded;
use crate::erased::{AnyAction, AnyEntry, AnyGame, AnyView};
use crate::options::Values;
use crate::player::Past;
use crate::players::Solutions;
use crate::{Event, Game, Outcome, Playable, Player, PlayerError, Seat, SpecError, Turn, panics, text};

/// Why a client stopped before its host closed the connection.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[doc(alias = "ClientError")]
pub enum GuestError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The host refused the player, for this reason.
    #[error("the host refused: {0}")]
    Refused(String),
    /// A line from the host is not a valid request.
    #[error("line {line} from the host: {problem}")]
    #[non_exhaustive]
    Request {
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with the line.
        problem: String,
    },
    /// The host's game cannot be set up, or not with this player.
    #[error(transparent)]
    Spec(#[from] SpecError),
}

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
    pub(crate) client: &'a mut Client,
    read_line: &'a mut dyn FnMut() -> io::Result<Option<Vec<u8>>>,
    output: &'a mut dyn Write,
    game: PhantomData<G>,
}

impl<'a, G: Game> Visit<'a, G> {
    pub(crate) fn new(
        client: &'a mut Client,
        read_line: &'a mut dyn FnMut() -> io::Result<Option<Vec<u8>>>,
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
    /// If reading fails, or the line is longer than 1 MiB.
    pub fn receive(&mut self) -> Result<Option<String>, GuestError> {
        loop {
            let line = match (self.read_line)() {
                Ok(Some(line)) => line,
                Err(error) if error.kind() != io::ErrorKind::ConnectionReset => return Err(error.into()),
                _ => return Ok(None),
            };
            self.client.lines_read += 1;
            let line = text::trim(str::from_utf8(&line).map_err(|_| self.bad_request("it is not UTF-8"))?);
            if !line.is_empty() {
                return Ok(Some(line.into()));
            }
        }
    }

    /// Sends the host a line.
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
        self.client.begin(&options, seats, seat)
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

debug_fields!(<G> Visit<'_, G>);

/// The state of a client, in any game and any protocol.
pub(crate) struct Client {
    entry: AnyEntry,
    pub(crate) game: AnyGame,
    pub(crate) name: String,
    player: Box<dyn Player<AnyGame> + Send>,
    /// A built-in player's description, to make it again if the host's options differ.
    spec: Option<String>,
    pub(crate) dice: Seeded,
    /// Whether the player's deadline includes the host's bank. A built-in one would spend it all on its first move.
    pub(crate) uses_bank: bool,
    pub(crate) news: Box<dyn Fn(&str) + Send>,
    lines_read: usize,
    /// The player's seat in the current game, and the events that the host has sent of it.
    current: Option<(Seat, Vec<Event<AnyAction>>)>,
}

impl Client {
    pub(crate) fn new(
        (entry, game): (AnyEntry, AnyGame),
        name: &str,
        player: Box<dyn Player<AnyGame> + Send>,
        spec: Option<String>,
    ) -> Self {
        let (name, dice, news) = (name.into(), Seeded::new(0), Box::new(|_: &str| {}));
        Self { entry, game, name, player, spec, dice, uses_bank: false, news, lines_read: 0, current: None }
    }

    pub(crate) fn bad_request(&self, problem: impl fmt::Display) -> GuestError {
        GuestError::Request { line: self.lines_read, problem: text::shorten(&problem.to_string(), 300) }
    }

    pub(crate) fn begin(&mut self, options: &Values, seats: usize, seat: Seat) -> Result<(), GuestError> {
        // The host may repeat a path that the client was given, but may name no other.
        let ours = self.game.settings().values();
        let is_known = options.iter().all(|(key, value)| key == "seats" || ours.get(key) == Some(value));
        let entry = if is_known { self.entry.clone() } else { self.entry.clone().with_paths(false) };
        let game = entry.restore(options, seats)?;
        if seat >= game.seats() {
            return Err(self.bad_request(format!("there is no seat {seat}")));
        }
        if game.settings().values() != ours {
            if let Some(spec) = &self.spec {
                self.player = game.lineup(&[spec], &Solutions::new(1))?[0].player()?;
            }
            self.game = game;
        }
        self.current = Some((seat, Vec::new()));
        let begun = self.player.begin(&self.game, seat);
        self.log_failure(begun);
        Ok(())
    }

    pub(crate) fn choose(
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

    pub(crate) fn end(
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
        let log =
            |error: PlayerError| (self.news)(&format!("the player failed: {}", text::plain(&error.reason)));
        result.map_err(log).ok()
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
        let turn = Turn {
            game,
            seat: *seat,
            view,
            legal,
            dice,
            deadline,
            // A guest cannot know who is at the table.
            is_watched: true,
            past,
            state: None,
            repetitions: None,
        };
        // The host may send a view that the rules could never give, and the player may panic on it.
        panics::catch(|| question(&mut *self.player, turn))
            .map_err(|panic| self.bad_request(format!("its position is impossible: {panic}")))
    }
}
