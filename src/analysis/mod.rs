//! What can be learnt of a game: by playing it many times, or by listing all of its positions.

mod all_rolls;
mod alpha_beta;
pub(crate) mod certainty;
mod chart;
mod comparison;
mod fingerprint;
mod graph;
mod hidden;
mod interval;
mod limit;
mod perft;
mod positions;
mod rotation;
mod runner;
mod scores;
mod share;
mod simulation;
mod solver;
mod space;
mod stats;
mod successors;
mod sweep;
mod tally;
mod termination;
mod transitions;
mod traps;
mod workers;

pub(crate) use all_rolls::AllRolls;
pub use alpha_beta::Proof;
pub(crate) use alpha_beta::{Budget, MAX_DEPTH, Search};
pub use comparison::{Comparison, ComparisonError, ComparisonVerdict, Decision, Difference, FoulCount};
pub(crate) use fingerprint::Fingerprint;
#[cfg(feature = "cli")]
pub(crate) use hidden::{HiddenPolicy, TOLERANCE};
pub use hidden::{HiddenSolution, HiddenSolver, InformationSet};
#[cfg(feature = "arena")]
pub(crate) use interval::Z;
pub use limit::{Limit, MAX_STATES};
pub use perft::perft;
pub use share::Share;
pub use simulation::{Simulation, SimulationError};
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use solver::OnProgress;
pub use solver::{Progress, Solution, SolveError, Solver};
#[cfg(feature = "cli")]
pub(crate) use space::Policy;
pub use stats::{ActionCount, Lengths, Measure, Stats};
pub use successors::{initial_states, successors};
pub use sweep::Sweep;
pub use termination::{Method, Termination, Verdict};
pub use workers::Workers;
