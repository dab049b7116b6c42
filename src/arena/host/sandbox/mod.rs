//! Running a player under bubblewrap.

mod bwrap;
mod monitor;
mod mounts;
mod own_folder;
mod python;
mod settings;

pub(super) use bwrap::{Bubblewrap, Confinement, Watch};
pub(super) use own_folder::Writes;
pub use settings::Sandbox;
