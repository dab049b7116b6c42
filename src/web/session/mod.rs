//! One game in the page, and the moves that each browser may send.

mod show;
mod undo;

use std::time::{Duration, Instant};

use serde_json::Value;

use super::error::HttpError;
use super::hint;
use super::limits::{MAX_ROLLS, MAX_STEPS};
use super::log::Log;
use super::machines::{Machines, Resources};
use super::role::Role;
use super::settings::Settings;
use crate::analysis::InformationSet;
use crate::dice::{Seeded, fresh_seed};
use crate::erased::{AnyAction, AnyGame};
use crate::history::History;
use crate::players::Random;
use crate::record::Undo;
use crate::{Fault, Foul, PlayError, Record, Seat, Table, text};
use undo::Proposal;

const MAX_THINKING_TIME: Duration = Duration::from_secs(5);

pub(super) struct Session {
    table: Table<AnyGame>,
    pub(super) names: Vec<String>,
    pub(super) machines: Machines,
    people: Vec<Seat>,
    /// The seats that a random player has taken over, from a person who left or a program that failed.
    pub(super) left: Vec<Seat>,
    /// By seat, what each person has been given, for hints.
    known: Vec<InformationSet<AnyGame>>,
    has_hints: bool,
    logs: Vec<(Role, Log)>,
    fouls: Vec<Foul>,
    undos: Vec<Undo>,
    proposal: Option<Proposal>,
}

impl Session {
    /// A new game. It fails if one of its machines cannot be made.
    pub(super) fn begin(
        table: Table<AnyGame>,
        settings: &Settings,
        resources: &Resources,
    ) -> Result<Self, HttpError> {
        let mut session = Self::at(table, settings, resources)?;
        // A program is started for its first move, so that a failure to start is a foul like any other.
        for seat in 0..session.names.len() {
            if !session.people.contains(&seat) && !session.machines.is_program(seat) {
                session.machines.with(&mut session.table, seat, |_, _| Ok(()))?.map_err(HttpError::failed)?;
            }
        }
        session.observe().map(|()| session)
    }

    /// The game of a record, from which these seats have been `left`.
    pub(super) fn resume(
        earlier: &Table<AnyGame, impl crate::Dice>,
        record: &Record,
        left: Vec<Seat>,
        settings: &Settings,
        resources: &Resources,
    ) -> Result<Self, HttpError> {
        let (fouls, undos) = (record.body.fouls.clone(), record.body.undos.clone());
        let blank = Self::at(Table::new(earlier.game().clone(), 0), settings, resources)?;
        let mut session = Self { left, fouls, undos, ..blank };
        session.play_again(&earlier.history, earlier.steps()).map(|()| session)
    }

    fn at(table: Table<AnyGame>, settings: &Settings, resources: &Resources) -> Result<Self, HttpError> {
        let (game, machines) = (table.game().clone(), Machines::new(&settings.players, resources));
        let lineup = machines.lineup(&game)?;
        let people: Vec<_> = (0..lineup.len()).filter(|&seat| lineup[seat].is_human()).collect();
        let log = |role: Role| (role, Log::new(&role.seats(&people), lineup.len()));
        Ok(Self {
            table: table.draws(game.draws()),
            names: lineup.iter().map(|contender| contender.name.clone()).collect(),
            logs: Role::all(settings.invite, &people).into_iter().map(log).collect(),
            known: vec![InformationSet::default(); lineup.len()],
            has_hints: game.meta().is_searchable
                || game.tools().players(&resources.solutions).iter().any(|player| player.spec == "optimal"),
            machines,
            people,
            left: Vec::new(),
            fouls: Vec::new(),
            undos: Vec::new(),
            proposal: None,
        })
    }

    /// Begins again, and repeats the first `steps` actions of a game. The dice to come are new, since the old ones may have been seen.
    fn play_again(&mut self, earlier: &History<AnyAction>, steps: usize) -> Result<(), HttpError> {
        let (game, seed) = (self.game().clone(), fresh_seed().map_err(HttpError::failed)?);
        self.table = Table::set_up_as(game.clone(), earlier, Seeded::new(seed), seed).draws(game.draws());
        self.machines.forget();
        self.known.fill(InformationSet::default());
        for (role, log) in &mut self.logs {
            *log = Log::new(&role.seats(&self.people), self.names.len());
        }
        self.observe()?;
        earlier.steps().take(steps).try_for_each(|(seat, action, rolls)| {
            self.table.act_with(seat, action.clone(), rolls);
            self.observe()
        })
    }

