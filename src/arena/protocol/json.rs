//! The JSON Lines protocol, version 1. `docs/reference/protocols.md` is its full description.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::erased::{AnyAction, AnyView};
use crate::options::Values;
use crate::referee::illegal;
use crate::{Event, Fault, PlayerError, Seat, text};

/// The most bytes in one message, in either protocol.
pub const MAX_LINE_BYTES: usize = 1 << 20;
pub(crate) const VERSION: u32 = 1;

/// What a host says. Only `hello` and `turn` are answered.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Message<'a> {
    Hello {
        protocol: u32,
        game: &'a str,
    },
    Refused {
        reason: &'a str,
    },
    Start {
        seat: Seat,
        seats: usize,
        rules: u32,
        options: Values,
    },
    Turn {
        id: u64,
        time_ms: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        bank_ms: Option<u64>,
        seat: Seat,
        events: Vec<Event<AnyAction>>,
        view: &'a AnyView,
        legal: &'a [AnyAction],
    },
    Foul {
        kind: Fault,
        reason: &'a str,
    },
    End {
        events: Vec<Event<AnyAction>>,
        view: &'a AnyView,
        outcome: &'a [f64],
        #[serde(skip_serializing_if = "Option::is_none")]
        scores: Option<&'a [f64]>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        plays_for_scores: bool,
    },
}

/// A [`Message`] as a client reads it: key by key, since only the game can read its views and actions.
pub(crate) struct Received<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Received<'a> {
    pub(crate) fn parse(line: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(line).map(Self)
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(crate) fn read<T>(
        &self,
        key: &str,
        read: impl Fn(&str) -> serde_json::Result<T>,
    ) -> Result<T, String> {
        let json = self.0.get(key).ok_or_else(|| format!("it has no `{key}`"))?;
        read(json.get()).map_err(|error| format!("in `{key}`, {error}"))
    }
}

impl Message<'_> {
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

/// The usual cause of a line that is no JSON object is a debugging `print`.
fn refuse_prose(line: &str) -> Result<(), PlayerError> {
    let is_object = line.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
    let advice = "that is not a JSON object; print anything but replies to standard error";
    if is_object { Ok(()) } else { Err(unreadable(line, advice)) }
}

pub(crate) fn read_greeting(line: &str) -> Result<Greeting, PlayerError> {
    let greeting: Greeting = serde_json::from_str(line).or_else(|error| {
        refuse_prose(line).and(Err(unreadable(line, format!("that is no answer to hello ({error})"))))
    })?;
    match greeting.protocol {
        None | Some(VERSION) => Ok(greeting),
        Some(other) => Err(unreadable(line, format!("this host speaks protocol {VERSION}, not {other}"))),
    }
}

/// The action in a reply to request `id`, or `None` if it answers an earlier one.
pub(crate) fn read_reply<A>(
    line: &str,
    id: u64,
    read_action: impl Fn(&str) -> serde_json::Result<A>,
) -> Result<Option<A>, PlayerError> {
    let reply: Reply<&RawValue> =
        serde_json::from_str(line).or_else(|error| refuse_prose(line).and(Err(unreadable(line, error))))?;
    match reply.id.cmp(&id) {
        std::cmp::Ordering::Less => Ok(None),
        std::cmp::Ordering::Equal => {
            read_action(reply.action.get()).map(Some).map_err(|_| illegal(reply.action.get()))
        }
        std::cmp::Ordering::Greater => Err(unreadable(line, format!("the request's id was {id}"))),
    }
}

/// Lets a fuzzer reach the host's readers without a socket.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn fuzz_reply<A: serde::de::DeserializeOwned>(line: &str) -> [Option<PlayerError>; 2] {
    [read_greeting(line).err(), read_reply(line, 1, |json| serde_json::from_str::<A>(json)).err()]
}
