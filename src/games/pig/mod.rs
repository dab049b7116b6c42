//! Pig: roll as often as you like, but a 1 loses the turn's points.

mod evaluation;
mod measures;
mod policy;
mod rules;
mod strategies;
mod text;

pub use evaluation::evaluate;
pub use rules::{Action, Pig, State};
pub use strategies::{chase, hold, keep_pace};

use crate::Entry;

/// Pig's registration.
pub fn entry() -> Entry<Pig> {
    let entry = Entry::new("pig", Pig::from_options)
        .about("Roll to add to the turn's total, or hold to bank it. A 1 loses that total and ends the turn. The first to the goal wins.")
        .solvable()
        .evaluation(evaluate)
        .measure("winning margin", measures::winning_margin)
        .scene()
        .icon(include_str!("icon.svg"))
        .strategy("hold", "holds once the turn's total reaches N", |options| {
            Ok(hold(options.number("N", 20, 1..=u16::MAX)?))
        })
        .strategy("chase", "holds at 20, but never once a rival is near the goal", |_| Ok(chase))
        .strategy("keep-pace", "dares more when behind, and races at the end", |_| Ok(keep_pace))
        .opponent("keep-pace")
        .positions(text::position)
        .policy_svg(policy::svg);
    #[cfg(feature = "files")]
    let entry = entry.policy_csv(policy::csv);
    entry
}
