//! What a game offers, for error messages, `games` and the page.

use serde::Serialize;

use crate::{Entry, Game, Options, text};

/// A kind of player, written with its defaults.
#[derive(Serialize)]
pub(crate) struct PlayerListing {
    pub(crate) spec: String,
    pub(crate) about: &'static str,
}

pub(super) fn list_players<G: Game>(entry: &Entry<G>) -> Vec<PlayerListing> {
    let offer = |spec: &str, about| PlayerListing { spec: spec.into(), about };
    let mut offers =
        vec![offer("human", "a person"), offer("random", "any legal action, with equal chances")];
    for own in &entry.players {
        let mut options = Options::default();
        let _ = (own.make)(&mut options);
        let settings = options.finish(own.name).unwrap_or_default();
        let defaults =
            text::joined(settings.iter().map(|setting| format!("{}={}", setting.key, setting.value)), ",");
        offers.push(offer(format!("{}:{defaults}", own.name).trim_end_matches(':'), own.about));
    }
    offers.extend(
        entry.imagine.map(|_| offer("mcts:playouts=1000", "tree search; ms=50 gives it a time instead")),
    );
    offers.extend(entry.as_state.map(|_| offer("optimal", "perfect play, from the exact solver")));
    offers.push(offer("exec:COMMAND", "a program that speaks the JSON Lines protocol"));
    offers
}

#[cfg(any(feature = "cli", feature = "web"))]
#[derive(Serialize)]
pub(crate) struct Listing {
    pub(crate) name: &'static str,
    pub(crate) aliases: Vec<&'static str>,
    pub(crate) about: &'static str,
    /// Each with its default.
    pub(crate) options: Vec<crate::options::Setting>,
    pub(crate) players: Vec<PlayerListing>,
    opponent: &'static str,
    solvable: bool,
    searchable: bool,
}

#[cfg(any(feature = "cli", feature = "web"))]
impl Listing {
    pub(crate) fn of<G: crate::Playable>(entry: &Entry<G>) -> Result<Self, crate::SpecError> {
        Ok(Self {
            name: entry.name,
            aliases: entry.aliases.clone(),
            about: entry.about,
            options: entry.setup("")?.settings,
            players: list_players(entry),
            opponent: entry.default_opponent(),
            solvable: entry.as_state.is_some(),
            searchable: entry.imagine.is_some(),
        })
    }
}
