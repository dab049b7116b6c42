//! Results as tables and charts.

pub(crate) mod chart;
mod stats;
pub(crate) mod sweep;
