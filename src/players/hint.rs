//! What a person can be told about the legal actions.

use std::fmt::Display;

use crate::{Outcome, Seat, text};

/// A figure for each legal action.
pub(crate) enum Hint<A> {
    /// The expected outcome after it under best play.
    Outcomes(Vec<(A, Outcome)>),
    /// Its chance in an equilibrium.
    Mix(Vec<(A, f64)>),
}

impl<A: Display> Hint<A> {
    /// The hint as a sentence, for the person in `seat`.
    pub(super) fn describe(&self, seat: Seat) -> String {
        match self {
            Self::Outcomes(outcomes) => describe_outcomes(outcomes, seat),
            Self::Mix(mix) => {
                // Leave out what would print as 0.0%.
                let played = mix.iter().filter(|(_, chance)| *chance >= 0.0005);
                let chances = played.map(|(action, chance)| format!("{action} {:.1}%", 100.0 * chance));
                format!(
                    "An equilibrium picks at random, with these chances: {}.",
                    text::joined(chances, ", ")
                )
            }
        }
    }
}

fn describe_outcomes(outcomes: &[(impl Display, Outcome)], seat: Seat) -> String {
    let for_scores = outcomes.iter().any(|(_, outcome)| outcome.plays_for_scores());
    let values =
        outcomes.iter().map(|(action, outcome)| match (100.0 * outcome.shares()[seat], outcome.scores()) {
            (_, Some(scores)) if for_scores => format!("{action} {:.3}", scores[seat]),
            (percent, Some(scores)) => format!("{action} {percent:.2}% (score {:.3})", scores[seat]),
            (percent, None) => format!("{action} {percent:.2}%"),
        });
    let what = if for_scores { "expected score" } else { "share of the wins" };
    format!("Your {what} under best play: {}.", text::joined(values, ", "))
}
