//! What a simulation keeps of its games.

use super::Share;
use crate::{Game, Outcome, PlayError, Seat};

/// The mover, its legal actions, and the one that it chose.
pub(super) type Choice<'a, G> = (Seat, &'a [<G as Game>::Action], &'a <G as Game>::Action);

/// Follows the games of one thread.
pub(super) trait Tally<G: Game> {
    /// The players' results, and where they sit.
    fn players(&mut self) -> &mut Shares;

    #[inline(always)]
    fn before_step(&mut self, _: &G, _: &G::State, _: Choice<'_, G>) {}

    /// Work that is done here does not delay the rules' branches, and so costs less than before the step.
    #[inline(always)]
    fn after_step(&mut self, _: &G, _: &G::State, _: Choice<'_, G>) {}

    fn end(&mut self, game: &G, state: &G::State, outcome: &Outcome, steps: usize) -> Result<(), PlayError>;
}

/// The tally of a plain simulation.
pub(super) struct Shares {
    pub(super) by_player: Vec<Share>,
    /// The player in each seat of the current game.
    pub(super) seating: Vec<usize>,
}

impl Shares {
    pub(super) fn new(players: usize) -> Self {
        Self { by_player: vec![Share::default(); players], seating: (0..players).collect() }
    }

    #[inline]
    pub(super) fn add(&mut self, outcome: &Outcome) {
        self.seating.iter().enumerate().for_each(|(seat, &player)| self.by_player[player].add(outcome, seat));
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.by_player.iter_mut().zip(other.by_player).for_each(|(sum, share)| *sum += share);
        self
    }
}

impl<G: Game> Tally<G> for Shares {
    fn players(&mut self) -> &mut Shares {
        self
    }

    fn end(&mut self, _: &G, _: &G::State, outcome: &Outcome, _: usize) -> Result<(), PlayError> {
        self.add(outcome);
        Ok(())
    }
}
