//! Running a player under bubblewrap.

mod bwrap;
mod monitor;
mod mounts;
mod python;
mod settings;

pub(super) use bwrap::{Bubblewrap, Confinement, Watch};
pub use settings::Sandbox;
