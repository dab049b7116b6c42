//! Playing under somebody else's host.

use std::fmt;
use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use super::outsider::within_a_day;
use super::protocol::{self, Greeting, Message, Reply};
use super::{Dialect, LONGEST_LINE, Outsider};
use crate::dice::Seeded;
use crate::player::Past;
use crate::players::Roster;
use crate::{Event, Game, Lines, Playable, Player, PlayerError, Seat, Setup, SpecError, Turn, panics, text};

/// Why a guest stopped before its host closed the connection.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GuestError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The host would not have it, for this reason.
    #[error("the host refused: {0}")]
    Refused(String),
    /// The host's line of this number, from 1, makes no sense.
    #[error("line {0} from the host: {1}")]
    Request(usize, String),
    /// The host's game cannot be set up, or not with this player.
    #[error(transparent)]
    Spec(#[from] SpecError),
    /// The player itself failed.
    #[error("the player failed: {0}")]
    Player(#[from] PlayerError),
}

/// A player that is ready to play under somebody else's host.
///
/// ```no_run
/// use std::{io::BufReader, net::TcpStream};
/// use tabletop::{arena::Guest, games::tsuro};
///
/// let guest = Guest::new(&tsuro::entry().setup("")?, "Ann=strong")?;
/// let host = TcpStream::connect("localhost:4000")?;
/// guest.visit(None, BufReader::new(&host), &host)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Guest<G: Game> {
    setup: Setup<G>,
    /// How to make the player again if the host's options differ, unless it was given ready-made.
    spec: Option<String>,
    name: String,
    player: Box<dyn Player<G> + Send>,
    dice: Seeded,
}

impl<G: Playable> Guest<G> {
    /// A guest that plays as `[name=]kind[:options]`. The host's options replace those of `setup`.
    ///
    /// # Errors
    ///
    /// If the game has no such player, or it is `human`.
    pub fn new(setup: &Setup<G>, spec: &str) -> Result<Self, SpecError> {
        let (name, player) = make(setup, spec)?;
        Ok(Self { setup: setup.clone(), spec: Some(spec.into()), name, player, dice: Seeded::new(0) })
    }

    /// A guest with a player of your own.
    pub fn with_player(setup: &Setup<G>, name: &str, player: impl Player<G> + Send + 'static) -> Self {
        Self {
            setup: setup.clone(),
            spec: None,
            name: name.into(),
            player: Box::new(player),
            dice: Seeded::new(0),
        }
    }

    /// Where the player's own randomness comes from. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { dice: Seeded::new(seed), ..self }
    }

    /// Speaks the JSON Lines protocol until the host closes.
    ///
    /// # Errors
    ///
    /// If the host refuses, breaks the protocol, or plays another game.
    pub fn visit(
        self,
        token: Option<&str>,
        input: impl BufRead,
        output: impl Write,
    ) -> Result<(), GuestError> {
        Visit::new(self, input, output).in_json(token)
    }

    /// Speaks a dialect until the host closes.
    ///
    /// # Errors
    ///
    /// As [`visit`](Self::visit).
    pub fn visit_in(
        self,
        dialect: &dyn Dialect<G>,
        input: impl BufRead,
        output: impl Write,
    ) -> Result<(), GuestError> {
        dialect.visit(&mut Visit::new(self, input, output))
    }
}

impl<G: Game> fmt::Debug for Guest<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The host keeps the time, so a program behind a guest has no deadline of its own.
fn make<G: Playable>(setup: &Setup<G>, spec: &str) -> Result<(String, Box<dyn Player<G> + Send>), SpecError> {
    let contender = Roster::new(setup).lineup([spec])?.remove(0);
    Ok((contender.name.clone(), Outsider::or_built_in(setup, &contender, Duration::MAX)?))
}

/// A guest and its connection to the host: what a [`Dialect`] works with.
pub struct Visit<'a, G: Game> {
    guest: Guest<G>,
    lines: Lines<Box<dyn BufRead + 'a>>,
    output: Box<dyn Write + 'a>,
    /// Its seat in the current game, and what it has been told of it.
    game: Option<(Seat, Vec<Event<G::Action>>)>,
}

impl<'a, G: Playable> Visit<'a, G> {
    fn new(guest: Guest<G>, input: impl BufRead + 'a, output: impl Write + 'a) -> Self {
        Self { guest, lines: Lines::new(Box::new(input), LONGEST_LINE), output: Box::new(output), game: None }
    }

