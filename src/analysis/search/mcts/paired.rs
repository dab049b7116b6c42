//! Improving on a policy: each of the mover's actions is played out on the same imagined deals and the same dice.
//!
//! In a game of luck, two actions differ by far less than two playouts do. A tree's means also count the bad
//! actions that it explores further down, which makes whatever ends the mover's turn look best.

use std::time::Instant;

use rand::Rng;

use super::playouts::Payoffs;
use super::search::Search;
use super::tree::ROOT;
use crate::analysis::search::counts::Counts;
use crate::dice::Seeded;
use crate::strategy::PlayoutPolicy;
use crate::{Game, Seat};

/// In how many imagined states the policy is asked what it would do.
const PRIOR_SAMPLES: usize = 64;

impl<G: Game> Search<'_, G> {
    pub(super) fn ask_policy(&mut self, policy: &PlayoutPolicy<G>, view: &G::View, legal: &[G::Action]) {
        let picks = &mut self.buffers.prior.picks;
        picks.clear();
        picks.resize(legal.len(), 0);
        // These dice are apart, since the use of `chance` tells whether the game has any.
        let dice = &mut Seeded::new(self.picks.next_u64());
        for _ in 0..PRIOR_SAMPLES {
            let state = (self.settings.imagine.seeded)(self.game, view, dice);
            let action = policy(self.game, &state, legal, dice);
            legal.iter().zip(&mut *picks).for_each(|(legal, picks)| *picks += u32::from(*legal == action));
        }
    }

    /// Plays rounds until there are no playouts or time for another, or the choice is all that is wanted and is clear.
    pub(super) fn race(&mut self, seat: Seat, view: &G::View, legal: &[G::Action], mut playouts: u64) {
        self.buffers.race.reset(&self.buffers.prior, playouts);
        let (mut payoffs, seeds) = (Payoffs::new(), &mut Seeded::new(self.picks.next_u64()));
        while (self.wants_means || !self.buffers.race.is_decided())
            && let Some(left) = playouts.checked_sub(self.buffers.race.runners.len() as u64)
        {
            crate::interrupt::check();
            let seed = seeds.next_u64();
            let infers = !self.settings.is_open;
            let state =
                infers.then(|| self.buffers.beliefs.sample(self.game, self.settings, seeds)).flatten();
            let state = state.unwrap_or_else(|| (self.settings.imagine.seeded)(self.game, view, seeds));
            playouts = left;
            payoffs.clear();
            for runner in 0..self.buffers.race.runners.len() {
                let index = self.buffers.race.runners[runner];
                let proven = self.buffers.tree.branch_proof(ROOT, index).map(Payoffs::from);
                let found = proven.or_else(|| self.play_paired(seat, state.clone(), &legal[index], seed));
                if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    return;
                }
                // A playout that does not end is as bad as any that has.
                payoffs.push(found.map_or_else(|| self.buffers.tree.worst(), |payoffs| payoffs[seat]));
                self.buffers.tree.widen_range(&payoffs[runner..]);
            }
            self.buffers.race.add_round(&payoffs);
        }
    }

    /// Plays out an action with the luck that `seed` stands for.
    ///
    /// Without secrets each turn has dice of its own, so that one roll more does not change those of later turns.
    /// With secrets chance is mostly a deck, whose order should stay the same whoever draws from it.
    fn play_paired(
        &mut self,
        seat: Seat,
        mut state: G::State,
        action: &G::Action,
        seed: u64,
    ) -> Option<Payoffs> {
        self.counts.iter_mut().for_each(Counts::forget_line);
        (self.chance, *self.picks) = (Seeded::stream(seed, 1), Seeded::stream(seed, 2));
        let (is_open, mut last_mover, mut turns) = (self.settings.is_open, seat, 0);
        self.play_carefully(&mut state, Some(action.clone()), &mut |mover, chance| {
            if is_open && std::mem::replace(&mut last_mover, mover) != mover {
                turns += 1;
                *chance = Seeded::for_turn(seed, 1, mover, turns);
            }
        })
    }
}
