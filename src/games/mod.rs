//! The games that come with Tabletop. They use only what any other crate could use.

pub mod circuit;
pub mod liars_dice;
pub mod pig;
mod scoreboard;
pub mod tsuro;
pub mod twenty_one;

pub use circuit::BoardCircuit;
pub use liars_dice::LiarsDice;
pub use pig::Pig;
pub use tsuro::Tsuro;
pub use twenty_one::TwentyOne;

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::SpecError;

/// Checks one argument of a game's constructor.
fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<T, SpecError> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (low, high) = range.into_inner();
    Err(SpecError::Invalid(format!("{key} must be from {low} to {high}, but it is {value}")))
}
