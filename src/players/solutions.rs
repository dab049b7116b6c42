//! The cache of solved games, which `optimal` and hints share.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, OnceLock};

use crate::analysis::{HiddenSolution, HiddenSolver, Progress, Resources, Solution, Solver};
use crate::entry::AsState;
use crate::sync::lock;
use crate::{Game, Metadata, Setup, panics};

/// A game's type, and its name with its options.
type Key = (TypeId, String);
/// A place for one game's [`Solved`], or for the reason why it has none.
type Slot = Arc<OnceLock<Box<dyn Any + Send + Sync>>>;

/// Solves each game when it is first needed, and keeps the solution for as long as there is room or it is in use. Clones share them.
///
/// ```
/// use tabletop::{games::pig, players::Roster, players::Solutions};
///
/// let (setup, solutions) = (pig::entry().setup("goal=20")?, Solutions::new(1));
/// for rival in ["hold:10", "hold:15"] {
///     // Only the first of these solves the game.
///     Roster::with_solutions(&setup, &solutions).lineup(["optimal", rival])?;
/// }
/// # Ok::<(), tabletop::SpecError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Solutions {
    slots: Arc<Mutex<Vec<(Key, Slot)>>>,
    room: usize,
    resources: Resources,
}

pub(crate) enum Solved<G: Game> {
    Open(Arc<Solution<G>>, AsState<G>),
    Hidden(HiddenSolution<G>),
}

/// One game's place in the cache, which it keeps for as long as this lives.
pub(crate) struct Lease<G: Game> {
    slot: Slot,
    /// What a small budget gave, if a hint was wanted before the game had been solved.
    quick: Slot,
    pub(super) setup: Setup<G>,
    solutions: Solutions,
}

impl Solutions {
    /// A cache with room for this number of games.
    pub fn new(room: usize) -> Self {
        Self { slots: Arc::default(), room, resources: Resources::default() }
    }

    /// As [`SolverBuilder::max_states`](crate::analysis::SolverBuilder::max_states).
    pub fn max_states(mut self, max_states: usize) -> Self {
        self.resources.max_states = Some(max_states);
        self
    }

    /// As [`SolverBuilder::threads`](crate::analysis::SolverBuilder::threads).
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.threads = Some(threads);
        self
    }

    /// Calls `report` now and then while it solves.
    pub fn progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.resources.progress = Arc::new(report);
        self
    }

    /// Whether more games are in use than there is room for.
    pub(crate) fn is_overfull(&self) -> bool {
        lock(&self.slots).len() > self.room
    }

    /// Finds or adds a slot, and drops the oldest that are not in use until the rest fit.
    pub(crate) fn slot(&self, game: TypeId, setup: String) -> Slot {
        let (mut slots, key) = (lock(&self.slots), (game, setup));
        let place = slots.iter().position(|(other, _)| *other == key);
        let slot = place.map_or_else(Slot::default, |index| slots.remove(index).1);
        slots.push((key, Arc::clone(&slot)));
        while slots.len() > self.room
            && let Some(unused) = slots.iter().position(|(_, slot)| Arc::strong_count(slot) == 1)
        {
            slots.remove(unused);
        }
        slot
    }

    pub(crate) fn lease<G: Game>(&self, setup: &Setup<G>) -> Lease<G> {
        let slot = self.slot(TypeId::of::<G>(), setup.to_string());
        Lease { slot, quick: Slot::default(), setup: setup.clone(), solutions: self.clone() }
    }

    /// The solver for a game that has no secrets.
    pub(crate) fn solver<G: Game>(&self, setup @ Setup { entry, game, .. }: &Setup<G>) -> Option<Solver<G>> {
        let solver = Solver::with(game.clone(), entry.search.as_state?, entry.search.evaluation.clone());
        Some(solver.draws(setup.draws()).resources(&self.resources))
    }

    pub(crate) fn hidden_solver<G: Game>(&self, game: &G) -> HiddenSolver<G> {
        HiddenSolver::new(game.clone()).resources(&self.resources)
    }

    /// Whether `optimal` and hints are worth offering. It solves nothing, and so may be wrong.
    pub(crate) fn seems_solvable(&self, meta: &Metadata, game: &impl Game) -> bool {
        // A rule that panics must not keep the games and players from being listed.
        meta.is_solvable || panics::catch(|| self.hidden_solver(game).seems_feasible()) == Ok(true)
    }
}

impl<G: Game> Lease<G> {
    /// The solution, or why there is none.
    pub(crate) fn solved(&self) -> Result<&Solved<G>, &String> {
        self.solved_in(&self.slot, &self.solutions)
    }

    /// As [`solved`](Self::solved), but it spends no more than a small budget.
    pub(crate) fn solved_quickly(&self) -> Result<&Solved<G>, &String> {
        let Self { slot, quick, solutions, .. } = self;
        if slot.get().is_some() || solutions.resources.max_states.is_some() {
            return self.solved();
        }
        self.solved_in(quick, &Solutions { resources: solutions.resources.small(), ..solutions.clone() })
    }

    fn solved_in<'a>(&self, slot: &'a Slot, solutions: &Solutions) -> Result<&'a Solved<G>, &'a String> {
        let setup = &self.setup;
        let solve = || match solutions.solver(setup).zip(setup.entry.search.as_state) {
            Some((solver, as_state)) => Ok(Solved::Open(solver.solve().map_err(say)?.into(), as_state)),
            None => solutions.hidden_solver(&setup.game).solve().map(Solved::Hidden).map_err(say),
        };
        let solved = slot.get_or_init(|| Box::new(solve())).downcast_ref::<Result<_, String>>();
        solved.expect("the slot is that of this type of game").as_ref()
    }
}

fn say(error: impl ToString) -> String {
    error.to_string()
}

debug_fields!(Solutions, room, resources);
