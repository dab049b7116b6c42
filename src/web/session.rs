//! One game in progress in the page: what a browser is shown of it, and the moves that it sends.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::error::HttpError;
use super::frame::Frame;
use super::limits::{MAX_ROLLS, MAX_STEPS};
use super::solutions::{Solutions, limited};
use crate::analysis::InformationSet;
use crate::erased::{AnyAction, AnyGame, Narration};
use crate::player::PlayerKind;
use crate::players::{Contender, Hint};
use crate::{Outcome, Player, Record, Seat, Table};

const MAX_THINKING_TIME: Duration = Duration::from_secs(5);
/// How many of the latest lines of narration a page is sent.
const MAX_LOG_LINES: usize = 200;

pub(super) struct Session {
    table: Table<AnyGame>,
    names: Vec<String>,
    /// Each seat's built-in player, or `None` for a person.
    machines: Vec<Option<Box<dyn Player<AnyGame> + Send>>>,
    people: Vec<Seat>,
    /// By seat, what each person has been given, for hints.
    known: Vec<InformationSet<AnyGame>>,
    has_hints: bool,
    narration: Narration,
    log: Vec<String>,
    solutions: Arc<Solutions>,
}

impl Session {
    pub(super) fn new(
        game: &AnyGame,
        lineup: &[Contender<AnyGame>],
        solutions: Arc<Solutions>,
        (seed, stream): (u64, u64),
    ) -> Result<Self, HttpError> {
        let mut machines = Vec::new();
        for (seat, contender) in lineup.iter().enumerate() {
            let mut machine =
                (!matches!(contender.kind, PlayerKind::Human)).then(|| contender.player()).transpose()?;
            machine
                .iter_mut()
                .try_for_each(|machine| machine.begin(game, seat))
                .map_err(HttpError::failed)?;
            machines.push(machine);
        }
        let people: Vec<_> = (0..lineup.len()).filter(|&seat| machines[seat].is_none()).collect();
        let mut session = Self {
            table: Table::on_stream(game.clone(), seed, stream),
            names: lineup.iter().map(|contender| contender.name.clone()).collect(),
            narration: Narration::new(if people.is_empty() {
                (0..lineup.len()).collect()
            } else {
                people.clone()
            }),
            log: Vec::new(),
            known: vec![InformationSet::default(); lineup.len()],
            has_hints: game.entry().is_searchable() || limited(game).seems_solvable(),
            machines,
            people,
            solutions,
        };
        session.observe();
        Ok(session)
    }

    /// Takes in the latest event.
    fn observe(&mut self) {
        self.log.extend(self.narration.follow(&self.table, &self.names));
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
        if let Some(mover) = self.person_to_move() {
            let view = self.table.view(mover);
            self.known[mover].observe(&self.table.turn(mover, &view));
        }
    }

    fn person_to_move(&self) -> Option<Seat> {
        self.table.mover().filter(|mover| self.people.contains(mover))
    }

    /// What the page shows. With `uncover`, a person who shares the screen is shown the mover's hand.
    pub(super) fn show(&self, uncover: bool) -> Result<Value, HttpError> {
        let mover = self.person_to_move();
        let seat = mover.or(self.people.first().copied()).unwrap_or(0);
        let may_look = self.people.len() == 1 || self.is_over() || (uncover && mover.is_some());
        let mut frame = Frame::of(&self.table, &self.names, seat, may_look)?;
        if mover.is_some() && frame.seat == mover {
            let offer = |action: &AnyAction| json!({ "text": action.to_string(), "action": action });
            frame.actions = self.table.legal_actions().iter().map(offer).collect();
        }
        Ok(json!({ "frame": frame, "people": self.people, "log": self.log, "hints": self.has_hints }))
    }

    /// Takes a person's action or, with none, has a built-in player move. `step` is the one that the page saw.
    pub(super) fn make_move(&mut self, step: usize, action: Option<&Value>) -> Result<(), HttpError> {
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
                self.table.deadline = Some(Instant::now() + MAX_THINKING_TIME);
                self.table.ask(machine).map_err(HttpError::failed)?;
            }
            (None, Some(action)) => {
                let action = self.table.game().read_action(&action.to_string()).ok();
                action
                    .and_then(|action| self.table.act(action).ok())
                    .ok_or_else(|| HttpError::invalid("that action is not legal here"))?;
            }
            _ => return Err(HttpError::conflict(format!("the move belongs to {}", self.names[mover]))),
        }
        self.observe();
        Ok(())
    }

    pub(super) fn hint(&self) -> Result<Value, HttpError> {
        let mover = self.person_to_move().ok_or_else(|| HttpError::conflict("no person is to move"))?;
        let hint = self.solutions.share(self.table.game())?.hint(&self.known[mover]);
        // A game that cannot be solved is a normal answer, and not an HTTP error.
        Ok(match hint {
            Ok(Hint::Outcomes(outcomes)) => outcomes_json(&figures(outcomes), mover),
            Ok(Hint::Mix(mix)) => json!({ "shares": [], "chances": figures(mix) }),
            Ok(Hint::Search(report, unsolved)) => {
                let stats = figures(report).into_iter().map(
                    |stats| json!({ "visits": stats.visits, "mean": stats.mean, "proven": stats.is_proven }),
                );
                json!({ "shares": [], "why_not": unsolved.to_string(), "search": Vec::from_iter(stats) })
            }
            Err(error) => json!({ "shares": [], "why_not": error.to_string() }),
        })
    }

    pub(super) fn record(&self) -> Result<Record, HttpError> {
        if !self.is_over() {
            return Err(HttpError::conflict(
                "a record shows every hand, so it waits for the end of the game",
            ));
        }
        self.table.record(&self.names).map_err(HttpError::failed)
    }

    pub(super) fn is_over(&self) -> bool {
        self.table.mover().is_none()
    }
}

/// A hint's figures without their actions, since the page has those in the same order.
fn figures<T>(actions: Vec<(AnyAction, T)>) -> Vec<T> {
    actions.into_iter().map(|(_, figure)| figure).collect()
}

fn outcomes_json(outcomes: &[Outcome], mover: Seat) -> Value {
    let mut hint =
        json!({ "shares": Vec::from_iter(outcomes.iter().map(|outcome| outcome.shares()[mover])) });
    if let Some(first) = outcomes.first().filter(|first| first.scores().is_some()) {
        hint["scores"] =
            outcomes.iter().map(|outcome| outcome.scores().map(|scores| scores[mover])).collect();
        hint["plays_for_scores"] = first.plays_for_scores().into();
    }
    hint
}
