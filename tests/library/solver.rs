use proptest::prelude::*;
use tabletop::analysis::{Limit, MAX_STATES, SolveError, Solver, Termination, Verdict};
use tabletop::games::{BoardCircuit, Pig, pig, twenty_one};

use crate::toys::{GraphGame, Node, RollOff};
use crate::{assert_near, seeded};

/// Plain value iteration over every node, for far longer than these games need.
fn naive(graph: &GraphGame, random: &[usize]) -> Vec<Vec<f64>> {
    let mut values = vec![vec![0.0; graph.seats]; graph.nodes.len()];
    for _ in 0..3000 {
        for (node, kind) in graph.nodes.iter().enumerate() {
            let mean = |edges: &Vec<(u32, usize)>| -> Vec<f64> {
                let total: f64 = edges.iter().map(|edge| f64::from(edge.0)).sum();
                (0..graph.seats)
                    .map(|seat| {
                        edges.iter().map(|&(weight, to)| f64::from(weight) / total * values[to][seat]).sum()
                    })
                    .collect()
            };
            values[node] = match kind {
                Node::End(shares) => shares.clone(),
                Node::Choice(mover, actions) if random.contains(mover) => (0..graph.seats)
                    .map(|seat| {
                        actions.iter().map(|edges| mean(edges)[seat]).sum::<f64>() / actions.len() as f64
                    })
                    .collect(),
                Node::Choice(mover, actions) => actions
                    .iter()
                    .map(mean)
                    .reduce(|a, b| if b[*mover] > a[*mover] + 1e-13 { b } else { a })
                    .unwrap(),
            };
        }
    }
    values
}

/// Eight nodes with choices and four endings. In a cyclic graph, two seats share a constant sum.
fn graph_games(seats: usize, cyclic: bool) -> impl Strategy<Value = GraphGame> {
    let choice = move |node: usize| {
        let edges = prop::collection::vec((1..4u32, if cyclic { 0 } else { node + 1 }..12), 1..4);
        (0..seats, prop::collection::vec(edges, 1..4)).prop_map(|(seat, actions)| Node::Choice(seat, actions))
    };
    let end = prop::collection::vec(0..=8u8, seats).prop_map(move |eighths| {
        let shares = eighths.iter().map(|&eighths| f64::from(eighths) / 8.0);
        Node::End(if cyclic {
            shares.take(1).flat_map(|first| [first, 1.0 - first]).take(seats).collect()
        } else {
            shares.collect()
        })
    });
    ((0..8).map(choice).collect::<Vec<_>>(), prop::collection::vec(end, 4))
        .prop_map(move |(choices, ends)| GraphGame { seats, nodes: [choices, ends].concat() })
}

/// Whether the players can stay among some nodes that the start leads to.
fn can_stall(graph: &GraphGame) -> bool {
    let actions = |node: usize| match &graph.nodes[node] {
        Node::Choice(_, actions) => &actions[..],
        Node::End(_) => &[],
    };
    let mut nodes = std::collections::BTreeSet::from([0]);
    for _ in 0..12 {
        nodes.extend(nodes.clone().into_iter().flat_map(actions).flatten().map(|edge| edge.1));
    }
    for _ in 0..12 {
        let were = nodes.clone();
        nodes.retain(|&node| {
            actions(node).iter().any(|edges| edges.iter().all(|edge| were.contains(&edge.1)))
        });
    }
    !nodes.is_empty()
}

fn agrees_with_naive(graph: &GraphGame, random: &[usize]) {
    let solution =
        random.iter().fold(Solver::new(graph.clone()), |solver, &seat| solver.random(seat)).solve().unwrap();
    for (node, wanted) in naive(graph, random).iter().enumerate() {
        for (found, wanted) in solution.shares_at(&node).into_iter().flatten().zip(wanted) {
            assert_near(*found, *wanted, 1e-9);
        }
    }
    assert_eq!(solution.shares_at(&0), Some(solution.shares()));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn without_cycles_it_agrees_with_a_naive_solver(graph in (1..5usize).prop_flat_map(|seats| graph_games(seats, false))) {
        agrees_with_naive(&graph, &[]);
        agrees_with_naive(&graph, &[0]);
    }

    #[test]
    fn with_cycles_it_agrees_with_a_naive_solver_or_finds_the_stall(graph in (1..3usize).prop_flat_map(|seats| graph_games(seats, true))) {
        prop_assert_eq!(Termination::of(&graph, MAX_STATES).verdict() == Verdict::CanStall, can_stall(&graph));
        if can_stall(&graph) {
            prop_assert_eq!(Solver::new(graph).solve().err(), Some(SolveError::CanStall));
        } else {
            agrees_with_naive(&graph, &[]);
            agrees_with_naive(&graph, &[0]);
        }
    }
}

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
        Some(SolveError::Strategy(0))
    );
    assert_eq!(Solver::new(Pig::default()).random(2).solve().err(), Some(SolveError::Strategy(2)));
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
        assert_eq!(Solver::new(GraphGame { seats: 2, nodes }).solve().err(), Some(SolveError::Outcome));
    }
}
