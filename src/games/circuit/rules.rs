//! The rules of the circuit.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::games::within;
use crate::{Bounded, Dice, Game, Options, Outcome, Seat, SpecError, Status};

const SPOTS: RangeInclusive<usize> = 1..=BoardCircuit::MAX_SPOTS;
const DICE: RangeInclusive<u32> = 1..=1000;
const FACES: RangeInclusive<u32> = 1..=1_000_000;

/// A board of equal sides, and the dice that move the piece. One game is one lap.
///
/// By default there are four sides of ten spots, and two six-sided dice.
///
/// ```
/// let board = tabletop::games::BoardCircuit::new(6, 12)?.with_dice(3, 4)?;
/// assert_eq!(board.spots(), 72);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardCircuit {
    sides: usize,
    cells: usize,
    pub(super) dice: u32,
    pub(super) faces: u32,
}

/// Where the piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct State {
    pub(super) travelled: usize,
}

/// The only action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Word", into = "Word")]
pub struct Roll;

/// [`Roll`] as JSON, where a unit struct would be `null`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Word {
    Roll,
}

impl From<Word> for Roll {
    fn from(_: Word) -> Self {
        Self
    }
}

impl From<Roll> for Word {
    fn from(_: Roll) -> Self {
        Self::Roll
    }
}

/// The sum of `count` dice, each with this many `faces`.
///
/// ```
/// use tabletop::{dice::Script, games::circuit::roll_n_dice};
///
/// assert_eq!(roll_n_dice(3, 6, &mut Script::new([5, 4, 4])), 13);
/// ```
///
/// # Panics
///
/// If a die has no faces.
#[inline]
pub fn roll_n_dice(count: u32, faces: u32, dice: &mut impl Dice) -> u64 {
    (0..count).map(|_| u64::from(dice.roll(faces))).sum()
}

impl Default for BoardCircuit {
    fn default() -> Self {
        Self { sides: 4, cells: 10, dice: 2, faces: 6 }
    }
}

impl BoardCircuit {
    /// The most spots that a board can have.
    pub const MAX_SPOTS: usize = 20_000_000;

    /// A board of `sides` with `cells` spots on each, lapped with two six-sided dice.
    ///
    /// # Errors
    ///
    /// If it has no spots, or more than [`MAX_SPOTS`](Self::MAX_SPOTS).
    pub fn new(sides: usize, cells: usize) -> Result<Self, SpecError> {
        let (sides, cells) = (within("sides", sides, SPOTS)?, within("cells", cells, SPOTS)?);
        let board = Self { sides, cells, ..Self::default() };
        let spots = sides as u64 * cells as u64;
        within("the number of spots, sides × cells,", spots, 1..=Self::MAX_SPOTS as u64)?;
        Ok(board)
    }

    /// The same board with 1 to 1,000 `dice` of 1 to 1,000,000 `faces`.
    ///
    /// # Errors
    ///
    /// If an argument is out of its range.
    pub fn with_dice(self, dice: u32, faces: u32) -> Result<Self, SpecError> {
        Ok(Self { dice: within("dice", dice, DICE)?, faces: within("faces", faces, FACES)?, ..self })
    }

    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        let default = Self::default();
        options.seats(1..=1)?;
        let sides = options.number("sides", default.sides, SPOTS)?;
        let board = Self::new(sides, options.number("cells", default.cells, SPOTS)?)?;
        let dice = options.number("dice", default.dice, DICE)?;
        board.with_dice(dice, options.number("faces", default.faces, FACES)?)
    }

    /// The number of sides.
    pub fn sides(&self) -> usize {
        self.sides
    }

    /// The number of spots on each side.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The number of spots, which is also the number of the last.
    #[inline]
    pub fn spots(&self) -> usize {
        self.sides * self.cells
    }

    /// The spot, from 1, that the latest throw landed on. A throw past the last spot lands nowhere.
    pub fn landing(&self, state: &State) -> Option<usize> {
        (1..=self.spots()).contains(&state.travelled).then_some(state.travelled)
    }

    pub(super) fn longest_throw(&self) -> usize {
        (self.dice * self.faces) as usize
    }
}

impl Game for BoardCircuit {
    type State = State;
    type Action = Roll;
    type View = State;

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State { travelled: 0 }
    }

    fn status(&self, state: &State) -> Status {
        let is_over = state.travelled >= self.spots();
        if is_over { Status::Over(Outcome::winners(1, [0])) } else { Status::ToMove(0) }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Roll>) {
        if state.travelled < self.spots() {
            out.push(Roll);
        }
    }

    fn apply(&self, state: &mut State, _: Roll, dice: &mut impl Dice) {
        state.travelled += roll_n_dice(self.dice, self.faces, dice) as usize;
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }
}

impl Bounded for BoardCircuit {
    fn steps_left(&self, state: &State) -> Option<u64> {
        Some(self.spots().saturating_sub(state.travelled).div_ceil(self.dice as usize) as u64)
    }
}
