//! The first line of a solution file, which says what it is a solution of.

use serde::{Deserialize, Serialize};

use super::{FileError, digest, parse};
use crate::options::Values;
use crate::record::FormatHeader;
use crate::{Game, Setup, text};

const FORMAT: &str = "tabletop-solution";
pub(super) const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    pub(crate) game: String,
    rules: u32,
    pub(crate) options: Values,
    pub(crate) digest: u32,
}

impl Header {
    pub(crate) fn of<G: Game>(setup: &Setup<G>) -> Result<Self, FileError> {
        let (meta, options, digest) = (&setup.entry.meta, setup.settings.values(), digest::of(setup)?);
        Ok(Self {
            format: FORMAT.into(),
            version: VERSION,
            game: meta.name.clone(),
            rules: meta.rules_version,
            options,
            digest,
        })
    }

    pub(super) fn parse(line: &[u8]) -> Result<Self, FileError> {
        match serde_json::from_slice::<FormatHeader>(line) {
            Ok(FormatHeader { format, .. }) if format != FORMAT => Err(FileError::Foreign),
            Ok(FormatHeader { version, .. }) if version > VERSION.into() => Err(FileError::Newer(version)),
            Err(_) if !line.starts_with(format!("{{\"format\":\"{FORMAT}\"").as_bytes()) => {
                Err(FileError::Foreign)
            }
            _ => parse(line),
        }
    }

    /// The game and its options, as a command takes them.
    pub(crate) fn spec(&self) -> String {
        spec(&self.game, &self.options)
    }

    /// Checks that a file with this header is a solution of the game that `ours` describes.
    pub(crate) fn require(&self, ours: &Self) -> Result<(), FileError> {
        if self.game != ours.game || self.options != ours.options {
            Err(FileError::OtherGame { saved: self.spec(), ours: ours.spec() })
        } else if self.rules != ours.rules {
            Err(FileError::OtherVersion { saved: self.rules, ours: ours.rules })
        } else if self.digest != ours.digest {
            Err(FileError::OtherRules)
        } else {
            Ok(())
        }
    }
}

/// A game and its options as a file has them, in the form that a command takes.
pub(crate) fn spec(game: &str, options: &Values) -> String {
    let options = text::joined(options.iter().map(|(key, value)| format!("{key}={value}")), ",");
    text::shorten(&text::plain(&format!("{game}:{options}")), 300)
}
