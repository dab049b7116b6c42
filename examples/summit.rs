//! Summit: climb safely or leap with a die. The first to the top wins.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

#[derive(Clone)]
struct Summit {
    seats: usize,
    top: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    heights: Vec<u32>,
    mover: Seat,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Action {
    Climb,
    Leap,
}

impl Game for Summit {
    type State = State;
    type Action = Action;
    type View = State;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        let heights = vec![0; self.seats];
        State { heights, mover: 0 }
    }

    fn status(&self, state: &State) -> Status {
        match state.heights.iter().position(|&height| height >= self.top) {
            Some(winner) => Status::Over(Outcome::winners(self.seats, [winner])),
            None => Status::ToMove(state.mover),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if !self.is_terminal(state) {
            out.extend([Action::Climb, Action::Leap]);
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let height = &mut state.heights[state.mover];
        *height = match action {
            Action::Climb => *height + 2,
            Action::Leap => match dice.roll(6) {
                1 => 0,
                face => *height + face,
            },
        };
        state.mover = (state.mover + 1) % self.seats;
    }

    fn view(&self, state: &State, _: Seat) -> State {
        state.clone()
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

impl Playable for Summit {
    fn show(&self, state: &State, names: &[String]) -> String {
        let line = |(name, height)| format!("{name}: {height} of {}\n", self.top);
        names.iter().zip(&state.heights).map(line).collect()
    }
}

fn entry() -> Entry<Summit> {
    Entry::new("summit", |options| {
        let seats = options.seats(2..=12)?;
        let top = options.number("top", 20, 1..=1000)?;
        Ok(Summit { seats, top })
    })
    .about("Climb 2, or leap by a die and fall to the bottom on a 1.")
    .solvable()
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("summit").game(entry()).run()
}

#[test]
fn the_laws_hold() {
    tabletop::laws::Laws::new(entry()).assert();
}

#[test]
fn my_invariants_hold() {
    tabletop::laws::Laws::new(entry())
        .vary("seats", 2..=12)
        .vary("top", 1..=30)
        .always("nobody ends far past the top", |game, state| {
            state.heights.iter().all(|&height| height < game.top + 6)
        })
        .each_step("only a 1 is a fall", |_, step| {
            let rose = step.after.heights[step.seat] > step.before.heights[step.seat];
            rose != (step.rolls == [1])
        })
        .sometimes("somebody wins", |game, state| game.is_terminal(state))
        .deny("warnings")
        .assert();
}
