//! Alpha-beta search against the `minimax` crate, on one thread: `cargo bench --bench search`.
//!
//! Both get the same rules, order of actions and evaluation, and a table of 32 MB.

#[expect(dead_code, reason = "only its timer is used")]
mod common;
#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../examples/connect_four.rs"]
#[rustfmt::skip] // It has the examples' own layout.
mod connect_four;

use std::hash::BuildHasher;

use common::timed;
use connect_four::{ConnectFour, State, evaluate};
use minimax::{BEST_EVAL, Evaluation, IterativeOptions, IterativeSearch, Strategy, Winner};
use rustc_hash::FxBuildHasher;
use tabletop::analysis::Solver;
use tabletop::dice::Script;
use tabletop::players::Minimax;
use tabletop::{Game, Status};

const RUNS: usize = 3;
/// The crate's values are whole numbers: this many for a whole share.
const UNITS: f64 = 20_000.0;

/// Connect Four, as the crate wants it.
struct Rival {
    has_evaluation: bool,
}

impl minimax::Game for Rival {
    type S = (ConnectFour, State);
    type M = u8;

    fn generate_moves(position: &Self::S, moves: &mut Vec<u8>) -> Option<Winner> {
        position.0.legal_actions(&position.1, moves);
        if moves.is_empty() { Self::get_winner(position) } else { None }
    }

    fn apply(&mut (game, mut state): &mut Self::S, column: u8) -> Option<Self::S> {
        game.apply(&mut state, column, &mut Script::new([]));
        Some((game, state))
    }

    fn get_winner((game, state): &Self::S) -> Option<Winner> {
        let Status::Over(outcome) = game.status(state) else { return None };
        Some(if outcome.shares()[0] == 0.5 { Winner::Draw } else { Winner::PlayerJustMoved })
    }

    fn zobrist_hash((_, state): &Self::S) -> u64 {
        let product = u128::from(FxBuildHasher.hash_one(state)) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }

    fn table_index(column: u8) -> u16 {
        column.into()
    }

    fn max_table_index() -> u16 {
        8
    }
}

impl minimax::Evaluator for Rival {
    type G = Self;

    fn evaluate(&self, (game, state): &(ConnectFour, State)) -> Evaluation {
        match game.status(state) {
            Status::ToMove(mover) if self.has_evaluation => {
                (UNITS * (evaluate(game, state, mover) - 0.5)) as Evaluation
            }
            _ => 0,
        }
    }
}

/// The first seat's share, by the crate with each of its best settings, and the least time that any took.
fn rival(game: ConnectFour, depth: u8, evaluations: &[bool]) -> (f64, f64) {
    let plain = IterativeOptions::new().with_table_byte_size(32 << 20);
    let learning = plain.with_countermoves().with_countermove_history();
    let settings = [plain, learning, learning.with_mtdf().with_double_step_increment()];
    let run = |options, has_evaluation| {
        let mut search = IterativeSearch::new(Rival { has_evaluation }, options);
        search.set_max_depth(depth);
        search.choose_move(&(game, State::default()));
        match search.root_value() {
            value if value.abs() == BEST_EVAL => f64::from(value > 0),
            value => 0.5 + f64::from(value) / UNITS,
        }
    };
    fastest(
        evaluations.iter().flat_map(|&evaluates| settings.map(|options| timed(|| run(options, evaluates)))),
    )
}

fn fastest(runs: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    runs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn row(work: &str, ours: impl Fn() -> f64, theirs: (f64, f64)) {
    let ours = fastest((0..RUNS).map(|_| timed(&ours)));
    assert!((ours.1 - theirs.1).abs() < 1e-4, "{work}: {} and {}", ours.1, theirs.1);
    println!(
        "| {work} | {:.3} s | `minimax`, {:.3} s | {:.1}× as fast |",
        ours.0,
        theirs.0,
        theirs.0 / ours.0
    );
}

fn prove(columns: u8, rows: u8, max_states: usize) -> f64 {
    let solver = Solver::new(ConnectFour::new(columns, rows)).evaluation(evaluate).max_states(max_states);
    solver.search().unwrap().shares()[0]
}

fn main() {
    println!("| Work | Tabletop | Baseline | Ratio |\n|---|---|---|---|");
    let game = ConnectFour::new(7, 6);
    for depth in [12, 15, 16, 17] {
        let ours = || {
            Minimax::depth(depth.into())
                .evaluation(evaluate)
                .analyse(&game, &State::default())
                .unwrap()
                .payoff
                .unwrap()
        };
        row(&format!("Connect Four's first move, {depth} deep"), ours, rival(game, depth, &[true]));
    }
    for (columns, rows) in [(6, 4), (5, 5)] {
        let theirs = rival(ConnectFour::new(columns, rows), columns * rows, &[true, false]);
        row(&format!("a proof of {columns} × {rows}"), || prove(columns, rows, 1 << 20), theirs);
    }
    for (columns, rows) in [(7, 4), (6, 5)] {
        let (seconds, share) = timed(|| prove(columns, rows, tabletop::analysis::MAX_STATES));
        assert_eq!(share, 0.5);
        println!("{columns} × {rows} is a draw, in {seconds:.1} s.");
    }
}
