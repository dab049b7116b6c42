//! A tournament's standings and its lists of games, as anybody may see them.

use serde_json::{Value, json};

use super::error::HttpError;
use crate::Outcome;
use crate::arena::Standings;
use crate::players::shown;
use crate::record::Body;

/// The most players whose brief standings have results head to head.
const MAX_BRIEF_PLAYERS: usize = 32;
/// How many games a list shows at a time.
pub(super) const PAGE: usize = 50;

/// The JSON of the standings, which is `null` before the tournament has begun.
pub(super) fn standings_json(mut standings: Option<Standings>, is_brief: bool) -> Result<Vec<u8>, HttpError> {
    if let Some(Standings { players, .. }) = &mut standings {
        let is_cut = is_brief && players.len() > MAX_BRIEF_PLAYERS;
        for row in players {
            if is_cut {
                (row.head_to_head, row.pairings) = (Vec::new(), Vec::new());
            }
            // The reason can quote a player's source and the host's paths.
            row.problem = row.problem.as_ref().map(|_| "left out".into());
        }
    }
    serde_json::to_vec(&standings).map_err(HttpError::failed)
}

/// A page of one player's games, or of those in which it fouled, as it is gathered.
pub(super) struct GameList {
    pub(super) player: String,
    pub(super) only_fouls: bool,
    /// How many of those games are still to be passed over.
    pub(super) skip: usize,
    size: usize,
    games: Vec<Value>,
}

impl GameList {
    pub(super) fn new(player: String, only_fouls: bool, [skip, size]: [usize; 2]) -> Self {
        Self { player, only_fouls, skip, size, games: Vec::new() }
    }

    /// Whether it is known that there are more games than it holds.
    pub(super) fn is_full(&self) -> bool {
        self.games.len() > self.size
    }

    /// Takes a game if it belongs here. `id` is what finds its replay, and `outcome` is how it counts.
    pub(super) fn offer<S>(&mut self, id: u64, game: &Body<S>, outcome: Option<&Outcome>) {
        let names = Vec::from_iter(game.players.iter().map(|name| shown(name)));
        let seat = names.iter().position(|name| *name == self.player);
        if self.is_full() || seat.is_none_or(|seat| self.only_fouls && !game.has_fouled(seat)) {
            return;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return;
        }
        let fouls =
            Vec::from_iter(game.fouls.iter().map(|foul| json!({ "seat": foul.seat, "kind": foul.kind })));
        let shares = outcome.filter(|outcome| !game.teams.has_idle_shares(outcome)).map(Outcome::shares);
        let mut row =
            json!({ "id": id, "number": game.number, "names": names, "shares": shares, "fouls": fouls });
        if let Some(scores) = outcome.and_then(Outcome::scores) {
            row["scores"] = json!(scores);
        }
        self.games.push(row);
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        json!({ "more": self.is_full(), "games": self.games[..self.games.len().min(self.size)] })
            .to_string()
            .into()
    }
}
