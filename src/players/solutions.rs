//! The cache of solved games, which `optimal` and hints share.

use std::any::{Any, TypeId};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use crate::analysis::{HiddenSolution, HiddenSolver, MAX_STATES, Progress, Resources, Solution, Solver};
use crate::entry::AsState;
use crate::strategy::{BoxedPlayer, PlayoutPolicy};
use crate::sync::lock;
use crate::{Draws, Fault, Game, Metadata, Player, PlayerError, Setup, Turn, panics};

/// A hint gives up solving after this number of transitions, which take about two seconds.
const QUICK_TRANSITIONS: usize = 64_000_000;

/// A game's type, and its name with its options.
pub(super) type Key = (TypeId, String);

pub(super) fn key<G: Game>(setup: &Setup<G>) -> Key {
    (TypeId::of::<G>(), setup.to_string())
}

/// A place for one game's [`Solved`], or for the reason why it has none.
pub(super) type Slot = Arc<OnceLock<Erased>>;
type Erased = Box<dyn Any + Send + Sync>;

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
    /// The solutions that have been read from files, each with its path.
    pub(super) files: Arc<Mutex<Vec<(Key, PathBuf, Slot)>>>,
    /// For each game, the first model that has been read from a file.
    #[cfg(feature = "learning")]
    pub(super) models: Arc<Mutex<Vec<(Key, Erased)>>>,
    /// Whether plain `optimal` and `learned` answer from those too, as hints always do.
    pub(super) prefers_files: bool,
    room: usize,
    resources: Resources,
}

#[derive(Clone)]
pub(crate) enum Solved<G: Game> {
    Open(Arc<Solution<G>>, AsState<G>),
    Hidden(HiddenSolution<G>),
}

/// One game's place in the cache, which it keeps for as long as this lives.
pub(crate) struct Lease<G: Game> {
    slot: Slot,
    /// What a small budget gave, if a hint was wanted before the game had been solved.
    quick: Slot,
    /// The policy that the search behind hints has learnt for itself.
    pub(super) policy: OnceLock<Option<PlayoutPolicy<G>>>,
    pub(super) setup: Setup<G>,
    pub(super) solutions: Solutions,
}

impl Solutions {
    /// A cache with room for this number of games.
    pub fn new(room: usize) -> Self {
        Self {
            slots: Arc::default(),
            files: Arc::default(),
            #[cfg(feature = "learning")]
            models: Arc::default(),
            prefers_files: false,
            room,
            resources: Resources::default(),
        }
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

    /// Finds or adds a slot, and drops the oldest that are not in use until the rest fit.
    fn slot(&self, key: Key) -> Slot {
        let mut slots = lock(&self.slots);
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

    /// The first solution of a game that was read from a file.
    pub(crate) fn file_for<G: Game>(&self, setup: &Setup<G>) -> Option<Slot> {
        let key = key(setup);
        lock(&self.files).iter().find(|(other, ..)| *other == key).map(|(.., slot)| Arc::clone(slot))
    }

    pub(crate) fn lease<G: Game>(&self, setup: &Setup<G>) -> Lease<G> {
        let from_file = self.file_for(setup).filter(|_| self.prefers_files);
        let slot = from_file.unwrap_or_else(|| self.slot(key(setup)));
        Lease {
            slot,
            quick: Slot::default(),
            policy: OnceLock::new(),
            setup: setup.clone(),
            solutions: self.clone(),
        }
    }

    /// The solver for a game that has no secrets.
    pub(crate) fn solver<G: Game>(&self, setup @ Setup { entry, game, .. }: &Setup<G>) -> Option<Solver<G>> {
        let solver = Solver::with(game.clone(), entry.search.as_state?, entry.search.evaluation.clone());
        Some(solver.draws(setup.draws()).resources(&self.resources))
    }

    pub(crate) fn hidden_solver<G: Game>(&self, meta: &Metadata, game: &G) -> HiddenSolver<G> {
        HiddenSolver::new(game.clone()).draws(Draws::default().with_rule_of(meta)).resources(&self.resources)
    }

    /// Whether `optimal` and hints are worth offering. It solves nothing, and so may be wrong.
    pub(crate) fn seems_solvable(&self, meta: &Metadata, game: &impl Game) -> bool {
        // A rule that panics must not keep the games and players from being listed.
        meta.is_solvable || panics::catch(|| self.hidden_solver(meta, game).seems_feasible()) == Ok(true)
    }
}

impl<G: Game> Lease<G> {
    /// The solution, or why there is none.
    pub(crate) fn solved(&self) -> Result<Solved<G>, String> {
        self.solved_in(&self.slot, &self.solutions)
    }

    /// As [`solved`](Self::solved), but it spends no more than a small budget, and far less unless there is a choice to make.
    pub(crate) fn solved_quickly(&self, has_choice: bool) -> Result<Solved<G>, String> {
        let Self { slot, quick, solutions, setup, .. } = self;
        if let Some(file) = solutions.file_for(setup) {
            return self.solved_in(&file, solutions);
        }
        if slot.get().is_some() || has_choice && solutions.resources.max_states.is_some() {
            return self.solved();
        }
        let within = |transitions| {
            let max_transitions = Some(setup.entry.meta.budget(transitions) as u64);
            let max_states = solutions.resources.max_states.or(Some(setup.entry.meta.budget(MAX_STATES)));
            let resources = Resources { max_states, max_transitions, ..solutions.resources.clone() };
            Solutions { resources, ..solutions.clone() }
        };
        let solved = match quick.get() {
            None if !has_choice => self.solved_in(&Slot::default(), &within(QUICK_TRANSITIONS / 8)),
            _ => self.solved_in(quick, &within(QUICK_TRANSITIONS)),
        };
        // A solution is the same under any budget, so every table can share it.
        solved.and_then(|solved| Solved::in_slot(slot, &|| Ok(solved.clone())))
    }

    fn solved_in(&self, slot: &Slot, solutions: &Solutions) -> Result<Solved<G>, String> {
        let setup = &self.setup;
        let solve = || match solutions.solver(setup).zip(setup.entry.search.as_state) {
            Some((solver, as_state)) => Ok(Solved::Open(solver.solve().map_err(say)?.into(), as_state)),
            None => solutions
                .hidden_solver(&setup.entry.meta, &setup.game)
                .solve()
                .map(Solved::Hidden)
                .map_err(say),
        };
        Solved::in_slot(slot, &solve)
    }
}

impl<G: Game> Solved<G> {
    /// What a slot holds, once `solve` has filled it if it was empty.
    pub(super) fn in_slot(slot: &Slot, solve: &dyn Fn() -> Result<Self, String>) -> Result<Self, String> {
        let solved = slot.get_or_init(|| Box::new(solve())).downcast_ref::<Result<Self, String>>();
        solved.expect("the slot is that of this type of game").clone()
    }

    pub(super) fn player(self) -> BoxedPlayer<G> {
        match self {
            Self::Open(solution, as_state) => Box::new(Optimal(solution, as_state)),
            Self::Hidden(solution) => Box::new(solution.player()),
        }
    }
}

struct Optimal<G: Game>(Arc<Solution<G>>, AsState<G>);

impl<G: Game> Player<G> for Optimal<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let Self(solution, as_state) = self;
        solution
            .best_action(as_state(turn.view))
            .ok_or_else(|| PlayerError::new(Fault::Other, solution.lack()))
    }

    fn reads_events(&self) -> bool {
        false
    }
}

fn say(error: impl ToString) -> String {
    error.to_string()
}

debug_fields!(Solutions, room, resources);
