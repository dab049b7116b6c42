//! The rules of twenty-one.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::games::within;
use crate::{Bounded, Dice, Game, Options, Outcome, Seat, SpecError, Status};

const SEATS: RangeInclusive<usize> = 1..=8;
const TARGETS: RangeInclusive<u16> = 1..=10_000;
const FACES: RangeInclusive<u16> = 1..=1000;
const ROUNDS: RangeInclusive<u16> = 1..=50_000;
const ROLLS: RangeInclusive<u16> = 1..=1000;

/// The rules of twenty-one. By default two play, with two rolls a turn and 22 rounds.
///
/// ```
/// use tabletop::{Table, games::TwentyOne, players::Random};
///
/// Table::new(TwentyOne::new(3)?, 1).play(&mut [Random; 3])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TwentyOne {
    seats: usize,
    pub(super) target: u16,
    pub(super) faces: u16,
    pub(super) rounds: Option<u16>,
    pub(super) rolls: u16,
}

/// A position in twenty-one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Json", try_from = "Json")]
pub struct State {
    pub(super) scores: [u16; *SEATS.end()],
    pub(super) standings: [Standing; *SEATS.end()],
    mover: u8,
    /// The rounds that have ended. Without a cap they are not counted, so that positions repeat.
    pub(super) round: u16,
    /// The rolls made in this turn.
    pub(super) rolled: u16,
    seats: u8,
}

/// A [`State`] as JSON, with an entry for each seat and no more.
#[derive(Serialize, Deserialize)]
struct Json {
    scores: Vec<u16>,
    standings: Vec<Standing>,
    mover: u8,
    round: u16,
    rolled: u16,
}

impl From<State> for Json {
    fn from(State { scores, standings, mover, round, rolled, seats }: State) -> Self {
        let (scores, standings) = (scores[..seats.into()].to_vec(), standings[..seats.into()].to_vec());
        Self { scores, standings, mover, round, rolled }
    }
}

impl TryFrom<Json> for State {
    type Error = SpecError;

    fn try_from(Json { scores, standings, mover, round, rolled }: Json) -> Result<Self, SpecError> {
        let seats = within("the number of scores", scores.len(), SEATS)?;
        within("the number of standings", standings.len(), seats..=seats)?;
        Ok(Self {
            scores: std::array::from_fn(|seat| scores.get(seat).copied().unwrap_or(0)),
            standings: std::array::from_fn(|seat| standings.get(seat).copied().unwrap_or(Standing::Out)),
            mover: within("mover", mover, 0..=seats as u8 - 1)?,
            round,
            rolled,
            seats: seats as u8,
        })
    }
}

/// Whether a player still takes turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// Still playing.
    In,
    /// Has stopped, and keeps the score.
    Done,
    /// Has passed the target.
    Out,
}

/// A choice in twenty-one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Add a roll to the score.
    Roll,
    /// End the turn, and stay in.
    Skip,
    /// Keep the score, and take no more turns.
    Done,
}

impl Default for TwentyOne {
    fn default() -> Self {
        Self { seats: 2, target: 21, faces: 6, rounds: Some(22), rolls: 2 }
    }
}

impl TwentyOne {
    /// The default game for 1 to 8 `seats`. The [entry](super::entry) builds it with any other options.
    ///
    /// # Errors
    ///
    /// If there are too few seats or too many.
    pub fn new(seats: usize) -> Result<Self, SpecError> {
        Ok(Self { seats: within("seats", seats, SEATS)?, ..Self::default() })
    }

    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        let default = Self::default();
        let seats = options.seats(SEATS)?;
        let target = options.number("target", default.target, TARGETS)?;
        let faces = options.number("faces", default.faces, FACES)?;
        let rounds = options.number_or_none("rounds", Some(target + 1), ROUNDS)?;
        Ok(Self { seats, target, faces, rounds, rolls: options.number("rolls", default.rolls, ROLLS)? })
    }

    /// The highest score that is not out.
    pub fn target(&self) -> u16 {
        self.target
    }

    fn end_turn(&self, state: &mut State) {
        state.rolled = 0;
        let next_from = |first| (first..self.seats).find(|&seat| state.standing(seat) == Standing::In);
        match (next_from(state.mover() + 1), next_from(0)) {
            (Some(next), _) => state.mover = next as u8,
            (None, Some(first)) if self.rounds != Some(state.round + 1) => {
                state.mover = first as u8;
                state.round += u16::from(self.rounds.is_some());
            }
            (None, _) => {
                let still_in = state.standings.iter_mut().filter(|standing| **standing == Standing::In);
                still_in.for_each(|standing| *standing = Standing::Done);
            }
        }
    }
}

impl State {
    /// The score of `seat`.
    pub fn score(&self, seat: Seat) -> u16 {
        self.scores[seat]
    }

    /// Whether `seat` is in, done or out.
    pub fn standing(&self, seat: Seat) -> Standing {
        self.standings[seat]
    }

    /// Whose turn it is, or was last.
    pub fn mover(&self) -> Seat {
        self.mover.into()
    }
}

impl Game for TwentyOne {
    type State = State;
    type Action = Action;
    type View = State;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        let standings =
            std::array::from_fn(|seat| if seat < self.seats { Standing::In } else { Standing::Out });
        let seats = self.seats as u8;
        State { scores: Default::default(), standings, mover: 0, round: 0, rolled: 0, seats }
    }

    fn status(&self, state: &State) -> Status {
        if state.standing(state.mover()) == Standing::In {
            return Status::ToMove(state.mover());
        }
        let done = (0..self.seats).filter(|&seat| state.standing(seat) == Standing::Done);
        let best = done.clone().map(|seat| state.score(seat)).max();
        Status::Over(Outcome::winners(self.seats, done.filter(|&seat| Some(state.score(seat)) == best)))
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if state.standing(state.mover()) == Standing::In {
            out.extend([Action::Roll, Action::Skip, Action::Done]);
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let mover = state.mover();
        match action {
            Action::Skip => {}
            Action::Done => state.standings[mover] = Standing::Done,
            Action::Roll => {
                state.scores[mover] += dice.roll(self.faces.into()) as u16;
                state.rolled += 1;
                if state.scores[mover] > self.target {
                    state.standings[mover] = Standing::Out;
                } else if state.rolled < self.rolls {
                    return;
                }
            }
        }
        self.end_turn(state);
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }
}

impl Bounded for TwentyOne {
    /// Every seat has a slot for each roll of each round, and every action uses up at least one.
    fn steps_left(&self, state: &State) -> Option<u64> {
        let turns = u64::from(self.rounds? - state.round) * self.seats as u64 - u64::from(state.mover);
        let slots = turns * u64::from(self.rolls) - u64::from(state.rolled);
        Some(if self.is_terminal(state) { 0 } else { slots })
    }
}
