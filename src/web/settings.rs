//! What a table is opened with.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) game: String,
    pub(super) players: Vec<String>,
    #[serde(default)]
    pub(super) invite: bool,
}
