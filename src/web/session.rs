//! A game in progress at the page.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::error::HttpError;
use super::frame::Frame;
use super::game::Solutions;
use crate::narration::Narration;
use crate::players::{Contender, Kind};
use crate::{Game, Playable, Player, Record, Seat, Setup, Table};

pub(super) const MAX_STEPS: usize = 10_000;
pub(super) const MAX_ROLLS: usize = 100_000;
const THINKING_TIME: Duration = Duration::from_secs(5);
/// How many of the latest lines a page is sent.
const LOG: usize = 200;

pub(super) trait AnySitting: Send {
    /// With `uncover`, a person who shares the screen is shown the mover's hand.
    fn look(&self, uncover: bool) -> Result<Value, HttpError>;
    /// Takes a person's action or, with none, has the machine move. `step` is the one that the page saw.
    fn advance(&mut self, step: usize, action: Option<&Value>) -> Result<(), HttpError>;
    fn hint(&self) -> Result<Value, HttpError>;
    fn record(&self) -> Result<Record, HttpError>;
    fn is_over(&self) -> bool;
}

pub(super) struct Sitting<G: Game> {
    setup: Setup<G>,
    table: Table<G>,
    names: Vec<String>,
    /// `None` for a person.
    machines: Vec<Option<Box<dyn Player<G> + Send>>>,
    people: Vec<Seat>,
    narration: Narration<G>,
    log: Vec<String>,
    solutions: Arc<Solutions<G>>,
}

impl<G: Playable> Sitting<G> {
    pub(super) fn new(
        setup: &Setup<G>,
        lineup: &[Contender<G>],
        solutions: Arc<Solutions<G>>,
        (seed, stream): (u64, u64),
    ) -> Result<Self, HttpError> {
        let mut machines = Vec::new();
        for (seat, contender) in lineup.iter().enumerate() {
            let mut machine =
                (!matches!(contender.kind, Kind::Human)).then(|| contender.player()).transpose()?;
            machine
                .iter_mut()
                .try_for_each(|machine| machine.begin(&setup.game, seat))
                .map_err(HttpError::failed)?;
            machines.push(machine);
        }
        let people: Vec<_> = (0..lineup.len()).filter(|&seat| machines[seat].is_none()).collect();
        let mut sitting = Self {
            setup: setup.clone(),
            table: Table::on_stream(setup.game.clone(), seed, stream),
            names: lineup.iter().map(|contender| contender.name.clone()).collect(),
            narration: Narration::new(if people.is_empty() {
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
        self.log.extend(self.narration.follow(&self.table, &self.names));
        self.log.drain(..self.log.len().saturating_sub(LOG));
    }

    fn person_to_move(&self) -> Option<Seat> {
        self.table.mover().filter(|mover| self.people.contains(mover))
    }
}

impl<G: Playable> AnySitting for Sitting<G> {
    fn look(&self, uncover: bool) -> Result<Value, HttpError> {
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

    fn advance(&mut self, step: usize, action: Option<&Value>) -> Result<(), HttpError> {
        let mover = self.table.mover().ok_or_else(|| HttpError::conflict("the game is over"))?;
        if step != self.table.steps() {
            return Err(HttpError::conflict("the game has moved on since then"));
        }
        if step == MAX_STEPS || self.table.history.roll_count() > MAX_ROLLS {
            return Err(HttpError::too_large(format!(
                "a game in the page has at most {MAX_STEPS} actions and {MAX_ROLLS} rolls"
            )));
        }
        match (&mut self.machines[mover], action) {
            (Some(machine), None) => {
                self.table.deadline = Some(Instant::now() + THINKING_TIME);
                self.table.ask(machine).map_err(HttpError::failed)?;
            }
            (None, Some(action)) => {
                let action = G::Action::deserialize(action).ok();
                action
                    .and_then(|action| self.table.act(action).ok())
                    .ok_or_else(|| HttpError::invalid("that action is not legal here"))?;
            }
            _ => return Err(HttpError::conflict(format!("the move belongs to {}", self.names[mover]))),
        }
        self.comment();
        Ok(())
    }

    fn hint(&self) -> Result<Value, HttpError> {
        let mover = self.person_to_move().ok_or_else(|| HttpError::conflict("no person is to move"))?;
        let hint = self.solutions.roster(&self.setup)?.hint(&self.table.view(mover));
        // That a game cannot be solved is an answer, and no fault of the request.
        Ok(match hint {
            Ok(shares) => json!({ "shares": shares.iter().map(|(_, share)| share).collect::<Vec<_>>() }),
            Err(error) => json!({ "shares": [], "why_not": error.to_string() }),
        })
    }

    fn record(&self) -> Result<Record, HttpError> {
        if !self.is_over() {
            return Err(HttpError::conflict(
                "a record shows every hand, so it waits for the end of the game",
            ));
        }
        Record::new(&self.setup, &self.table, &self.names).map_err(HttpError::failed)
    }

    fn is_over(&self) -> bool {
        self.table.mover().is_none()
    }
}
