use proptest::prelude::*;
use tabletop::analysis::{Limit, MAX_STATES, SolveError, Solver, Termination, Verdict};
use tabletop::games::{BoardCircuit, Pig, pig, twenty_one};

use crate::toys::{Maze, RollOff, Room};
use crate::{assert_near, seeded};

/// Plain value iteration over every room, for far longer than these games need.
fn naive(maze: &Maze, random: &[usize]) -> Vec<Vec<f64>> {
    let mut values = vec![vec![0.0; maze.seats]; maze.rooms.len()];
    for _ in 0..3000 {
        for (room, kind) in maze.rooms.iter().enumerate() {
            let mean = |edges: &Vec<(u32, usize)>| -> Vec<f64> {
                let total: f64 = edges.iter().map(|edge| f64::from(edge.0)).sum();
                (0..maze.seats)
                    .map(|seat| {
                        edges.iter().map(|&(weight, to)| f64::from(weight) / total * values[to][seat]).sum()
                    })
                    .collect()
            };
            values[room] = match kind {
                Room::End(shares) => shares.clone(),
                Room::Choice(mover, actions) if random.contains(mover) => (0..maze.seats)
                    .map(|seat| {
                        actions.iter().map(|edges| mean(edges)[seat]).sum::<f64>() / actions.len() as f64
                    })
                    .collect(),
                Room::Choice(mover, actions) => actions
                    .iter()
                    .map(mean)
                    .reduce(|a, b| if b[*mover] > a[*mover] + 1e-13 { b } else { a })
                    .unwrap(),
            };
        }
    }
    values
}

/// Eight rooms with choices and four endings. In a cyclic maze, two seats share a constant sum.
fn mazes(seats: usize, cyclic: bool) -> impl Strategy<Value = Maze> {
    let choice = move |room: usize| {
        let edges = prop::collection::vec((1..4u32, if cyclic { 0 } else { room + 1 }..12), 1..4);
        (0..seats, prop::collection::vec(edges, 1..4)).prop_map(|(seat, actions)| Room::Choice(seat, actions))
    };
    let end = prop::collection::vec(0..=8u8, seats).prop_map(move |eighths| {
        let shares = eighths.iter().map(|&eighths| f64::from(eighths) / 8.0);
        Room::End(if cyclic {
            shares.take(1).flat_map(|first| [first, 1.0 - first]).take(seats).collect()
        } else {
            shares.collect()
        })
    });
    ((0..8).map(choice).collect::<Vec<_>>(), prop::collection::vec(end, 4))
        .prop_map(move |(choices, ends)| Maze { seats, rooms: [choices, ends].concat() })
}

/// Whether the players can stay among some rooms that the start leads to.
fn can_stall(maze: &Maze) -> bool {
    let actions = |room: usize| match &maze.rooms[room] {
        Room::Choice(_, actions) => &actions[..],
        Room::End(_) => &[],
    };
    let mut rooms = std::collections::BTreeSet::from([0]);
    for _ in 0..12 {
        rooms.extend(rooms.clone().into_iter().flat_map(actions).flatten().map(|edge| edge.1));
    }
    for _ in 0..12 {
        let were = rooms.clone();
        rooms.retain(|&room| {
            actions(room).iter().any(|edges| edges.iter().all(|edge| were.contains(&edge.1)))
        });
    }
    !rooms.is_empty()
}

fn agrees_with_naive(maze: &Maze, random: &[usize]) {
    let solution =
        random.iter().fold(Solver::new(maze.clone()), |solver, &seat| solver.random(seat)).solve().unwrap();
    for (room, wanted) in naive(maze, random).iter().enumerate() {
        for (found, wanted) in solution.shares_at(&room).into_iter().flatten().zip(wanted) {
            assert_near(*found, *wanted, 1e-9);
        }
    }
    assert_eq!(solution.shares_at(&0), Some(solution.shares()));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn without_cycles_it_agrees_with_a_naive_solver(maze in (1..5usize).prop_flat_map(|seats| mazes(seats, false))) {
        agrees_with_naive(&maze, &[]);
        agrees_with_naive(&maze, &[0]);
    }

    #[test]
    fn with_cycles_it_agrees_with_a_naive_solver_or_finds_the_stall(maze in (1..3usize).prop_flat_map(|seats| mazes(seats, true))) {
        prop_assert_eq!(Termination::of(&maze, MAX_STATES).verdict() == Verdict::CanStall, can_stall(&maze));
        if can_stall(&maze) {
            prop_assert_eq!(Solver::new(maze).solve().err(), Some(SolveError::CanStall));
        } else {
            agrees_with_naive(&maze, &[]);
            agrees_with_naive(&maze, &[0]);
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
    // From room 0, one step leads to a loss and 29 to a win.
    let step =
        |room: usize| Room::Choice(0, vec![vec![(1, room.checked_sub(1).unwrap_or(30)), (1, room + 1)]]);
    let rooms = (0..29).map(step).chain([Room::End(vec![1.0]), Room::End(vec![0.0])]).collect();
    assert_near(Solver::new(Maze { seats: 1, rooms }).solve().unwrap().shares()[0], 1.0 / 30.0, 1e-12);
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
