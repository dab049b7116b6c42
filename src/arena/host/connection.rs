//! The host's requests to one player, in either protocol, and how replies are matched to them.

use std::collections::VecDeque;
use std::time::Duration;

use super::stderr::annotate;
use super::timer::Timer;
use super::transport::Transport;
use crate::arena::protocol::Protocol;
use crate::arena::protocol::json::{self, Greeting, Message, unreadable};
use crate::erased::{AnyAction, AnyGame};
use crate::referee::illegal;
use crate::{Fault, Game, Outcome, PlayerError, Seat, Turn};

type Said<T> = Result<T, PlayerError>;

/// A connection that has been waited on for this long in vain is closed, so that its player can connect again.
const MAX_SILENCE: Duration = Duration::from_secs(30);

pub(crate) struct Connection {
    pub(super) transport: Transport,
    protocol: Protocol,
    has_said_hello: bool,
    /// The id of the latest JSON request.
    last_id: u64,
    /// The name of the latest request, and how long its reply has been waited for.
    request: (String, Duration),
    is_owed_reply: bool,
    /// The rest of a dialect's last game, to be sent one request at a time before the next begins.
    unsent: VecDeque<String>,
    /// `None` between games.
    game: Option<Progress>,
    /// Whether the player's last foul suggests that it sent lines which answer no request.
    may_have_stray_lines: bool,
    silence: Duration,
}

/// How much of the current game a player has been sent.
#[derive(Clone, Copy, Default)]
struct Progress {
    events: usize,
    turns: usize,
}

impl Connection {
    pub(super) fn new(transport: Transport, protocol: Protocol) -> Self {
        Self {
            transport,
            protocol,
            has_said_hello: false,
            last_id: 0,
            request: Default::default(),
            is_owed_reply: false,
            unsent: VecDeque::new(),
            game: None,
            may_have_stray_lines: false,
            silence: Duration::ZERO,
        }
    }

    /// Asks for the player's name, unless that has been done, and waits for the answer.
    pub(super) fn greet(&mut self, game: &str, timer: &mut Timer) -> Said<Greeting> {
        self.read_greeting(game, timer).map_err(|error| {
            let is_late = error.fault == Fault::Timeout;
            let advice = if is_late { "; a player must flush its output after each line" } else { "" };
            let waited = self.waited(&error).map(|time| format!(" ({time})")).unwrap_or_default();
            annotate(PlayerError::new(error.fault, format!("at hello, {error}")), &(waited + advice))
        })
    }

    fn read_greeting(&mut self, game: &str, timer: &mut Timer) -> Said<Greeting> {
        if !std::mem::replace(&mut self.has_said_hello, true) {
            let hello = match &self.protocol {
                Protocol::Json => Message::Hello { protocol: json::VERSION, game }.line()?,
                Protocol::Dialect(dialect) => dialect.ask_name(),
            };
            self.transport.send(hello, timer)?;
        }
        // The line may hold a token, so the log gets it only once that is known.
        let log = self.transport.log.take();
        let line = self.receive(timer);
        self.transport.log = log;
        let greeting = match (&self.protocol, &line?) {
            (Protocol::Json, line) => json::read_greeting(line)?,
            (Protocol::Dialect(dialect), line) => {
                let name = dialect.read_name(line).map_err(|problem| unreadable(line, problem))?;
                Greeting { name, token: None, protocol: None }
            }
        };
        self.log_greeting(&greeting);
        Ok(greeting)
    }

    pub(super) fn log_greeting(&self, greeting: &Greeting) {
        if let Some(log) = &self.transport.log {
            log.hide(greeting.token.as_deref());
            log.message(None, "player:", &serde_json::json!({ "name": greeting.name }).to_string());
        }
    }

    pub(super) fn speaks_json(&self) -> bool {
        matches!(self.protocol, Protocol::Json)
    }

    /// Sends a JSON player a message that needs no reply, without waiting for the player to read it.
    pub(super) fn notify(&mut self, message: &Message<'_>) {
        if self.speaks_json() && !self.transport.is_broken {
            let _ =
                message.line().and_then(|line| self.transport.send(line, &mut Timer::new(Duration::ZERO)));
        }
    }

