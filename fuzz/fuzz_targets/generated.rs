//! The first bytes make a game, and the rest make its moves.

#![no_main]

#[path = "../../tests/library/generated/game.rs"]
mod game;
#[path = "../../tests/library/generated/generator.rs"]
mod generator;

use tabletop::analysis::{HiddenSolver, MAX_STATES, Solver, Termination, Verdict};
use tabletop::laws::Laws;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (table, moves) = bytes.split_at(bytes.len().min(2 * generator::BYTES) / 2);
    let game = generator::Features::ALL.generate(table);
    // `imagine` deals cards even to seats that have drawn none.
    Laws::new(game.entry().allow("imagine-impossible")).longest(40).deny("warnings").fuzz(moves);

    // Random play stalls only if some play does, and its shares are a mean of its endings' and a draw's.
    let can_stall = Termination::of(&game, MAX_STATES).verdict() == Verdict::CanStall;
    let solver = (0..game.seats).fold(Solver::new(game::FaceUp(game.clone())), Solver::random);
    let solution = solver.solve().unwrap();
    assert!(solution.shares().iter().all(|share| (-1e-9..1.0 + 1e-9).contains(share)));
    let lost = if game.seats == 1 { solution.endless() } else { 0.0 };
    assert!(!game.has_constant_sum() || (solution.shares().iter().sum::<f64>() + lost - 1.0).abs() < 1e-8);
    assert!(can_stall || solution.endless() == 0.0);

    // A best response to random seats is no worse than playing at random too.
    let hidden = (1..game.seats).fold(HiddenSolver::new(game).max_states(2000), HiddenSolver::random);
    if let (Ok(best), Ok(random)) = (hidden.solve(), hidden.random(0).solve()) {
        assert!(best.shares()[0] > random.shares()[0] - 1e-9);
    }
});
