//! Yahtzee for one: a game that is played for points.
//!
//! `cargo run --release --example yahtzee -- solve yahtzee` gives the expected score of the upper section under best play,
//! and `yahtzee:boxes=13` that of the whole card. There are no jokers, and no bonus for a second five of a kind.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

const DICE: u8 = 5;
const THROWS: u8 = 3;
const BONUS: u16 = 35;
const BONUS_FROM: u8 = 63;
const BOXES: [&str; 13] = [
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "three of a kind",
    "four of a kind",
    "full house",
    "small straight",
    "large straight",
    "yahtzee",
    "chance",
];

/// How many dice show each face. The order of the dice does not matter.
type Hand = [u8; 6];

#[derive(Clone)]
struct Yahtzee {
    /// The card has this number of the `BOXES`, from the first.
    boxes: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    /// The dice on the table. With fewer than five, the rest are about to be thrown.
    hand: Hand,
    throws_left: u8,
    /// A bit for each box that is still to be filled.
    open: u16,
    /// The points still needed for the bonus, while it is within reach. The future depends on the score only through this.
    to_bonus: Option<u8>,
    score: u16,
}

/// Keeping and throwing are two steps, since many hands lead to the same dice being kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Action {
    Throw,
    Keep(Hand),
    /// Fills the box with this number, from 1.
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

/// The numbers of the boxes that are open.
fn open_boxes(state: &State) -> impl Iterator<Item = u8> {
    (1..=13).filter(|number| state.open >> (number - 1) & 1 == 1)
}

/// What a hand scores in the box with this number.
fn points(hand: Hand, number: u8) -> u8 {
    let has_alike = |dice: u8| hand.iter().any(|&count| count >= dice);
    let has_run = |length: usize| hand.windows(length).any(|run| !run.contains(&0));
    match number {
        1..=6 => number * hand[usize::from(number) - 1],
        7 | 8 if !has_alike(number - 4) => 0,
        9 => 25 * u8::from(hand.contains(&3) && hand.contains(&2)),
        10 => 30 * u8::from(has_run(4)),
        11 => 40 * u8::from(has_run(5)),
        12 => 50 * u8::from(has_alike(5)),
        _ => (1..).zip(hand).map(|(face, count)| face * count).sum(),
    }
}

impl Game for Yahtzee {
    type State = State;
    type Action = Action;
    type View = State;

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        let open = (1 << self.boxes) - 1;
        State {
            hand: [0; 6],
            throws_left: THROWS,
            open,
            to_bonus: Some(BONUS_FROM),
            score: 0,
        }
    }

    fn status(&self, state: &State) -> Status {
        if state.open != 0 {
            return Status::ToMove(0);
        }
        let bonus = if state.to_bonus == Some(0) { BONUS } else { 0 };
        Status::Over(Outcome::from_scores([state.score + bonus]))
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if self.is_terminal(state) {
            return;
        }
        if count(state.hand) < DICE {
            return out.push(Action::Throw);
        }
        out.extend(open_boxes(state).map(Action::Fill));
        if state.throws_left > 0 {
            let kept = parts(state.hand).filter(|&part| part != state.hand);
            out.extend(kept.map(Action::Keep));
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        match action {
            Action::Throw => {
                dice.roll_unordered(DICE - count(state.hand), &mut state.hand);
                state.throws_left -= 1;
            }
            Action::Keep(part) => state.hand = part,
            Action::Fill(number) => {
                let points = points(state.hand, number);
                state.score += u16::from(points);
                state.open &= !(1 << (number - 1));
                if number <= 6 {
                    let most = DICE * open_boxes(state).take_while(|&face| face <= 6).sum::<u8>();
                    let needed = state.to_bonus.map(|needed| needed.saturating_sub(points));
                    state.to_bonus = needed.filter(|&needed| needed <= most);
                }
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

    fn is_checkpoint(&self, state: &State) -> bool {
        state.throws_left == THROWS
    }
}

/// The dice of a hand, as in `11356`.
fn faces(hand: Hand) -> String {
    let run = |(face, count): (u8, u8)| face.to_string().repeat(count.into());
    (1..).zip(hand).map(run).collect()
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Action::Throw => write!(f, "throw"),
            Action::Keep(part) if count(part) == 0 => write!(f, "keep none"),
            Action::Keep(part) => write!(f, "keep {}", faces(part)),
            Action::Fill(number) => write!(f, "{}", BOXES[usize::from(number) - 1]),
        }
    }
}

impl Playable for Yahtzee {
    fn show(&self, state: &State, _: &[String]) -> String {
        let open: Vec<_> = open_boxes(state)
            .map(|number| Action::Fill(number).to_string())
            .collect();
        format!(
            "Score: {}. To the bonus: {}. Open: {}.\nThrows left: {}. Dice: {}\n",
            state.score,
            state
                .to_bonus
                .map_or("out of reach".into(), |needed| needed.to_string()),
            open.join(", "),
            state.throws_left,
            faces(state.hand),
        )
    }
}

fn entry() -> Entry<Yahtzee> {
    Entry::new("yahtzee", |options| {
        let boxes = options.number("boxes", 6, 1..=13)?;
        Ok(Yahtzee { boxes })
    })
    .about("Throw five dice up to three times, and fill a box. 63 in the boxes from ones to sixes earns 35 more.")
    .solvable()
    .score_range(|game| 0.0..=if game.boxes <= 6 { 140.0 } else { 375.0 })
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("yahtzee").game(entry()).run()
}

#[cfg(test)]
mod tests {
    use tabletop::{analysis::Solver, laws::Laws};

    use super::*;

    fn best_score(boxes: u8) -> f64 {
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
    fn six_boxes_have_the_known_value() {
        assert!((best_score(6) - 71.951_529_733_713).abs() < 1e-9);
    }

    #[test]
    fn the_lower_boxes_score_as_printed() {
        let lower = |hand: Hand| [7, 8, 9, 10, 11, 12, 13].map(|number| points(hand, number));
        assert_eq!(lower([0, 3, 0, 0, 2, 0]), [16, 0, 25, 0, 0, 0, 16]);
        assert_eq!(lower([1, 0, 1, 1, 1, 1]), [0, 0, 0, 30, 0, 0, 19]);
        assert_eq!(lower([1, 1, 1, 1, 1, 0]), [0, 0, 0, 30, 40, 0, 15]);
        assert_eq!(lower([0, 0, 0, 0, 0, 5]), [30, 30, 0, 0, 0, 50, 30]);
    }
}
