use tabletop::analysis::{Limit, SolveError, Solver};
use tabletop::games::{BoardCircuit, Pig, pig, twenty_one};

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
    let endless = *twenty_one::entry().setup("rounds=none").unwrap().game();
    assert_eq!(Solver::new(endless).solve().err(), Some(SolveError::CanStall));
    assert!(Solver::new(endless).strategy(0, twenty_one::stand(17)).random(1).solve().is_ok());
    assert_eq!(
        Solver::new(Pig::new(3, 100, 6).unwrap()).max_states(100).solve().err(),
        Some(SolveError::Crowded)
    );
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
fn best_responses_that_go_round_are_refused() {
    // Seat 0 goes on only if seat 1 will stop, and seat 1 stops only if seat 0 will stop.
    let nodes = vec![
        Node::Choice(0, vec![vec![(1, 2)], vec![(1, 1)]]),
        Node::Choice(1, vec![vec![(1, 3)], vec![(9, 0), (1, 4)]]),
        Node::End(vec![0.5, 0.0]),
        Node::End(vec![1.0, 0.5]),
        Node::End(vec![0.0, 1.0]),
    ];
    assert_eq!(Solver::new(GraphGame { seats: 2, nodes }).solve().err(), Some(SolveError::Unstable));
}

#[test]
fn an_invalid_outcome_is_refused() {
    for shares in [vec![1.0], vec![0.5, 1.5], vec![f64::NAN, 0.0]] {
        let nodes = vec![Node::Choice(0, vec![vec![(1, 1)]]), Node::End(shares)];
        assert_eq!(Solver::new(GraphGame { seats: 2, nodes }).solve().err(), Some(Limit::Outcome.into()));
    }
}
