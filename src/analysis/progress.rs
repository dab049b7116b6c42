//! How far a long solve has come.

use std::fmt;
use std::sync::Arc;

/// How far a solver has come. It displays as a line for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// The game's positions are being listed.
    #[non_exhaustive]
    Listing {
        /// How many have been so far.
        states: usize,
    },
    /// The values of a large cycle are being iterated.
    #[non_exhaustive]
    Iterating {
        /// How many positions the cycle has.
        states: usize,
        /// The most by which the last sweep changed a value.
        change: f64,
        /// How far apart the upper and lower bounds on its values are. It is infinite until there are any.
        gap: f64,
    },
    /// A proof is being searched for.
    #[non_exhaustive]
    Searching {
        /// How many positions have been searched so far.
        states: u64,
    },
    /// An equilibrium is being approached.
    #[non_exhaustive]
    Converging {
        /// How many iterations have been run.
        iterations: u64,
        /// The exploitability after them.
        exploitability: f64,
    },
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Listing { states } => write!(f, "{states} states listed"),
            Self::Searching { states } => write!(f, "{states} states searched"),
            Self::Iterating { states, change, gap: f64::INFINITY } => {
                write!(f, "a cycle of {states} states, whose values still change by {change:.1e}")
            }
            Self::Iterating { states, gap, .. } => {
                write!(f, "a cycle of {states} states, with bounds {gap:.1e} apart")
            }
            Self::Converging { iterations, exploitability } => {
                write!(f, "exploitability {exploitability:.1e} after {iterations} iterations")
            }
        }
    }
}

pub(crate) type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;