    fn in_json(&mut self, token: Option<&str>) -> Result<(), GuestError> {
        while let Some(line) = self.receive()? {
            let asked = Instant::now();
            let message: Message<G::View, G::Action> =
                serde_json::from_str(&line).map_err(|error| self.bad_request(error))?;
            let reply = match message {
                Message::Hello { protocol: protocol::VERSION, game }
                    if game == self.guest.setup.entry.name =>
                {
                    serde_json::to_string(&Greeting {
                        name: self.guest.name.clone(),
                        token: token.map(str::to_owned),
                        protocol: Some(protocol::VERSION),
                    })
                }
                Message::Hello { protocol, game } => {
                    let ours = format!("{} in protocol {}", self.guest.setup.entry.name, protocol::VERSION);
                    return Err(
                        self.bad_request(format!("it plays {game} in protocol {protocol}, not {ours}"))
                    );
                }
                Message::Refused { reason } => return Err(GuestError::Refused(text::shorten(&reason, 300))),
                Message::Start { rules, .. } if rules != self.guest.setup.entry.rules_version => {
                    return Err(self.bad_request(format!("it plays by version {rules} of the rules")));
                }
                Message::Start { seat, seats, options, .. } => {
                    self.sit(self.guest.setup.entry.restore(&options, Some(seats))?, seat)?;
                    continue;
                }
                Message::Turn { id, time_ms, events, view, legal, .. } => {
                    // The rest of the time is for the way back.
                    let deadline = asked + within_a_day(Duration::from_millis(time_ms)).mul_f32(0.8);
                    serde_json::to_string(&Reply {
                        id,
                        action: self.decide(&view, &legal, events, Some(deadline))?,
                    })
                }
                Message::End { events, view, outcome } => {
                    self.ask(&view, &[], events, None, |player, last| player.end(last, &outcome))?;
                    self.game = None;
                    continue;
                }
                Message::Foul { .. } | Message::Other => continue,
            };
            self.send(&reply.map_err(io::Error::other)?)?;
        }
        Ok(())
    }

    /// The name that it plays under.
    pub fn name(&self) -> &str {
        &self.guest.name
    }

    /// The host's next line that is not blank, until it closes.
    ///
    /// # Errors
    ///
    /// If reading fails, or the line is longer than [`LONGEST_LINE`].
    pub fn receive(&mut self) -> Result<Option<String>, GuestError> {
        loop {
            match self.lines.read() {
                Ok(Some(line)) if text::trim(&line).is_empty() => {}
                Err(error) if error.kind() == io::ErrorKind::ConnectionReset => return Ok(None),
                line => return Ok(line?),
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

    /// An error that blames the line received last.
    pub fn bad_request(&self, problem: impl fmt::Display) -> GuestError {
        GuestError::Request(self.lines.number(), text::shorten(&problem.to_string(), 300))
    }

    /// Begins a game of so many seats, with the other options as they are.
    ///
    /// # Errors
    ///
    /// If the game cannot have that table, or the player fails.
    pub fn begin(&mut self, seats: usize, seat: Seat) -> Result<(), GuestError> {
        let mut options = self.guest.setup.values();
        options.remove("seats");
        self.sit(self.guest.setup.entry.restore(&options, Some(seats))?, seat)
    }

    /// Asks the player for an action.
    ///
    /// # Errors
    ///
    /// If no game has begun, or the player fails.
    pub fn choose(&mut self, view: &G::View, legal: &[G::Action]) -> Result<G::Action, GuestError> {
        self.decide(view, legal, Vec::new(), None)
    }

    fn sit(&mut self, setup: Setup<G>, seat: Seat) -> Result<(), GuestError> {
        if seat >= setup.game.seats() {
            return Err(self.bad_request(format!("there is no seat {seat}")));
        }
        if let Some(spec) = self.guest.spec.as_ref().filter(|_| setup.values() != self.guest.setup.values()) {
            self.guest.player = make(&setup, spec)?.1;
        }
        (self.guest.setup, self.game) = (setup, Some((seat, Vec::new())));
        Ok(self.guest.player.begin(&self.guest.setup.game, seat)?)
    }

    fn decide(
        &mut self,
        view: &G::View,
        legal: &[G::Action],
        news: Vec<Event<G::Action>>,
        deadline: Option<Instant>,
    ) -> Result<G::Action, GuestError> {
        if legal.is_empty() {
            return Err(self.bad_request("there is no legal action"));
        }
        Ok(self.ask(view, legal, news, deadline, |player, turn| player.choose(turn))??)
    }

    fn ask<T>(
        &mut self,
        view: &G::View,
        legal: &[G::Action],
        news: Vec<Event<G::Action>>,
        deadline: Option<Instant>,
        question: impl FnOnce(&mut dyn Player<G>, Turn<'_, G>) -> T,
    ) -> Result<T, GuestError> {
        let Some((seat, events)) = &mut self.game else {
            return Err(self.bad_request("no game has begun"));
        };
        events.extend(news);
        let turn = Turn {
            game: &self.guest.setup.game,
            seat: *seat,
            view,
            legal,
            dice: &mut self.guest.dice,
            deadline,
            past: Past::Told(events),
        };
        // A view from elsewhere may be one that the rules could never give.
        panics::catch(|| question(&mut self.guest.player, turn))
            .map_err(|panic| self.bad_request(format!("its position is impossible: {panic}")))
    }
}

impl<G: Game> fmt::Debug for Visit<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visit").field("name", &self.guest.name).finish_non_exhaustive()
    }
}
