//! Pig as text.

use std::fmt;

use serde::Serialize;

use super::{Action, Pig, State};
use crate::games::scoreboard::{self, Row, Scoreboard};
use crate::{Game, Playable, Scene, SpecError, text};

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Roll => "roll",
            Self::Hold => "hold",
        })
    }
}

impl Pig {
    fn scoreboard(&self, state: &State) -> Scoreboard {
        let row = |seat| {
            let to_move = seat == state.mover() && !self.is_terminal(state);
            let at_stake = if to_move { state.turn_total() } else { 0 };
            let note = if to_move { format!("turn total {at_stake}") } else { String::new() };
            Row { score: state.score(seat), at_stake, note, to_move }
        };
        let rows = (0..self.seats()).map(row).collect();
        Scoreboard { goal: self.goal(), caption: format!("First to {}", self.goal()), rows }
    }
}

impl Playable for Pig {
    fn show(&self, state: &State, names: &[String]) -> String {
        self.scoreboard(state).text(names)
    }

    fn remark(&self, before: &State, after: &State, _: &[String]) -> Option<String> {
        let score = after.score(before.mover());
        Some(match (after.turn_total(), before.turn_total()) {
            _ if score > before.score(before.mover()) => format!("score {score}"),
            (0, 0) => "turn over".to_owned(),
            (0, lost) => format!("loses {lost}"),
            (total, _) => format!("turn total {total}"),
        })
    }

    fn why_over(&self, _: &State, end: &State, names: &[String]) -> Option<String> {
        Some(format!("{} was the first to reach {}.", names[end.mover()], self.goal()))
    }
}

impl Scene for Pig {
    const SCRIPT: &'static str = scoreboard::SCRIPT;

    fn in_the_open(&self, state: &State) -> impl Serialize {
        self.scoreboard(state)
    }
}

/// Reads `78,99,20`: every score from the mover's on, and then the turn's total.
pub(super) fn position(pig: &Pig, typed: &str) -> Result<State, SpecError> {
    let number = |part: &str| match text::count(part) {
        Ok(number) => u16::try_from(number).map_err(|_| format!("{number} is past the goal")),
        Err(error) => Err(error.to_string()),
    };
    let problem = match typed.split(',').map(number).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok([scores @ .., total]) if scores.len() == pig.seats() => return pig.position(scores, *total),
        Ok(numbers) => format!("it needs {} numbers, not {}", pig.seats() + 1, numbers.len()),
        Err(problem) => problem.clone(),
    };
    Err(SpecError::Invalid(format!(
        "a position is each score, the mover's first, and then the turn's total, as in 78,99,20; {problem}"
    )))
}
