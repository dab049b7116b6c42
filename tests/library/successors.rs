//! `perft` on a game that does not ship. The generated games test `successors`.

use tabletop::analysis::{Limit, MAX_STATES, perft};
use tabletop::{Dice, Game, Outcome, Seat, Status};

use crate::toys::{GraphGame, Node, RollOff};

/// Connect Four. Each seat's discs are a bit board with seven bits a column, the top one always empty.
#[derive(Clone)]
struct ConnectFour;

fn has_four(discs: u64) -> bool {
    [1, 6, 7, 8].iter().any(|step| (0..4).fold(!0, |line, disc| line & discs >> (disc * step)) != 0)
}

fn height(discs: &[u64; 2], column: u32) -> u32 {
    ((discs[0] | discs[1]) >> (7 * column)).trailing_ones()
}

impl Game for ConnectFour {
    type State = [u64; 2];
    type Action = u32;
    type View = [u64; 2];

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> [u64; 2] {
        [0; 2]
    }

    fn status(&self, discs: &[u64; 2]) -> Status {
        match (discs.iter().position(|&discs| has_four(discs)), (discs[0] | discs[1]).count_ones()) {
            (Some(winner), _) => Status::Over(Outcome::winners(2, [winner])),
            (None, 42) => Status::Over(Outcome::draw(2)),
            (None, played) => Status::ToMove(played as usize % 2),
        }
    }

    fn legal_actions(&self, discs: &[u64; 2], out: &mut Vec<u32>) {
        if !self.is_terminal(discs) {
            out.extend((0..7).filter(|&column| height(discs, column) < 6));
        }
    }

    fn apply(&self, discs: &mut [u64; 2], column: u32, _: &mut impl Dice) {
        let mover = (discs[0] | discs[1]).count_ones() as usize % 2;
        discs[mover] |= 1 << (7 * column + height(discs, column));
    }

    fn view(&self, discs: &[u64; 2], _: Seat) -> [u64; 2] {
        *discs
    }
}

#[test]
fn connect_four_has_its_known_counts() {
    assert_eq!(
        perft(&ConnectFour, 8, MAX_STATES).unwrap(),
        [7, 49, 343, 2401, 16_807, 117_649, 823_536, 5_673_234]
    );
}

#[test]
fn perft_stops_at_its_limits() {
    assert_eq!(perft(&ConnectFour, 8, 1000), Err(Limit::States(1000)));
    assert_eq!(perft(&RollOff, 1, 1000), Err(Limit::Rolls));
    let doubling = GraphGame { seats: 1, nodes: vec![Node::Choice(0, vec![vec![(1, 0)]; 2])] };
    assert_eq!(perft(&doubling, 63, 1000).unwrap()[62], 1 << 63);
    assert_eq!(perft(&doubling, 64, 1000), Err(Limit::Sequences(64)));
}
