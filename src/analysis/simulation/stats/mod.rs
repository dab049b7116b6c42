//! What many games show besides who wins: their length, the seats' advantage, ties, actions and the game's own figures.

mod actions;
mod collector;
mod hash;
mod lengths;
mod measure;

use crate::analysis::Share;
pub use actions::ActionCount;
pub(crate) use collector::Collector;
pub use lengths::Lengths;
pub use measure::Measure;

/// The statistics of a [simulation](crate::analysis::Simulation::stats).
///
/// ```
/// use tabletop::{analysis::Simulation, games::pig, players::Random};
///
/// let stats = Simulation::new(pig::Pig::default(), 1000).stats(&pig::entry(), 1, || vec![Random, Random])?;
/// assert!(stats.length.percentile(5) < stats.length.percentile(95));
/// assert_eq!((stats.ties.mean(), stats.measures[0].name()), (0.0, "winning margin"));
/// # Ok::<(), tabletop::analysis::SimulationError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Each player's results, as [`Simulation::run`](crate::analysis::Simulation::run) gives them.
    pub players: Vec<Share>,
    /// Each seat's results, whoever sat in it.
    pub seats: Vec<Share>,
    /// The number of actions in a game.
    pub length: Lengths,
    /// The part of the games in which several seats, or [teams](crate::Game::team), had the highest share, and that was not 0.
    pub ties: Share,
    /// Each action or [kind](crate::Entry::action_kinds) of action, the most chosen first.
    /// It is `None` if there were more than 1,000.
    pub actions: Option<Vec<ActionCount>>,
    /// The game's [measures](crate::Entry::measure), and then its [counters](crate::Entry::counter).
    pub measures: Vec<Measure>,
    /// Whether any seats play against each other. If none do, there are no ties, and no seat has an advantage.
    pub(crate) has_rivals: bool,
}
