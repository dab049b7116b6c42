//! Playing many games, and the statistics of their results.

pub(crate) mod certainty;
pub(crate) mod comparison;
pub(crate) mod hooks;
pub(crate) mod interval;
pub(crate) mod rotation;
pub(crate) mod run;
pub(crate) mod runner;
pub(crate) mod scores;
pub(crate) mod share;
pub(crate) mod stats;
pub(crate) mod tally;
