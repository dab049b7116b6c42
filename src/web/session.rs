//! One game in progress in the page: what each browser is shown of it, and the moves that it may send.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::error::HttpError;
use super::frame::Frame;
use super::hint;
use super::limits::{MAX_ROLLS, MAX_STEPS, check_room};
use super::log::Log;
use super::role::Role;
use crate::analysis::InformationSet;
use crate::erased::{AnyAction, AnyGame};
use crate::options::split_spec;
use crate::players::{Contender, Random, Solutions};
use crate::strategy::BoxedPlayer;
use crate::table::lifecycle;
use crate::{Record, Seat, Table};

const MAX_THINKING_TIME: Duration = Duration::from_secs(5);

pub(super) struct Session {
    table: Table<AnyGame>,
    pub(super) names: Vec<String>,
    /// It keeps the solution of any `optimal` player in the cache.
    _lineup: Vec<Contender<AnyGame>>,
    /// A person's seat has a stand-in, which is never asked to move.
    players: Vec<BoxedPlayer<AnyGame>>,
    people: Vec<Seat>,
    /// By seat, what each person has been given, for hints.
    known: Vec<InformationSet<AnyGame>>,
    has_hints: bool,
    logs: Vec<(Role, Log)>,
    solutions: Solutions,
}

impl Session {
    pub(super) fn new(
        game: &AnyGame,
        specs: &[String],
        is_by_invitation: bool,
        solutions: &Solutions,
        (seed, stream): (u64, u64),
    ) -> Result<Self, HttpError> {
        let lineup = game.tools().contenders(&Vec::from_iter(specs.iter().map(String::as_str)), solutions)?;
        if lineup.iter().any(|contender| split_spec(&contender.spec).0 == "optimal") {
            check_room(solutions)?;
        }
        let player = |contender: &Contender<_>| {
            if contender.is_human() { Ok(Box::new(Random) as _) } else { contender.player() }
        };
        let mut players = lineup.iter().map(player).collect::<Result<Vec<_>, _>>()?;
        lifecycle::begin(game, &mut players).map_err(HttpError::failed)?;
        let people: Vec<_> = (0..lineup.len()).filter(|&seat| lineup[seat].is_human()).collect();
        let log = |role: Role| (role, Log::new(&role.seats(&people), lineup.len()));
        let mut session = Self {
            table: Table::on_stream(game.clone(), seed, stream).draws(game.draws()),
            names: lineup.iter().map(|contender| contender.name.clone()).collect(),
            logs: Role::all(is_by_invitation, &people).into_iter().map(log).collect(),
            known: vec![InformationSet::default(); lineup.len()],
            has_hints: game.meta().is_searchable
                || game.tools().players(solutions).iter().any(|player| player.spec == "optimal"),
            _lineup: lineup,
            players,
            people,
            solutions: solutions.clone(),
        };
        session.observe().map(|()| session)
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        self.logs.iter().map(|(role, _)| *role)
    }

    /// Takes in the latest event.
    fn observe(&mut self) -> Result<(), HttpError> {
        self.logs.iter_mut().for_each(|(_, log)| log.follow(&self.table, &self.names));
        if let Some(mover) = self.table.mover().filter(|mover| self.people.contains(mover)) {
            let view = self.table.view(mover);
            self.known[mover].observe(&self.table.turn(mover, &view));
        }
        if self.is_over() {
            self.table.end(&mut self.players).map_err(HttpError::failed)?;
        }
        Ok(())
    }

    /// The mover, if `role` plays that seat.
    fn mover_for(&self, role: Role) -> Option<Seat> {
        self.table.mover().filter(|mover| role.seats(&self.people).contains(mover))
    }

    pub(super) fn is_machine_to_move(&self) -> bool {
        self.table.mover().is_some_and(|mover| !self.people.contains(&mover))
    }

