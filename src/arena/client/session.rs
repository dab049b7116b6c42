//! The player's side of a conversation with a host.

use std::fmt;
use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use crate::arena::host::player::at_most_a_day;
use crate::arena::protocol::json::{Greeting, Received, Reply, VERSION};
use crate::arena::{Guest, GuestError, LONGEST_LINE};
use crate::player::Past;
use crate::{Event, Game, Lines, Playable, Player, PlayerError, Seat, Setup, Turn, panics, text};

/// A guest and its connection to the host: what a [`Dialect`](super::Dialect) works with.
pub struct Visit<'a, G: Game> {
    guest: Guest<G>,
    lines: Lines<Box<dyn BufRead + 'a>>,
    output: Box<dyn Write + 'a>,
    /// Its seat in the current game, and what it has been told of it.
    game: Option<(Seat, Vec<Event<G::Action>>)>,
}

impl<'a, G: Playable> Visit<'a, G> {
    pub(crate) fn new(guest: Guest<G>, input: impl BufRead + 'a, output: impl Write + 'a) -> Self {
        Self { guest, lines: Lines::new(Box::new(input), LONGEST_LINE), output: Box::new(output), game: None }
    }

    pub(crate) fn in_json(&mut self, token: Option<&str>) -> Result<(), GuestError> {
        while let Some(line) = self.receive()? {
            let message = Received::parse(&line).map_err(|error| self.bad_request(error))?;
            let kind: String = self.read(&message, "type")?;
            let reply = match kind.as_str() {
                "hello" => Some(self.greet(&message, token)?),
                "turn" => Some(self.answer(&message)?),
                other => self.hear(other, &message).map(|()| None)?,
            };
            reply.map_or(Ok(()), |reply| self.send(&reply))?;
        }
        Ok(())
    }

    fn read<T: DeserializeOwned>(&self, message: &Received<'_>, key: &'static str) -> Result<T, GuestError> {
        message.get(key).map_err(|problem| self.bad_request(problem))
    }

    fn greet(&self, hello: &Received<'_>, token: Option<&str>) -> Result<String, GuestError> {
        let (game, version): (String, u32) = (self.read(hello, "game")?, self.read(hello, "protocol")?);
        let ours = self.guest.setup.entry.name;
        if (game.as_str(), version) != (ours, VERSION) {
            return Err(self.bad_request(format!(
                "it plays {game} in protocol {version}, not {ours} in protocol {VERSION}"
            )));
        }
        let greeting = Greeting {
            name: self.guest.name.clone(),
            token: token.map(str::to_owned),
            protocol: Some(VERSION),
        };
        Ok(serde_json::to_string(&greeting).map_err(io::Error::other)?)
    }

    fn answer(&mut self, turn: &Received<'_>) -> Result<String, GuestError> {
        // The rest of the time is for the way back.
        let deadline =
            Instant::now() + at_most_a_day(Duration::from_millis(self.read(turn, "time_ms")?)).mul_f32(0.8);
        let (id, view, legal): (_, _, Vec<_>) =
            (self.read(turn, "id")?, self.read(turn, "view")?, self.read(turn, "legal")?);
        let action = self.decide(&view, &legal, self.read(turn, "events")?, Some(deadline))?;
        Ok(serde_json::to_string(&Reply { id, action }).map_err(io::Error::other)?)
    }

    /// Takes in a message that needs no reply. A later version may have more kinds of those.
    fn hear(&mut self, kind: &str, message: &Received<'_>) -> Result<(), GuestError> {
        let reason = || Ok::<_, GuestError>(text::shorten(&self.read::<String>(message, "reason")?, 300));
        match kind {
            "refused" => return Err(GuestError::Refused(reason()?)),
            "foul" => (self.guest.news)(&format!("the host gave a foul: {}", reason()?)),
            "start" => {
                let (entry, rules): (_, u32) = (&self.guest.setup.entry, self.read(message, "rules")?);
                if rules != entry.rules_version {
                    return Err(self.bad_request(format!("it plays by version {rules} of the rules")));
                }
                let setup =
                    entry.restore(&self.read(message, "options")?, Some(self.read(message, "seats")?))?;
                self.sit(setup, self.read(message, "seat")?)?;
            }
            "end" => {
                let (view, outcome) = (self.read(message, "view")?, self.read(message, "outcome")?);
                self.ask(&view, &[], self.read(message, "events")?, None, |player, last| {
                    player.end(last, &outcome)
                })?;
                self.game = None;
            }
            _ => {}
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
        GuestError::Request { line: self.lines.number(), problem: text::shorten(&problem.to_string(), 300) }
    }

    /// Begins a game of so many seats, with the other options as they are.
    ///
    /// # Errors
    ///
    /// If the game cannot have that table.
    pub fn begin(&mut self, seats: usize, seat: Seat) -> Result<(), GuestError> {
        let mut options = self.guest.setup.values();
        options.remove("seats");
        self.sit(self.guest.setup.entry.restore(&options, Some(seats))?, seat)
    }

    /// Asks the player for an action. If it fails there is none, and the host should be sent a foul reply.
    ///
    /// # Errors
    ///
    /// If no game has begun.
    pub fn choose(&mut self, view: &G::View, legal: &[G::Action]) -> Result<Option<G::Action>, GuestError> {
        self.decide(view, legal, Vec::new(), None)
    }

    fn sit(&mut self, setup: Setup<G>, seat: Seat) -> Result<(), GuestError> {
        if seat >= setup.game.seats() {
            return Err(self.bad_request(format!("there is no seat {seat}")));
        }
        if setup.values() != self.guest.setup.values() {
            self.guest.mind.adapt(&setup)?;
        }
        (self.guest.setup, self.game) = (setup, Some((seat, Vec::new())));
        let begun = self.guest.mind.player().begin(&self.guest.setup.game, seat);
        self.unless_failed(begun);
        Ok(())
    }

    /// A failure costs the player one game, as it would under the host itself, and not all the rest.
    fn unless_failed<T>(&self, result: Result<T, PlayerError>) -> Option<T> {
        result
            .inspect_err(|error| {
                (self.guest.news)(&format!("the player failed: {}", text::plain(&error.reason)))
            })
            .ok()
    }

    fn decide(
        &mut self,
        view: &G::View,
        legal: &[G::Action],
        news: Vec<Event<G::Action>>,
        deadline: Option<Instant>,
    ) -> Result<Option<G::Action>, GuestError> {
        if legal.is_empty() {
            return Err(self.bad_request("there is no legal action"));
        }
        let chosen = self.ask(view, legal, news, deadline, |player, turn| player.choose(turn))?;
        Ok(self.unless_failed(chosen))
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
            past: Past::Events(events),
        };
        // A view from elsewhere may be one that the rules could never give.
        panics::catch(|| question(self.guest.mind.player(), turn))
            .map_err(|panic| self.bad_request(format!("its position is impossible: {panic}")))
    }
}

impl<G: Game> fmt::Debug for Visit<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visit").field("name", &self.guest.name).finish_non_exhaustive()
    }
}
