//! The rules of Liar's Dice.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::games::within;
use crate::{Bounded, Dice, Game, Imagine, Options, Outcome, Seat, SpecError, Status};

const DICE: RangeInclusive<u8> = 1..=8;
const FACES: RangeInclusive<u8> = 2..=20;

/// The rules of Liar's Dice, for two. By default each has one die of six faces.
///
/// ```
/// use tabletop::games::liars_dice::{Action, Bid, LiarsDice};
/// use tabletop::{Table, dice::Script};
///
/// // The dice are drawn face down, from 0: these are a 3 and a wild 6.
/// let mut table = Table::with_dice(LiarsDice::default(), Script::new([2, 5]), 0);
/// table.act(Action::Bid(Bid { count: 2, face: 3 }))?;
/// table.act(Action::Call)?;
/// assert_eq!(table.outcome().unwrap().shares(), [1.0, 0.0]);
/// # Ok::<(), tabletop::PlayError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiarsDice {
    dice: u8,
    faces: u8,
}

/// A claim that at least `count` of all the dice show `face` or are wild. A higher bid compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Bid {
    /// How many dice.
    pub count: u8,
    /// Their face.
    pub face: u8,
}

/// A choice in Liar's Dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Make a higher bid.
    Bid(Bid),
    /// Call the last bid a lie, which ends the game.
    Call,
}

/// A player's dice from the highest face down, and then zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub(super) struct Hand([u8; *DICE.end() as usize]);

impl Hand {
    pub(super) fn faces(&self) -> &[u8] {
        &self.0[..self.0.iter().take_while(|&&face| face > 0).count()]
    }
}

impl From<Hand> for Vec<u8> {
    fn from(hand: Hand) -> Self {
        hand.faces().to_vec()
    }
}

impl TryFrom<Vec<u8>> for Hand {
    type Error = SpecError;

    fn try_from(faces: Vec<u8>) -> Result<Self, SpecError> {
        within("the number of dice", faces.len(), 1..=usize::from(*DICE.end()))?;
        let mut hand = Self::default();
        for (die, face) in hand.0.iter_mut().zip(faces) {
            *die = within("a face", face, 1..=*FACES.end())?;
        }
        hand.0.sort_unstable_by(|a, b| b.cmp(a));
        Ok(hand)
    }
}

/// A position in Liar's Dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    hands: [Hand; 2],
    bid: Option<Bid>,
    /// Who is to move, or who has called.
    mover: u8,
    is_called: bool,
}

/// What one seat knows of a position. Earlier bids are in its events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    pub(super) seat: u8,
    pub(super) dice: Hand,
    pub(super) bid: Option<Bid>,
    pub(super) mover: u8,
    /// Both hands, once the bid has been called.
    pub(super) revealed: Option<[Hand; 2]>,
}

impl View {
    /// The faces of the seat's own dice, from the highest down.
    pub fn dice(&self) -> &[u8] {
        self.dice.faces()
    }

    /// The last bid, if there has been one.
    pub fn bid(&self) -> Option<Bid> {
        self.bid
    }
}

impl Default for LiarsDice {
    fn default() -> Self {
        Self { dice: 1, faces: 6 }
    }
}

