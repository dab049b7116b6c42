//! What has happened in a game, and how much of it each seat was told.

use serde::{Deserialize, Serialize};

use crate::dice::{Logged, Roll};
use crate::{Dice, Game, Seat};

/// Something that happened, as one seat saw it.
///
/// A game's first event is its set-up, which has no seat and no action.
///
/// ```
/// use tabletop::games::pig::{Action, Pig};
/// use tabletop::{Table, dice::Script};
///
/// let mut table = Table::with_dice(Pig::default(), Script::new([4]), 0);
/// table.act(Action::Roll)?;
/// let event = table.last_event(&[1]);
/// assert_eq!((event.seat, event.action, event.rolls), (Some(0), Some(Action::Roll), vec![4]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event<A> {
    /// Who moved.
    pub seat: Option<Seat>,
    /// What they chose, unless it is a secret.
    pub action: Option<A>,
    /// The rolls that followed in the open.
    pub rolls: Vec<u32>,
}

impl<A> Event<A> {
    pub(crate) fn map<B>(self, convert: impl FnOnce(A) -> B) -> Event<B> {
        Event { seat: self.seat, action: self.action.map(convert), rolls: self.rolls }
    }
}

/// Every action and roll of one game. It is flat, so a simulation reuses its memory.
#[derive(Clone, Debug)]
pub(crate) struct History<A> {
    steps: Vec<Step<A>>,
    rolls: Vec<Roll>,
    /// A (step, seat) pair for each action that is hidden from a seat, in order.
    secrets: Vec<(usize, Seat)>,
}

#[derive(Clone, Debug)]
struct Step<A> {
    seat: Seat,
    action: A,
    first_roll: usize,
}

impl<A: Clone> History<A> {
    pub(crate) const fn new() -> Self {
        Self { steps: Vec::new(), rolls: Vec::new(), secrets: Vec::new() }
    }

    /// Clears the history, and returns a new game's initial state.
    #[inline]
    pub(crate) fn begin<G: Game>(&mut self, game: &G, dice: &mut impl Dice) -> G::State {
        self.steps.clear();
        self.rolls.clear();
        self.secrets.clear();
        game.initial_state(&mut Logged { dice, log: &mut self.rolls })
    }

    /// Applies an action, unchecked, and logs it.
    #[inline(always)]
    pub(crate) fn apply<G: Game<Action = A>>(
        &mut self,
        game: &G,
        state: &mut G::State,
        seat: Seat,
        action: A,
        dice: &mut impl Dice,
    ) {
        self.steps.push(Step { seat, action: action.clone(), first_roll: self.rolls.len() });
        for other in 0..game.seats() {
            if other != seat && !game.sees(state, &action, other) {
                self.secrets.push((self.steps.len() - 1, other));
            }
        }
        game.apply(state, action, &mut Logged { dice, log: &mut self.rolls });
    }

    /// The same history, with its actions in another form.
    pub(crate) fn map<B>(&self, convert: impl Fn(&A) -> B) -> History<B> {
        let step =
            |&Step { seat, ref action, first_roll }| Step { seat, action: convert(action), first_roll };
        History {
            steps: self.steps.iter().map(step).collect(),
            rolls: self.rolls.clone(),
            secrets: self.secrets.clone(),
        }
    }

    /// The number of actions taken.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn roll_count(&self) -> usize {
        self.rolls.len()
    }

    /// Whether some roll could have been another.
    pub(crate) fn has_chance(&self) -> bool {
        self.rolls.iter().any(|roll| roll.range[0] < roll.range[1])
    }

    /// Whether some action was hidden from a seat.
    pub(crate) fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Each action with its seat and rolls.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Seat, &A, &[Roll])> {
        (1..).zip(&self.steps).map(|(event, step)| (step.seat, &step.action, self.rolls(event)))
    }

    /// The rolls of an event. Event 0 is the set-up, and event `n` is the `n`th action.
    pub(crate) fn rolls(&self, event: usize) -> &[Roll] {
        let start = event.checked_sub(1).map_or(0, |step| self.steps[step].first_roll);
        let end = self.steps.get(event).map_or(self.rolls.len(), |step| step.first_roll);
        &self.rolls[start..end]
    }

    /// An event, without the action if any seat of `audience` may not know it.
    pub(crate) fn event(&self, event: usize, audience: &[Seat]) -> Event<A> {
        let open = self.rolls(event).iter().filter(|roll| roll.open);
        let rolls = open.map(|roll| roll.value).collect();
        let Some(index) = event.checked_sub(1) else { return Event { seat: None, action: None, rolls } };
        let step = &self.steps[index];
        let told = |&seat: &Seat| self.secrets.binary_search(&(index, seat)).is_err();
        let action = audience.iter().all(told).then(|| step.action.clone());
        Event { seat: Some(step.seat), action, rolls }
    }
}