    /// What the page shows. With `uncover`, people who share a screen are shown the mover's hand.
    pub(super) fn show(&self, role: Role, uncover: bool) -> Result<Value, HttpError> {
        let (_, log) = self.logs.iter().find(|(other, _)| *other == role).expect("every role has a log");
        let (own_seats, mover) = (role.seats(&self.people), self.mover_for(role));
        let seat = mover.or(own_seats.first().copied()).unwrap_or(0);
        let may_look = own_seats.len() == 1 || self.is_over() || (uncover && mover.is_some());
        let mut frame = Frame::of(&self.table, &self.names, &log.narration, seat, may_look)?;
        if mover.is_some() && frame.seat == mover {
            let offer = |action: &AnyAction| json!({ "text": action.to_string(), "action": action });
            frame.actions = self.table.legal_actions().iter().map(offer).collect();
        }
        let moves = log.moves(|other| self.is_over() || (may_look && other == seat));
        Ok(json!({
            "frame": frame,
            "people": self.people,
            "own_seats": own_seats,
            "log": moves.iter().map(|told| &told.line).collect::<Vec<_>>(),
            "moves": moves,
            "hints": self.has_hints,
            "rules": self.table.game().meta().about,
        }))
    }

    /// Takes a person's action or, with none, has a machine move. `step` is the one that the page saw.
    pub(super) fn make_move(
        &mut self,
        role: Role,
        step: usize,
        action: Option<&Value>,
    ) -> Result<(), HttpError> {
        if matches!(role, Role::Host | Role::Onlooker) {
            return Err(HttpError::forbidden("this link is for watching; a move needs the link of a seat"));
        }
        let mover = self.table.mover().ok_or_else(|| HttpError::conflict("the game is over"))?;
        if step != self.table.steps() {
            return Err(HttpError::conflict("the game has moved on since then"));
        }
        match action {
            None if role == Role::Screen && self.is_machine_to_move() => self.move_machine(),
            Some(action) if self.mover_for(role).is_some() => self.step(|table, _| {
                let action = table.game().read_action(&action.to_string()).ok();
                let taken = action.and_then(|action| table.act(action).ok());
                taken.ok_or_else(|| HttpError::invalid("that action is not legal here"))
            }),
            _ => {
                let refuse = if role == Role::Screen { HttpError::conflict } else { HttpError::forbidden };
                Err(refuse(format!("the move belongs to {}", self.names[mover])))
            }
        }
    }

    pub(super) fn move_machine(&mut self) -> Result<(), HttpError> {
        self.step(|table, machine| {
            table.deadline = Some(Instant::now() + MAX_THINKING_TIME);
            let machine = machine.ok_or_else(|| HttpError::failed("the mover is not one of the seats"))?;
            table.ask(machine).map_err(HttpError::failed)
        })
    }

    /// Has `act` take one action, within the page's limits. It is given the mover's machine, if there is one.
    fn step(
        &mut self,
        act: impl FnOnce(&mut Table<AnyGame>, Option<&mut BoxedPlayer<AnyGame>>) -> Result<(), HttpError>,
    ) -> Result<(), HttpError> {
        if self.table.steps() == MAX_STEPS || self.table.history.roll_count() > MAX_ROLLS {
            let limit = format!("a game in the page has at most {MAX_STEPS} actions and {MAX_ROLLS} rolls");
            return Err(HttpError::too_large(limit));
        }
        let machine = self.table.mover().and_then(|mover| self.players.get_mut(mover));
        act(&mut self.table, machine)?;
        self.observe()
    }

    /// A function that works out the hint for the current position.
    pub(super) fn hint(&self, role: Role) -> Result<impl FnOnce() -> Value + use<>, HttpError> {
        let mover = self.mover_for(role).ok_or_else(|| match role {
            Role::Screen => HttpError::conflict("no person is to move"),
            _ => HttpError::forbidden("a hint is only for the person who is to move"),
        })?;
        let (hinter, known) = (self.table.game().tools().hinter(&self.solutions), self.known[mover].clone());
        check_room(&self.solutions).map(|()| move || hint::to_json(hinter(&known), mover))
    }

    pub(super) fn record(&self) -> Result<Record, HttpError> {
        if !self.is_over() {
            let reason = "a record shows every hand, so it waits for the end of the game";
            return Err(HttpError::conflict(reason));
        }
        self.table.record(&self.names).map_err(HttpError::failed)
    }

    pub(super) fn is_over(&self) -> bool {
        self.table.mover().is_none()
    }
}
