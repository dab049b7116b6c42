//! A generated game that is played for points, some of which are won along the way.

use tabletop::{Dice, Game, Outcome, Seat, Status};

use super::game::{State, Tabular};

/// Every action wins or loses a few points from the next seat. The ending adds twelve times the shares, less 6.
#[derive(Clone, Debug)]
pub(super) struct Scored {
    pub(super) game: Tabular,
    pub(super) takes_totals: bool,
}

type Position = (State, [i32; 4]);

impl Game for Scored {
    type State = Position;
    type Action = u8;
    type View = Position;

    fn seats(&self) -> usize {
        self.game.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Position {
        (self.game.initial_state(dice), [dice.roll(2) as i32, 0, 0, 0])
    }

    fn status(&self, (state, totals): &Position) -> Status {
        let score = |(share, total): (&f64, &i32)| 12.0 * share - 6.0 + f64::from(*total);
        match self.game.status(state) {
            Status::Over(outcome) => {
                Status::Over(Outcome::from_scores(outcome.shares().iter().zip(totals).map(score)))
            }
            running @ Status::ToMove(_) => running,
        }
    }

    fn legal_actions(&self, (state, _): &Position, out: &mut Vec<u8>) {
        self.game.legal_actions(state, out);
    }

    fn apply(&self, (state, totals): &mut Position, action: u8, dice: &mut impl Dice) {
        let Status::ToMove(mover) = self.game.status(state) else { panic!("the game is over") };
        self.game.apply(state, action, dice);
        let points = (state.node as i32 + i32::from(action)) % 4 - 2;
        totals[mover] += points;
        if self.game.seats > 1 {
            totals[(mover + 1) % self.game.seats] -= points;
        }
    }

    fn view(&self, position: &Position, _: Seat) -> Position {
        position.clone()
    }

    fn take_total(&self, (_, totals): &mut Position, seat: Seat) -> f64 {
        if self.takes_totals { std::mem::take(&mut totals[seat]).into() } else { 0.0 }
    }
}
