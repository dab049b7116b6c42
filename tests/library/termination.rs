use tabletop::analysis::{Limit, MAX_STATES, Method, Termination, Verdict};
use tabletop::games::{BoardCircuit, Pig, Tsuro, twenty_one};
use tabletop::laws::Laws;
use tabletop::{Entry, Event};

use crate::toys::{GraphGame, Node, RollOff};

fn summary<A>(found: &Termination<A>) -> (Verdict, Method, Option<u64>) {
    (found.verdict(), found.method(), found.longest())
}

fn actions<A: Clone>(events: &[Event<A>]) -> Vec<A> {
    events.iter().filter_map(|event| event.action.clone()).collect()
}

#[test]
fn pig_ends_almost_surely() {
    assert_eq!(
        summary(&Termination::of(&Pig::new(3, 15, 6).unwrap(), MAX_STATES)),
        (Verdict::AlmostSurely, Method::Exhaustive, None)
    );
}

#[test]
fn without_a_cap_everybody_can_skip_for_ever_at_any_table() {
    for (seats, method) in [(2, Method::Exhaustive), (8, Method::Partial)] {
        let game = *twenty_one::entry().setup(&format!("seats={seats},rounds=none")).unwrap().game();
        let found = Termination::of(&game, 10_000).or_bound(&game, tabletop::Bounded::steps_left);
        assert_eq!(summary(&found), (Verdict::CanStall, method, None));
        assert_eq!(
            (found.way_in().len(), actions(found.cycle())),
            (0, vec![twenty_one::Action::Skip; seats])
        );
    }
}

#[test]
fn the_way_in_is_the_shortest_and_a_loop_may_roll_dice() {
    let go = |actions: &[&[usize]]| {
        Node::Choice(0, actions.iter().map(|nodes| nodes.iter().map(|&node| (1, node)).collect()).collect())
    };
    // Nodes 3 and 4 are the trap. Node 0's own loop may lead out, so it is none.
    let nodes = vec![
        go(&[&[1], &[0, 5], &[5, 2]]),
        go(&[&[2]]),
        go(&[&[5], &[3]]),
        go(&[&[5], &[4, 4]]),
        go(&[&[3, 4]]),
        Node::End(vec![1.0]),
    ];
    let found = Termination::of(&GraphGame { seats: 1, nodes }, MAX_STATES);
    assert_eq!((actions(found.way_in()), actions(found.cycle())), (vec![2, 1], vec![1, 0]));
    assert_eq!(found.way_in()[0].rolls, [1]);
}

#[test]
fn past_its_limits_it_claims_no_proof() {
    let found = Termination::of(&Pig::default(), 5000);
    assert_eq!(
        (summary(&found), found.states(), found.limit()),
        ((Verdict::Unknown, Method::Partial, None), 5000, Some(Limit::States(5000)))
    );

    let found =
        Termination::of(&Tsuro::default(), 5000).or_bound(&Tsuro::default(), tabletop::Bounded::steps_left);
    assert_eq!(summary(&found), (Verdict::Bounded, Method::Declared, Some(37)));
    assert!(found.to_string().contains("not a proof"));
}

/// A claim that is false of any graph with a loop.
impl tabletop::Bounded for GraphGame {
    fn steps_left(&self, _: &usize) -> Option<u64> {
        Some(1000)
    }
}

#[test]
fn a_cycle_that_was_seen_refutes_a_declared_bound() {
    let nodes =
        (0..99).map(|node| Node::Choice(0, vec![vec![(1, 0), (1, node + 1)]])).chain([Node::End(vec![1.0])]);
    let graph = GraphGame { seats: 1, nodes: nodes.collect() };
    assert_eq!(
        Termination::of(&graph, 50).or_bound(&graph, tabletop::Bounded::steps_left).verdict(),
        Verdict::Unknown
    );
}

#[test]
fn a_deep_game_does_not_overflow_the_stack() {
    let board = BoardCircuit::new(1, 500_000).unwrap().with_dice(1, 2).unwrap();
    assert_eq!(
        summary(&Termination::of(&board, MAX_STATES)),
        (Verdict::Bounded, Method::Exhaustive, Some(500_000))
    );
}

#[test]
fn a_rule_that_rerolls_ties_hangs_no_tool() {
    assert_eq!(Termination::of(&RollOff, MAX_STATES).limit(), Some(Limit::Rolls));
    let laws = Laws::new(Entry::new("roll-off", |_| Ok(RollOff)).solvable());
    assert_eq!(laws.run().unwrap().finished, 256);
    laws.fuzz(&[0; 64]);
    let mut table = tabletop::Table::with_dice(RollOff, tabletop::dice::Script::new([3, 3]), 0);
    assert!(table.act(0).is_ok() && table.outcome().is_some());
}
