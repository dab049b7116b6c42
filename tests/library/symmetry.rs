//! The law `symmetry`, on a race that is symmetric unless it is given a flaw.

use serde::{Deserialize, Serialize};
use tabletop::laws::Laws;
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

const GOAL: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    NoSuchSeat,
    SeatNotTold,
    PlacesNotTurned,
    AlwaysTurned,
    /// The second seat's die is larger, once it is past half way.
    LateAdvantage,
    /// Only the second seat may ever take the third action.
    ExtraAction,
    /// A win by the second seat is worth less.
    UnequalWins,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    places: [u32; 2],
    mover: Seat,
}

impl Game for Flaw {
    type State = State;
    type Action = u32;
    type View = State;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    fn status(&self, state: &State) -> Status {
        match state.places.iter().position(|&place| place >= GOAL) {
            Some(1) if *self == Self::UnequalWins => Status::Over(Outcome::from_shares([0.25, 0.75])),
            Some(winner) => Status::Over(Outcome::winners(2, [winner])),
            None => Status::ToMove(state.mover),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<u32>) {
        let last = if *self == Self::ExtraAction && state.mover == 1 { 3 } else { 2 };
        out.extend((1..=last).filter(|_| !self.is_terminal(state)));
        // The order need not be the same in symmetric positions.
        if state.mover == 1 {
            out.reverse();
        }
    }

    fn apply(&self, state: &mut State, action: u32, dice: &mut impl Dice) {
        let is_favoured = *self == Self::LateAdvantage && state.mover == 1 && state.places[1] > GOAL / 2;
        state.places[state.mover] += dice.roll(2 * action + u32::from(is_favoured));
        state.mover = 1 - state.mover;
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }

    fn representative(&self, &State { places: [first, second], mover }: &State) -> Option<(State, Seat)> {
        let turned = State { places: [second, first], mover: 1 - mover };
        match self {
            Self::AlwaysTurned => Some((turned, 1)),
            _ if mover == 0 => None,
            Self::NoSuchSeat => Some((turned, 2)),
            Self::SeatNotTold => Some((turned, 0)),
            Self::PlacesNotTurned => Some((State { places: [first, second], mover: 0 }, 1)),
            _ => Some((turned, 1)),
        }
    }
}

impl Playable for Flaw {
    fn show(&self, state: &State, _: &[String]) -> String {
        format!("{state:?}")
    }
}

#[test]
fn the_law_finds_each_false_symmetry_and_shrinks_it() {
    let laws = |flaw: Flaw| Laws::new(Entry::new("race", move |_| Ok(flaw)).solvable());
    laws(Flaw::None).deny("warnings").assert();
    for (flaw, words, longest) in [
        (Flaw::NoSuchSeat, "gives seat 2, but the last is 1", 1),
        (Flaw::SeatNotTold, "the status is ToMove(1) here, but ToMove(0) there", 1),
        (Flaw::PlacesNotTurned, "no action there leads to the same", 1),
        (Flaw::AlwaysTurned, "must stand for itself", 0),
        (Flaw::ExtraAction, "3 legal actions here, but 2 there", 1),
        (Flaw::LateAdvantage, "no action there leads to the same", 7),
        (Flaw::UnequalWins, "no action there leads to the same", 9),
    ] {
        let failure = laws(flaw).run().unwrap_err();
        assert!(failure.law() == "symmetry" && failure.to_string().contains(words), "{flaw:?}: {failure}");
        assert!(failure.moves() <= longest, "{flaw:?}: {failure}");
    }
}
