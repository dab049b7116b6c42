//! Races with setbacks, in which most positions form one cycle. The speed benchmark compiles this file too.

use tabletop::{Dice, Game, Outcome, Seat, Status};

/// A race of two seats to a goal, under one of three sets of rules.
#[derive(Clone, Copy)]
pub(crate) struct Race(pub(crate) Rules, pub(crate) u32);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rules {
    /// Pig with two dice, in which two 1s also wipe the banked score. The actions are to roll and to hold.
    TwoDicePig,
    /// Roll a die of four or eight sides. Landing on the other seat sends it back to the start.
    Bump,
    /// Roll a die of four or eight sides. Every seventh cell is a chute to half its height.
    Chutes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    places: [u32; 2],
    turn: u32,
    mover: Seat,
}

impl Game for Race {
    type State = State;
    type Action = bool;
    type View = State;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    fn status(&self, state: &State) -> Status {
        match state.places.iter().position(|&place| place >= self.1) {
            Some(winner) => Status::Over(Outcome::winners(2, [winner])),
            None => Status::ToMove(state.mover),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<bool>) {
        if !self.is_terminal(state) {
            out.push(true);
            out.extend((self.0 != Rules::TwoDicePig || state.turn > 0).then_some(false));
        }
    }

    fn apply(&self, state: &mut State, is_bold: bool, dice: &mut impl Dice) {
        let (mine, theirs) = (state.mover, 1 - state.mover);
        let place = &mut state.places[mine];
        if self.0 != Rules::TwoDicePig {
            *place += dice.roll(if is_bold { 8 } else { 4 });
        }
        match self.0 {
            Rules::Chutes if place.is_multiple_of(7) => *place /= 2,
            Rules::Bump if state.places[0] == state.places[1] => state.places[theirs] = 0,
            Rules::TwoDicePig if !is_bold => state.places[mine] += state.turn,
            Rules::TwoDicePig => match [dice.roll(6), dice.roll(6)] {
                [1, 1] => state.places[mine] = 0,
                [1, _] | [_, 1] => {}
                [a, b] if state.places[mine] + state.turn + a + b >= self.1 => state.places[mine] = self.1,
                [a, b] => return state.turn += a + b,
            },
            _ => {}
        }
        (state.turn, state.mover) = (0, theirs);
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }

    fn is_checkpoint(&self, state: &State) -> bool {
        state.turn == 0
    }

    fn representative(&self, state: &State) -> Option<(State, Seat)> {
        let [first, second] = state.places;
        (state.mover == 1).then_some((State { places: [second, first], mover: 0, ..*state }, 1))
    }
}
