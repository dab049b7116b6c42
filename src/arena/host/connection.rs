//! The host's requests to one player, in either protocol, and how replies are matched to them.

use std::time::{Duration, Instant};

use super::transport::Transport;
use crate::arena::protocol::Protocol;
use crate::arena::protocol::json::{self, Greeting, Message, unreadable};
use crate::erased::{AnyAction, AnyGame};
use crate::{Fault, Game, Outcome, PlayerError, Seat, Turn};

/// A connection that owes a reply for this long is closed, so that its player can connect again.
const MAX_SILENCE: Duration = Duration::from_secs(30);

pub(crate) struct Connection {
    pub(super) transport: Transport,
    protocol: Protocol,
    /// The id of the latest JSON request.
    last_id: u64,
    /// How many replies a dialect's player still owes. Dialects have no ids, so late replies are counted.
    owed: usize,
    /// How many events of the current game the player has been sent. `None` between games.
    events_sent: Option<usize>,
    /// Whether the player's last foul suggests that it sent lines which answer no request.
    may_have_stray_lines: bool,
    silent_since: Option<Instant>,
}

impl Connection {
    /// Sends the request for the player's name.
    pub(super) fn open(
        mut transport: Transport,
        protocol: Protocol,
        game: &str,
        deadline: Instant,
    ) -> Result<Self, PlayerError> {
        let hello = match &protocol {
            Protocol::Json => Message::Hello { protocol: json::VERSION, game }.line()?,
            Protocol::Dialect(dialect) => dialect.ask_name(),
        };
        transport.send(hello, deadline)?;
        Ok(Self {
            transport,
            protocol,
            last_id: 0,
            owed: 0,
            events_sent: None,
            may_have_stray_lines: false,
            silent_since: None,
        })
    }

    pub(super) fn greeting(&mut self, deadline: Instant) -> Result<Greeting, PlayerError> {
        let line = self.receive(deadline)?;
        match &self.protocol {
            Protocol::Json => json::read_greeting(&line),
            Protocol::Dialect(dialect) => {
                let name = dialect.read_name(&line).map_err(|problem| unreadable(&line, problem))?;
                Ok(Greeting { name, token: None, protocol: None })
            }
        }
    }

    pub(super) fn speaks_json(&self) -> bool {
        matches!(self.protocol, Protocol::Json)
    }

    /// Sends a JSON player a message that needs no reply, without waiting for the player to read it.
    pub(super) fn notify(&mut self, message: &Message<'_>) {
        if self.speaks_json() && !self.transport.is_broken {
            let _ = message.line().and_then(|line| self.transport.send(line, Instant::now()));
        }
    }

    pub(super) fn begin(&mut self, game: &AnyGame, seat: Seat, deadline: Instant) -> Result<(), PlayerError> {
        self.events_sent = None;
        while self.owed > 0 {
            self.receive(deadline)?;
        }
        if std::mem::take(&mut self.may_have_stray_lines) {
            self.transport.discard();
        }
        self.events_sent = Some(0);
        match self.protocol.clone() {
            Protocol::Json => {
                let (rules, options) = (game.entry().meta().rules_version, game.settings().values());
                self.transport
                    .send(Message::Start { seat, seats: game.seats(), rules, options }.line()?, deadline)
            }
            Protocol::Dialect(dialect) => {
                let reply = self.request(dialect.begin(game, seat), deadline)?;
                dialect.read_consent(&reply).map_err(|problem| unreadable(&reply, problem))
            }
        }
    }

    /// Asks for an action, and waits `time` for the reply.
    pub(super) fn choose(
        &mut self,
        turn: &Turn<'_, AnyGame>,
        time: Duration,
    ) -> Result<AnyAction, PlayerError> {
        let Some(events_sent) = self.events_sent else {
            return Err(PlayerError::new(Fault::Disconnect, "its connection closed during the game"));
        };
        let action = match self.protocol.clone() {
            Protocol::Json => self.choose_in_json(turn, events_sent, time)?,
            Protocol::Dialect(dialect) => {
                let reply = self.request(dialect.ask_action(turn.game, turn.view), Instant::now() + time)?;
                dialect.read_action(&reply).map_err(|problem| unreadable(&reply, problem))?
            }
        };
        if turn.legal.contains(&action) { Ok(action) } else { Err(json::illegal(&action.to_string())) }
    }

    fn choose_in_json(
        &mut self,
        turn: &Turn<'_, AnyGame>,
        events_sent: usize,
        time: Duration,
    ) -> Result<AnyAction, PlayerError> {
        let events: Vec<_> = turn.events(events_sent).collect();
        self.events_sent = Some(events_sent + events.len());
        self.last_id += 1;
        let (id, time_ms) = (self.last_id, time.as_millis() as u64);
        let request =
            Message::Turn { id, time_ms, seat: turn.seat, events, view: turn.view, legal: turn.legal }
                .line()?;
        let deadline = Instant::now() + time;
        self.transport.send(request, deadline)?;
        loop {
            let line = self.receive(deadline)?;
            if let Some(action) = json::read_reply(&line, id, |json| turn.game.read_action(json))? {
                return Ok(action);
            }
            if Instant::now() >= deadline {
                return Err(PlayerError::new(
                    Fault::Timeout,
                    "only replies to earlier requests came in time",
                ));
            }
        }
    }

    /// Tells the player of its foul.
    pub(super) fn report_foul(&mut self, error: &PlayerError) {
        self.may_have_stray_lines = error.fault != Fault::Timeout;
        self.notify(&Message::Foul { kind: error.fault, reason: &error.reason });
    }

    /// Tells the player that the game is over. An error here does not count as a foul in that game.
    pub(super) fn end(
        &mut self,
        last: &Turn<'_, AnyGame>,
        outcome: &Outcome,
        deadline: Instant,
    ) -> Result<(), PlayerError> {
        let Some(events_sent) = self.events_sent.take() else {
            return Ok(());
        };
        match self.protocol.clone() {
            Protocol::Json => {
                let end = Message::End {
                    events: last.events(events_sent).collect(),
                    view: last.view,
                    outcome: outcome.shares(),
                    scores: outcome.scores(),
                    plays_for_scores: outcome.plays_for_scores(),
                };
                self.transport.send(end.line()?, deadline)
            }
            // The table has already waited for this player once, so it does not wait for this reply.
            Protocol::Dialect(dialect) if self.owed > 0 => {
                self.owed += 1;
                self.transport.send(dialect.end(last.game, last.view), deadline)
            }
            Protocol::Dialect(dialect) => self.request(dialect.end(last.game, last.view), deadline).map(drop),
        }
    }

    fn request(&mut self, line: String, deadline: Instant) -> Result<String, PlayerError> {
        self.transport.send(line, deadline)?;
        self.owed += 1;
        self.receive(deadline)
    }

    fn receive(&mut self, deadline: Instant) -> Result<String, PlayerError> {
        loop {
            let line = self.transport.receive(deadline).inspect_err(|_| {
                self.transport.is_broken |=
                    self.silent_since.get_or_insert_with(Instant::now).elapsed() > MAX_SILENCE;
            })?;
            if !matches!(&self.protocol, Protocol::Dialect(dialect) if dialect.is_filler(&line)) {
                (self.owed, self.silent_since) = (self.owed.saturating_sub(1), None);
                return Ok(line);
            }
            if Instant::now() >= deadline {
                return Err(PlayerError::new(Fault::Timeout, "no reply came in time"));
            }
        }
    }
}