    /// Waits for any reply that is owed, and ends a dialect's last game.
    ///
    /// Real players of a dialect hang if a request comes while they owe a reply, so there is never more than one.
    pub(super) fn catch_up(&mut self, timer: &mut Timer) -> Said<()> {
        loop {
            if self.is_owed_reply {
                let received = self.receive(timer).map_err(|error| self.with_request(error));
                self.is_owed_reply &= !self.speaks_json();
                received?;
            }
            if std::mem::take(&mut self.may_have_stray_lines) {
                self.transport.discard();
            }
            let Some(line) = self.unsent.pop_front() else { return Ok(()) };
            self.send_in_dialect(line, timer)?;
        }
    }

    pub(super) fn begin(&mut self, game: &AnyGame, seat: Seat, timer: &mut Timer) -> Said<()> {
        self.game = Some(Progress::default());
        self.transport.mark(0);
        match self.protocol.clone() {
            Protocol::Json => {
                let (rules, options) = (game.meta().rules_version, game.settings().values());
                self.request = ("start".into(), Duration::ZERO);
                Message::Start { seat, seats: game.seats(), rules, options }
                    .line()
                    .and_then(|line| self.transport.send(line, timer))
            }
            Protocol::Dialect(dialect) => self.send_in_dialect(dialect.begin(game, seat), timer),
        }
        .map_err(|error| self.with_request(error))?;
        self.read_consent(timer)
    }

    /// Waits for a dialect's answer to [`begin`](Self::begin).
    pub(super) fn read_consent(&mut self, timer: &mut Timer) -> Said<()> {
        let Protocol::Dialect(dialect) = self.protocol.clone() else { return Ok(()) };
        let reply = self.receive(timer);
        let consent = reply
            .and_then(|reply| dialect.read_consent(&reply).map_err(|problem| unreadable(&reply, problem)));
        consent.map_err(|error| self.with_request(error))
    }

    /// Asks for an action, for which the player is told that it has `time` and any `bank`.
    pub(super) fn ask_action(
        &mut self,
        turn: &Turn<'_, AnyGame>,
        time: Duration,
        bank: Option<Duration>,
        timer: &mut Timer,
    ) -> Said<()> {
        let sent = self.game.ok_or_else(closed_during_game)?;
        self.game = Some(Progress { events: turn.event_count(), turns: sent.turns + 1 });
        self.transport.mark(turn.event_count().saturating_sub(1));
        if let Protocol::Dialect(dialect) = self.protocol.clone() {
            return self
                .send_in_dialect(dialect.ask_action(turn.game, turn.view), timer)
                .map_err(|error| self.with_request(error));
        }
        self.last_id += 1;
        let request = Message::Turn {
            id: self.last_id,
            time_ms: time.as_millis() as u64,
            bank_ms: bank.map(|bank| bank.as_millis() as u64),
            seat: turn.seat,
            events: turn.events(sent.events).collect(),
            view: turn.view,
            legal: turn.legal,
        };
        (self.request, self.is_owed_reply) =
            ((format!("the turn with id {}", self.last_id), Duration::ZERO), true);
        let sent = self.transport.send(request.line()?, timer);
        self.request.1 = timer.used();
        sent.map_err(|error| self.with_request(error))
    }

    /// Waits for the answer to [`ask_action`](Self::ask_action).
    pub(super) fn read_action(&mut self, turn: &Turn<AnyGame>, timer: &mut Timer) -> Said<AnyAction> {
        self.game.ok_or_else(closed_during_game)?;
        let action = self.receive_action(turn.game, timer).and_then(|action| {
            if turn.legal.contains(&action) { Ok(action) } else { Err(illegal(&action.to_string())) }
        });
        action.map_err(|mut error| {
            if error.fault == Fault::Illegal {
                error.reason += &self.transport.stderr_excerpt();
            }
            self.with_request(error)
        })
    }

