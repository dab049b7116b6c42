//! The Royal Game of Ur, by Finkel's rules: a large game that two hooks let the solver fit.
//!
//! `cargo run --release --example ur -- solve ur:pieces=4` gives the first player's chance. See `docs/guides/large-games.md`.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Picture, Playable, Seat, Status};

/// A set of squares has a bit for each, from 1 to 14. Pieces wait on square 0 and leave by square 15.
type Squares = u16;

const SHARED: Squares = 0xff << 5;
const ROSETTES: Squares = 1 << 4 | 1 << 8 | 1 << 14;
const HOME: Squares = 1 << 15;

#[derive(Clone)]
struct Ur {
    pieces: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    board: [Squares; 2],
    home: [u8; 2],
    mover: u8,
    /// It is 0 until the mover has thrown. A throw that cannot be played passes the turn.
    throw: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Action {
    Throw,
    /// Moves the piece on this square.
    From(u8),
}

impl Ur {
    fn waiting(&self, state: &State, seat: Seat) -> u8 {
        self.pieces - state.home[seat] - state.board[seat].count_ones() as u8
    }

    /// The squares from which the throw can be played.
    fn sources(&self, state: &State) -> Squares {
        let me = usize::from(state.mover);
        let blocked = state.board[me] | state.board[1 - me] & SHARED & ROSETTES;
        (state.board[me] | Squares::from(self.waiting(state, me) > 0)) & !blocked >> state.throw
    }
}

impl Game for Ur {
    type State = State;
    type Action = Action;
    type View = State;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    fn status(&self, state: &State) -> Status {
        match state.home.iter().position(|&home| home == self.pieces) {
            Some(winner) => Status::Over(Outcome::winners(2, [winner])),
            None => Status::ToMove(state.mover.into()),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if state.throw > 0 {
            let sources = self.sources(state);
            out.extend(
                (0..15)
                    .filter(|square| sources >> square & 1 == 1)
                    .map(Action::From),
            );
        } else if !self.is_terminal(state) {
            out.push(Action::Throw);
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let (me, mut goes_again) = (usize::from(state.mover), false);
        match action {
            Action::Throw => {
                // The throw is the number of heads on four coins.
                state.throw = dice.weighted(&[1, 4, 6, 4, 1]) as u8;
                if state.throw > 0 && self.sources(state) != 0 {
                    return;
                }
            }
            Action::From(square) => {
                let to: Squares = 1 << (square + state.throw);
                state.board[me] = (state.board[me] & !(1 << square) | to) & !HOME;
                state.board[1 - me] &= !(to & SHARED);
                state.home[me] += u8::from(to == HOME);
                goes_again = to & ROSETTES != 0;
            }
        }
        state.mover ^= u8::from(!goes_again);
        state.throw = 0;
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }

    fn is_checkpoint(&self, state: &State) -> bool {
        state.throw == 0
    }

    fn representative(&self, state: &State) -> Option<(State, Seat)> {
        let State {
            board: [first, second],
            home: [first_home, second_home],
            mover,
            throw,
        } = *state;
        let turned = State {
            board: [second, first],
            home: [second_home, first_home],
            mover: 0,
            throw,
        };
        (mover == 1).then_some((turned, 1))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Throw => write!(f, "throw"),
            Action::From(0) => write!(f, "enter"),
            Action::From(square) => write!(f, "move {square}"),
        }
    }
}

impl Playable for Ur {
    fn show(&self, state: &State, names: &[String]) -> String {
        let cell = |square: u8, seats: &[Seat]| {
            let piece = seats
                .iter()
                .find(|&&seat| state.board[seat] >> square & 1 == 1);
            let rosette = if ROSETTES >> square & 1 == 1 {
                '*'
            } else {
                ' '
            };
            match square {
                0 => "      ".into(),
                _ => format!(
                    "[{square:2}{rosette}{}]",
                    piece.map_or(' ', |&seat| ['X', 'O'][seat])
                ),
            }
        };
        let side = |seat: Seat| {
            let row = [4, 3, 2, 1, 0, 0, 14, 13]
                .map(|square| cell(square, &[seat]))
                .concat();
            let (piece, waiting, home) = (
                ['X', 'O'][seat],
                self.waiting(state, seat),
                state.home[seat],
            );
            format!(
                "{row}  {piece} {}: {waiting} waiting, {home} home\n",
                names[seat]
            )
        };
        let middle = [5, 6, 7, 8, 9, 10, 11, 12]
            .map(|square| cell(square, &[0, 1]))
            .concat();
        let throw = if state.throw > 0 {
            format!("The throw is {}.\n", state.throw)
        } else {
            String::new()
        };
        format!("{}{middle}\n{}{throw}", side(0), side(1))
    }

