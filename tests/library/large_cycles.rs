//! The solver on games in which a setback leads back to early positions, or a cycle is rarely left.

use std::sync::{Arc, Mutex};

use tabletop::analysis::{Progress, SolveError, Solver};
use tabletop::dice::Seeded;
use tabletop::games::{Pig, pig};
use tabletop::{Dice, Outcome};

use crate::races::{Race, Rules};
use crate::toys::{GraphGame, Node};
use crate::{assert_near, naive};

#[test]
fn two_dice_pig_has_its_known_value_and_reports_its_bounds() {
    let gaps = Arc::new(Mutex::new(Vec::new()));
    let log = gaps.clone();
    let solver = Solver::new(Race(Rules::TwoDicePig, 60)).progress(move |progress| {
        if let Progress::Iterating { gap, .. } = progress {
            log.lock().unwrap().push(gap);
        }
    });
    let solution = solver.solve().unwrap();
    assert!(0.0 < solution.error_bound() && solution.error_bound() < 1e-9);
    // The known value is rounded to twelve decimals.
    assert_near(solution.shares()[0], 0.531_807_063_634, solution.error_bound() + 1e-12);
    let gaps = gaps.lock().unwrap();
    assert!(gaps[0] > 1e-9 && gaps[gaps.len() - 1] < 1e-9, "{gaps:?}");
}

#[test]
fn races_with_setbacks_agree_with_plain_value_iteration() {
    for race in [Race(Rules::Bump, 40), Race(Rules::Chutes, 40), Race(Rules::TwoDicePig, 16)] {
        naive::check_solver(&race, &[]);
        naive::check_solver(&race, &[1]);
    }
}

/// A random graph with no shape for elimination to use. A step stays in it with a weight of about `stay` to 1.
fn tangle(seats: usize, size: usize, stay: u32, seed: u64) -> GraphGame {
    let dice = &mut Seeded::new(seed);
    let action = |dice: &mut Seeded| {
        let mut edges: Vec<_> =
            (0..3).map(|_| (stay / 6 * dice.roll(3), dice.draw(size as u32) as usize)).collect();
        edges.push((1, size + dice.draw(seats as u32 + 1) as usize));
        edges
    };
    let choice = |node: usize| Node::Choice(node % seats, vec![action(dice), action(dice)]);
    let wins = (0..seats)
        .map(|seat| Outcome::winners(seats, [seat]))
        .chain([Outcome::from_shares(vec![0.5; seats])]);
    let nodes = (0..size).map(choice).chain(wins.map(|outcome| Node::End(outcome.shares().to_vec())));
    GraphGame { seats, nodes: nodes.collect() }
}

#[test]
fn generated_tangles_agree_with_plain_value_iteration() {
    for (seats, random) in [(1, &[][..]), (2, &[]), (2, &[0]), (3, &[0, 2]), (3, &[0, 1, 2])] {
        for seed in 0..2 {
            let bound = naive::check_solver(&tangle(seats, 600, 24, seed), random);
            assert!(bound > 0.0, "the cycle was not iterated");
        }
    }
}

#[test]
fn a_tangle_that_is_rarely_left_is_solved_exactly_or_refused() {
    let solver = |size| Solver::new(tangle(2, size, 1 << 30, 1)).random(0).random(1);
    assert_near(solver(200).solve().unwrap().shares().iter().sum(), 1.0, 1e-12);
    assert_eq!(solver(3000).max_states(3010).solve().err(), Some(SolveError::Unsettled));
}

/// A cycle that each of two actions leaves with a chance near `1 / odds²`, one to the share `first` and one to `second`.
fn rare_exits(odds: u32, [first, second]: [f64; 2]) -> GraphGame {
    let nodes = vec![
        Node::Choice(0, vec![vec![(odds, 0), (1, 1)], vec![(odds, 0), (1, 2)]]),
        Node::Choice(0, vec![vec![(odds, 0), (1, 3)]]),
        Node::Choice(0, vec![vec![(odds, 0), (1, 4)]]),
        Node::End(vec![first]),
        Node::End(vec![second]),
    ];
    GraphGame { seats: 1, nodes }
}

