//! Small games that the tests of several tools share.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Playable, Seat, Status};

/// A game given as a graph. Each action is a list of weighted edges.
#[derive(Clone, Debug)]
pub(crate) struct GraphGame {
    pub(crate) seats: usize,
    pub(crate) nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Choice(Seat, Vec<Vec<(u32, usize)>>),
    End(Vec<f64>),
}

impl Game for GraphGame {
    type State = usize;
    type Action = usize;
    type View = usize;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, _: &mut impl Dice) -> usize {
        0
    }

    fn status(&self, &node: &usize) -> Status {
        match &self.nodes[node] {
            Node::Choice(seat, _) => Status::ToMove(*seat),
            Node::End(shares) => Status::Over(Outcome::from_shares(shares.iter().copied())),
        }
    }

    fn legal_actions(&self, &node: &usize, out: &mut Vec<usize>) {
        if let Node::Choice(_, actions) = &self.nodes[node] {
            out.extend(0..actions.len());
        }
    }

    fn apply(&self, node: &mut usize, action: usize, dice: &mut impl Dice) {
        if let Node::Choice(_, actions) = &self.nodes[*node] {
            let weights: Vec<_> = actions[action].iter().map(|edge| edge.0).collect();
            *node = actions[action][dice.weighted(&weights)].1;
        }
    }

    fn view(&self, &node: &usize, _: Seat) -> usize {
        node
    }
}

/// Two dice are rolled until they differ, and the higher one's seat wins.
#[derive(Clone)]
pub(crate) struct RollOff;

impl Game for RollOff {
    type State = Option<Seat>;
    type Action = u8;
    type View = Option<Seat>;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> Option<Seat> {
        None
    }

    fn status(&self, winner: &Option<Seat>) -> Status {
        winner.map_or(Status::ToMove(0), |winner| Status::Over(Outcome::winners(2, [winner])))
    }

    fn legal_actions(&self, winner: &Option<Seat>, out: &mut Vec<u8>) {
        out.extend(winner.is_none().then_some(0));
    }

    fn apply(&self, winner: &mut Option<Seat>, _: u8, dice: &mut impl Dice) {
        while winner.is_none() {
            let (a, b) = (dice.roll(6), dice.roll(6));
            *winner = (a != b).then_some(usize::from(b > a));
        }
    }

    fn view(&self, winner: &Option<Seat>, _: Seat) -> Option<Seat> {
        *winner
    }
}

impl Playable for RollOff {
    fn show(&self, winner: &Option<Seat>, _: &[String]) -> String {
        format!("{winner:?}")
    }
}

/// Seat 0 hides a coin or takes a sure 0.3. Seat 1 then wins if it guesses the coin.
#[derive(Clone)]
pub(crate) struct Pennies;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Moves(Vec<u8>);

pub(crate) const SURE_THING: u8 = 2;

impl Game for Pennies {
    type State = Moves;
    type Action = u8;
    type View = usize;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Moves {
        // One roll that all see, and one that nobody does.
        dice.roll(1);
        dice.draw(1);
        Moves(Vec::new())
    }

    fn status(&self, moves: &Moves) -> Status {
        match moves.0[..] {
            [SURE_THING] => Status::Over(Outcome::from_shares([0.3, 0.7])),
            [coin, guess] => Status::Over(Outcome::winners(2, [usize::from(coin == guess)])),
            _ => Status::ToMove(moves.0.len()),
        }
    }

    fn legal_actions(&self, moves: &Moves, out: &mut Vec<u8>) {
        if !self.is_terminal(moves) {
            out.extend(0..if moves.0.is_empty() { 3 } else { 2 });
        }
    }

    fn apply(&self, moves: &mut Moves, action: u8, _: &mut impl Dice) {
        moves.0.push(action);
    }

    fn view(&self, moves: &Moves, _: Seat) -> usize {
        moves.0.len()
    }

    fn sees(&self, moves: &Moves, _: &u8, _: Seat) -> bool {
        !moves.0.is_empty()
    }
}

impl Imagine for Pennies {
    fn imagine(&self, &made: &usize, dice: &mut impl Dice) -> Moves {
        Moves((0..made).map(|_| dice.draw(2) as u8).collect())
    }
}

impl Playable for Pennies {
    fn show(&self, made: &usize, _: &[String]) -> String {
        format!("{made} moves made")
    }
}

pub(crate) fn pennies() -> Entry<Pennies> {
    Entry::new("pennies", |_| Ok(Pennies)).searchable()
}
