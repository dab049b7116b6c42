//! A person at a terminal.

use std::fmt::Display;
use std::io;

use super::hint::Hint;
use super::{Console, Roster};
use crate::analysis::{InformationSet, SolveError};
use crate::playable::numbers_name_actions;
use crate::{Fault, Game, Playable, Player, PlayerError, Seat, Turn, text};

/// A person at a [`Console`], who sees the position and the choices, and can ask for `help` or a `hint`.
///
/// ```
/// use tabletop::players::{Console, Human, Roster};
/// use tabletop::{Table, games::pig};
///
/// let setup = pig::entry().setup("")?;
/// let console = Console::new("roll\n".as_bytes(), std::io::sink());
/// let mut ann = Human::new(console, &Roster::new(&setup), &["Ann".into(), "Bo".into()]);
/// let mut table = Table::new(*setup.game(), 1);
/// table.ask(&mut ann)?;
/// assert_eq!(table.steps(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Human<G: Game> {
    prompter: Prompter,
    roster: Roster<G>,
    known: InformationSet<G>,
}

impl<G: Playable> Human<G> {
    /// A person at a table of these `names`, in seat order. Hints come from the roster's solver.
    pub fn new(console: Console, roster: &Roster<G>, names: &[String]) -> Self {
        let rules = roster.setup().entry.meta.about;
        let prompter = Prompter { console, names: names.to_vec(), rules, shares_screen: false };
        Self { prompter, roster: roster.clone(), known: InformationSet::default() }
    }

    /// Waits for the keyboard to change hands before each move, and clears the screen after it.
    #[must_use]
    pub fn sharing_screen(mut self) -> Self {
        self.prompter.shares_screen = true;
        self
    }
}

impl<G: Playable> Player<G> for Human<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let prompt = turn.game.prompt(turn.view, turn.legal, &self.prompter.names);
        self.known.observe(&turn);
        self.prompter.pick(turn.seat, &prompt, turn.legal, || self.roster.hint(&self.known))
    }
}

/// Asks a person for an action, in any game.
#[derive(Clone, Debug)]
pub(crate) struct Prompter {
    pub(crate) console: Console,
    pub(crate) names: Vec<String>,
    /// What `help` shows.
    pub(crate) rules: &'static str,
    pub(crate) shares_screen: bool,
}

impl Prompter {
    pub(crate) fn pick<A: Clone + Display>(
        &self,
        seat: Seat,
        prompt: &str,
        legal: &[A],
        hint: impl Fn() -> Result<Hint<A>, SolveError>,
    ) -> Result<A, PlayerError> {
        let texts: Vec<_> = legal.iter().map(|action| text::fold(&action.to_string())).collect();
        let hint = || {
            hint().map_or_else(
                |error| format!("There is no hint, since the game cannot be solved: {error}."),
                |hint| hint.describe(seat),
            )
        };
        match self.ask(&self.names[seat], prompt, &texts, &hint) {
            Ok(answer) => answer.map(|index| legal[index].clone()),
            Err(error) => Err(PlayerError::new(Fault::Disconnect, error.to_string())),
        }
    }

    /// Asks until the person names one of `texts`, and returns its index.
    fn ask(
        &self,
        name: &str,
        prompt: &str,
        texts: &[String],
        hint: &dyn Fn() -> String,
    ) -> io::Result<Result<usize, PlayerError>> {
        let console = &self.console;
        if self.shares_screen {
            console.ask(&format!("\nPress Enter when only {name} can see the screen. "))?;
        }
        console.say(&format!("\n{prompt}\n"))?;
        loop {
            let answer = console.ask(&format!("{name}> "))?;
            if answer.is_none() || !console.is_interactive() {
                console.say("\n")?;
            }
            let Some(answer) = answer.as_deref().map(text::fold) else {
                return Ok(Err(PlayerError::new(Fault::Disconnect, "the input ended before the game did")));
            };
            let reply = match (answer.as_str(), parse_answer(&answer, texts)) {
                ("quit" | "exit", _) if !texts.contains(&answer) => {
                    return Ok(Err(PlayerError::new(Fault::Quit, "quit")));
                }
                (_, Some(index)) => {
                    console.say(if self.shares_screen { "\x1b[H\x1b[2J\x1b[3J" } else { "" })?;
                    return Ok(Ok(index));
                }
                ("q", _) => return Ok(Err(PlayerError::new(Fault::Quit, "quit"))),
                ("help" | "?", _) => format!("{}\n{}", self.rules, how_to_answer(texts)),
                ("hint", _) => hint(),
                ("", _) => how_to_answer(texts),
                _ => format!(
                    "`{}` is not one of the choices. {}",
                    text::excerpt(&answer),
                    how_to_answer(texts)
                ),
            };
            console.say(&format!("{}\n", reply.trim_start()))?;
        }
    }
}

/// The choice that an answer names: by its text, its number, or a prefix that no other choice has.
fn parse_answer(answer: &str, texts: &[String]) -> Option<usize> {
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
