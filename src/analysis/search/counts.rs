//! Counting positions in a search, under a rule of repetition.

use rustc_hash::FxHashMap;

use crate::analysis::fingerprint::Fingerprint;
use crate::draws::{Repetitions, without_totals};
use crate::{Draws, Game, Outcome};

/// How often each position has come: in the game so far, and then in the line that is being searched.
pub(crate) struct Counts {
    draws: Draws,
    played: FxHashMap<u64, u32>,
    line: FxHashMap<u64, u32>,
}

impl Counts {
    pub(super) fn of<S: std::hash::Hash>(seen: &Repetitions<S>) -> Self {
        let mut played = FxHashMap::default();
        seen.positions
            .iter()
            .for_each(|position| *played.entry(Fingerprint::of(position).mixed).or_default() += 1);
        Self { draws: seen.draws.clone(), played, line: FxHashMap::default() }
    }

    #[cold]
    pub(super) fn key<G: Game>(game: &G, state: &G::State) -> u64 {
        Fingerprint::of(&without_totals(game, state)).mixed
    }

    /// The draw, if coming to this position once more is one. Without `in_line` only the game so far counts.
    #[cold]
    pub(super) fn draw_at<G: Game>(&self, game: &G, state: &G::State, in_line: bool) -> Option<Outcome> {
        let key = Self::key(game, state);
        let times =
            self.played.get(&key).into_iter().chain(self.line.get(&key).filter(|_| in_line)).sum::<u32>();
        (Some(times + 1) >= self.draws.repetition && !game.is_terminal(state))
            .then(|| self.draws.outcome(game, state))
    }

    pub(super) fn enter(&mut self, key: u64) {
        *self.line.entry(key).or_default() += 1;
    }

    pub(super) fn leave(&mut self, key: u64) {
        if let Some(times @ 2..) = self.line.remove(&key) {
            self.line.insert(key, times - 1);
        }
    }

    /// Takes in the next position of the line, and gives the draw if it is one.
    pub(super) fn visit<G: Game>(&mut self, game: &G, state: &G::State) -> Option<Outcome> {
        let draw = self.draw_at(game, state, true);
        self.enter(Self::key(game, state));
        draw
    }

    pub(super) fn forget_line(&mut self) {
        self.line.clear();
    }
}