#[test]
fn a_best_seat_is_right_however_rarely_its_loop_is_left() {
    for odds in [10, 1_000_000, 10_000_000, 100_000_000, 4_000_000_000] {
        for (shares, best) in [([0.25, 0.75], 1), ([0.75, 0.25], 0), ([0.5, 0.500_001], 1)] {
            let solution = Solver::new(rare_exits(odds, shares)).solve().unwrap();
            assert_near(solution.shares()[0], shares[best], 1e-12);
            assert_eq!(solution.best_action(&0), Some(best), "at odds of {odds}");
        }
    }
}

#[test]
fn many_close_actions_in_a_loop_that_is_rarely_left_are_solved_or_refused() {
    // In a ring, every node has one action that leads rarely to a loss, and one that leads rarely to a win.
    let ring = |size: usize, [loss, win]: [f64; 2]| {
        let action = |node: usize, exit| vec![(4_000_000_000, (node + 1) % size), (1, size + exit)];
        let nodes = (0..size).map(|node| Node::Choice(0, vec![action(node, 0), action(node, 1)]));
        let exits = [2, 3].map(|end| Node::Choice(0, vec![vec![(4_000_000_000, 0), (1, size + end)]]));
        let nodes = nodes.chain(exits).chain([Node::End(vec![loss]), Node::End(vec![win])]);
        Solver::new(GraphGame { seats: 1, nodes: nodes.collect() }).solve()
    };
    assert_near(ring(3, [0.25, 0.75]).unwrap().shares()[0], 0.75, 1e-12);
    assert_near(ring(100, [0.0, 1.0]).unwrap().shares()[0], 1.0, 1e-12);
    assert_eq!(ring(100, [0.25, 0.75]).err(), Some(SolveError::CloseActions));
}

/// A gambler with `goal / 2` stakes up to `max_stake` at these odds, until the goal or ruin.
fn gambler(goal: usize, [wins, loses]: [u32; 2], max_stake: usize) -> GraphGame {
    let node = |capital: usize| (capital + goal / 2 + 1) % (goal + 1);
    let mut nodes = vec![Node::End(vec![0.0]); goal + 1];
    nodes[node(goal)] = Node::End(vec![1.0]);
    for capital in 1..goal {
        let bet = |stake| vec![(wins, node(capital + stake)), (loses, node(capital - stake))];
        nodes[node(capital)] =
            Node::Choice(0, (1..=max_stake.min(capital).min(goal - capital)).map(bet).collect());
    }
    GraphGame { seats: 1, nodes }
}

#[test]
fn a_long_walk_with_many_equal_actions_is_solved() {
    let value = |game| Solver::new(game).solve().unwrap().shares()[0];
    // In a fair game every stake is as good as any other.
    assert_near(value(gambler(112, [1, 1], 2)), 0.5, 1e-12);
    assert_near(value(gambler(600, [1, 1], 3)), 0.5, 1e-12);
    // With the odds in the gambler's favour the smallest stake is best, and against them the largest.
    assert_near(value(gambler(300, [3, 2], 2)), 1.0, 1e-12);
    assert_near(value(gambler(1000, [18, 19], 10)), 1.0 / (1.0 + (19.0f64 / 18.0).powi(50)), 1e-12);
}

#[test]
fn shares_very_near_0_and_1_are_not_taken_for_ties() {
    let coin = |goal| Solver::new(Pig::new(2, goal, 2).unwrap());
    let against_all_or_nothing = coin(100).strategy(0, pig::hold(100)).solve().unwrap();
    assert_near(against_all_or_nothing.shares()[1], 1.0, 1e-12);
    let pig = Pig::new(2, 200, 2).unwrap();
    let far_ahead = coin(200).at(pig.position(&[185, 0], 0).unwrap()).solve().unwrap();
    assert_near(far_ahead.shares()[0], 1.0, 1e-12);
    assert!(far_ahead.error_bound() < 1e-11, "{}", far_ahead.error_bound());
}
