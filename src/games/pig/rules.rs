//! The rules of Pig.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::games::within;
use crate::{Dice, Game, Options, Outcome, Seat, SpecError, Status};

const SEATS: RangeInclusive<usize> = 2..=8;
const GOALS: RangeInclusive<u16> = 1..=10_000;
const FACES: RangeInclusive<u16> = 2..=1000;

/// The rules of Pig. By default two play to 100 with a six-sided die.
///
/// ```
/// use tabletop::{Game, games::Pig};
///
/// let pig = Pig::new(3, 50, 6)?;
/// assert_eq!((pig.seats(), pig.goal()), (3, 50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pig {
    seats: u8,
    goal: u16,
    faces: u16,
}

/// A position in Pig.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Json", try_from = "Json")]
pub struct State {
    scores: [u16; *SEATS.end()],
    seats: u8,
    mover: u8,
    // The solver is fastest when the field that changes most often comes last.
    turn_total: u16,
}

/// A [`State`] as JSON, with a score for each seat and no more.
#[derive(Serialize, Deserialize)]
struct Json {
    scores: Vec<u16>,
    turn_total: u16,
    mover: u8,
}

impl From<State> for Json {
    fn from(State { scores, turn_total, mover, seats }: State) -> Self {
        Self { scores: scores[..seats.into()].to_vec(), turn_total, mover }
    }
}

impl TryFrom<Json> for State {
    type Error = SpecError;

    fn try_from(Json { scores, turn_total, mover }: Json) -> Result<Self, SpecError> {
        let seats = within("the number of scores", scores.len(), SEATS)? as u8;
        let scores = std::array::from_fn(|seat| scores.get(seat).copied().unwrap_or(0));
        Ok(Self { scores, turn_total, mover: within("mover", mover, 0..=seats - 1)?, seats })
    }
}

/// A choice in Pig.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Roll the die.
    Roll,
    /// Bank the turn's total, and pass the die on.
    Hold,
}

impl Default for Pig {
    fn default() -> Self {
        Self { seats: 2, goal: 100, faces: 6 }
    }
}

impl Pig {
    /// Pig for 2 to 8 `seats`, to a `goal` of up to 10,000, with a die of 2 to 1,000 `faces`.
    ///
    /// # Errors
    ///
    /// If an argument is out of its range.
    pub fn new(seats: usize, goal: u16, faces: u16) -> Result<Self, SpecError> {
        let seats = within("seats", seats, SEATS)? as u8;
        Ok(Self { seats, goal: within("goal", goal, GOALS)?, faces: within("faces", faces, FACES)? })
    }

    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        let default = Self::default();
        let (seats, goal) = (options.seats(SEATS)?, options.number("goal", default.goal, GOALS)?);
        Self::new(seats, goal, options.number("faces", default.faces, FACES)?)
    }

    /// The score that wins.
    pub fn goal(&self) -> u16 {
        self.goal
    }

    /// The position in which seat 0 is to move, with these scores and this much in hand.
    ///
    /// # Errors
    ///
    /// Unless there is one score for each seat and nobody has reached the goal.
    pub fn position(&self, scores: &[u16], turn_total: u16) -> Result<State, SpecError> {
        within("the number of scores", scores.len(), self.seats()..=self.seats())?;
        let mut state = State { scores: Default::default(), turn_total, mover: 0, seats: self.seats };
        for (slot, &score) in state.scores.iter_mut().zip(scores) {
            *slot = within("a score", score, 0..=self.goal - 1)?;
        }
        within("the turn's total", turn_total, 0..=self.goal - 1 - scores[0])?;
        Ok(state)
    }

    #[inline]
    fn pass_die(&self, state: &mut State) {
        state.turn_total = 0;
        state.mover = if state.mover + 1 == self.seats { 0 } else { state.mover + 1 };
    }
}

impl State {
    /// What `seat` has banked.
    #[inline]
    pub fn score(&self, seat: Seat) -> u16 {
        self.scores[seat]
    }

    /// What the mover has rolled in this turn.
    #[inline]
    pub fn turn_total(&self) -> u16 {
        self.turn_total
    }

    /// Who has the die. At the end that is the winner.
    #[inline]
    pub fn mover(&self) -> Seat {
        self.mover.into()
    }
}

impl Game for Pig {
    type State = State;
    type Action = Action;
    type View = State;

    #[inline]
    fn seats(&self) -> usize {
        self.seats.into()
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State { scores: Default::default(), turn_total: 0, mover: 0, seats: self.seats }
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        let won = || Status::Over(Outcome::winners(self.seats(), [state.mover()]));
        if self.is_terminal(state) { won() } else { Status::ToMove(state.mover()) }
    }

    #[inline]
    fn is_terminal(&self, state: &State) -> bool {
        state.turn_total == 0 && state.score(state.mover()) >= self.goal
    }

    #[inline]
    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if state.turn_total > 0 {
            out.extend([Action::Roll, Action::Hold]);
        } else if !self.is_terminal(state) {
            out.push(Action::Roll);
        }
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let mover = state.mover();
        match action {
            Action::Hold => {
                state.scores[mover] += state.turn_total;
                self.pass_die(state);
            }
            Action::Roll => match dice.roll(self.faces.into()) {
                1 => self.pass_die(state),
                face => {
                    state.turn_total += face as u16;
                    if state.scores[mover] + state.turn_total >= self.goal {
                        state.scores[mover] += std::mem::take(&mut state.turn_total);
                    }
                }
            },
        }
    }

    #[inline]
    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }

    #[inline]
    fn is_checkpoint(&self, state: &State) -> bool {
        state.turn_total == 0
    }

    /// Only the order of the seats from the mover on matters.
    #[inline]
    fn representative(&self, state: &State) -> Option<(State, Seat)> {
        let first = Some(state.mover()).filter(|&mover| mover > 0)?;
        let mut turned = State { mover: 0, ..*state };
        match self.seats() {
            2 => turned.scores.swap(0, 1),
            seats => turned.scores[..seats].rotate_left(first),
        }
        Some((turned, first))
    }
}
