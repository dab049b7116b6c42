//! What a simulation keeps of its games.

use super::certainty::Certainty;
use crate::analysis::Share;
use crate::teams::Teams;
use crate::{Game, Outcome, PlayError, Seat};

/// The mover, its legal actions, and the one that it chose.
pub(crate) type Choice<'a, G> = (Seat, &'a [<G as Game>::Action], &'a <G as Game>::Action);

/// Follows the games of one thread.
pub(crate) trait Tally<G: Game> {
    /// The players' results, and where they sit.
    fn players(&mut self) -> &mut Shares;

    /// Called with the states around a random action of the opening, which is no player's choice.
    fn opening_step(&mut self, _: &G, _: &G::State, _: &G::Action, _: &G::State) {}

    #[inline(always)]
    fn before_step(&mut self, _: &G, _: &G::State, _: Choice<'_, G>) {}

    /// Work that is done here does not delay the rules' branches, and so costs less than before the step.
    #[inline(always)]
    fn after_step(&mut self, _: &G, _: &G::State, _: Choice<'_, G>) {}

    /// There is no `last` position if a limit or a repetition drew the game, since its rules have not ended it.
    fn end(
        &mut self,
        game: &G,
        last: Option<&G::State>,
        outcome: &Outcome,
        steps: usize,
    ) -> Result<(), PlayError>;
}

/// The tally of a plain simulation.
pub(crate) struct Shares {
    pub(crate) by_player: Vec<Share>,
    /// The player in each seat of the current game.
    pub(crate) seating: Vec<usize>,
    pub(crate) certainty: Certainty,
    has_rivals: bool,
    /// How many games a limit on their actions has ended.
    pub(crate) drawn: u64,
}

impl Shares {
    pub(crate) fn new(players: usize, teams: &Teams) -> Self {
        let by_player = vec![Share::default(); players];
        Self {
            by_player,
            seating: (0..players).collect(),
            certainty: Certainty::default(),
            has_rivals: teams.has_rivals(players),
            drawn: 0,
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, outcome: &Outcome) {
        self.seating.iter().enumerate().for_each(|(seat, &player)| self.by_player[player].add(outcome, seat));
        if !self.has_rivals && outcome.plays_for_scores() {
            self.by_player.iter_mut().for_each(|share| share.is_idle = true);
        }
    }

    /// The [results](Self::finish) of every thread together.
    pub(crate) fn pool(mut parts: Vec<Self>, seatings: u64) -> Vec<Share> {
        let Some(mut all) = parts.pop() else { return Vec::new() };
        parts.iter().for_each(|part| all.merge(part));
        all.finish(seatings)
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.by_player.iter_mut().zip(&other.by_player).for_each(|(sum, share)| *sum += *share);
        self.drawn += other.drawn;
        self.certainty.merge(&other.certainty);
    }

    /// Each player's results, after games in which the players took this number of different seatings in turn.
    pub(crate) fn finish(mut self, seatings: u64) -> Vec<Share> {
        let exact = self.certainty.results(seatings, self.by_player.len()).unwrap_or_default();
        self.by_player.iter_mut().zip(exact).for_each(|(all, once)| all.make_exact(once));
        self.by_player.iter_mut().for_each(|share| share.drawn = self.drawn);
        self.by_player
    }
}

impl<G: Game> Tally<G> for Shares {
    fn players(&mut self) -> &mut Shares {
        self
    }

    fn end(&mut self, _: &G, _: Option<&G::State>, outcome: &Outcome, _: usize) -> Result<(), PlayError> {
        self.add(outcome);
        Ok(())
    }
}
