//! Looking ahead from one position, by alpha-beta or by Monte Carlo tree search.

pub(crate) mod alpha_beta;
mod counts;
mod deadline;
pub(crate) mod fingerprint;
pub(crate) mod mcts;
pub(crate) mod minimax;
