//! The work that is too slow on boxed values, and so is compiled for each game.

use std::sync::Arc;

use super::game::erase_actions;
use super::{AnyAction, AnyGame, AnyState, AnyView, TypedPlayer};
use crate::analysis::{
    Comparison, ComparisonError, Decision, HiddenPolicy, HiddenSolution, Policy, Proof, Share, Simulation,
    SimulationError, Solution, SolveError, Stats, Termination, Workers,
};
use crate::dice::Glibc;
use crate::entry::Chart;
use crate::options::split_spec;
use crate::player::PlayerKind;
use crate::players::{Contender, Random, Roster};
use crate::{Game, Outcome, Playable, Player, Setup, SpecError};

/// Players are given by their descriptions, which the caller has parsed once and found suitable.
pub(crate) trait HotPaths {
    fn simulate(
        &self,
        players: &Lineup<'_>,
        plan: &SimulationPlan<'_>,
    ) -> Result<Vec<Share>, SimulationError>;
    fn stats(&self, players: &Lineup<'_>, plan: &SimulationPlan<'_>) -> Result<Stats, SimulationError>;
    /// Compares the first two players, with the settings of `plan`.
    fn compare(
        &self,
        players: &Lineup<'_>,
        plan: &Comparison<'_, AnyGame>,
        seed: u64,
    ) -> Result<Decision, ComparisonError>;
    fn termination(&self, max_states: usize) -> Termination<AnyAction>;
    /// Solves the game with a fixed strategy, `random` or, for `None`, best play in each seat.
    fn solve(&self, players: &[Option<&str>]) -> Result<Box<dyn AnySolution>, SolveError>;
    fn prove(&self) -> Result<Proof<AnyGame>, SolveError>;
    /// As `solve`, for a game with secrets.
    fn solve_hidden(
        &self,
        players: &[Option<&str>],
        tolerance: f64,
    ) -> Result<HiddenSolution<AnyGame>, SolveError>;
    /// Whether `player` is the `optimal` of a game with secrets, which `solve_hidden` works out itself.
    fn is_equilibrium(&self, player: &str) -> bool;
    /// Reads the value of `solve --at`, if the entry has a way to.
    fn read_position(&self, typed: &str) -> Option<Result<AnyState, SpecError>>;
    fn has_chart(&self, format: ChartFormat) -> bool;
}

pub(crate) trait AnySolution {
    fn shares(&self) -> &[f64];
    fn states(&self) -> usize;
    fn scores(&self) -> Option<&[f64]>;
    fn error_bound(&self) -> f64;
    fn outcomes(&self, state: &AnyState) -> Option<Vec<(AnyAction, Outcome)>>;
    fn best_action(&self, state: &AnyState) -> Option<AnyAction>;
    fn chart(&self, format: ChartFormat) -> Option<Result<String, SpecError>>;
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChartFormat {
    Csv,
    Svg,
}

pub(crate) struct SimulationPlan<'a> {
    pub(crate) games: u64,
    pub(crate) rotate: bool,
    pub(crate) opening: usize,
    pub(crate) seed: u64,
    pub(crate) srand: Option<u32>,
    pub(crate) workers: Workers<'a>,
}

impl<'a> SimulationPlan<'a> {
    fn simulation<G: Game>(&self, game: &G) -> Simulation<'a, G> {
        Simulation::new(game.clone(), self.games)
            .rotate(self.rotate)
            .opening(self.opening)
            .workers(self.workers)
    }
}

/// The players of a simulation or a comparison.
pub(crate) struct Lineup<'a> {
    pub(crate) game: &'a AnyGame,
    pub(crate) contenders: &'a [Contender<AnyGame>],
    /// Hands over the program of the `exec:` player of this index. It is called once for each thread.
    pub(crate) program: &'a (dyn Fn(usize) -> Box<dyn Player<AnyGame> + Send> + Sync),
}

impl Lineup<'_> {
    fn is_all_random(&self) -> bool {
        self.contenders.iter().all(|contender| matches!(contender.kind, PlayerKind::Random))
    }

    /// A function that makes the players, for the game's own type.
    fn typed<G: Playable>(&self, roster: &Roster<G>) -> impl Fn() -> Vec<Box<dyn Player<G> + Send>> + Sync {
        let kinds: Vec<_> =
            self.contenders.iter().map(|contender| roster.kind(&contender.spec).expect(PARSED)).collect();
        let program = |index| Box::new(TypedPlayer::new(self.game.clone(), (self.program)(index))) as _;
        move || {
            kinds
                .iter()
                .enumerate()
                .map(|(index, kind)| kind.player().unwrap_or_else(|| program(index)))
                .collect()
        }
    }
}

const PARSED: &str = "the caller has parsed this player";

impl<G: Playable> HotPaths for Roster<G> {
    fn simulate(
        &self,
        players: &Lineup<'_>,
        plan: &SimulationPlan<'_>,
    ) -> Result<Vec<Share>, SimulationError> {
        let (simulation, typed) = (plan.simulation(self.game()), players.typed(self));
        match plan.srand {
            Some(srand) => simulation.run_with_dice(Glibc::new(srand), plan.seed, &mut typed()),
            // The same games, but with the players' calls inlined.
            None if players.is_all_random() => {
                simulation.run(plan.seed, || vec![Random; self.game().seats()])
            }
            None => simulation.run(plan.seed, typed),
        }
    }

