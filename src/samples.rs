//! Random actions, and what a few random games show of a game.

use crate::dice::Seeded;
use crate::{Dice, Game, Status, panics};

/// The actions in all the games of [`play_samples`], and the most in one.
const SAMPLE_STEPS: usize = 100_000;
const MAX_SAMPLE_LENGTH: usize = 5000;

#[inline(always)]
pub(crate) fn random_action<A: Clone>(legal: &[A], dice: &mut Seeded) -> A {
    legal[dice.draw(legal.len() as u32) as usize].clone()
}

/// The first thing that `look` finds in the first `steps` positions of some random games.
///
/// A rule that panics ends the search, since the first real game will report it.
pub(crate) fn find<G: Game, T>(
    game: &G,
    games: u64,
    steps: usize,
    look: impl Fn(&G::State, &Status) -> Option<T>,
) -> Option<T> {
    let play = |seed| {
        let (dice, mut legal) = (&mut Seeded::new(seed), Vec::new());
        let mut state = game.initial_state(dice);
        for _ in 0..steps {
            let status = game.status(&state);
            let found = look(&state, &status);
            if found.is_some() || matches!(status, Status::Over(_)) {
                return found;
            }
            legal.clear();
            game.legal_actions(&state, &mut legal);
            game.apply(&mut state, random_action(&legal, dice), dice);
        }
        None
    };
    panics::catch(|| (0..games).find_map(play)).ok().flatten()
}

type Observer<'a, G> = &'a mut dyn FnMut(&<G as Game>::State, &Status, &[<G as Game>::Action]);

/// Shows `observe` every position of the same random games, with its status and its legal actions.
///
/// A position without legal actions ends its game, and so does one in a game that is too long.
pub(crate) fn play_samples<G: Game>(game: &G, observe: Observer<'_, G>) {
    let (dice, mut legal, mut steps) = (&mut Seeded::new(0), Vec::new(), 0);
    while steps < SAMPLE_STEPS {
        let mut state = game.initial_state(dice);
        for length in 0.. {
            let status = game.status(&state);
            legal.clear();
            if matches!(status, Status::ToMove(_)) && length < MAX_SAMPLE_LENGTH {
                game.legal_actions(&state, &mut legal);
            }
            observe(&state, &status, &legal);
            steps += 1;
            if legal.is_empty() {
                break;
            }
            game.apply(&mut state, random_action(&legal, dice), dice);
        }
    }
}
