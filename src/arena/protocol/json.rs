//! The JSON Lines protocol, version 1. `docs/protocols.md` is its full description.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Event, Fault, Outcome, PlayerError, Seat, options, text};

pub(crate) const VERSION: u32 = 1;

/// What a host says. Only `hello` and `turn` are answered.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Message<'a, V, A> {
    Hello { protocol: u32, game: &'a str },
    Refused { reason: &'a str },
    Start { seat: Seat, seats: usize, rules: u32, options: BTreeMap<String, options::Value> },
    Turn { id: u64, time_ms: u64, seat: Seat, events: Vec<Event<A>>, view: &'a V, legal: &'a [A] },
    Foul { kind: Fault, reason: &'a str },
    End { events: Vec<Event<A>>, view: &'a V, outcome: &'a Outcome },
}

/// A [`Message`] as a guest reads it: key by key. Serde's reader for tagged enums would refuse some
/// views that are fine as JSON, such as maps with whole numbers for keys.
pub(crate) struct Received<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Received<'a> {
    pub(crate) fn parse(line: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(line).map(Self)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &'static str) -> Result<T, String> {
        let json = self.0.get(key).ok_or_else(|| format!("it has no `{key}`"))?;
        serde_json::from_str(json.get()).map_err(|error| format!("in `{key}`, {error}"))
    }
}

/// A message that holds nothing of the game.
pub(crate) type Notice<'a> = Message<'a, (), ()>;

impl<V: Serialize, A: Serialize> Message<'_, V, A> {
    pub(crate) fn line(&self) -> Result<String, PlayerError> {
        serde_json::to_string(self).map_err(|error| {
            PlayerError::new(Fault::Unreadable, format!("the game has no JSON form: {error}"))
        })
    }
}

/// The answer to `hello`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Greeting {
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<String>,
    #[serde(default)]
    pub(crate) protocol: Option<u32>,
}

/// The answer to `turn`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Reply<A> {
    pub(crate) id: u64,
    pub(crate) action: A,
}

pub(crate) fn unreadable(line: &str, problem: impl ToString) -> PlayerError {
    let problem = text::shorten(&problem.to_string(), 200);
    PlayerError::new(Fault::Unreadable, format!("it sent `{}`: {problem}", text::excerpt(line)))
}

pub(crate) fn illegal(action: &str) -> PlayerError {
    PlayerError::new(
        Fault::Illegal,
        format!("it chose `{}`, which is not a legal action", text::excerpt(action)),
    )
}

pub(crate) fn read_greeting(line: &str) -> Result<Greeting, PlayerError> {
    let greeting: Greeting = serde_json::from_str(line)
        .map_err(|error| unreadable(line, format!("that is no answer to hello ({error})")))?;
    match greeting.protocol {
        None | Some(VERSION) => Ok(greeting),
        Some(other) => Err(unreadable(line, format!("this host speaks protocol {VERSION}, not {other}"))),
    }
}

/// The action in a reply to request `id`, or `None` if it answers an earlier one.
pub(crate) fn read_reply<A: DeserializeOwned>(line: &str, id: u64) -> Result<Option<A>, PlayerError> {
    let reply: Reply<&RawValue> = serde_json::from_str(line).map_err(|error| unreadable(line, error))?;
    match reply.id.cmp(&id) {
        std::cmp::Ordering::Less => Ok(None),
        std::cmp::Ordering::Equal => {
            serde_json::from_str(reply.action.get()).map(Some).map_err(|_| illegal(reply.action.get()))
        }
        std::cmp::Ordering::Greater => Err(unreadable(line, format!("the request's id was {id}"))),
    }
}

/// Lets a fuzzer reach the host's readers without a socket.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn fuzz_reply<A: DeserializeOwned>(line: &str) -> [Option<PlayerError>; 2] {
    [read_greeting(line).err(), read_reply::<A>(line, 1).err()]
}