    fn stats(&self, players: &Lineup<'_>, plan: &SimulationPlan<'_>) -> Result<Stats, SimulationError> {
        let (simulation, typed, entry) =
            (plan.simulation(self.game()), players.typed(self), &self.setup().entry);
        match plan.srand {
            Some(srand) => simulation.stats_with_dice(entry, Glibc::new(srand), plan.seed, &mut typed()),
            None if players.is_all_random() => {
                simulation.stats(entry, plan.seed, || vec![Random; self.game().seats()])
            }
            None => simulation.stats(entry, plan.seed, typed),
        }
    }

    fn compare(
        &self,
        players: &Lineup<'_>,
        plan: &Comparison<'_, AnyGame>,
        seed: u64,
    ) -> Result<Decision, ComparisonError> {
        plan.for_game(self.game().clone()).run(seed, players.typed(self))
    }

    fn termination(&self, max_states: usize) -> Termination<AnyAction> {
        Termination::with_actions(self.game(), max_states, AnyAction::new)
    }

    fn solve(&self, players: &[Option<&str>]) -> Result<Box<dyn AnySolution>, SolveError> {
        let mut solver = self.solver().clone();
        for (seat, spec) in players.iter().enumerate() {
            let policy = match spec.map(|spec| self.kind(spec)) {
                None => Policy::Best,
                Some(Ok(PlayerKind::Random)) => Policy::Random,
                Some(Ok(PlayerKind::Strategy(strategy) | PlayerKind::Search(strategy, _))) => {
                    Policy::Fixed(strategy)
                }
                Some(Ok(PlayerKind::Mixed(strategy))) => Policy::Mixed(strategy),
                Some(_) => return Err(SolveError::Strategy(seat)),
            };
            solver = solver.policy(seat, policy);
        }
        Ok(Box::new((self.setup().clone(), solver.solve()?)))
    }

    fn solve_hidden(
        &self,
        players: &[Option<&str>],
        tolerance: f64,
    ) -> Result<HiddenSolution<AnyGame>, SolveError> {
        let mut solver = self.hidden_solver().clone().tolerance(tolerance);
        for (seat, spec) in players.iter().enumerate() {
            let policy = match spec {
                None => HiddenPolicy::Best,
                Some(spec) if self.is_equilibrium(spec) => HiddenPolicy::Optimal,
                Some(spec) => match self.kind(spec) {
                    Ok(PlayerKind::Random) => HiddenPolicy::Random,
                    Ok(PlayerKind::Strategy(pure)) => {
                        HiddenPolicy::Mixed(Arc::new(move |game, view| vec![(pure(game, view), 1.0)]))
                    }
                    Ok(PlayerKind::Mixed(strategy)) => HiddenPolicy::Mixed(strategy),
                    _ => return Err(SolveError::Strategy(seat)),
                },
            };
            solver = solver.policy(seat, policy);
        }
        Ok(solver.best_effort()?.map(AnyView::new, AnyAction::new))
    }

    fn prove(&self) -> Result<Proof<AnyGame>, SolveError> {
        let Proof { outcome, line, states } = self.solver().search()?;
        Ok(Proof { outcome, line: line.into_iter().map(AnyAction::new).collect(), states })
    }

    fn is_equilibrium(&self, player: &str) -> bool {
        let (entry, (name, options)) = (&self.setup().entry, split_spec(player));
        let is_own = entry.players.iter().any(|own| own.name == name);
        entry.as_state.is_none() && name == "optimal" && options.trim().is_empty() && !is_own
    }

    fn read_position(&self, typed: &str) -> Option<Result<AnyState, SpecError>> {
        Some(self.setup().entry.position?(self.game(), typed).map(AnyState::new))
    }

    fn has_chart(&self, format: ChartFormat) -> bool {
        chart(self.setup(), format).is_some()
    }
}

fn chart<G: Game>(setup: &Setup<G>, format: ChartFormat) -> Option<Chart<G>> {
    match format {
        ChartFormat::Csv => setup.entry.policy_csv,
        ChartFormat::Svg => setup.entry.policy_svg,
    }
}

impl<G: Playable> AnySolution for (Setup<G>, Solution<G>) {
    fn shares(&self) -> &[f64] {
        self.1.shares()
    }

    fn states(&self) -> usize {
        self.1.states()
    }

    fn scores(&self) -> Option<&[f64]> {
        self.1.scores()
    }

    fn error_bound(&self) -> f64 {
        self.1.error_bound()
    }

    fn outcomes(&self, state: &AnyState) -> Option<Vec<(AnyAction, Outcome)>> {
        self.1.outcomes(state.get()).map(erase_actions)
    }

    fn best_action(&self, state: &AnyState) -> Option<AnyAction> {
        self.1.best_action(state.get()).map(AnyAction::new)
    }

    fn chart(&self, format: ChartFormat) -> Option<Result<String, SpecError>> {
        let (setup, solution) = self;
        Some(chart(setup, format)?(&setup.game, &|state| solution.actions(state)))
    }
}
