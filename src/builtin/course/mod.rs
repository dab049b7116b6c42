//! The XML that Tsuro players written for Northwestern's Software Construction course speak.

mod dialect;
mod element;
mod encoding;
mod turns;

pub use dialect::CourseXml;
pub use turns::{TurnError, play_turns};
