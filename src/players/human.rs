use std::io;

use super::{Console, Roster};
use crate::analysis::SolveError;
use crate::playable::numbers_name_actions;
use crate::{Fault, Game, Playable, Player, PlayerError, Turn, text};

/// A person at a [`Console`], who sees the position and the choices, and can ask for `help` or a `hint`.
#[derive(Clone, Debug)]
pub struct Human<G: Game> {
    console: Console,
    roster: Roster<G>,
    names: Vec<String>,
    shares_screen: bool,
}

impl<G: Playable> Human<G> {
    /// A person at a table of these `names`, in seat order. Hints come from the roster's solver.
    pub fn new(console: Console, roster: &Roster<G>, names: &[String]) -> Self {
        Self { console, roster: roster.clone(), names: names.to_vec(), shares_screen: false }
    }

    /// Waits for the keyboard to change hands before each move, and wipes the screen after it.
    #[must_use]
    pub fn sharing_screen(self) -> Self {
        Self { shares_screen: true, ..self }
    }

    fn converse(&self, turn: &Turn<'_, G>) -> io::Result<Result<G::Action, PlayerError>> {
        let (console, name) = (&self.console, &self.names[turn.seat]);
        if self.shares_screen {
            console.ask(&format!("\nPress Enter when only {name} can see the screen. "))?;
        }
        console.say(&format!("\n{}\n", turn.game.prompt(turn.view, turn.legal, &self.names)))?;
        let texts: Vec<_> = turn.legal.iter().map(|action| text::fold(&action.to_string())).collect();
        loop {
            let answer = console.ask(&format!("{name}> "))?;
            if answer.is_none() || !console.is_interactive() {
                console.say("\n")?;
            }
            let Some(answer) = answer.as_deref().map(text::fold) else {
                return Ok(Err(PlayerError::new(Fault::Disconnect, "the input ended before the game did")));
            };
            let reply = match (answer.as_str(), understand(&answer, &texts)) {
                ("quit" | "exit", _) if !texts.contains(&answer) => {
                    return Ok(Err(PlayerError::new(Fault::Quit, "quit")));
                }
                (_, Some(index)) => {
                    console.say(if self.shares_screen { "\x1b[H\x1b[2J\x1b[3J" } else { "" })?;
                    return Ok(Ok(turn.legal[index].clone()));
                }
                ("q", _) => return Ok(Err(PlayerError::new(Fault::Quit, "quit"))),
                ("help" | "?", _) => {
                    format!("{}\n{}", self.roster.setup().entry.about, how_to_answer(&texts))
                }
                ("hint", _) => self.hint(turn),
                ("", _) => how_to_answer(&texts),
                _ => format!(
                    "`{}` is not one of the choices. {}",
                    text::excerpt(&answer),
                    how_to_answer(&texts)
                ),
            };
            console.say(&format!("{}\n", reply.trim_start()))?;
        }
    }

    fn hint(&self, turn: &Turn<'_, G>) -> String {
        match self.roster.hint(turn.view) {
            Ok(shares) => {
                let shares = shares.iter().map(|(action, share)| format!("{action} {:.2}%", 100.0 * share));
                format!("Your share of the wins under best play: {}.", text::joined(shares, ", "))
            }
            Err(SolveError::Hidden) => "Only a game that can be solved has hints.".to_owned(),
            Err(error) => format!("There is no hint: {error}."),
        }
    }
}

/// The choice that an answer names: by its text, its number, or a start that only it has.
fn understand(answer: &str, texts: &[String]) -> Option<usize> {
    if let Some(index) = texts.iter().position(|text| text == answer) {
        return Some(index);
    }
    if let Ok(number) = text::count(answer.trim_end_matches([')', '.'])) {
        let is_listed = (1..=texts.len() as u64).contains(&number) && !numbers_name_actions(texts);
        return is_listed.then(|| number as usize - 1);
    }
    let mut starting = (0..texts.len()).filter(|&index| texts[index].starts_with(answer));
    starting.next().filter(|_| starting.next().is_none())
}

fn how_to_answer(texts: &[String]) -> String {
    let choices = match texts {
        [only] => format!("Press Enter for `{only}`"),
        _ if numbers_name_actions(texts) => format!("Type one of {}", texts.join(", ")),
        _ if texts.len() <= 4 => format!("Type {}, or a number from 1 to {}", texts.join(", "), texts.len()),
        _ => format!("Type a number from 1 to {}", texts.len()),
    };
    format!("{choices}; or help, hint or quit.")
}

impl<G: Playable> Player<G> for Human<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        self.converse(&turn)
            .unwrap_or_else(|error| Err(PlayerError::new(Fault::Disconnect, error.to_string())))
    }
}
