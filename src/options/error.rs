//! Why a description such as `pig:goal=50` is refused.

use crate::text;

/// Why a game or a player cannot be made as it was described.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No game, player or option has this name.
    #[error("unknown {what} `{name}`; {}", list_known(known))]
    #[non_exhaustive]
    Unknown {
        /// What was looked for.
        what: String,
        /// The name given.
        name: String,
        /// The valid names.
        known: Vec<String>,
    },
    /// An option has a value that it cannot take.
    #[error("{key} must be {allowed}, but {problem}")]
    #[non_exhaustive]
    Value {
        /// The option.
        key: String,
        /// The values that the option can take.
        allowed: String,
        /// What is wrong with the value given.
        problem: String,
    },
    /// Any other reason, in words.
    #[error("{0}")]
    Invalid(String),
}

fn list_known(known: &[String]) -> String {
    let list = known.join(", ");
    if known.is_empty() { "there are none".into() } else { format!("the known ones are {list}") }
}

impl SpecError {
    pub(crate) fn unknown(
        what: impl Into<String>,
        name: &str,
        known: impl IntoIterator<Item: ToString>,
    ) -> Self {
        let known = known.into_iter().map(|name| name.to_string()).collect();
        Self::Unknown { what: what.into(), name: text::excerpt(name), known }
    }
}