impl LiarsDice {
    /// Liar's Dice for 2 `seats`, with 1 to 8 `dice` each, of 2 to 20 `faces`.
    ///
    /// # Errors
    ///
    /// If an argument is out of its range.
    pub fn new(seats: usize, dice: u8, faces: u8) -> Result<Self, SpecError> {
        if seats != 2 {
            return Err(SpecError::Invalid(format!("seats must be 2, but it is {seats}")));
        }
        Ok(Self { dice: within("dice", dice, DICE)?, faces: within("faces", faces, FACES)? })
    }

    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        let default = Self::default();
        let dice = options.number("dice", default.dice, DICE)?;
        Self::new(2, dice, options.number("faces", default.faces, FACES)?)
    }

    /// How many dice each player has.
    pub fn dice(&self) -> u8 {
        self.dice
    }

    /// How many faces a die has. The highest is wild.
    pub fn faces(&self) -> u8 {
        self.faces
    }

    /// How many bids there are.
    fn bids(&self) -> u16 {
        2 * u16::from(self.dice) * u16::from(self.faces)
    }

    /// How many bids are no higher than `bid`.
    fn rank(&self, bid: Option<Bid>) -> u16 {
        bid.map_or(0, |bid| u16::from(bid.count - 1) * u16::from(self.faces) + u16::from(bid.face))
    }

    /// How many histories the game has: for each pair of hands, every set of bids with a call and without.
    pub(super) fn histories(&self) -> f64 {
        let hands: f64 = (0..self.dice).map(|die| f64::from(self.faces + die) / f64::from(die + 1)).product();
        hands * hands * (f64::from(self.bids() + 1).exp2() - 1.0)
    }

    /// How many of the dice show `face` or are wild.
    pub(super) fn count(&self, hands: &[Hand; 2], face: u8) -> usize {
        hands.iter().flat_map(|hand| hand.0).filter(|&die| die == face || die == self.faces).count()
    }

    pub(super) fn is_bid_true(&self, state: &State) -> bool {
        state.bid.is_some_and(|bid| self.count(&state.hands, bid.face) >= bid.count.into())
    }

    fn roll(&self, dice: &mut impl Dice) -> Hand {
        let mut hand = Hand::default();
        let faces = &mut hand.0[..self.dice.into()];
        faces.fill_with(|| dice.draw(self.faces.into()) as u8 + 1);
        faces.sort_unstable_by(|a, b| b.cmp(a));
        hand
    }

    /// Rolls again the dice that `seat` cannot see.
    pub(super) fn roll_again(&self, state: &mut State, seat: Seat, dice: &mut impl Dice) {
        state.hands[1 - seat] = self.roll(dice);
    }
}

impl Game for LiarsDice {
    type State = State;
    type Action = Action;
    type View = View;

    #[inline]
    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        State { hands: [self.roll(dice), self.roll(dice)], bid: None, mover: 0, is_called: false }
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        let mover = Seat::from(state.mover);
        let winner = || if self.is_bid_true(state) { 1 - mover } else { mover };
        if state.is_called { Status::Over(Outcome::winners(2, [winner()])) } else { Status::ToMove(mover) }
    }

    #[inline]
    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if state.is_called {
            return;
        }
        let last = state.bid.unwrap_or(Bid { count: 1, face: 0 });
        for count in last.count..=2 * self.dice {
            let lowest = if count == last.count { last.face + 1 } else { 1 };
            out.extend((lowest..=self.faces).map(|face| Action::Bid(Bid { count, face })));
        }
        out.extend(state.bid.map(|_| Action::Call));
    }

    #[inline]
    fn apply(&self, state: &mut State, action: Action, _: &mut impl Dice) {
        match action {
            Action::Bid(bid) => (state.bid, state.mover) = (Some(bid), 1 - state.mover),
            Action::Call => state.is_called = true,
        }
    }

    #[inline]
    fn view(&self, state: &State, seat: Seat) -> View {
        let State { hands, bid, mover, is_called } = *state;
        View { seat: seat as u8, dice: hands[seat], bid, mover, revealed: is_called.then_some(hands) }
    }
}

impl Imagine for LiarsDice {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let mut state = State { hands: [view.dice; 2], bid: view.bid, mover: view.mover, is_called: false };
        self.roll_again(&mut state, view.seat.into(), dice);
        state
    }
}

impl Bounded for LiarsDice {
    /// Each higher bid can be made, and then the call.
    fn steps_left(&self, state: &State) -> Option<u64> {
        Some(if state.is_called { 0 } else { u64::from(self.bids() - self.rank(state.bid)) + 1 })
    }
}
