//! Twenty-one as text.

use std::fmt;

use serde::Serialize;

use super::{Action, Standing, State, TwentyOne};
use crate::dice::Script;
use crate::games::scoreboard::{self, Row, Scoreboard};
use crate::games::within;
use crate::{Game, Playable, Scene, Seat, SpecError, text};

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Roll => "roll",
            Self::Skip => "skip",
            Self::Done => "done",
        })
    }
}

impl TwentyOne {
    fn scoreboard(&self, state: &State) -> Scoreboard {
        let row = |seat| {
            let to_move = seat == state.mover() && !self.is_terminal(state);
            let note = match state.standing(seat) {
                Standing::In if to_move => format!("roll {} of {}", state.rolled + 1, self.rolls),
                Standing::In => String::new(),
                Standing::Done => "done".to_owned(),
                Standing::Out => "out".to_owned(),
            };
            Row { score: state.score(seat), at_stake: 0, note, to_move }
        };
        let round =
            self.rounds.map_or(String::new(), |rounds| format!(", round {} of {rounds}", state.round + 1));
        let rows = (0..self.seats()).map(row).collect();
        Scoreboard { goal: self.target, caption: format!("Nearest to {}{round}", self.target), rows }
    }
}

impl Playable for TwentyOne {
    fn show(&self, state: &State, names: &[String]) -> String {
        self.scoreboard(state).text(names)
    }

    fn remark(&self, before: &State, after: &State, _: &[String]) -> Option<String> {
        Some(format!("score {}", after.score(before.mover())))
    }

    fn why_over(&self, _: &State, end: &State, names: &[String]) -> Option<String> {
        let (bust, left): (Vec<_>, Vec<_>) =
            (0..self.seats()).partition(|&seat| end.standing(seat) == Standing::Out);
        let Some(best) = left.iter().map(|&seat| end.score(seat)).max() else {
            return Some("Everybody went bust.".into());
        };
        let limit = self.rounds.filter(|&rounds| end.round + 1 == rounds);
        let limit = limit.map(|rounds| format!("Round {rounds} was the last. "));
        let result = if left.len() == 1 && !bust.is_empty() {
            let bust: Vec<_> = bust.iter().map(|&seat| names[seat].as_str()).collect();
            format!("{} went bust.", bust.join(" and "))
        } else {
            format!("{best} is the highest score within {}.", self.target)
        };
        Some(limit.unwrap_or_default() + &result)
    }

    fn why_out(&self, state: &State, seat: Seat, _: &[String]) -> Option<String> {
        (state.standing(seat) == Standing::Out).then(|| format!("bust with {}", state.score(seat)))
    }
}

impl Scene for TwentyOne {
    const SCRIPT: &'static str = scoreboard::SCRIPT;

    fn in_the_open(&self, state: &State) -> impl Serialize {
        self.scoreboard(state)
    }
}

/// Reads `17,19done`: every score from the mover's on, at the start of a turn in the first round.
pub(super) fn position(game: &TwentyOne, typed: &str) -> Result<State, SpecError> {
    let invalid = |problem: String| {
        SpecError::Invalid(format!(
            "a position is each score, the mover's first, with `done` after a rival that has stopped, as in 17,19done; {problem}"
        ))
    };
    let typed = typed.to_lowercase();
    let parts: Vec<_> = typed.split(',').map(str::trim).collect();
    if parts.len() != game.seats() {
        return Err(invalid(format!("it needs {} scores, not {}", game.seats(), parts.len())));
    }
    let mut state = game.initial_state(&mut Script::new([]));
    for (seat, part) in parts.into_iter().enumerate() {
        let score = text::count(part.trim_end_matches("done")).map_err(|error| invalid(error.to_string()))?;
        state.scores[seat] = within("a score", score, 0..=u64::from(game.target + game.faces))? as u16;
        if state.scores[seat] > game.target {
            state.standings[seat] = Standing::Out;
        } else if part.ends_with("done") {
            state.standings[seat] = Standing::Done;
        }
    }
    match state.standing(0) {
        Standing::In => Ok(state),
        _ => Err(invalid("the mover must still be in".into())),
    }
}
