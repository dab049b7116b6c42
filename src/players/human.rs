//! A person at a terminal.

use std::fmt::Display;
use std::io;
use std::sync::Arc;

use super::hint::{Hinter, hint};
use super::{Console, Roster};
use crate::analysis::InformationSet;
use crate::playable::numbers_name_actions;
use crate::{Fault, Game, Metadata, Playable, Player, PlayerError, Seat, Turn, text};

/// A person at a [`Console`], who sees the position and the choices, and can ask for `help` or a `hint`.
///
/// If several people type at one console in a game with secrets, each is asked to take the keyboard, and the screen is cleared after each move.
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
#[derive(Clone)]
pub struct Human<G: Game> {
    pub(crate) console: Console,
    pub(crate) names: Vec<String>,
    pub(crate) meta: Metadata,
    pub(crate) prompt: Prompt<G>,
    pub(crate) hint: Hinter<G>,
    pub(crate) known: InformationSet<G>,
}

type Prompt<G> = fn(&G, &<G as Game>::View, &[<G as Game>::Action], &[String]) -> String;

impl<G: Playable> Human<G> {
    /// A person at a table of these `names`, in seat order. Hints come from the roster's solutions.
    pub fn new(console: Console, roster: &Roster<G>, names: &[String]) -> Self {
        let (lease, meta) = (roster.solutions.lease(&roster.setup), roster.setup.entry.meta.clone());
        let hint = Arc::new(move |known: &_| hint(&lease, known));
        Self { console, names: names.into(), meta, prompt: G::prompt, hint, known: InformationSet::default() }
    }
}

impl<G: Game<Action: Display>> Player<G> for Human<G> {
    fn begin(&mut self, _: &G, seat: Seat) -> Result<(), PlayerError> {
        self.console.seat(seat);
        Ok(())
    }

    fn recall(&mut self, turn: Turn<'_, G>) {
        self.known.observe(&turn);
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        self.known.observe(&turn);
        let prompt = (self.prompt)(turn.game, turn.view, turn.legal, &self.names);
        let texts: Vec<_> = turn.legal.iter().map(|action| text::fold(&action.to_string())).collect();
        let answer = self.ask(turn.seat, &prompt, &texts);
        let answer = answer.map_err(|error| PlayerError::new(Fault::Disconnect, error.to_string()));
        Ok(turn.legal[answer??].clone())
    }
}

impl<G: Game<Action: Display>> Human<G> {
    /// Asks until the person names one of `texts`, and returns its index.
    fn ask(&self, seat: Seat, prompt: &str, texts: &[String]) -> io::Result<Result<usize, PlayerError>> {
        let (name, shares_screen) = (&self.names[seat], self.console.is_shared() && !self.meta.is_solvable);
        let (console, how) = (&self.console, how_to_answer(texts));
        if shares_screen {
            console.ask(&format!("\nPress Enter when only {name} can see the screen. "))?;
        }
        let kept: String = console.take_kept(seat).iter().map(|line| format!("{line}\n")).collect();
        console.say(&format!("\n{kept}{prompt}\n"))?;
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
                    console.say(if shares_screen { "\x1b[H\x1b[2J\x1b[3J" } else { "" })?;
                    return Ok(Ok(index));
                }
                ("q", _) => return Ok(Err(PlayerError::new(Fault::Quit, "quit"))),
                ("help" | "?", _) => format!("{}\n{how}", self.meta.about),
                ("hint", _) => (self.hint)(&self.known).describe(seat),
                ("", _) => how.clone(),
                _ => match Vec::from_iter(texts.iter().filter(|text| text.starts_with(&answer))) {
                    near if near.len() > 1 => {
                        format!("`{answer}` could be any of: {}.", text::joined(near, ", "))
                    }
                    _ => format!("`{}` is not one of the choices. {how}", text::excerpt(&answer)),
                },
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

debug_fields!(<G> Human<G>, names);
