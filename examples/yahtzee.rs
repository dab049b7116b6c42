//! Yahtzee for one, the upper section: a game that is played for points.
//!
//! `cargo run --release --example yahtzee -- solve yahtzee` gives the expected score under best play.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

const DICE: u8 = 5;
const THROWS: u8 = 3;
const BONUS: u8 = 35;
const BONUS_FROM: u8 = 63;

/// How many dice show each face. The order of the dice does not matter.
type Hand = [u8; 6];

#[derive(Clone)]
struct Yahtzee {
    /// The card has the boxes from ones up to this face.
    boxes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    /// The dice on the table. With fewer than five, the rest are about to be thrown.
    hand: Hand,
    throws_left: u8,
    is_open: [bool; 6],
    /// The points still needed for the bonus. The future depends on the score only through this.
    to_bonus: u8,
    score: u8,
}

/// Keeping and throwing are two steps, since many hands lead to the same dice being kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Action {
    Throw,
    Keep(Hand),
    /// Fills the box of this face, from 1.
    Fill(u8),
}

fn count(hand: Hand) -> u8 {
    hand.iter().sum()
}

/// Every part of a hand, from none of its dice to all of them.
fn parts(hand: Hand) -> impl Iterator<Item = Hand> {
    std::iter::successors(Some([0; 6]), move |&part: &Hand| {
        let face = (0..6).find(|&face| part[face] < hand[face])?;
        let mut next = part;
        next[..face].fill(0);
        next[face] += 1;
        Some(next)
    })
}

impl Game for Yahtzee {
    type State = State;
    type Action = Action;
    type View = State;

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State {
            hand: [0; 6],
            throws_left: THROWS,
            is_open: std::array::from_fn(|face| face < self.boxes),
            to_bonus: BONUS_FROM,
            score: 0,
        }
    }

    fn status(&self, state: &State) -> Status {
        if state.is_open.contains(&true) {
            return Status::ToMove(0);
        }
        let bonus = if state.to_bonus == 0 { BONUS } else { 0 };
        Status::Over(Outcome::from_scores([state.score + bonus]))
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if self.is_terminal(state) {
            return;
        }
        if count(state.hand) < DICE {
            return out.push(Action::Throw);
        }
        let open = (1..=6).filter(|&face| state.is_open[usize::from(face) - 1]);
        out.extend(open.map(Action::Fill));
        if state.throws_left > 0 {
            let kept = parts(state.hand).filter(|&part| part != state.hand);
            out.extend(kept.map(Action::Keep));
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        match action {
            Action::Throw => {
                for _ in count(state.hand)..DICE {
                    state.hand[dice.roll(6) as usize - 1] += 1;
                }
                state.throws_left -= 1;
            }
            Action::Keep(part) => state.hand = part,
            Action::Fill(face) => {
                let index = usize::from(face) - 1;
                let points = face * state.hand[index];
                state.score += points;
                state.to_bonus = state.to_bonus.saturating_sub(points);
                state.is_open[index] = false;
                (state.hand, state.throws_left) = ([0; 6], THROWS);
            }
        }
    }

    fn view(&self, state: &State, _: Seat) -> State {
        state.clone()
    }

    fn take_total(&self, state: &mut State, _: Seat) -> f64 {
        std::mem::take(&mut state.score).into()
    }
}

/// The dice of a hand, as in `11356`.
fn faces(hand: Hand) -> String {
    let run = |(face, count): (u8, u8)| face.to_string().repeat(count.into());
    (1..).zip(hand).map(run).collect()
}

const BOXES: [&str; 6] = ["ones", "twos", "threes", "fours", "fives", "sixes"];

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Action::Throw => write!(f, "throw"),
            Action::Keep(part) if count(part) == 0 => write!(f, "keep none"),
            Action::Keep(part) => write!(f, "keep {}", faces(part)),
            Action::Fill(face) => write!(f, "{}", BOXES[usize::from(face) - 1]),
        }
    }
}

impl Playable for Yahtzee {
    fn show(&self, state: &State, _: &[String]) -> String {
        let open = (0..6).filter(|&index| state.is_open[index]);
        let open: Vec<_> = open.map(|index| BOXES[index]).collect();
        format!(
            "Score: {}. To the bonus: {}. Open: {}.\nThrows left: {}. Dice: {}\n",
            state.score,
            state.to_bonus,
            open.join(", "),
            state.throws_left,
            faces(state.hand),
        )
    }
}

fn entry() -> Entry<Yahtzee> {
    Entry::new("yahtzee", |options| {
        let boxes = options.number("boxes", 6, 1..=6)?;
        Ok(Yahtzee { boxes })
    })
    .about("Throw five dice up to three times, and fill a box with the dice of its face. 63 in all earns 35 more.")
    .solvable()
    .score_range(|_| 0.0..=140.0)
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("yahtzee").game(entry()).run()
}

#[cfg(test)]
mod tests {
    use tabletop::{analysis::Solver, laws::Laws};

    use super::*;

    fn best_score(boxes: usize) -> f64 {
        let solution = Solver::new(Yahtzee { boxes }).solve().unwrap();
        solution.scores().unwrap()[0]
    }

    #[test]
    fn the_laws_hold() {
        Laws::new(entry()).deny("warnings").assert();
    }

    #[test]
    fn three_boxes_have_the_known_value() {
        assert!((best_score(3) - 15.215_186_473_692).abs() < 1e-9);
    }

    #[test]
    #[ignore = "slow without optimisation; run it with --release"]
    fn six_boxes_have_the_known_value() {
        assert!((best_score(6) - 71.951_529_733_713).abs() < 1e-9);
    }
}
