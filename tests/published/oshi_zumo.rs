//! Oshi-Zumo. Both seats bid coins at once, and the higher bid pushes the wrestler one step toward the rival's edge.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

#[derive(Clone)]
pub(crate) struct OshiZumo {
    purses: [u8; 2],
    /// The steps from the middle to the last place on the mat.
    size: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mat {
    purses: [u8; 2],
    /// How far the first seat has pushed.
    lead: i8,
}

impl Game for OshiZumo {
    /// With the first seat's bid, while that is sealed.
    type State = (Mat, Option<u8>);
    type Action = u8;
    type View = Mat;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> Self::State {
        (Mat { purses: self.purses, lead: 0 }, None)
    }

    fn status(&self, (mat, sealed): &Self::State) -> Status {
        let goes_on = mat.lead.abs() <= self.size && mat.purses != [0; 2];
        if goes_on {
            Status::ToMove(sealed.is_some().into())
        } else {
            Status::Over(Outcome::highest([mat.lead, 0]))
        }
    }

    fn legal_actions(&self, state: &Self::State, out: &mut Vec<u8>) {
        if let Status::ToMove(seat) = self.status(state) {
            let purse = state.0.purses[seat];
            out.extend(u8::from(purse > 0)..=purse);
        }
    }

    fn apply(&self, (mat, sealed): &mut Self::State, bid: u8, _: &mut impl Dice) {
        let Some(first) = sealed.take() else { return *sealed = Some(bid) };
        mat.purses[0] -= first;
        mat.purses[1] -= bid;
        mat.lead += match first.cmp(&bid) {
            Ordering::Greater => 1,
            Ordering::Equal => 0,
            Ordering::Less => -1,
        };
    }

    fn view(&self, (mat, _): &Self::State, _: Seat) -> Mat {
        *mat
    }

    fn sees(&self, (_, sealed): &Self::State, _: &u8, _: Seat) -> bool {
        sealed.is_some()
    }
}

impl Playable for OshiZumo {
    fn show(&self, Mat { purses: [first, second], lead }: &Mat, _: &[String]) -> String {
        format!("{first} coins against {second}, at {lead:+}\n")
    }
}

pub(crate) fn entry() -> Entry<OshiZumo> {
    Entry::new("oshi-zumo", |options| {
        let purses = [options.number("first", 50, 1..=100)?, options.number("second", 50, 1..=100)?];
        Ok(OshiZumo { purses, size: options.number("size", 3, 1..=5)? })
    })
}
