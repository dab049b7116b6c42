//! What a player knows when it is to move.

use crate::{Event, Game, Seat, Turn};

/// All that a player has been given in one game: its events, and its view and legal actions at each of its turns.
///
/// Positions that give a seat the same information set are ones that it cannot tell apart.
///
/// ```
/// use tabletop::analysis::{HiddenSolver, InformationSet};
/// use tabletop::{Table, Turn, games::LiarsDice};
///
/// let game = LiarsDice::new(2, 1, 3)?;
/// let (solution, mut known) = (HiddenSolver::new(game).solve()?, InformationSet::default());
/// let mut likeliest = |turn: Turn<LiarsDice>| {
///     known.observe(&turn);
///     let mix = solution.chances(&known).unwrap();
///     mix.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
/// };
/// Table::new(game, 1).ask(&mut likeliest)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct InformationSet<G: Game> {
    pub(crate) seat: Seat,
    pub(crate) events: Vec<Event<G::Action>>,
    pub(crate) turns: Vec<(G::View, Vec<G::Action>)>,
}

/// Knows nothing yet.
impl<G: Game> Default for InformationSet<G> {
    fn default() -> Self {
        Self { seat: 0, events: Vec::new(), turns: Vec::new() }
    }
}

impl<G: Game> InformationSet<G> {
    /// Takes in a turn. The first turn of a game starts it afresh, as does one that comes after a turn that it missed.
    pub fn observe(&mut self, turn: &Turn<'_, G>) {
        // If this is the next turn of the same game, the new events begin with the player's own action and hold no other.
        let mut are_own = turn.events(self.events.len()).map(|event| event.seat == Some(turn.seat));
        if self.seat != turn.seat || are_own.next() != Some(true) || are_own.any(|is_own| is_own) {
            *self = Self { seat: turn.seat, ..Self::default() };
        }
        self.events.extend(turn.events(self.events.len()));
        self.turns.push((turn.view.clone(), turn.legal.to_vec()));
    }

    /// Whose it is.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The events that the seat has seen, from the set-up on.
    pub fn events(&self) -> &[Event<G::Action>] {
        &self.events
    }

    /// The seat's view at each of its turns since it began afresh. The last is the current one.
    pub fn views(&self) -> impl DoubleEndedIterator<Item = &G::View> + ExactSizeIterator {
        self.turns.iter().map(|(view, _)| view)
    }
}

debug_fields!(<G> InformationSet<G>, seat, events, turns);
