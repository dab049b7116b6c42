//! The players of a table that are not people, and the bound on the memory that they and hints take.

use std::sync::Arc;

use super::error::HttpError;
use super::limits::{MAX_SEARCHES, MAX_SOLUTIONS, MAX_STATES};
use super::programs::Programs;
use crate::arena::{Launcher, TimeLimits};
use crate::dice::Seeded;
use crate::erased::AnyGame;
use crate::options::split_spec;
use crate::players::{Contender, Random, Solutions, split_label};
use crate::strategy::BoxedPlayer;
use crate::sync::Semaphore;
use crate::{PlayError, Seat, Table};

/// These hold a tree or a solution, so they are made anew for each move.
const LARGE_KINDS: [&str; 3] = ["mcts", "minimax", "optimal"];

/// What the machines of all the tables share.
#[derive(Clone)]
pub(super) struct Resources {
    pub(super) solutions: Solutions,
    /// A tree or a solution that the cache has no room for lives only under one of these permits.
    pub(super) searches: Arc<Semaphore>,
    pub(super) programs: Programs,
}

impl Default for Resources {
    fn default() -> Self {
        Self {
            solutions: Solutions::new(MAX_SOLUTIONS).max_states(MAX_STATES).preferring_files(),
            searches: Semaphore::new(MAX_SEARCHES).into(),
            programs: Programs::default(),
        }
    }
}

pub(super) struct Machines {
    pub(super) resources: Resources,
    specs: Vec<String>,
    /// By seat, the machine that has followed the game so far.
    kept: Vec<Option<BoxedPlayer<AnyGame>>>,
}

impl Machines {
    pub(super) fn new(specs: &[String], resources: &Resources) -> Self {
        let kept = specs.iter().map(|_| None).collect();
        Self { resources: resources.clone(), specs: specs.into(), kept }
    }

    pub(super) fn lineup(&self, game: &AnyGame) -> Result<Vec<Contender<AnyGame>>, HttpError> {
        let specs = Vec::from_iter(self.specs.iter().map(String::as_str));
        Ok(game.tools().contenders(&specs, &self.resources.solutions)?)
    }

    fn kind(&self, seat: Seat) -> String {
        split_spec(split_label(&self.specs[seat]).1).0
    }

    pub(super) fn is_program(&self, seat: Seat) -> bool {
        self.kind(seat) == "exec"
    }

    /// Gives `work` the machine of a seat, which has been told of the game so far.
    pub(super) fn with<T>(
        &mut self,
        table: &mut Table<AnyGame>,
        seat: Seat,
        work: impl FnOnce(&mut Table<AnyGame>, &mut BoxedPlayer<AnyGame>) -> Result<T, PlayError>,
    ) -> Result<Result<T, PlayError>, HttpError> {
        let (is_large, searches) =
            (LARGE_KINDS.contains(&&*self.kind(seat)), Arc::clone(&self.resources.searches));
        let job = || {
            let (mut machine, ready) = match self.kept[seat].take() {
                Some(machine) => (machine, Ok(())),
                None => {
                    let mut machine = self.make(table.game(), seat)?;
                    let ready = catch_up(&mut machine, table, seat);
                    (machine, ready)
                }
            };
            let result = ready.and_then(|()| work(table, &mut machine));
            self.kept[seat] = (!is_large && result.is_ok()).then_some(machine);
            Ok(result)
        };
        if is_large { searches.run(job) } else { job() }
    }

    fn make(&self, game: &AnyGame, seat: Seat) -> Result<BoxedPlayer<AnyGame>, HttpError> {
        let spec = self.resources.programs.with_command(split_label(&self.specs[seat]).1)?;
        let mut contender = game.tools().contenders(&[&spec], &self.resources.solutions)?.remove(0);
        Launcher::plain(TimeLimits::default()).enlist(game, &mut contender).map_err(HttpError::failed)?;
        Ok(contender.player()?)
    }

    /// Tells the machines how the game ended, and drops them.
    pub(super) fn end(&mut self, table: &mut Table<AnyGame>) -> Result<(), HttpError> {
        let seated = self.kept.iter_mut().map(|kept| kept.take().unwrap_or_else(|| Box::new(Random)));
        table.end(&mut Vec::from_iter(seated)).map(drop).map_err(HttpError::failed)
    }

    /// Drops the machines, with what they know of the game.
    pub(super) fn forget(&mut self) {
        self.kept.fill_with(|| None);
    }
}

/// Begins a machine's game, and shows it each of its seat's earlier turns.
fn catch_up(machine: &mut BoxedPlayer<AnyGame>, table: &Table<AnyGame>, seat: Seat) -> Result<(), PlayError> {
    machine.begin(table.game(), seat).map_err(|error| PlayError::Player { seat, error })?;
    let mut again = Table::set_up_as(table.game().clone(), &table.history, Seeded::new(0), 0);
    for (mover, action, rolls) in table.history.steps() {
        if mover == seat {
            let view = again.view(seat);
            machine.recall(again.turn(seat, &view));
        }
        again.act_with(mover, action.clone(), rolls);
    }
    Ok(())
}
