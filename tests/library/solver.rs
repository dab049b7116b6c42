use tabletop::Draws;
use tabletop::analysis::{Limit, SolveError, Solver};
use tabletop::games::{BoardCircuit, Pig, pig};

use crate::assert_near;
use crate::toys::{GraphGame, Node, RollOff};

#[test]
fn a_game_that_almost_never_ends_is_still_exact() {
    // Each turn wins with a chance near 10⁻²⁰, so a sweep changes nothing that a float can hold.
    let all_or_nothing =
        Solver::new(Pig::new(2, 1000, 6).unwrap()).strategy(0, pig::hold(1000)).strategy(1, pig::hold(1000));
    assert_near(all_or_nothing.solve().unwrap().shares()[0], 0.5, 1e-12);
}

#[test]
fn a_walk_with_a_loop_at_every_step_is_exact() {
    // From node 0, one step leads to a loss and 29 to a win.
    let step =
        |node: usize| Node::Choice(0, vec![vec![(1, node.checked_sub(1).unwrap_or(30)), (1, node + 1)]]);
    let nodes = (0..29).map(step).chain([Node::End(vec![1.0]), Node::End(vec![0.0])]).collect();
    assert_near(Solver::new(GraphGame { seats: 1, nodes }).solve().unwrap().shares()[0], 1.0 / 30.0, 1e-12);
}

#[test]
fn one_seat_of_three_can_best_respond_in_a_cyclic_game() {
    let solver = Solver::new(Pig::new(3, 12, 6).unwrap()).strategy(1, pig::hold(6)).random(2);
    let (best, fixed) = (solver.solve().unwrap(), solver.strategy(0, pig::hold(6)).solve().unwrap());
    assert_near(best.shares().iter().sum(), 1.0, 1e-12);
    assert!(best.shares()[0] > fixed.shares()[0] + 0.01);
}

#[test]
fn every_action_at_a_position_has_a_value_even_for_a_fixed_seat() {
    let pig = Pig::new(2, 20, 6).unwrap();
    let state = pig.position(&[1, 3], 8).unwrap();
    let solution = Solver::new(pig).strategy(0, pig::hold(5)).at(state).solve().unwrap();
    let actions = solution.actions(&state).unwrap();
    assert_eq!(actions[1], (pig::Action::Hold, solution.shares()[0]));
    assert!(actions[0].1 > actions[1].1);
}

#[test]
fn it_refuses_what_it_cannot_answer() {
    assert_eq!(Solver::new(Pig::default()).max_states(1000).solve().err(), Some(Limit::States(1000).into()));
    assert_eq!(Solver::new(RollOff).solve().err(), Some(Limit::Rolls.into()));
    assert_eq!(
        Solver::new(BoardCircuit::default().with_dice(20, 6).unwrap()).solve().err(),
        Some(Limit::Ways.into())
    );
    assert_eq!(
        Solver::new(Pig::default()).strategy(0, |_, _| pig::Action::Hold).solve().err(),
        Some(Limit::Strategy(0).into())
    );
    assert_eq!(Solver::new(Pig::default()).random(2).solve().err(), Some(Limit::Strategy(2).into()));
}

#[test]
fn best_responses_that_go_round_give_their_true_exploitability() {
    // Seat 0 goes on only if seat 1 will stop, and seat 1 stops only if seat 0 will stop.
    let nodes = vec![
        Node::Choice(0, vec![vec![(1, 2)], vec![(1, 1)]]),
        Node::Choice(1, vec![vec![(1, 3)], vec![(9, 0), (1, 4)]]),
        Node::End(vec![0.5, 0.0]),
        Node::End(vec![1.0, 0.5]),
        Node::End(vec![0.0, 1.0]),
    ];
    let solution = Solver::new(GraphGame { seats: 2, nodes }).solve().unwrap();
    // If seat 0 stops and seat 1 would go on, neither gains by changing. Otherwise one of them gains a half.
    let wanted =
        if [0, 1].map(|node| solution.best_action(&node)) == [Some(0), Some(1)] { 0.0 } else { 0.25 };
    assert_near(solution.exploitability(), wanted, 1e-12);
}

#[test]
fn a_seat_waits_for_ever_if_every_way_on_is_worse_than_a_draw() {
    for (wins, share, endless) in [(1, 0.5, 1.0), (3, 0.6, 0.0)] {
        let nodes = vec![
            Node::Choice(0, vec![vec![(1, 0), (1, 1)], vec![(wins, 2), (2, 3)]]),
            Node::Choice(1, vec![vec![(1, 0)]]),
            Node::End(vec![1.0, 0.0]),
            Node::End(vec![0.0, 1.0]),
        ];
        let solution = Solver::new(GraphGame { seats: 2, nodes }).solve().unwrap();
        assert_near(solution.shares()[0], share, 1e-12);
        assert_eq!(solution.endless(), endless);
    }
}

#[test]
fn pig_for_three_has_its_published_shares() {
    let published = [
        (10, [0.633970461693, 0.259670257265, 0.106359281043]),
        (25, [0.456438710384, 0.319673415459, 0.223887874157]),
    ];
    for (goal, shares) in published {
        let solution = Solver::new(Pig::new(3, goal, 6).unwrap()).solve().unwrap();
        solution.shares().iter().zip(shares).for_each(|(&found, wanted)| assert_near(found, wanted, 1e-9));
        assert_eq!(solution.exploitability(), 0.0);
    }
}

#[test]
fn a_rule_of_repetition_is_refused_with_dice() {
    let solver = Solver::new(Pig::new(2, 10, 6).unwrap()).draws(Draws::default().on_repetition(3));
    assert_eq!(solver.solve().err(), Some(SolveError::Repetition));
}

#[test]
fn an_invalid_outcome_is_refused() {
    for shares in [vec![1.0], vec![0.5, 1.5], vec![f64::NAN, 0.0]] {
        let nodes = vec![Node::Choice(0, vec![vec![(1, 1)]]), Node::End(shares)];
        assert_eq!(Solver::new(GraphGame { seats: 2, nodes }).solve().err(), Some(Limit::Outcome.into()));
    }
}
