//! The tools that run on a game's own types, behind the erased interface.

use std::sync::Arc;

use super::game::{
    AnyGame, AnySolution, ChartFormat, Compared, HiddenResult, Hinter, Lineup, OpenResult, Plan, Players,
    Run, Seats, Tools,
};
use super::player::TypedPlayer;
use super::value::{AnyAction, AnyState, AnyView, erase_actions, erased_actions, typed_actions};
use crate::analysis::simulation::comparison::{PlayDeal, dealer};
use crate::analysis::simulation::stats::Collector;
use crate::analysis::simulation::tally::Tally;
use crate::analysis::{
    Answer, Comparison, InformationSet, Limit, Proof, ProofError, Prospect, Share, Simulation, Solution,
    Solver, Stats, Termination,
};
use crate::dice::Glibc;
use crate::entry::Chart;
use crate::players::hint::hint;
use crate::players::roster::{Make, name_each};
use crate::players::solutions::Solved;
use crate::players::{Contender, Hint, PlayerListing, Random, Roster, Solutions};
use crate::strategy::{BoxedPlayer, Policies, Policy};
use crate::{Game, Playable, Setup, SpecError};

impl<G: Playable> Tools for Setup<G> {
    fn contenders(&self, specs: &[&str], solutions: &Solutions) -> Result<Lineup, SpecError> {
        let (roster, known) = (Roster::with_solutions(self, solutions), || self.players(solutions));
        lineup(specs, &|name, spec| Ok(Contender::of_kind(name, spec, roster.kind(spec, &known)?).erase()))
    }

    fn players(&self, solutions: &Solutions) -> Vec<PlayerListing> {
        let has_optimal =
            solutions.file_for(self).is_some() || seems_solvable(&AnyGame::without_tools(self), solutions);
        Roster::with_solutions(self, solutions).list(has_optimal)
    }

    fn hinter(&self, solutions: &Solutions) -> Hinter {
        let lease = solutions.lease(self);
        Arc::new(move |known| {
            let mut typed = InformationSet { seat: known.seat, ..InformationSet::default() };
            for event in &known.events {
                typed.events.push(event.clone().map(|action| action.get::<G::Action>().clone()));
            }
            for (view, legal) in &known.turns {
                typed.turns.push((view.get::<G::View>().clone(), typed_actions(legal)));
            }
            match hint(&lease, &typed) {
                Hint::Outcomes(outcomes) => Hint::Outcomes(erase_actions(outcomes)),
                Hint::Mix(mix) => Hint::Mix(erase_actions(mix)),
                Hint::Search(report, why) => Hint::Search(erase_actions(report), why),
                Hint::None(why) => Hint::None(why),
            }
        })
    }

    fn simulate(&self, plan: Plan, players: Players, seed: u64, srand: Option<u32>) -> Run<Vec<Share>> {
        let (typed, new) = (plan.for_game(self.game.clone(), &self.entry.meta), || plan.new_tally());
        Ok(typed.shares_of(tally(&typed, (&plan.game, players), (seed, srand), &new)?))
    }

    fn stats(&self, plan: Plan, players: Players, seed: u64, srand: Option<u32>) -> Run<Stats> {
        let typed = plan.for_game(self.game.clone(), &self.entry.meta);
        let new = || Collector::new(&self.entry, &self.game);
        Ok(typed.stats_of(tally(&typed, (&plan.game, players), (seed, srand), &new)?))
    }

    fn compare(&self, plan: &Comparison<AnyGame>, players: Players, seed: u64) -> Compared {
        let deal = dealer(&self.game, seed, seat(&plan.game, players), || seat(&plan.game, players));
        decide(plan, players.len(), &deal)
    }

    fn has_chart(&self, format: ChartFormat) -> bool {
        chart(self, format).is_some()
    }

    fn termination(&self, max_states: usize) -> Termination<AnyAction> {
        Termination::with_actions(&self.game, max_states, AnyAction::new).draws(&self.draws())
    }

    fn solve(&self, players: Seats, at: Option<&AnyState>, solutions: &Solutions) -> OpenResult {
        // Another start can lead to positions that the cached solution lacks.
        let cached = || match solutions.lease(self).solved() {
            Ok(Solved::Open(solution, as_state)) => Policy::Pure(solution.strategy(as_state)),
            _ => Policy::Optimal,
        };
        let policies = policies(players, &|| if at.is_some() { Policy::Optimal } else { cached() })?;
        let solver = solver_at(self, at, solutions).expect("the game is solvable");
        Ok(Box::new((self.clone(), solver.describing(ToString::to_string).policies(policies).solve()?)))
    }

    fn prove(&self, at: Option<&AnyState>, solutions: &Solutions) -> Result<Proof<AnyGame>, ProofError> {
        let needs = "a game with no hidden information, and this one is not registered as solvable";
        let Proof { answer, line } =
            solver_at(self, at, solutions).ok_or(ProofError::Needs(needs))?.search()?;
        Ok(Proof { answer, line: erased_actions(&line) })
    }

