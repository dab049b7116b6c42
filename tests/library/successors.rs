//! `perft` on a game that does not ship. The generated games test `successors`.

use tabletop::analysis::{Limit, MAX_STATES, perft};

use crate::connect_four::ConnectFour;
use crate::toys::{GraphGame, Node, RollOff};

#[test]
fn connect_four_has_its_known_counts() {
    assert_eq!(
        perft(&ConnectFour::new(7, 6), 8, MAX_STATES).unwrap(),
        [7, 49, 343, 2401, 16_807, 117_649, 823_536, 5_673_234]
    );
}

#[test]
fn perft_stops_at_its_limits() {
    assert_eq!(perft(&ConnectFour::new(7, 6), 8, 1000), Err(Limit::States(1000)));
    assert_eq!(perft(&RollOff, 1, 1000), Err(Limit::Rolls));
    let doubling = GraphGame { seats: 1, nodes: vec![Node::Choice(0, vec![vec![(1, 0)]; 2])] };
    assert_eq!(perft(&doubling, 63, 1000).unwrap()[62], 1 << 63);
    assert_eq!(perft(&doubling, 64, 1000), Err(Limit::Sequences(64)));
}
