//! What can be learnt of a game: by playing it many times, or by listing all of its positions.

pub(crate) mod crew;
mod fingerprint;
mod floats;
mod foresight;
mod information_set;
#[cfg(feature = "learning")]
pub(crate) mod learning;
pub(crate) mod listing;
pub(crate) mod progress;
pub(crate) mod reports;
pub(crate) mod search;
pub(crate) mod simulation;
pub(crate) mod solvers;
mod workers;

pub use information_set::InformationSet;
#[cfg(feature = "learning")]
pub use learning::{ModelError, Trainer};
pub use listing::limit::{Limit, MAX_STATES};
pub use listing::perft::perft;
pub use listing::successors::{initial_states, successors};
pub use progress::Progress;
pub use reports::sweep::Sweep;
pub use simulation::comparison::{
    Comparison, ComparisonError, ComparisonVerdict, Decision, Difference, FoulCount,
};
pub use simulation::run::{Simulation, SimulationError};
pub use simulation::share::Share;
pub use simulation::stats::{ActionCount, Lengths, Measure, Stats};
pub use solvers::answer::Answer;
pub use solvers::builder::SolverBuilder;
pub use solvers::hidden::{Hidden, HiddenError, HiddenSolution, HiddenSolver};
pub use solvers::open::{Open, Proof, ProofError, Prospect, Solution, SolveError, Solver};
pub use solvers::termination::{Method, Termination, Verdict};
pub use workers::Workers;
pub(crate) use {
    fingerprint::Fingerprint,
    listing::all_rolls::AllRolls,
    progress::OnProgress,
    search::alpha_beta::{Budget, MAX_DEPTH, Search},
    simulation::interval::Z,
    solvers::resources::Resources,
};