    fn solve_hidden(&self, players: Seats, tolerance: Option<f64>, solutions: &Solutions) -> HiddenResult {
        let solver = solutions
            .hidden_solver(&self.entry.meta, &self.game)
            .policies(policies(players, &|| Policy::Optimal)?);
        Ok(solver.tolerance_or_default(tolerance).best_effort()?.map(AnyView::new, AnyAction::new))
    }

    #[cfg(feature = "files")]
    fn files(&self) -> &dyn super::saved::Files {
        self
    }

    #[cfg(feature = "cli")]
    fn training(&self) -> &dyn super::training::Training {
        self
    }
}

// These three functions are not generic, so that their work is compiled once, for the erased game.

fn lineup(specs: &[&str], make: Make<AnyGame>) -> Result<Lineup, SpecError> {
    name_each(specs, make)
}

fn seems_solvable(game: &AnyGame, solutions: &Solutions) -> bool {
    solutions.seems_solvable(game.meta(), game)
}

fn decide(plan: &Comparison<AnyGame>, players: usize, play: PlayDeal) -> Compared {
    plan.clone().draws(plan.draws.clone().with_rule_of(plan.game.meta())).decide(players, play)
}

#[inline(never)]
fn solver_at<G: Game>(setup: &Setup<G>, at: Option<&AnyState>, solutions: &Solutions) -> Option<Solver<G>> {
    let solver = solutions.solver(setup)?;
    Some(if let Some(at) = at { solver.at(at.get::<G::State>().clone()) } else { solver })
}

/// Fresh players, for the game's own type.
fn seat<G: Playable>(game: &AnyGame, players: Players) -> Vec<BoxedPlayer<G>> {
    let mut seated = Vec::new();
    for player in players {
        let adapt = |erased| Box::new(TypedPlayer::new(game.clone(), erased)) as _;
        let made =
            if let Some(kind) = player.typed::<G>() { (kind.make)() } else { player.player().map(adapt) };
        seated.push(made.expect("each contender can be made into a player"));
    }
    seated
}

fn tally<G: Playable, T: Tally<G> + Send>(
    simulation: &Simulation<'_, G>,
    (game, players): (&AnyGame, Players),
    (seed, srand): (u64, Option<u32>),
    new: &(dyn Fn() -> T + Sync),
) -> Run<Vec<T>> {
    let is_random = |player: &Contender<AnyGame>| matches!(player.policy::<G>(), Some(Policy::Random));
    match srand {
        Some(srand) => {
            let (mut tally, dice) = (new(), (Glibc::new(srand), seed));
            simulation.tally_with_dice(dice, &mut seat(game, players), &mut tally).map(|()| vec![tally])
        }
        // The same games, but with the players' calls inlined and their actions taken on trust.
        None if simulation.is_plain() && players.iter().all(is_random) => {
            simulation.tally::<false, _, _>(seed, &|| vec![Random; players.len()], new)
        }
        None => simulation.tally::<true, _, _>(seed, &|| seat(game, players), new),
    }
}

/// The policy of each seat that has a player, which for `optimal` is what that function gives.
#[inline(never)]
fn policies<G: Game>(players: Seats, optimal: &dyn Fn() -> Policy<G>) -> Result<Policies<G>, Limit> {
    let mut policies = Vec::new();
    for (seat, player) in players.iter().enumerate() {
        let Some(player) = player else { continue };
        let Some(policy) = player.policy() else { return Err(Limit::Strategy(seat)) };
        policies.push((seat, if let Policy::Optimal = policy { optimal() } else { policy.clone() }));
    }
    Ok(policies)
}

pub(super) fn chart<G: Game>(setup: &Setup<G>, format: ChartFormat) -> Option<&Chart<G>> {
    match format {
        ChartFormat::Csv => setup.entry.solver.csv.as_ref(),
        ChartFormat::Svg => setup.entry.solver.svg.as_ref(),
    }
}

impl<G: Playable> AnySolution for (Setup<G>, Solution<G>) {
    fn answer(&self) -> &Answer {
        &self.1
    }

    fn positions(&self) -> Box<dyn Iterator<Item = AnyState> + '_> {
        Box::new(self.1.positions().map(AnyState::new))
    }

    fn prospects(&self, state: &AnyState) -> Option<Vec<(AnyAction, Prospect)>> {
        self.1.prospects(state.get()).map(erase_actions)
    }

    fn best_action(&self, state: &AnyState) -> Option<AnyAction> {
        self.1.best_action(state.get()).map(AnyAction::new)
    }

    fn chart(&self, format: ChartFormat) -> Option<Result<String, SpecError>> {
        let (setup, solution) = self;
        Some(chart(setup, format)?(&setup.game, &|state| solution.actions(state)))
    }
}