    pub(super) fn game(&self) -> &AnyGame {
        self.table.game()
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = Role> {
        self.logs.iter().map(|(role, _)| *role)
    }

    /// It differs for each position that the game has been in.
    pub(super) fn moment(&self) -> [usize; 2] {
        [self.table.steps(), self.undos.len()]
    }

    /// Takes in the latest event.
    fn observe(&mut self) -> Result<(), HttpError> {
        self.proposal = None;
        self.logs.iter_mut().for_each(|(_, log)| log.follow(&self.table, &self.names));
        if let Some(mover) = self.table.mover().filter(|mover| self.people.contains(mover)) {
            let view = self.table.view(mover);
            self.known[mover].observe(&self.table.turn(mover, &view));
        }
        if self.is_over() {
            self.known.fill(InformationSet::default());
            self.machines.end(&mut self.table)?;
        }
        Ok(())
    }

    /// The seats that `role` still plays.
    fn seats_of(&self, role: Role) -> Vec<Seat> {
        role.seats(&self.people).into_iter().filter(|seat| !self.left.contains(seat)).collect()
    }

    /// The seats that people still play.
    pub(super) fn playing(&self) -> Vec<Seat> {
        self.seats_of(Role::Screen)
    }

    /// The mover, if `role` plays that seat.
    fn mover_for(&self, role: Role) -> Option<Seat> {
        self.table.mover().filter(|mover| self.seats_of(role).contains(mover))
    }

    pub(super) fn is_machine_to_move(&self) -> bool {
        self.table.mover().is_some_and(|mover| !self.playing().contains(&mover))
    }

    pub(super) fn has_moved(&self, seat: Seat) -> bool {
        self.table.history.steps().any(|(mover, ..)| mover == seat)
    }

    /// Whether a seat has been knocked out of a game that goes on.
    fn is_out(&self, seat: Seat) -> bool {
        !self.is_over() && self.logs[0].1.narration.out[seat].is_some()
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
            Some(action) if self.mover_for(role).is_some() => {
                self.check_length()?;
                let action = self.game().read_action(&action.to_string()).ok();
                let taken = action.and_then(|action| self.table.act(action).ok());
                taken.ok_or_else(|| HttpError::invalid("that action is not legal here"))?;
                self.observe()
            }
            _ if role == Role::Seat(mover) => Err(HttpError::forbidden("you have given up this seat")),
            _ => {
                let refuse = if role == Role::Screen { HttpError::conflict } else { HttpError::forbidden };
                Err(refuse(format!("the move belongs to {}", self.names[mover])))
            }
        }
    }

    pub(super) fn move_machine(&mut self) -> Result<(), HttpError> {
        self.check_length()?;
        let seat = self.table.mover().filter(|&mover| mover < self.names.len());
        let seat = seat.ok_or_else(|| HttpError::failed("the mover is not one of the seats"))?;
        let moved = match self.left.contains(&seat) {
            true => self.stand_in(seat, Fault::Quit),
            false => self.machines.with(&mut self.table, seat, |table, machine| {
                (table.deadline, table.is_watched) = (Some(Instant::now() + MAX_THINKING_TIME), true);
                table.ask(machine)
            })?,
        };
        let moved = match moved {
            Err(PlayError::Player { error, .. }) if self.machines.is_program(seat) => {
                // The reason can quote the program's source, so only its owner is told.
                eprintln!("{} failed ({}): {}", self.names[seat], error.fault, text::quote(&error.reason));
                self.vacate(seat);
                self.stand_in(seat, error.fault)
            }
            moved => moved,
        };
        moved.map_err(HttpError::failed).and_then(|()| self.observe())
    }

    /// Has a random player take a seat over.
    pub(super) fn vacate(&mut self, seat: Seat) {
        self.left.extend((!self.left.contains(&seat)).then_some(seat));
        self.proposal = None;
    }

    /// Has the random player move. Its first move makes the seat's foul, so it is none to leave once one is out.
    fn stand_in(&mut self, seat: Seat, kind: Fault) -> Result<(), PlayError> {
        if self.fouls.iter().all(|foul| foul.seat != seat) {
            let foul = Foul { seat, step: self.table.steps(), kind, reason: String::new() };
            self.fouls.push(Foul { reason: foul.public_reason().into(), ..foul });
        }
        self.table.ask(&mut Random)
    }

    fn check_length(&self) -> Result<(), HttpError> {
        if self.table.steps() < MAX_STEPS && self.table.history.roll_count() <= MAX_ROLLS {
            return Ok(());
        }
        Err(HttpError::too_large(format!(
            "a game in the page has at most {MAX_STEPS} actions and {MAX_ROLLS} rolls"
        )))
    }

    /// A function that works out the hint for the current position.
    pub(super) fn hint(&self, role: Role) -> Result<impl FnOnce() -> Value + use<>, HttpError> {
        let mover = self.mover_for(role).ok_or_else(|| match role {
            Role::Screen => HttpError::conflict("no person is to move"),
            _ => HttpError::forbidden("a hint is only for the person who is to move"),
        })?;
        let (game, known) = (self.game().clone(), self.known[mover].clone());
        let Resources { solutions, searches, .. } = self.machines.resources.clone();
        Ok(move || searches.run(|| hint::to_json(game.tools().hinter(&solutions)(&known), mover)))
    }

    /// It shows every hand.
    pub(super) fn record(&self) -> Result<Record, HttpError> {
        let mut record = self.table.record(&self.names).map_err(HttpError::failed)?;
        (record.body.fouls, record.body.undos) = (self.fouls.clone(), self.undos.clone());
        Ok(record)
    }

    pub(super) fn is_over(&self) -> bool {
        self.table.mover().is_none()
    }
}