    fn receive_action(&mut self, game: &AnyGame, timer: &mut Timer) -> Said<AnyAction> {
        loop {
            let line = self.receive(timer)?;
            if let Protocol::Dialect(dialect) = &self.protocol {
                return dialect.read_action(&line).map_err(|problem| unreadable(&line, problem));
            }
            if let Some(action) = json::read_reply(&line, self.last_id, |json| game.read_action(json))? {
                return Ok(action);
            }
            self.is_owed_reply = true;
            if timer.is_up() {
                let reason = "only replies to earlier requests came in time";
                return Err(PlayerError::new(Fault::Timeout, reason));
            }
        }
    }

    /// Tells the player of its foul.
    pub(super) fn report_foul(&mut self, error: &PlayerError) {
        self.may_have_stray_lines |= error.fault != Fault::Timeout;
        self.notify(&Message::Foul { kind: error.fault, reason: &error.reason });
    }

    /// Tells the player that the game is over, and waits for no reply.
    pub(super) fn end(&mut self, last: &Turn<'_, AnyGame>, outcome: &Outcome, timer: &mut Timer) -> Said<()> {
        let Some(sent) = self.game.take() else { return Ok(()) };
        self.transport.mark(last.event_count().saturating_sub(1));
        let Protocol::Dialect(dialect) = self.protocol.clone() else {
            let (outcome, scores, plays_for_scores) =
                (outcome.shares(), outcome.scores(), outcome.plays_for_scores());
            let events = last.events(sent.events).collect();
            let end = Message::End { events, view: last.view, outcome, scores, plays_for_scores };
            return self.transport.send(end.line()?, timer);
        };
        self.unsent.extend(dialect.before_end(last.game, sent.turns));
        self.unsent.push_back(dialect.end(last.game, last.view));
        // This sends what the player is ready for. The rest waits for the next game.
        let _ = self.catch_up(&mut Timer::new(Duration::ZERO));
        Ok(())
    }

    /// Gives the player until the timer is up to finish its last game and leave.
    pub(super) fn close(mut self, timer: &mut Timer) {
        if !self.speaks_json() {
            let _ = self.catch_up(timer);
        }
        self.transport.close(timer);
    }

    fn send_in_dialect(&mut self, line: String, timer: &mut Timer) -> Said<()> {
        // A request's first word is its name, in XML as in most protocols.
        let mut words = line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        let name = words.find(|word| !word.is_empty()).unwrap_or_default();
        (self.request, self.is_owed_reply) = ((crate::text::excerpt(name), Duration::ZERO), true);
        self.transport.send(line, timer)
    }

    fn receive(&mut self, timer: &mut Timer) -> Said<String> {
        let before = timer.used();
        let received = loop {
            match self.transport.receive(timer) {
                Ok(line) if matches!(&self.protocol, Protocol::Dialect(dialect) if dialect.is_filler(&line)) =>
                    {}
                received => break received,
            }
            if timer.is_up() {
                break Err(PlayerError::new(Fault::Timeout, "no reply came in time"));
            }
        };
        let waited = timer.used() - before;
        self.request.1 += waited;
        self.silence = if received.is_ok() { Duration::ZERO } else { self.silence + waited };
        self.is_owed_reply &= received.is_err();
        self.transport.is_broken |= self.silence > MAX_SILENCE;
        received
    }

    /// How long the player took, unless it replied. That would only make journals differ from run to run.
    fn waited(&self, error: &PlayerError) -> Option<String> {
        let has_replied = matches!(error.fault, Fault::Illegal | Fault::Unreadable);
        (!has_replied).then(|| format!("after {} ms", self.request.1.as_millis()))
    }

    fn with_request(&self, error: PlayerError) -> PlayerError {
        let waited = self.waited(&error).map(|time| format!(", {time}")).unwrap_or_default();
        annotate(error, &format!(" (at {}{waited})", self.request.0))
    }
}

fn closed_during_game() -> PlayerError {
    PlayerError::new(Fault::Disconnect, "its connection closed during the game")
}
