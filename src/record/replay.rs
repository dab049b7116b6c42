//! Replaying a record, and checking it against the rules.

use serde::Deserialize;

use super::{Record, Step};
use crate::dice::{Roll, Script};
use crate::entry::Metadata;
use crate::teams::Teams;
use crate::{Draws, Entry, Game, Outcome, PlayError, Playable, SpecError, Table, text};

type ReadAction<'a, G> = &'a dyn Fn(&serde_json::Value) -> Option<<G as Game>::Action>;

/// Why a record does not replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The record is of another game, or of another version of the rules.
    #[error("the record is of {recorded}, but this is {ours}")]
    #[non_exhaustive]
    OtherRules {
        /// The record's game and version.
        recorded: String,
        /// The entry's.
        ours: String,
    },
    /// The record's options do not build the game.
    #[error("the record's options are wrong: {0}")]
    Options(#[from] SpecError),
    /// A step breaks the rules.
    #[error("step {step}{}: {problem}", .line.map_or(String::new(), |line| format!(", on line {line}")))]
    #[non_exhaustive]
    Step {
        /// The step's number, from 1. Step 0 is the set-up.
        step: usize,
        /// The step's line in the file.
        line: Option<usize>,
        /// What is wrong with it.
        problem: String,
    },
    /// The steps lead to another end than the one recorded.
    #[error("the record gives the outcome {recorded}, but its steps give {found}")]
    #[non_exhaustive]
    Outcome {
        /// What the record says.
        recorded: String,
        /// What the rules say.
        found: String,
    },
}

impl Record {
    /// Plays the record again under the rules, and returns the table as it was left.
    ///
    /// `observer` sees the table at the start and after each action.
    ///
    /// # Errors
    ///
    /// At the first point where the record and the rules disagree.
    pub fn replay<G: Playable>(
        &self,
        entry: &Entry<G>,
        mut observer: impl FnMut(&Table<G, Script>),
    ) -> Result<Table<G, Script>, ReplayError> {
        self.check_rules(&entry.meta)?;
        let game = entry.restore(&self.body.options, self.players().len())?.game;
        self.replay_in((game, &entry.meta), &|action| G::Action::deserialize(action).ok(), &mut observer)
    }

    /// Checks that the record is of this game, and of this version of its rules.
    pub(crate) fn check_rules(&self, meta: &Metadata) -> Result<(), ReplayError> {
        let body = &self.body;
        if body.game == meta.name && body.rules == meta.rules_version {
            return Ok(());
        }
        Err(ReplayError::OtherRules {
            recorded: format!("{}, rules version {}", text::excerpt(&body.game), body.rules),
            ours: format!("{}, rules version {}", meta.name, meta.rules_version),
        })
    }

    /// Replays the steps in a game that was built from the record's options.
    pub(crate) fn replay_in<G: Game>(
        &self,
        (game, meta): (G, &Metadata),
        read_action: ReadAction<'_, G>,
        observer: &mut dyn FnMut(&Table<G, Script>),
    ) -> Result<Table<G, Script>, ReplayError> {
        let body = &self.body;
        let draws = body.draw_after.into_iter().fold(Draws::default().with_rule_of(meta), Draws::after);
        let mut table =
            Table::with_dice(game, Script::of(&body.opening), 0).step_limit(usize::MAX).draws(draws);
        let in_set_up = |problem| ReplayError::Step { step: 0, line: None, problem };
        check_rolls(&table, &body.opening).map_err(in_set_up)?;
        // A game may have declared its teams since the record was made.
        if !body.teams.is_empty() && body.teams != Teams::of(table.game()) {
            return Err(in_set_up("the record's teams are not the game's".into()));
        }
        observer(&table);
        for (index, step) in body.steps.iter().enumerate() {
            let line = self.lines.get(index).copied();
            let in_step = |problem| ReplayError::Step { step: index + 1, line, problem };
            replay_step(&mut table, step, read_action).map_err(in_step)?;
            observer(&table);
        }

        // The law kit records no outcome for rules that give an invalid one.
        let found = table.outcome().filter(|outcome| outcome.suits(body.players.len()));
        // A game may have gained scores since the record was made.
        let agree = |(found, recorded): (&Outcome, &Outcome)| match recorded.scores() {
            Some(_) => found.is_close_to(recorded),
            None => Outcome::from_parts(found.shares(), None, false).is_close_to(recorded),
        };
        if !found.zip(self.outcome()).map_or(found == self.outcome(), agree) {
            let show = |outcome: Option<&Outcome>| outcome.map_or("none yet".into(), Outcome::describe);
            return Err(ReplayError::Outcome { recorded: show(self.outcome()), found: show(found) });
        }
        Ok(table)
    }

    /// Says that the record's text began on this line of a larger file.
    pub(crate) fn found_on_line(mut self, first: usize) -> Self {
        self.lines.iter_mut().for_each(|line| *line += first - 1);
        self
    }
}

fn replay_step<G: Game>(
    table: &mut Table<G, Script>,
    step: &Step,
    read_action: ReadAction<'_, G>,
) -> Result<(), String> {
    let mover = table.mover().ok_or_else(|| PlayError::Over.to_string())?;
    if step.seat != mover || mover >= table.game().seats() {
        return Err(format!("its seat is {}, but the move belongs to seat {mover}", step.seat));
    }
    let written = || text::excerpt(&step.action.to_string());
    let action =
        read_action(&step.action).ok_or_else(|| format!("{} is no action of this game", written()))?;
    table.dice = Script::of(&step.rolls);
    table.act(action).map_err(|_| format!("{} is not legal here", written()))?;
    check_rolls(table, &step.rolls)
}

fn check_rolls<G: Game>(table: &Table<G, Script>, recorded: &[Roll]) -> Result<(), String> {
    table.dice.finish().map_err(|error| error.to_string())?;
    let describe = |roll: &Roll| {
        format!("{} from {} to {}", if roll.open { "open" } else { "hidden" }, roll.range[0], roll.range[1])
    };
    let mut pairs = table.history.rolls(table.steps()).iter().zip(recorded);
    let Some((ours, theirs)) = pairs.find(|(ours, theirs)| ours != theirs) else { return Ok(()) };
    Err(format!("a roll is recorded as {}, but it is {}", describe(theirs), describe(ours)))
}
