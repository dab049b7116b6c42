//! Noticing a view that has the state's type, but blanks part of it.
//!
//! The solver for open games and the searches take such a view for the state, and so would give wrong answers.

use std::any::{Any, TypeId};

use crate::{Game, Seat, Status, samples};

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

/// Whether a mover's view is masked in some random games.
pub(crate) fn shows_in_samples<G: Game>(game: &G) -> bool {
    let look = |state: &G::State, status: &Status| {
        matches!(*status, Status::ToMove(mover) if is_masked(game, state, mover)).then_some(())
    };
    TypeId::of::<G::View>() == TypeId::of::<G::State>() && samples::find(game, GAMES, STEPS, look).is_some()
}
