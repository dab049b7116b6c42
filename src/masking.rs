//! Noticing a view that has the state's type, but blanks part of it.
//!
//! The solver for open games and the searches take such a view for the state, and so would give wrong answers.

use std::any::{Any, TypeId};

use crate::dice::Seeded;
use crate::opening::random_action;
use crate::{Game, Seat, Status, panics};

pub(crate) const MASKED: &str = "the game has secrets: a view has the state's type, but differs from the state. \
    Take `.solvable()` and `.searchable()` off its entry, and `solve` will treat it as a game with secrets. \
    For search, give the view a type of its own, and implement `Imagine`";

/// How many random games are looked at before a search is seated, and how many actions of each.
const GAMES: u64 = 32;
const STEPS: usize = 500;

/// Whether the view has the state's type, and yet is not this state.
#[inline(always)]
pub(crate) fn masks<G: Game>(view: &G::View, state: &G::State) -> bool {
    (view as &dyn Any).downcast_ref::<G::State>().is_some_and(|view| view != state)
}

/// As [`masks`], for the view of `seat`. It compiles to nothing if the view is a plain copy, or of another type.
#[inline(always)]
pub(crate) fn is_masked<G: Game>(game: &G, state: &G::State, seat: Seat) -> bool {
    TypeId::of::<G::View>() == TypeId::of::<G::State>() && masks::<G>(&game.view(state, seat), state)
}

/// Whether a mover's view is masked in some random games. The first real game will report a rule that panics.
pub(crate) fn shows_in_samples<G: Game>(game: &G) -> bool {
    let play = |seed| {
        let (dice, mut legal) = (&mut Seeded::new(seed), Vec::new());
        let mut state = game.initial_state(dice);
        for _ in 0..STEPS {
            let Status::ToMove(mover) = game.status(&state) else { break };
            if is_masked(game, &state, mover) {
                return true;
            }
            legal.clear();
            game.legal_actions(&state, &mut legal);
            game.apply(&mut state, random_action(&legal, dice), dice);
        }
        false
    };
    TypeId::of::<G::View>() == TypeId::of::<G::State>() && panics::catch(|| (0..GAMES).any(play)) == Ok(true)
}
