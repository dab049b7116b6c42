//! The ids that lead to a table. Each is the table's key, and then a secret of its own.

use serde::{Deserialize, Serialize};

use super::error::HttpError;
use super::role::Role;
use crate::dice::fresh_seed;

const KEY_DIGITS: usize = 14;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ids(pub(super) Vec<(Role, String)>);

impl Ids {
    pub(super) fn new(roles: impl Iterator<Item = Role>) -> Result<Self, HttpError> {
        let key = random_digits()?;
        roles.map(|role| Ok((role, key.clone() + &secret()?))).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn role_of(&self, id: &str) -> Option<Role> {
        self.0.iter().find(|(_, other)| other == id).map(|(role, _)| *role)
    }

    pub(super) fn of(&self, role: Role) -> Option<&str> {
        self.0.iter().find(|(other, _)| *other == role).map(|(_, id)| id.as_str())
    }

    /// The id of whoever began the game.
    pub(super) fn first(&self) -> &str {
        self.0.first().map_or("", |(_, id)| id)
    }
}

/// The part of an id that is safe as a file's name.
pub(super) fn key_of(id: &str) -> Option<&str> {
    id.get(..KEY_DIGITS).filter(|key| key.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

pub(super) fn secret() -> Result<String, HttpError> {
    Ok(random_digits()? + &random_digits()?)
}

fn random_digits() -> Result<String, HttpError> {
    fresh_seed().map(|bits| format!("{bits:0KEY_DIGITS$x}")).map_err(HttpError::failed)
}
