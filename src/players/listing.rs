//! The players that a game has, for error messages, `games` and the page.

use serde::Serialize;

use super::Roster;
use crate::{Game, Options, SpecError};

/// A kind of player, written with its defaults.
#[derive(Serialize)]
pub(crate) struct PlayerListing {
    pub(crate) spec: String,
    pub(crate) about: &'static str,
}

impl PlayerListing {
    fn new(spec: &str, about: &'static str) -> Self {
        Self { spec: spec.into(), about }
    }

    /// Lists a player with the defaults of the options that it has `asked` for.
    fn with_defaults(name: &str, about: &'static str, asked: Options) -> Self {
        let defaults = asked.finish(name).unwrap_or_default();
        Self::new(format!("{name}:{defaults}").trim_end_matches(':'), about)
    }
}

impl<G: Game> Roster<G> {
    pub(crate) fn list_players(&self) -> Vec<PlayerListing> {
        let (entry, mut own) = (&self.setup().entry, Vec::new());
        for player in &entry.players {
            let mut options = Options::default();
            let _ = (player.make)(&mut options);
            own.push(PlayerListing::with_defaults(player.name, player.about, options));
        }
        with_generic_players(own, entry.imagine.is_some(), entry.as_state.is_some(), self.seems_solvable())
    }
}

fn with_generic_players(
    own: Vec<PlayerListing>,
    searchable: bool,
    open: bool,
    solvable: bool,
) -> Vec<PlayerListing> {
    let new = PlayerListing::new;
    let optimal = if open { "perfect play, from the exact solver" } else { "an equilibrium, which bluffs" };
    let mut all = vec![new("human", "a person"), new("random", "any legal action, with equal chances")];
    all.extend(own);
    all.extend(searchable.then(|| new("mcts:playouts=1000", "tree search; ms=50 gives it a time instead")));
    all.extend(
        open.then(|| new("minimax:depth=6", "looks this many actions ahead; ms=50 gives it a time instead")),
    );
    all.extend(solvable.then(|| new("optimal", optimal)));
    all.push(new("exec:COMMAND", "a program that speaks the JSON Lines protocol"));
    all
}

pub(super) fn unknown_player(game: &str, name: &str, known: &[PlayerListing]) -> SpecError {
    SpecError::unknown(format!("{game} player"), name, known.iter().map(|player| &player.spec))
}
