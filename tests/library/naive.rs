//! Plain value iteration for any open game, as a reference for the solver. It uses only `successors`.

use std::collections::HashMap;

use tabletop::analysis::{Solver, initial_states, successors};
use tabletop::{Game, Seat, Status};

use crate::assert_near;

/// The chance of a step, the position that it leads to, and the points that each seat wins by it.
type Edge = (f64, usize, Vec<f64>);

/// Every position without its running totals, and each seat's expected payoff there.
fn iterate<G: Game>(game: &G, random: &[Seat]) -> Vec<(G::State, Vec<f64>)> {
    let (mut states, mut indices, seats) = (Vec::new(), HashMap::new(), game.seats());
    let mut edges = |results: Vec<(G::State, f64)>, states: &mut Vec<G::State>| -> Vec<Edge> {
        let edge = |(mut state, chance): (G::State, f64)| {
            let points = (0..seats).map(|seat| game.take_total(&mut state, seat)).collect();
            let index = *indices.entry(state.clone()).or_insert(states.len());
            states.extend((index == states.len()).then_some(state));
            (chance, index, points)
        };
        results.into_iter().map(edge).collect()
    };
    edges(initial_states(game).unwrap(), &mut states);
    let (mut turns, mut values) = (Vec::new(), Vec::new());
    while let Some(state) = states.get(turns.len()).cloned() {
        let mut legal = Vec::new();
        game.legal_actions(&state, &mut legal);
        let actions =
            legal.iter().map(|action| edges(successors(game, &state, action).unwrap(), &mut states));
        let (mover, value) = match game.status(&state) {
            Status::ToMove(mover) => (mover, vec![0.0; seats]),
            Status::Over(outcome) => (0, outcome.payoffs().to_vec()),
        };
        turns.push((mover, Vec::from_iter(actions)));
        values.push(value);
    }

    let mut change = 1.0;
    while change > 1e-13 {
        change = 0.0f64;
        for (index, (mover, actions)) in turns.iter().enumerate().rev().filter(|(_, turn)| !turn.1.is_empty())
        {
            let mean = |edges: &Vec<Edge>, seat: Seat| -> f64 {
                edges.iter().map(|(chance, to, points)| chance * (points[seat] + values[*to][seat])).sum()
            };
            let better = |a, b| if mean(b, *mover) > mean(a, *mover) + 1e-13 { b } else { a };
            let taken = if random.contains(mover) {
                &actions[..]
            } else {
                std::slice::from_ref(actions.iter().reduce(better).unwrap())
            };
            let value = |seat| taken.iter().map(|edges| mean(edges, seat)).sum::<f64>() / taken.len() as f64;
            let new: Vec<_> = (0..seats).map(value).collect();
            change = new
                .iter()
                .zip(&values[index])
                .map(|(new, old)| (new - old).abs() / new.abs().max(1.0))
                .fold(change, f64::max);
            values[index] = new;
        }
    }
    states.into_iter().zip(values).collect()
}

/// Compares the solver with plain value iteration in every position, and returns the solver's error bound.
pub(crate) fn check_solver<S, G: Game<State = S, View = S>>(game: &G, random: &[Seat]) -> f64 {
    let solver = random.iter().fold(Solver::new(game.clone()), |solver, &seat| solver.random(seat));
    let (solution, reference) = (solver.solve().unwrap(), iterate(game, random));
    assert_eq!(solution.positions().count(), reference.len());
    for (state, wanted) in reference {
        let found = solution.outcome_at(&state).unwrap();
        found.payoffs().iter().zip(wanted).for_each(|(&found, wanted)| assert_near(found, wanted, 1e-9));
    }
    assert!(solution.error_bound() <= 1e-9);
    solution.error_bound()
}
