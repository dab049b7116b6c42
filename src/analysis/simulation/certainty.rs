//! Noticing that games have no chance in them, so that their results are exact.

use std::collections::BTreeMap;

use crate::Outcome;
use crate::analysis::Share;

/// What a report says in the place of intervals.
pub(crate) const EXACT: &str = "These games use no chance, so this is exact. --opening N varies the games.\n";
/// The most seatings that are remembered. It is enough for any tournament at two seats.
const MAX_SEATINGS: usize = 250_000;

/// The one game that each seating gives, for as long as no chance has shown.
///
/// A game's course is a hash of its last state, or `None` if the rules or a player used chance in it.
#[derive(Clone, Debug)]
pub(crate) struct Certainty(Option<BTreeMap<Vec<usize>, (u32, Outcome)>>);

impl Default for Certainty {
    fn default() -> Self {
        Self(Some(BTreeMap::new()))
    }
}

impl Certainty {
    #[inline]
    pub(crate) fn is_possible(&self) -> bool {
        self.0.is_some()
    }

    /// Takes in a game. A seating that gives two different games shows a player with chance of its own.
    pub(crate) fn add(&mut self, seating: &[usize], course: Option<u32>, outcome: &Outcome) {
        self.0 = self.0.take().zip(course).and_then(|(mut games, course)| {
            let game = (course, outcome.clone());
            let is_same = *games.entry(seating.into()).or_insert_with(|| game.clone()) == game;
            (is_same && games.len() <= MAX_SEATINGS).then_some(games)
        });
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        let Some(games) = &other.0 else { return self.0 = None };
        games.iter().for_each(|(seating, (course, outcome))| self.add(seating, Some(*course), outcome));
    }

    /// The game of each seating so far.
    pub(crate) fn seen(&self) -> impl Iterator<Item = (&[usize], &Outcome)> {
        self.0.iter().flatten().map(|(seating, (_, outcome))| (&seating[..], outcome))
    }

    /// The game of each seating, if all of this number have been played.
    pub(crate) fn games(&self, seatings: u64) -> Option<impl Iterator<Item = (&[usize], &Outcome)>> {
        (self.0.as_ref()?.len() as u64 == seatings).then(|| self.seen())
    }

    /// Each player's results over one game of each seating, if all of this number have been played.
    pub(crate) fn results(&self, seatings: u64, players: usize) -> Option<Vec<Share>> {
        let mut results = vec![Share::default(); players];
        for (seating, outcome) in self.games(seatings)? {
            seating.iter().enumerate().for_each(|(seat, &player)| results[player].add(outcome, seat));
        }
        Some(results)
    }
}

/// The number of ways to seat some of these players, or `u64::MAX` if it is more.
pub(crate) fn seatings(players: usize, seats: usize) -> u64 {
    (1..=players as u64).rev().take(seats).fold(1, u64::saturating_mul)
}
