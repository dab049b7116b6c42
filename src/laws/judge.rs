//! The laws themselves.

use std::fmt::Debug;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::case::{Case, Digits, Move};
use super::{Report, Step, Suite};
use crate::dice::{Logged, Roll, Seeded};
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::history::History;
use crate::{Game, Record, Seat, SpecError, Status, panics, text};

/// A broken law.
#[derive(Clone, Debug)]
pub(super) struct Breach {
    pub(super) law: &'static str,
    pub(super) detail: String,
}

fn require(holds: bool, law: &'static str, detail: impl FnOnce() -> String) -> Result<(), Breach> {
    if holds { Ok(()) } else { Err(Breach { law, detail: detail() }) }
}

/// Runs some of the game's code, in which a panic breaks a law of its own.
pub(super) fn guard<T>(work: impl FnOnce() -> Result<T, Breach>) -> Result<T, Breach> {
    panics::catch(work).unwrap_or_else(|detail| Err(Breach { law: "panic", detail }))
}

/// A position that has been found lawful.
#[derive(Clone)]
pub(super) struct Position {
    pub(super) state: AnyState,
    pub(super) mover: Seat,
    /// Empty exactly when the game is over.
    pub(super) legal: Vec<AnyAction>,
}

/// How far a case got.
pub(super) struct Trial {
    pub(super) game: AnyGame,
    pub(super) history: History<AnyAction>,
    /// The last position that the rules produced, lawful or not.
    pub(super) state: Option<AnyState>,
    /// Whether that position comes after all of `history`. It does not if the last rule panicked.
    pub(super) caught_up: bool,
}

pub(super) struct Judge<'a> {
    laws: &'a Suite,
    /// For each `sometimes`, whether it has been seen.
    pub(super) reached: Vec<bool>,
    pub(super) report: Report,
    /// The latest reason why the game refused some options.
    pub(super) refusal: Option<SpecError>,
    pub(super) trial: Option<Trial>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(laws: &'a Suite) -> Self {
        Self {
            laws,
            reached: vec![false; laws.sometimes.len()],
            report: Report::default(),
            refusal: None,
            trial: None,
        }
    }

    /// Plays a case under the laws, and leaves its course in `self.trial`.
    pub(super) fn try_case(&mut self, case: &Case) -> Result<(), Breach> {
        self.trial = None;
        let game = match guard(|| Ok(self.laws.build(&case.options)))? {
            Ok(game) => game,
            Err(refusal) => {
                self.refusal = Some(refusal);
                return Ok(());
            }
        };
        let mut trial = Trial { game, history: History::new(), state: None, caught_up: false };
        let verdict = guard(|| {
            let mut position = self.begin(&mut trial, &mut Digits::new(case.opening))?;
            for &next in &case.moves {
                if position.legal.is_empty() {
                    break;
                }
                position = self.step(&mut trial, &position, next, &mut Digits::new(next.dice))?;
            }
            self.report.games += 1;
            self.report.finished += u64::from(position.legal.is_empty());
            self.report.steps += trial.history.len() as u64;
            replays(&trial, &position.state)
        });
        self.trial = Some(trial);
        verdict
    }

    pub(super) fn begin(&mut self, trial: &mut Trial, dice: &mut Digits) -> Result<Position, Breach> {
        let (game, mut twin_dice) = (&trial.game, dice.twin());
        (trial.state, trial.caught_up) = (None, false);
        let state = trial.history.begin(game, dice);
        (trial.state, trial.caught_up) = (Some(state.clone()), true);

        let log = &mut Vec::new();
        let twin = game.initial_state(&mut Logged { dice: &mut twin_dice, log });
        same_again(&state, trial.history.rolls(0), &twin, log)?;
        self.position(game, state, 0)
    }

    pub(super) fn step(
        &mut self,
        trial: &mut Trial,
        from: &Position,
        next: Move,
        dice: &mut Digits,
    ) -> Result<Position, Breach> {
        let (game, mut twin_dice) = (&trial.game, dice.twin());
        let (before, seat) = (&from.state, from.mover);
        let action = &from.legal[usize::from(next.choice) % from.legal.len()];
        let mut after = before.clone();
        trial.caught_up = false;
        trial.history.apply(game, &mut after, seat, action.clone(), dice);
        (trial.state, trial.caught_up) = (Some(after.clone()), true);

        let rolls = trial.history.rolls(trial.history.len());
        let (mut twin, log) = (before.clone(), &mut Vec::new());
        game.apply(&mut twin, action.clone(), &mut Logged { dice: &mut twin_dice, log });
        same_again(&after, rolls, &twin, log)?;

        if let Some(was) = game.steps_left(before) {
            let is = game.steps_left(&after);
            require(is.is_some_and(|is| is < was), "bound", || {
                format!(
                    "the bound on the steps left went from {was} to {}",
                    is.map_or("none".into(), |is| is.to_string())
                )
            })?;
        }
        let rolls: Vec<_> = rolls.iter().map(|roll| roll.value).collect();
        let position = self.position(game, after, next.dice)?;
        let step = Step { before, seat, action, rolls: &rolls, after: &position.state };
        for (name, holds) in &self.laws.each_step {
            invariant(name, "the last step", || holds(game, &step))?;
        }
        Ok(position)
    }

    fn position(&mut self, game: &AnyGame, state: AnyState, luck: u32) -> Result<Position, Breach> {
        let (seats, status, legal) = (game.seats(), game.status(&state), legal_actions(game, &state));
        require(
            status == game.status(&state) || !matches!(status, Status::ToMove(_)),
            "determinism",
            || "the status changed between two calls".into(),
        )?;
        require(legal == legal_actions(game, &state), "determinism", || {
            "the legal actions changed between two calls".into()
        })?;
        require(game.is_terminal(&state) == matches!(status, Status::Over(_)), "finished", || {
            "is_terminal disagrees with status".into()
        })?;
        let mover = match status {
            Status::ToMove(mover) => {
                require(mover < seats, "seat", || {
                    format!("status gives the move to seat {mover}, but the seats are 0..{seats}")
                })?;
                require(!legal.is_empty(), "moves", || {
                    "the game is running, but there is no legal action".into()
                })?;
                mover
            }
            Status::Over(outcome) => {
                require(legal.is_empty(), "finished", || {
                    format!("the game is over, but {legal:?} is still legal")
                })?;
                require(outcome.suits(seats), "outcome", || {
                    format!("{:?} is not a share from 0 to 1 for each of {seats} seats", outcome.shares())
                })?;
                0
            }
        };
        actions_are_sound(game, &legal)?;

        let names: Vec<_> = (1..=seats).map(|seat| format!("seat {seat}")).collect();
        let onlooker = game.view(&state, luck as usize % seats.max(1));
        survives_json(&onlooker, |json| game.read_view(json))?;
        game.show(&onlooker, &names);
        if !legal.is_empty()
            && let view = game.view(&state, mover)
            && let Some(guess) = game.imagine(&view, &mut Seeded::new(luck.into()))
        {
            let problem = match () {
                () if game.status(&guess) != Status::ToMove(mover) => "another seat to move",
                () if game.view(&guess, mover) != view => "another view",
                () if legal_actions(game, &guess) != legal => "other legal actions",
                () => "",
            };
            require(problem.is_empty(), "imagine", || format!("the imagined state {guess:?} has {problem}"))?;
        }

        for (name, holds) in &self.laws.always {
            invariant(name, "the last position", || holds(game, &state))?;
        }
        for ((_, holds), reached) in self.laws.sometimes.iter().zip(&mut self.reached) {
            *reached = *reached || holds(game, &state);
        }
        Ok(Position { state, mover, legal })
    }
}