    fn remark(&self, before: &State, after: &State, _: &[String]) -> Option<String> {
        let rival = 1 - usize::from(before.mover);
        match (before.throw, after.throw) {
            (0, 0) => Some("no piece can move".into()),
            (0, throw) => Some(format!("a throw of {throw}")),
            _ if after.board[rival] != before.board[rival] => Some("a piece is sent back".into()),
            _ => (after.mover == before.mover).then(|| "a rosette gives another throw".into()),
        }
    }
}

impl Picture for Ur {
    fn picture(&self, state: &State, names: &[String]) -> String {
        const COLORS: [&str; 2] = ["crimson", "steelblue"];
        let mover = usize::from(state.mover);
        let label = |x: u8, y: u8, color: &str, text: String| {
            format!("<text x='{x}' y='{y}' fill='{color}'>{text}</text>")
        };
        // A part of the board that stands for an action takes its clicks in the page.
        let cell = |x: u8, y: u8, fill: &str, action: Option<Action>| {
            let mark = action.map(|action| format!("data-action='{action}'"));
            let (mark, size) = (mark.unwrap_or_default(), "width='9.4' height='9.4' rx='1'");
            format!("<rect x='{x}.3' y='{y}.3' {size} fill='{fill}' {mark}/>")
        };
        let mut shapes = String::new();
        for seat in [1 - mover, mover] {
            let (side, color) = (5 + 20 * seat as u8, COLORS[seat]);
            for square in 0..15 {
                let (x, y) = match square {
                    0..5 => (40 - 10 * square, side),
                    5..13 => (10 * (square - 5), 15),
                    _ => (70 - 10 * (square - 13), side),
                };
                let is_rosette = ROSETTES >> square & 1 == 1;
                let fill = ["wheat", "goldenrod"][usize::from(is_rosette)];
                let action = (seat == mover).then_some(Action::From(square));
                shapes += &cell(x, y, if square == 0 { "none" } else { fill }, action);
                let is_shared = SHARED >> square & 1 == 1;
                let is_on = |&owner: &Seat| {
                    (is_shared || owner == seat) && state.board[owner] >> square & 1 == 1
                };
                let (x, y) = (x + 5, y + 5);
                shapes += &match (0..2).find(is_on).map(|owner| COLORS[owner]) {
                    Some(fill) => format!("<circle cx='{x}' cy='{y}' r='3.5' fill='{fill}'/>"),
                    None if square == 0 => label(
                        x,
                        y + 1,
                        color,
                        format!("{} × ●", self.waiting(state, seat)),
                    ),
                    None => label(x, y + 1, "sienna", square.to_string()),
                };
            }
            let name = tabletop::text::markup(&names[seat]);
            let score = format!("{name}: {} home", state.home[seat]);
            shapes += &label(40, [3, 39][seat], color, score);
        }
        let throw = match state.throw {
            0 => "Throw".into(),
            throw => throw.to_string(),
        };
        shapes += &cell(83, 15, COLORS[mover], Some(Action::Throw));
        shapes += &label(88, 21, "white", throw);
        let style = "font-family='sans-serif' font-size='3' text-anchor='middle'";
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 93 41' {style}>{shapes}</svg>"
        )
    }
}

fn entry() -> Entry<Ur> {
    Entry::new("ur", |options| Ok(Ur { pieces: options.number("pieces", 7, 1..=7)? }))
        .about("Race your pieces from square 1 to past 14. Landing on a rival sends it back. A rosette (*) is safe, and gives another throw.")
        .solvable()
        .picture()
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("ur").game(entry()).run()
}

#[cfg(test)]
mod tests {
    use tabletop::{analysis::Solver, laws::Laws};

    use super::*;

    #[test]
    fn the_laws_hold() {
        Laws::new(entry()).games(32).deny("warnings").assert();
    }

    #[test]
    fn up_to_three_pieces_have_the_known_values() {
        for (pieces, known) in [
            (1, 0.530_049_839_5),
            (2, 0.518_572_907_5),
            (3, 0.516_201_102_2),
        ] {
            let solution = Solver::new(Ur { pieces }).solve().unwrap();
            assert!(
                (solution.shares()[0] - known).abs() < 1e-10,
                "{pieces}: {solution:?}"
            );
        }
    }
}
