//! The host's side of a conversation with one player, in either protocol.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::transport::Transport;
use crate::arena::Dialect;
use crate::arena::protocol::json::{self, Greeting, Message, Notice, unreadable};
use crate::{Fault, Game, Outcome, Playable, PlayerError, Seat, Setup, Turn};

/// A connection that has owed an answer for so long is taken for dead, so that its player can come back.
const MAX_SILENCE: Duration = Duration::from_secs(30);

pub(crate) struct Connection<G: Game> {
    pub(crate) transport: Transport,
    /// `None` for JSON.
    dialect: Option<Arc<dyn Dialect<G>>>,
    /// The id of the latest JSON request.
    id: u64,
    /// Replies that a dialect's player has yet to give. Without ids, counting is how a late one is known.
    owed: usize,
    /// How many events of the current game it has been told, if it is in one.
    told: Option<usize>,
    /// Whether its last foul suggests that it may have sent lines that answer nothing.
    may_have_stray_lines: bool,
    silent_since: Option<Instant>,
}

impl<G: Playable> Connection<G> {
    /// Says hello.
    pub(crate) fn open(
        mut transport: Transport,
        dialect: Option<Arc<dyn Dialect<G>>>,
        game: &str,
        deadline: Instant,
    ) -> Result<Self, PlayerError> {
        let hello = match &dialect {
            Some(dialect) => dialect.ask_name(),
            None => Notice::Hello { protocol: json::VERSION, game }.line()?,
        };
        transport.send(hello, deadline)?;
        Ok(Self {
            transport,
            dialect,
            id: 0,
            owed: 0,
            told: None,
            may_have_stray_lines: false,
            silent_since: None,
        })
    }

    pub(crate) fn greeting(&mut self, deadline: Instant) -> Result<Greeting, PlayerError> {
        let line = self.receive(deadline)?;
        let Some(dialect) = &self.dialect else {
            return json::read_greeting(&line);
        };
        let name = dialect.read_name(&line).map_err(|problem| unreadable(&line, problem))?;
        Ok(Greeting { name, token: None, protocol: None })
    }

    pub(crate) fn speaks_json(&self) -> bool {
        self.dialect.is_none()
    }

    /// Tells a JSON player something that needs no answer, if it is listening.
    pub(crate) fn notify(&mut self, notice: &Notice<'_>) {
        if self.speaks_json() && !self.transport.is_broken {
            let _ = notice.line().and_then(|line| self.transport.send(line, Instant::now()));
        }
    }

    pub(crate) fn begin(
        &mut self,
        setup: &Setup<G>,
        seat: Seat,
        deadline: Instant,
    ) -> Result<(), PlayerError> {
        self.told = None;
        while self.owed > 0 {
            self.receive(deadline)?;
        }
        if std::mem::take(&mut self.may_have_stray_lines) {
            self.transport.discard();
        }
        self.told = Some(0);
        let Some(dialect) = self.dialect.clone() else {
            let (seats, rules) = (setup.game.seats(), setup.entry.rules_version);
            return self
                .transport
                .send(Notice::Start { seat, seats, rules, options: setup.values() }.line()?, deadline);
        };
        let reply = self.request(dialect.begin(&setup.game, seat), deadline)?;
        dialect.read_consent(&reply).map_err(|problem| unreadable(&reply, problem))
    }

    pub(crate) fn choose(&mut self, turn: &Turn<'_, G>, time: Duration) -> Result<G::Action, PlayerError> {
        let told = self
            .told
            .ok_or_else(|| PlayerError::new(Fault::Disconnect, "its connection closed during the game"))?;
        let action = if let Some(dialect) = self.dialect.clone() {
            let reply = self.request(dialect.ask_action(turn.game, turn.view), Instant::now() + time)?;
            dialect.read_action(&reply).map_err(|problem| unreadable(&reply, problem))?
        } else {
            let events: Vec<_> = turn.events(told).collect();
            (self.id, self.told) = (self.id + 1, Some(told + events.len()));
            let (id, time_ms, view) = (self.id, time.as_millis() as u64, turn.view);
            let request =
                Message::Turn { id, time_ms, seat: turn.seat, events, view, legal: turn.legal }.line()?;
            let deadline = Instant::now() + time;
            self.transport.send(request, deadline)?;
            loop {
                match json::read_reply(&self.receive(deadline)?, id)? {
                    Some(action) => break action,
                    None if Instant::now() < deadline => {}
                    None => {
                        return Err(PlayerError::new(
                            Fault::Timeout,
                            "only replies to earlier requests came in time",
                        ));
                    }
                }
            }
        };
        if turn.legal.contains(&action) { Ok(action) } else { Err(json::illegal(&action.to_string())) }
    }

    /// Tells the player of its foul.
    pub(crate) fn report_foul(&mut self, error: &PlayerError) {
        self.may_have_stray_lines = error.fault != Fault::Timeout;
        self.notify(&Notice::Foul { kind: error.fault, reason: &error.reason });
    }

    /// The game is over, so nothing that goes wrong here is a foul in it.
    pub(crate) fn end(
        &mut self,
        last: &Turn<'_, G>,
        outcome: &Outcome,
        deadline: Instant,
    ) -> Result<(), PlayerError> {
        let Some(told) = self.told.take() else {
            return Ok(());
        };
        let Some(dialect) = self.dialect.clone() else {
            return self.transport.send(
                Message::End { events: last.events(told).collect(), view: last.view, outcome }.line()?,
                deadline,
            );
        };
        let request = dialect.end(last.game, last.view);
        if self.owed > 0 {
            // It is behind already, and the table will not wait for it twice.
            self.owed += 1;
            return self.transport.send(request, deadline);
        }
        self.request(request, deadline).map(drop)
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
            if !self.dialect.as_ref().is_some_and(|dialect| dialect.is_filler(&line)) {
                (self.owed, self.silent_since) = (self.owed.saturating_sub(1), None);
                return Ok(line);
            }
            if Instant::now() >= deadline {
                return Err(PlayerError::new(Fault::Timeout, "no reply came in time"));
            }
        }
    }
}
