//! A game described in words, for the command line and the page.

use super::{AnyAction, AnyGame, AnyView};
use crate::text::score;
use crate::{Dice, Event, Foul, Outcome, Record, Seat, Table, text};

/// Follows a table, and says what each action did.
pub(crate) struct Narration {
    /// An action that is hidden from any of these seats is not narrated.
    audience: Vec<Seat>,
    before: Option<AnyView>,
}

impl Narration {
    pub(crate) fn new(audience: Vec<Seat>) -> Self {
        Self { audience, before: None }
    }

    /// The latest event in a line, with the game's remark on it.
    pub(crate) fn follow(&mut self, table: &Table<AnyGame, impl Dice>, names: &[String]) -> Option<String> {
        let event = table.last_event(&self.audience);
        let view = table.view(self.audience.first().copied().unwrap_or(0));
        let before = self.before.replace(view.clone());
        let mut line = describe_event(&event, names)?;
        if let Some(remark) = before.and_then(|before| table.game().remark(&before, &view, names)) {
            line += &format!(" ({remark})");
        }
        Some(line)
    }
}

/// An event in a line, as in `Ann: roll, rolled 4`. A set-up without open rolls gives none.
pub(crate) fn describe_event(event: &Event<AnyAction>, names: &[String]) -> Option<String> {
    let line = match (event.seat, &event.action) {
        (None, _) if event.rolls.is_empty() => return None,
        (None, _) => "The table is set".to_owned(),
        (Some(seat), Some(action)) => format!("{}: {action}", names[seat]),
        (Some(seat), None) => format!("{}: a secret move", names[seat]),
    };
    Some(if event.rolls.is_empty() {
        line
    } else {
        format!("{line}, rolled {}", text::joined(&event.rolls, " "))
    })
}

/// Describes an outcome in a sentence, and its scores in another.
pub(crate) fn describe_outcome(outcome: &Outcome, names: &[String]) -> String {
    match (names, outcome.scores()) {
        (_, None) => describe_shares(outcome, names),
        // Alone, a player has the highest score whatever it is.
        ([name], Some(&[only])) if outcome.plays_for_scores() => {
            format!("{name} scores {}.", score::short(only))
        }
        (_, Some(scores)) => {
            let scores =
                names.iter().zip(scores).map(|(name, &points)| format!("{name} {}", score::short(points)));
            format!("{} Scores: {}.", describe_shares(outcome, names), text::joined(scores, ", "))
        }
    }
}

fn describe_shares(outcome: &Outcome, names: &[String]) -> String {
    let seats = || names.iter().zip(outcome.shares());
    let winners: Vec<_> = seats().filter(|(_, share)| **share > 0.0).collect();
    let even = winners.iter().all(|(_, share)| (*share * winners.len() as f64 - 1.0).abs() < 1e-9);
    match winners[..] {
        [] => "Nobody wins.".to_owned(),
        [(name, _)] if even => format!("{name} wins."),
        _ if even => {
            format!("{} share the win.", text::joined(winners.iter().map(|winner| winner.0), " and "))
        }
        _ => format!(
            "Shares: {}.",
            text::joined(seats().map(|(name, share)| format!("{name} {share:.3}")), ", ")
        ),
    }
}

impl Record {
    /// The players' names, safe to show.
    pub(crate) fn names(&self) -> Vec<String> {
        self.players().iter().map(|name| text::shorten(name, 80)).collect()
    }

    /// A line for each foul that came after `steps` actions.
    pub(crate) fn describe_fouls(&self, steps: usize, names: &[String]) -> Vec<String> {
        let tell = |foul: &Foul| {
            let reason = text::shorten(&foul.reason, 1000);
            format!("Foul by {} ({}): {reason}. A random player takes the seat.", names[foul.seat], foul.kind)
        };
        self.fouls().iter().filter(|foul| foul.step == steps).map(tell).collect()
    }
}
