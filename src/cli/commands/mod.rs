//! A module for each command.

pub(super) mod check;
pub(super) mod compare;
pub(super) mod feedback;
pub(super) mod games;
pub(super) mod join;
pub(super) mod play;
pub(super) mod replay;
pub(super) mod simulate;
pub(super) mod solve;
pub(super) mod standings;
pub(super) mod tournament;
pub(super) mod train;
#[cfg(feature = "web")]
pub(super) mod web;
