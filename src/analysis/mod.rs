//! What can be learnt of a game: by playing it many times, or by listing all of its positions.

mod graph;
mod odometer;
mod positions;
mod share;
mod simulation;
mod solution;
mod solver;
mod stall;
mod termination;
mod values;
mod workers;

pub use graph::{Limit, MAX_STATES};
pub use share::Share;
pub use simulation::{Simulation, SimulationError};
pub use solution::Solution;
#[cfg(feature = "cli")]
pub(crate) use solver::Policy;
pub use solver::{SolveError, Solver};
pub use termination::{Method, Termination, Verdict};
pub use workers::Workers;
