//! A game in progress at the page.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::error::Refusal;
use super::frame::Frame;
use super::game::Solutions;
use crate::narration::Commentary;
use crate::players::{Contender, Kind};
use crate::{Game, Playable, Player, Record, Seat, Setup, Table};

pub(super) const MOST_STEPS: usize = 10_000;
pub(super) const MOST_ROLLS: usize = 100_000;
const THINKING_TIME: Duration = Duration::from_secs(5);
/// How many of the latest lines a page is sent.
const LOG: usize = 200;

pub(super) trait AnySitting: Send {
    /// With `uncover`, a person who shares the screen is shown the mover's hand.
    fn look(&self, uncover: bool) -> Result<Value, Refusal>;
    /// Takes a person's action or, with none, has the machine move. `step` is the one that the page saw.
    fn advance(&mut self, step: usize, action: Option<&Value>) -> Result<(), Refusal>;
    fn hint(&self) -> Result<Value, Refusal>;
    fn record(&self) -> Result<Record, Refusal>;
    fn is_over(&self) -> bool;
}

pub(super) struct Sitting<G: Game> {
    setup: Setup<G>,
    table: Table<G>,
    names: Vec<String>,
    /// `None` for a person.
    machines: Vec<Option<Box<dyn Player<G> + Send>>>,
    people: Vec<Seat>,
    commentary: Commentary<G>,
    log: Vec<String>,
    solutions: Arc<Solutions<G>>,
}

impl<G: Playable> Sitting<G> {
    pub(super) fn new(
        setup: &Setup<G>,
        lineup: &[Contender<G>],
        solutions: Arc<Solutions<G>>,
        (seed, stream): (u64, u64),
    ) -> Result<Self, Refusal> {
        let mut machines = Vec::new();
        for (seat, contender) in lineup.iter().enumerate() {
            let mut machine =
                (!matches!(contender.kind, Kind::Human)).then(|| contender.player()).transpose()?;
            machine
                .iter_mut()
                .try_for_each(|machine| machine.begin(&setup.game, seat))
                .map_err(Refusal::failed)?;
            machines.push(machine);
        }
        let people: Vec<_> = (0..lineup.len()).filter(|&seat| machines[seat].is_none()).collect();
        let mut sitting = Self {
            setup: setup.clone(),
            table: Table::on_stream(setup.game.clone(), seed, stream),
            names: lineup.iter().map(|contender| contender.name.clone()).collect(),
            commentary: Commentary::new(if people.is_empty() {
                (0..lineup.len()).collect()
            } else {
                people.clone()
            }),
            log: Vec::new(),
            machines,
            people,
            solutions,
        };
        sitting.comment();
        Ok(sitting)
    }

    fn comment(&mut self) {
        self.log.extend(self.commentary.follow(&self.table, &self.names));
        self.log.drain(..self.log.len().saturating_sub(LOG));
    }

    fn person_to_move(&self) -> Option<Seat> {
        self.table.mover().filter(|mover| self.people.contains(mover))
    }
}

impl<G: Playable> AnySitting for Sitting<G> {
    fn look(&self, uncover: bool) -> Result<Value, Refusal> {
        let (entry, mover) = (&self.setup.entry, self.person_to_move());
        let seat = mover.or(self.people.first().copied()).unwrap_or(0);
        let may_look = self.people.len() == 1 || self.is_over() || (uncover && mover.is_some());
        let mut frame = Frame::of(entry, &self.table, &self.names, seat, may_look)?;
        if mover.is_some() && frame.seat == mover {
            let offer = |action: &G::Action| json!({ "text": action.to_string(), "action": action });
            frame.actions = self.table.legal_actions().iter().map(offer).collect();
        }
        Ok(
            json!({ "frame": frame, "people": self.people, "log": self.log, "hints": entry.as_state.is_some() }),
        )
    }

    fn advance(&mut self, step: usize, action: Option<&Value>) -> Result<(), Refusal> {
        let mover = self.table.mover().ok_or_else(|| Refusal::untimely("the game is over"))?;
        if step != self.table.steps() {
            return Err(Refusal::untimely("the game has moved on since then"));
        }
        if step == MOST_STEPS || self.table.history.roll_count() > MOST_ROLLS {
            return Err(Refusal::too_large(format!(
                "a game in the page has at most {MOST_STEPS} actions and {MOST_ROLLS} rolls"
            )));
        }
        match (&mut self.machines[mover], action) {
            (Some(machine), None) => {
                self.table.deadline = Some(Instant::now() + THINKING_TIME);
                self.table.ask(machine).map_err(Refusal::failed)?;
            }
            (None, Some(action)) => {
                let action = G::Action::deserialize(action).ok();
                action
                    .and_then(|action| self.table.act(action).ok())
                    .ok_or_else(|| Refusal::invalid("that action is not legal here"))?;
            }
            _ => return Err(Refusal::untimely(format!("the move belongs to {}", self.names[mover]))),
        }
        self.comment();
        Ok(())
    }

    fn hint(&self) -> Result<Value, Refusal> {
        let mover = self.person_to_move().ok_or_else(|| Refusal::untimely("no person is to move"))?;
        let hint = self.solutions.roster(&self.setup)?.hint(&self.table.view(mover));
        // That a game cannot be solved is an answer, and no fault of the request.
        Ok(match hint {
            Ok(shares) => json!({ "shares": shares.iter().map(|(_, share)| share).collect::<Vec<_>>() }),
            Err(error) => json!({ "shares": [], "why_not": error.to_string() }),
        })
    }

    fn record(&self) -> Result<Record, Refusal> {
        if !self.is_over() {
            return Err(Refusal::untimely("a record shows every hand, so it waits for the end of the game"));
        }
        Record::new(&self.setup, &self.table, &self.names).map_err(Refusal::failed)
    }

    fn is_over(&self) -> bool {
        self.table.mover().is_none()
    }
}
