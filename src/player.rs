//! The `Player` trait, what a player is given, and how it can fail.

use std::fmt;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::dice::Seeded;
use crate::draws::Repetitions;
use crate::history::History;
use crate::{Event, Game, Outcome, Seat, masking};

/// Chooses actions for one seat. Any closure from a [`Turn`] to an action is a player.
///
/// ```
/// use tabletop::games::pig::{Action, Pig};
/// use tabletop::{Player, Table, Turn, players::Random};
///
/// let mut timid = |turn: Turn<Pig>| match turn.view.turn_total() {
///     0..10 => Action::Roll,
///     _ => Action::Hold,
/// };
/// let mut players: [&mut dyn Player<Pig>; 2] = [&mut timid, &mut Random];
/// let outcome = Table::new(Pig::default(), 1).play(&mut players)?;
/// assert_eq!(outcome.shares().iter().sum::<f64>(), 1.0);
/// # Ok::<(), tabletop::PlayError>(())
/// ```
pub trait Player<G: Game> {
    /// Picks one of `turn.legal`.
    ///
    /// # Errors
    ///
    /// If the player cannot answer: a person has quit, say, or a socket has closed.
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError>;

    /// Called when a game starts, with the player's seat.
    ///
    /// # Errors
    ///
    /// If the player cannot play.
    fn begin(&mut self, _game: &G, _seat: Seat) -> Result<(), PlayerError> {
        Ok(())
    }

    /// Called in place of [`choose`](Self::choose) for each earlier turn of its seat, when a game goes on from a record.
    fn recall(&mut self, _turn: Turn<'_, G>) {}

    /// Called when the game has ended. `last` holds the final view and no legal actions.
    fn end(&mut self, _last: Turn<'_, G>, _outcome: &Outcome) {}

    /// Whether it ever calls [`Turn::events`], itself or through what it passes its turn to: another player, or an
    /// [`InformationSet`](crate::analysis::InformationSet).
    ///
    /// If every player says no, a simulation saves time by keeping no history, and gives them no events.
    fn reads_events(&self) -> bool {
        true
    }
}

impl<G: Game, F: FnMut(Turn<'_, G>) -> G::Action> Player<G> for F {
    #[inline]
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Ok(self(turn))
    }
}

macro_rules! forward_player {
    ($($pointer:ty),*) => {$(
        impl<G: Game> Player<G> for $pointer {
            #[inline]
            fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
                (**self).choose(turn)
            }

            fn begin(&mut self, game: &G, seat: Seat) -> Result<(), PlayerError> {
                (**self).begin(game, seat)
            }

            fn recall(&mut self, turn: Turn<'_, G>) {
                (**self).recall(turn);
            }

            fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
                (**self).end(last, outcome);
            }

            fn reads_events(&self) -> bool {
                (**self).reads_events()
            }
        }
    )*};
}

forward_player!(&mut (dyn Player<G> + '_), Box<dyn Player<G> + '_>, Box<dyn Player<G> + Send + '_>);

/// All that a player is given. It holds neither the state nor the table's dice, so nobody can cheat.
///
/// ```
/// use tabletop::{Dice, Table, Turn, games::Pig};
///
/// let mut random = |turn: Turn<Pig>| turn.legal[turn.dice.draw(turn.legal.len() as u32) as usize];
/// Table::new(Pig::default(), 1).ask(&mut random)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Turn<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// Where the player sits.
    pub seat: Seat,
    /// What that seat may know.
    pub view: &'a G::View,
    /// The choices.
    pub legal: &'a [G::Action],
    /// Randomness of the player's own. Using it changes no roll in the game.
    ///
    /// A player that leaves it alone is taken to use no chance, unless one seating gives two different games.
    pub dice: &'a mut Seeded,
    /// When to stop thinking, if somebody is waiting.
    pub deadline: Option<Instant>,
    /// Whether rivals can see how long the move takes. With secrets, a quick move could then tell them that there was no choice.
    pub is_watched: bool,
    pub(crate) past: Past<'a, G::Action>,
    /// Only for [`is_masked`](Self::is_masked), which few players need.
    pub(crate) state: Option<&'a G::State>,
    /// The positions so far, under a rule of repetition. Only a search in a game without secrets reads them.
    pub(crate) repetitions: Option<&'a Repetitions<G::State>>,
}

/// Where a turn's events come from.
pub(crate) enum Past<'a, A> {
    /// The table's whole history, to be censored for the seat.
    History(&'a History<A>),
    /// Events that are already censored, as a remote host sends them.
    Events(&'a [Event<A>]),
}

// Deriving `Clone` and `Copy` would require them of `A`.
impl<A> Clone for Past<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Past<'_, A> {}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn with no earlier events, for trying a player on one position.
    pub fn new(
        game: &'a G,
        seat: Seat,
        view: &'a G::View,
        legal: &'a [G::Action],
        dice: &'a mut Seeded,
    ) -> Self {
        Self {
            game,
            seat,
            view,
            legal,
            dice,
            deadline: None,
            is_watched: false,
            past: Past::Events(&[]),
            state: None,
            repetitions: None,
        }
    }

    /// The events that this seat has seen, without the first `known` events.
    pub fn events(&self, known: usize) -> impl Iterator<Item = Event<G::Action>> {
        (known..self.event_count()).map(|event| match self.past {
            Past::History(history) => history.event(event, &[self.seat]),
            Past::Events(events) => events[event].clone(),
        })
    }

    pub(crate) fn event_count(&self) -> usize {
        match self.past {
            Past::History(history) => history.len() + 1,
            Past::Events(events) => events.len(),
        }
    }

    /// Whether the view has the state's type but is not the state.
    pub(crate) fn is_masked(&self) -> bool {
        self.state.is_some_and(|state| masking::masks::<G>(self.view, state))
    }

    /// Fails if it is masked, for a player that would take the view for the state.
    pub(crate) fn refuse_masked(&self) -> Result<(), PlayerError> {
        if self.is_masked() { Err(PlayerError::new(Fault::Other, masking::MASKED)) } else { Ok(()) }
    }

    /// The same turn again, to ask another player first.
    pub fn reborrow(&mut self) -> Turn<'_, G> {
        Turn { dice: self.dice, ..*self }
    }
}

debug_fields!(<G> Turn<'_, G>, seat, view, legal);

/// Why a player gave no action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct PlayerError {
    /// The kind of failure.
    pub fault: Fault,
    /// What happened, in words.
    pub reason: String,
}

impl PlayerError {
    /// A failure of this kind, for this reason.
    pub fn new(fault: Fault, reason: impl Into<String>) -> Self {
        Self { fault, reason: reason.into() }
    }
}

/// The ways in which a player can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fault {
    /// The player chose an action that the rules forbid.
    Illegal,
    /// The player's reply could not be parsed.
    Unreadable,
    /// The player missed its deadline.
    Timeout,
    /// The player's program ended or panicked.
    Crash,
    /// The player's connection or input closed.
    Disconnect,
    /// The player gave up.
    Quit,
    /// Anything else, including a kind from a later release.
    #[serde(other)]
    Other,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
