//! One entrant of a running tournament, and its player at a table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::TournamentError;
use crate::arena::host::copies::Copies;
use crate::arena::host::program::{Program, SharedProgram};
use crate::arena::host::slot::Slot;
use crate::erased::{AnyAction, AnyGame};
use crate::players::Contender;
use crate::sync::{Semaphore, lock};
use crate::{Outcome, Player, PlayerError, Seat, Turn};

pub(super) enum Entrant<'a> {
    BuiltIn(&'a Contender<AnyGame>),
    Child(Copies),
    /// A child that no longer starts, for this reason. Its games are left unplayed.
    Missing(String),
    Remote(Remote),
}

pub(super) struct Remote {
    pub(super) program: SharedProgram,
    pub(super) slot: Arc<Slot>,
    /// Whether it has been found to have no connection or to be silent, and not seen since.
    pub(super) is_away: AtomicBool,
    /// Whether its games are played without it.
    pub(super) forfeits: AtomicBool,
}

impl Remote {
    pub(super) fn new(program: Program, slot: Arc<Slot>) -> Self {
        Self { program: Arc::new(Mutex::new(program)), slot, is_away: false.into(), forfeits: false.into() }
    }
}

impl Entrant<'_> {
    pub(super) fn is_program(&self) -> bool {
        matches!(self, Self::Child(_) | Self::Remote(_))
    }

    pub(super) fn remote(&self) -> Option<&Remote> {
        if let Self::Remote(remote) = self { Some(remote) } else { None }
    }

    /// Whether its table is waiting out an outage of its own.
    pub(super) fn is_awaited(&self) -> bool {
        self.remote().is_some_and(|remote| remote.slot.is_awaited.load(Relaxed))
    }

    /// Its player for one game. A built-in one is new, so that no game depends on an earlier one.
    pub(super) fn seat<'a>(&'a self, cores: &'a Cores) -> Result<Seated<'a>, TournamentError> {
        Ok(match self {
            Self::BuiltIn(contender) => {
                let player = Throttled { player: contender.player()?, cores: &cores.for_built_ins };
                Seated { player: Box::new(player), program: None }
            }
            Self::Child(copies) => {
                let program = copies.take();
                cores.for_children().run(|| lock(&program).prepare())?;
                let player = Throttled { player: Arc::clone(&program), cores: cores.for_children() };
                Seated { player: Box::new(player), program: Some(program) }
            }
            Self::Missing(_) => unreachable!("a missing child is not seated"),
            Self::Remote(Remote { program, .. }) => {
                Seated { player: Box::new(Arc::clone(program)), program: Some(Arc::clone(program)) }
            }
        })
    }
}

pub(super) struct Seated<'a> {
    pub(super) player: Box<dyn Player<AnyGame> + 'a>,
    /// The program behind that player, if it is an outside one.
    pub(super) program: Option<SharedProgram>,
}

/// Limits how many local players think at once, so that none is made late by the others.
pub(super) struct Cores {
    for_built_ins: Semaphore,
    /// The children's own limit, if the host has said how many tables the machine can bear.
    for_children: Option<Semaphore>,
}

impl Cores {
    pub(super) fn new(threads: usize, at_once: Option<usize>) -> Self {
        Self { for_built_ins: Semaphore::new(threads), for_children: at_once.map(Semaphore::new) }
    }

    pub(super) fn for_children(&self) -> &Semaphore {
        self.for_children.as_ref().unwrap_or(&self.for_built_ins)
    }
}

/// A player that waits for a free core before it thinks. Its clock starts only then.
struct Throttled<'a, P> {
    player: P,
    cores: &'a Semaphore,
}

impl<P: Player<AnyGame>> Player<AnyGame> for Throttled<'_, P> {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        self.player.begin(game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        self.cores.run(|| self.player.choose(turn))
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        self.player.end(last, outcome);
    }
}
