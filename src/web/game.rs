//! One game that the server offers: its listing, its report, and starting it.

use std::collections::HashMap;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::error::HttpError;
use super::limits::check_player;
use crate::erased::{AnyEntry, AnyGame};
use crate::options::Values;
use crate::players::Solutions;
use crate::sync::lock;
use crate::{Game, Options, SpecError, Table, panics};

const MAX_DIGESTS: usize = 1000;

pub(super) struct ServedGame {
    pub(super) entry: AnyEntry,
    solutions: Solutions,
    /// The digest of each variant that has been played, since it takes a moment to work out.
    digests: Mutex<HashMap<String, Option<u32>>>,
}

impl ServedGame {
    pub(super) fn new(entry: AnyEntry, solutions: &Solutions) -> Self {
        Self { entry: entry.with_paths(false), solutions: solutions.clone(), digests: Mutex::default() }
    }

    /// A number that changes with the rules, unless they panic.
    pub(super) fn digest(&self, game: &AnyGame) -> Option<u32> {
        let known = lock(&self.digests).get(&game.to_string()).copied();
        known.unwrap_or_else(|| {
            let digest =
                panics::catch(|| game.files().header().ok()).ok().flatten().map(|header| header.digest);
            let mut digests = lock(&self.digests);
            if digests.len() < MAX_DIGESTS {
                digests.insert(game.to_string(), digest);
            }
            digest
        })
    }

    /// Has a player and hints answer from a file, in the game with these options.
    pub(super) fn load(&self, options: &Values, player: &str) -> Result<(), SpecError> {
        let game = self.entry.clone().with_paths(true).with_values(options)?;
        game.tools().contenders(&[player], &self.solutions).map(drop)
    }

    pub(super) fn listing(&self, options: &str) -> Result<Value, SpecError> {
        let (game, cover) = (self.entry.setup(options.parse()?, None)?, &self.entry.meta().page);
        let mut players = game.tools().players(&self.solutions);
        players
            .retain(|player| !player.spec.starts_with("exec:") && !player.spec.starts_with("learned:file"));
        let mut listing = game.listing(&players);
        listing["icon"] = cover.icon.clone().or_else(|| opening_picture(&game)).into();
        listing["has_report"] = cover.report.is_some().into();
        Ok(listing)
    }

    /// The game's report, with the options that it asked for.
    pub(super) fn report(&self, options: &str, seed: u64) -> Result<Value, HttpError> {
        let (meta, mut options) = (self.entry.meta(), options.parse::<Options>()?);
        options.settings.forbids_paths = true;
        let make =
            meta.page.report.as_ref().ok_or_else(|| HttpError::not_found("this game has no report"))?;
        let mut report = json!(make(&mut options, seed)?);
        (report["options"], report["about"]) =
            (json!(options.finish(&meta.name)?), meta.about.clone().into());
        Ok(report)
    }

    /// The game with these options, for a table of these players, if the page may ask for them.
    pub(super) fn build(&self, options: &str, players: &[String]) -> Result<AnyGame, HttpError> {
        let game = self.entry.setup(options.parse()?, Some(players.len()))?;
        players.iter().try_for_each(|spec| check_player(spec)).map(|()| game)
    }
}

/// The start of some game, for a game that has a picture and no icon.
fn opening_picture(game: &AnyGame) -> Option<String> {
    let names = vec![String::new(); game.seats()];
    // A rule that panics must not keep the games from being listed.
    panics::catch(|| game.picture(&Table::new(game.clone(), 0).view(0), &names)).ok()?
}
