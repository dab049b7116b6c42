//! The client's side of the JSON Lines protocol.

use std::io;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::arena::host::timer::at_most_a_day;
use crate::arena::protocol::json::{Greeting, Received, Reply, VERSION};
use crate::arena::protocol::visit::{Client, GuestError, Visit};
use crate::erased::{AnyAction, AnyGame, AnyView};
use crate::{Event, Outcome, text};

/// The part of the host's time that the player may use. The rest is for the reply to travel.
const THINKING_FRACTION: f32 = 0.8;

pub(super) fn answer_requests(session: &mut Visit<AnyGame>, token: Option<&str>) -> Result<(), GuestError> {
    while let Some(line) = session.receive()? {
        let message = Received::parse(&line).map_err(|error| session.bad_request(error))?;
        if let Some(reply) = (Request { client: session.client, message }).handle(token)? {
            session.send(&reply)?;
        }
    }
    Ok(())
}

struct Request<'a> {
    client: &'a mut Client,
    message: Received<'a>,
}

impl Request<'_> {
    /// Acts on the message, and returns the reply if it needs one.
    fn handle(&mut self, token: Option<&str>) -> Result<Option<String>, GuestError> {
        match self.get::<String>("type")?.as_str() {
            "hello" => return self.hello(token).map(Some),
            "turn" => return self.turn().map(Some),
            "refused" => return Err(GuestError::Refused(self.reason()?)),
            "foul" => (self.client.news)(&format!("the host gave a foul: {}", self.reason()?)),
            "start" => self.start()?,
            "end" => self.client.end(&self.view()?, self.events()?, &self.outcome()?)?,
            // A later release may add types of message that need no reply.
            _ => {}
        }
        Ok(None)
    }

    fn hello(&self, token: Option<&str>) -> Result<String, GuestError> {
        let (game, version): (String, u32) = (self.get("game")?, self.get("protocol")?);
        let ours = self.client.game.name();
        if (game.as_str(), version) != (ours, VERSION) {
            let problem = format!("it plays {game} in protocol {version}, not {ours} in protocol {VERSION}");
            return Err(self.client.bad_request(problem));
        }
        let (name, token) = (self.client.name.clone(), token.map(str::to_owned));
        Ok(serde_json::to_string(&Greeting { name, token, protocol: Some(VERSION) })
            .map_err(io::Error::other)?)
    }

    fn start(&mut self) -> Result<(), GuestError> {
        let rules: u32 = self.get("rules")?;
        if rules != self.client.game.meta().rules_version {
            return Err(self.client.bad_request(format!("it plays by version {rules} of the rules")));
        }
        self.client.begin(&self.get("options")?, self.get("seats")?, self.get("seat")?)
    }

    fn turn(&mut self) -> Result<String, GuestError> {
        let bank_ms: u64 =
            if self.client.uses_bank && self.message.has("bank_ms") { self.get("bank_ms")? } else { 0 };
        let time = at_most_a_day(Duration::from_millis(bank_ms.saturating_add(self.get("time_ms")?)));
        let deadline = Instant::now() + time.mul_f32(THINKING_FRACTION);
        let (id, view, legal) = (self.get("id")?, self.view()?, self.legal()?);
        let action = self.client.choose(&view, &legal, self.events()?, Some(deadline))?;
        Ok(serde_json::to_string(&Reply { id, action }).map_err(io::Error::other)?)
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T, GuestError> {
        self.read(key, |json| serde_json::from_str(json))
    }

    fn read<T>(&self, key: &str, read: impl Fn(&str) -> serde_json::Result<T>) -> Result<T, GuestError> {
        self.message.read(key, read).map_err(|problem| self.client.bad_request(problem))
    }

    fn reason(&self) -> Result<String, GuestError> {
        Ok(text::shorten(&self.get::<String>("reason")?, 300))
    }

    fn outcome(&self) -> Result<Outcome, GuestError> {
        let shares: Vec<f64> = self.get("outcome")?;
        let scores: Option<Vec<f64>> = if self.message.has("scores") { self.get("scores")? } else { None };
        let plays_for_scores = self.message.has("plays_for_scores") && self.get("plays_for_scores")?;
        Ok(Outcome::from_parts(&shares, scores.as_deref(), plays_for_scores))
    }

    fn view(&self) -> Result<AnyView, GuestError> {
        self.read("view", |json| self.client.game.read_view(json))
    }

    fn legal(&self) -> Result<Vec<AnyAction>, GuestError> {
        let action = |json: &RawValue| self.client.game.read_action(json.get());
        self.read("legal", |json| serde_json::from_str::<Vec<_>>(json)?.into_iter().map(action).collect())
    }

    fn events(&self) -> Result<Vec<Event<AnyAction>>, GuestError> {
        let event = |Event { seat, action, rolls }: Event<&RawValue>| {
            let action = action.map(|json| self.client.game.read_action(json.get())).transpose()?;
            Ok(Event { seat, action, rolls })
        };
        self.read("events", |json| serde_json::from_str::<Vec<_>>(json)?.into_iter().map(event).collect())
    }
}
