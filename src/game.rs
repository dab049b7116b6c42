//! The rules of a game, and the optional traits that some games implement.

use std::fmt::Debug;
use std::hash::Hash;

use crate::{Dice, Outcome};

/// A place at the table, counted from 0.
pub type Seat = usize;

/// Whose move it is, or how the game ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// This seat must choose one of the legal actions.
    ToMove(Seat),
    /// The game has ended.
    Over(Outcome),
}

/// The rules of a turn-based game.
///
/// `self` holds the options, and never changes; everything that does is in the [`State`].
/// The [crate's front page](crate) shows a whole game.
///
/// [`State`]: Game::State
///
/// ```
/// use tabletop::games::pig::{Action, Pig};
/// use tabletop::{Game, Status, dice::Script};
///
/// let (pig, mut dice) = (Pig::default(), Script::new([1]));
/// let mut state = pig.initial_state(&mut dice);
/// pig.apply(&mut state, Action::Roll, &mut dice);
/// assert_eq!(pig.status(&state), Status::ToMove(1), "a 1 ends the turn");
/// ```
pub trait Game: Clone + Send + Sync + 'static {
    /// A position. Leave out history and move counters, so that equal positions are equal.
    type State: Clone + Eq + Hash + Debug + Send + Sync;
    /// One choice by one seat.
    type Action: Clone + Eq + Debug + Send + Sync;
    /// What one seat may know. In a game without secrets this is the `State` itself.
    type View: Clone + Eq + Hash + Debug + Send + Sync;

    /// The number of players.
    fn seats(&self) -> usize;

    /// The starting position, with any deal or opening roll taken from `dice`.
    fn initial_state(&self, dice: &mut impl Dice) -> Self::State;

    /// Whose move it is, or how the game ended.
    fn status(&self, state: &Self::State) -> Status;

    /// Pushes the mover's choices on `out`, which arrives empty. A finished game has none.
    fn legal_actions(&self, state: &Self::State, out: &mut Vec<Self::Action>);

    /// Carries out a legal action, and any rolls that follow from it.
    ///
    /// It may assume that the action is legal: [`Table::act`](crate::Table::act) checks that first.
    fn apply(&self, state: &mut Self::State, action: Self::Action, dice: &mut impl Dice);

    /// What `seat` may know of the position.
    fn view(&self, state: &Self::State, seat: Seat) -> Self::View;

    /// Whether the game has ended.
    fn is_terminal(&self, state: &Self::State) -> bool {
        matches!(self.status(state), Status::Over(_))
    }

    /// Whether `seat` is told of `action`, which another seat is about to take in `state`.
    ///
    /// Return `false` for a sealed bid or a face-down discard. The mover always knows its own action.
    fn sees(&self, state: &Self::State, action: &Self::Action, seat: Seat) -> bool {
        let _ = (state, action, seat);
        true
    }

    /// The number of `seat`'s team. By default each seat plays alone.
    ///
    /// Partners must always win and lose together. Tournaments then draw the partners by lot, a foul counts against
    /// the whole team, and a team's win is no tie. Four seats with partners opposite are `seat % 2`.
    fn team(&self, seat: Seat) -> usize {
        seat
    }

    /// Sets to 0 the points that `seat` has won so far, and returns them, if they are only a running total.
    ///
    /// The solver then treats positions that differ only in such totals as one. It is for a game that ends
    /// with [`Outcome::from_scores`], in which the total is added to the final score and affects nothing else.
    /// The laws check that. `examples/yahtzee.rs` uses it.
    fn take_total(&self, state: &mut Self::State, seat: Seat) -> f64 {
        let _ = (state, seat);
        0.0
    }

    /// Whether the solver should keep the value of this position. By default it keeps them all.
    ///
    /// Say `true` only between turns, such as before a throw. The solver then needs far less memory, and works
    /// out the other positions again when it is asked about them. No answer here can make a value wrong.
    fn is_checkpoint(&self, state: &Self::State) -> bool {
        let _ = state;
        true
    }

    /// The one position that stands for all that are symmetric to this one, so that the solver solves them once.
    ///
    /// With it comes the seat of `state` that is seat 0 in the representative, and the other seats follow it round the
    /// table. That is the mover, if you turn the table to the mover's side, and 0 if you only mirror the board.
    /// `None` says that a position stands for itself. The laws check this. `examples/ur.rs` uses it.
    fn representative(&self, state: &Self::State) -> Option<(Self::State, Seat)> {
        let _ = state;
        None
    }
}

/// A game that can sample a full state from a view (determinization), which is all that search needs.
///
/// Every game whose `View` is its `State` implements this already.
///
/// ```
/// use tabletop::{Game, Imagine, Table, dice::Seeded, games::Tsuro};
///
/// let table = Table::new(Tsuro::default(), 1);
/// let guess = table.game().imagine(&table.view(0), &mut Seeded::new(2));
/// assert_eq!(table.game().view(&guess, 0), table.view(0));
/// ```
pub trait Imagine: Game {
    /// Any one position that would give the mover this view, with the unknowns taken from `dice`.
    fn imagine(&self, view: &Self::View, dice: &mut impl Dice) -> Self::State;
}

impl<S: Clone, G: Game<State = S, View = S>> Imagine for G {
    fn imagine(&self, view: &S, _: &mut impl Dice) -> S {
        view.clone()
    }
}

/// A game with a bound on its length: a whole number that every action lowers.
///
/// ```
/// use tabletop::{Bounded, Table, games::Tsuro};
///
/// let table = Table::new(Tsuro::default(), 1);
/// assert_eq!(table.game().steps_left(table.state()), Some(2 + 35), "two starts and 35 tiles");
/// ```
pub trait Bounded: Game {
    /// At least the number of actions still to come, or `None` if these options allow endless play.
    fn steps_left(&self, state: &Self::State) -> Option<u64>;
}