/// A user's closure may also say no by a failed assertion, whose message is worth more than `false`.
fn invariant(name: &'static str, subject: &str, holds: impl FnOnce() -> bool) -> Result<(), Breach> {
    let holds = panics::catch(holds).map_err(|detail| Breach { law: name, detail })?;
    require(holds, name, || format!("it does not hold of {subject}"))
}

fn legal_actions(game: &AnyGame, state: &AnyState) -> Vec<AnyAction> {
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    legal
}

fn same_again<S: Eq + Debug>(state: &S, rolls: &[Roll], twin: &S, twin_rolls: &[Roll]) -> Result<(), Breach> {
    require(state == twin, "determinism", || format!("done again with the same dice, it gave {twin:?}"))?;
    require(rolls == twin_rolls, "determinism", || "done again, it asked for other dice".into())
}

fn actions_are_sound(game: &AnyGame, legal: &[AnyAction]) -> Result<(), Breach> {
    let mut texts = FxHashSet::default();
    for (index, action) in legal.iter().enumerate() {
        let written = action.to_string();
        if !texts.insert(text::fold(&written)) {
            require(!legal[..index].contains(action), "distinct", || format!("{action:?} is listed twice"))?;
            require(false, "text", || {
                format!("{action:?} is written `{written}`, just as another legal action is")
            })?;
        }
        let can_be_typed = !text::trim(&written).is_empty() && text::plain(&written) == written;
        require(can_be_typed, "text", || {
            format!("{action:?} is written {written:?}, which nobody can type")
        })?;
        survives_json(action, |json| game.read_action(json))?;
    }
    Ok(())
}

fn survives_json<T: Eq + Debug + Serialize>(
    value: &T,
    read: impl Fn(&str) -> serde_json::Result<T>,
) -> Result<(), Breach> {
    let back = serde_json::to_string(value).and_then(|json| read(&json));
    require(back.as_ref().is_ok_and(|back| back == value), "json", || {
        format!("{value:?} came back from JSON as {back:?}")
    })
}

fn replays(trial: &Trial, end: &AnyState) -> Result<(), Breach> {
    let replay = || -> Result<_, Box<dyn std::error::Error>> {
        let written = trial.record().ok_or("no record could be written")?.to_json();
        Ok(trial.game.entry().replay(&Record::from_json(&written)?, &mut |_| {})?)
    };
    let table = replay().map_err(|error| Breach { law: "replay", detail: error.to_string() })?;
    require(table.state() == end, "replay", || format!("its record replays to {:?}", table.state()))
}

impl Trial {
    /// The game so far, as a record that opens: without a last step whose rule panicked.
    pub(super) fn record(&self) -> Option<Record> {
        let (game, state) = (&self.game, self.state.as_ref()?);
        let outcome = match panics::catch(|| game.status(state)) {
            Ok(Status::Over(outcome)) if outcome.suits(game.seats()) => Some(outcome),
            _ => None,
        };
        let names = (1..=game.seats()).map(|seat| format!("seat {seat}")).collect();
        let mut record =
            Record::of_history(game.entry().meta(), game.settings(), &self.history, names, outcome).ok()?;
        record.body.steps.truncate(self.history.len() - usize::from(!self.caught_up).min(self.history.len()));
        Some(record)
    }
}
