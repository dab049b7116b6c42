//! What can be learnt of a game: by playing it many times, or by listing all of its positions.

mod all_rolls;
mod graph;
mod positions;
mod share;
mod simulation;
mod solver;
mod stall;
mod termination;
mod workers;

#[cfg(feature = "laws")]
pub(crate) use all_rolls::AllRolls;
pub use graph::{Limit, MAX_STATES};
pub use share::Share;
pub use simulation::{Simulation, SimulationError};
#[cfg(feature = "cli")]
pub(crate) use solver::{Policy, first_best};
pub use solver::{Solution, SolveError, Solver};
pub use termination::{Method, Termination, Verdict};
pub use workers::Workers;
