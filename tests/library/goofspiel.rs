//! Goofspiel: a symmetric game of simultaneous bids, written as secret moves in turn.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Playable, Seat, Status};

#[derive(Clone, Copy)]
pub(crate) struct Goofspiel {
    pub(crate) seats: usize,
    pub(crate) cards: u8,
}

/// Sets of cards are bits, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct State {
    hands: [u16; 3],
    points: [u8; 3],
    prizes: u16,
    /// 0 once the game is over.
    prize: u8,
    /// This round's sealed bids.
    bids: [u8; 3],
    mover: u8,
}

/// A state in which the other seats' bids are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct View(State);

fn cards(set: u16) -> impl Iterator<Item = u8> {
    (1..16).filter(move |card| set >> card & 1 == 1)
}

fn draw(set: u16, dice: &mut impl Dice) -> u8 {
    if set == 0 { 0 } else { cards(set).nth(dice.draw(set.count_ones()) as usize).unwrap() }
}

fn turn_up_prize(state: &mut State, dice: &mut impl Dice) {
    state.prize = draw(state.prizes, dice);
    state.prizes &= !(1 << state.prize);
}

impl Game for Goofspiel {
    type State = State;
    type Action = u8;
    type View = View;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let all = (2 << self.cards) - 2;
        let mut state =
            State { hands: [all; 3], points: [0; 3], prizes: all, prize: 0, bids: [0; 3], mover: 0 };
        turn_up_prize(&mut state, dice);
        state
    }

    fn status(&self, state: &State) -> Status {
        match state.prize {
            0 => Status::Over(Outcome::highest(&state.points[..self.seats])),
            _ => Status::ToMove(state.mover.into()),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<u8>) {
        out.extend(cards(state.hands[usize::from(state.mover)]));
    }

    fn apply(&self, state: &mut State, bid: u8, dice: &mut impl Dice) {
        state.bids[usize::from(state.mover)] = bid;
        state.mover = (state.mover + 1) % self.seats as u8;
        if state.mover == 0 {
            let bids = std::mem::take(&mut state.bids);
            for (seat, bid) in bids.into_iter().enumerate() {
                state.hands[seat] &= !(1 << bid);
                if bids.iter().filter(|&&other| other >= bid).count() == 1 {
                    state.points[seat] += state.prize;
                }
            }
            turn_up_prize(state, dice);
        }
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let bids = std::array::from_fn(|other| if other == seat { state.bids[seat] } else { 0 });
        View(State { bids, ..*state })
    }

    fn sees(&self, state: &State, _: &u8, _: Seat) -> bool {
        usize::from(state.mover) + 1 == self.seats
    }
}

impl Imagine for Goofspiel {
    fn imagine(&self, &View(mut state): &View, dice: &mut impl Dice) -> State {
        for seat in 0..state.mover.into() {
            state.bids[seat] = draw(state.hands[seat], dice);
        }
        state
    }
}

impl Playable for Goofspiel {
    fn show(&self, view: &View, _: &[String]) -> String {
        format!("{view:?}")
    }
}

impl Goofspiel {
    pub(crate) fn bid_the_prize(&self, view: &View) -> u8 {
        view.0.prize
    }

    pub(crate) fn entry(self) -> Entry<Self> {
        Entry::new("goofspiel", move |_| Ok(self)).searchable()
    }
}

#[test]
fn the_laws_hold() {
    for seats in [2, 3] {
        tabletop::laws::Laws::new(Goofspiel { seats, cards: 5 }.entry()).games(32).deny("warnings").assert();
    }
}
