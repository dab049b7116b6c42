//! The library, through its public interface.

mod circuit;
#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/connect_four.rs"]
#[rustfmt::skip] // It has the examples' own layout.
mod connect_four;
mod comparison;
mod dice;
mod encoding;
mod fairness;
mod generated;
mod goofspiel;
mod hidden;
mod hosting;
mod input;
mod large_cycles;
mod leaks;
mod liars_dice;
mod masked;
mod mcts;
mod minimax;
mod naive;
mod pig;
mod pile;
mod planted;
mod players;
mod playout_policy;
mod races;
mod records;
mod run_time;
mod runner;
mod scores;
mod secrets;
mod shells;
mod solver;
mod stats;
mod structure;
mod successors;
mod symmetry;
mod teams;
mod termination;
mod tokens;
mod toys;
mod tsuro;
mod tsuro_positions;
mod twenty_one;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "found {found}, wanted {wanted}");
}
