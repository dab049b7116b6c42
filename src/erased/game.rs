//! A [`Setup`](crate::Setup) of any game, and what can be asked of it.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::value::{AnyAction, AnyState, AnyView, WRONG_GAME};
use crate::analysis::{
    Answer, Comparison, ComparisonError, Decision, HiddenError, HiddenSolution, Proof, ProofError, Prospect,
    Share, Simulation, SimulationError, SolveError, Stats, Termination,
};
use crate::dice::Seeded;
use crate::history::History;
use crate::options::Settings;
use crate::players::{Contender, PlayerListing, Solutions};
use crate::strategy::MixedStrategy;
use crate::{Dice, Draws, Game, Metadata, Record, RecordError, Seat, SpecError, Status, Table};

pub(super) type Lineup = Vec<Contender<AnyGame>>;
pub(super) type Players<'a> = &'a [Contender<AnyGame>];
/// A player for each seat, or `None` for a seat that plays its best.
pub(super) type Seats<'a> = &'a [Option<Contender<AnyGame>>];
pub(super) type Hinter = crate::players::hint::Hinter<AnyGame>;
pub(super) type Plan<'a> = &'a Simulation<'a, AnyGame>;
pub(super) type Compared = Result<Decision, ComparisonError>;
pub(super) type OpenResult = Result<Box<dyn AnySolution>, SolveError>;
pub(super) type HiddenResult = Result<HiddenSolution<AnyGame>, HiddenError>;
pub(super) type Run<T> = Result<T, SimulationError>;

/// A game with its options. It has the methods of [`Game`] and of [`Rules`], and displays as its [`Setup`](crate::Setup) does.
///
/// A state, an action, a view or a player must be used only with the game that made it. With another, a method panics.
#[derive(Clone)]
pub struct AnyGame(pub(super) Arc<dyn Erasure>, pub(super) Option<Arc<dyn Tools>>);

/// The methods of [`Playable`](crate::Playable), and the hooks of an [`Entry`](crate::Entry), for any game.
///
/// A hook gives `None` if the entry does not have it.
#[allow(missing_docs, reason = "each is described under the same name there")]
pub trait Rules {
    fn meta(&self) -> &Metadata;
    fn show(&self, view: &AnyView, names: &[String]) -> String;
    fn prompt(&self, view: &AnyView, legal: &[AnyAction], names: &[String]) -> String;
    fn remark(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String>;
    fn private_remark(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String>;
    fn why_over(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String>;
    fn why_out(&self, view: &AnyView, seat: Seat, names: &[String]) -> Option<String>;
    fn read_action(&self, json: &str) -> serde_json::Result<AnyAction>;
    fn read_view(&self, json: &str) -> serde_json::Result<AnyView>;
    fn read_position(&self, typed: &str) -> Option<Result<AnyState, SpecError>>;
    /// The entry's, or else `mcts`, or else `random`.
    fn opponent(&self) -> String;
    fn imagine(&self, view: &AnyView, dice: &mut dyn Dice) -> Option<AnyState>;
    fn steps_left(&self, state: &AnyState) -> Option<u64>;
    fn score_range(&self) -> Option<[f64; 2]>;
    fn evaluation(&self, state: &AnyState, seat: Seat) -> Option<f64>;
    fn playout_policy(&self, state: &AnyState, legal: &[AnyAction], dice: &mut Seeded) -> Option<AnyAction>;
    /// Changes what `seat` must not know, by the entry's secret of this index.
    fn change_secret(&self, secret: usize, state: &mut AnyState, seat: Seat, dice: &mut Seeded);
    fn picture(&self, view: &AnyView, names: &[String]) -> Option<String>;
    /// The scene's open part, and its hand.
    fn scene(&self, view: &AnyView) -> Option<[serde_json::Result<Value>; 2]>;
}

/// The work that is too slow on boxed values, and so is compiled for each game. The errors are those of the typed tools.
///
/// A simulation or a comparison panics if [`Contender::player`] fails for one of its players.
pub(crate) trait Tools: Send + Sync {
    /// As [`AnyGame::lineup`], but `optimal` is solved only when a player is made of it.
    fn contenders(&self, specs: &[&str], solutions: &Solutions) -> Result<Lineup, SpecError>;
    /// As [`Roster::players`](crate::players::Roster::players).
    fn players(&self, solutions: &Solutions) -> Vec<PlayerListing>;
    /// A function that gives a hint for the turn observed last. The game keeps its place among the `solutions` for as long as that lives.
    fn hinter(&self, solutions: &Solutions) -> Hinter;
    /// As [`Simulation::run`]. With `srand` it rolls [glibc's dice](crate::dice::Glibc), on one thread.
    fn simulate(&self, plan: Plan, players: Players, seed: u64, srand: Option<u32>) -> Run<Vec<Share>>;
    /// As [`Simulation::stats`].
    fn stats(&self, plan: Plan, players: Players, seed: u64, srand: Option<u32>) -> Run<Stats>;
    /// As [`Comparison::run`].
    fn compare(&self, plan: &Comparison<AnyGame>, players: Players, seed: u64) -> Compared;
    /// Whether the entry can write a solution in this form.
    fn has_chart(&self, format: ChartFormat) -> bool;
    /// As [`Termination::of`].
    fn termination(&self, max_states: usize) -> Termination<AnyAction>;
    /// Solves a [solvable](Metadata::is_solvable) game within the limits of `solutions`.
    fn solve(&self, players: Seats, at: Option<&AnyState>, solutions: &Solutions) -> OpenResult;
    /// As [`Solver::search`](crate::analysis::Solver::search).
    fn prove(&self, at: Option<&AnyState>, solutions: &Solutions) -> Result<Proof<AnyGame>, ProofError>;
    /// As [`solve`](Self::solve), by [`HiddenSolver::best_effort`](crate::analysis::HiddenSolver::best_effort).
    fn solve_hidden(&self, players: Seats, tolerance: Option<f64>, solutions: &Solutions) -> HiddenResult;
    #[cfg(feature = "files")]
    fn files(&self) -> &dyn super::saved::Files;
    #[cfg(feature = "cli")]
    fn training(&self) -> &dyn super::training::Training;
}

/// A [`Solution`](crate::analysis::Solution) of any game.
pub(crate) trait AnySolution {
    fn answer(&self) -> &Answer;
    fn positions(&self) -> Box<dyn Iterator<Item = AnyState> + '_>;
    fn prospects(&self, state: &AnyState) -> Option<Vec<(AnyAction, Prospect)>>;
    fn best_action(&self, state: &AnyState) -> Option<AnyAction>;
    /// The first seat's policy, if the entry can write it so.
    fn chart(&self, format: ChartFormat) -> Option<Result<String, SpecError>>;
}

/// A form in which results can be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ChartFormat {
    /// A table.
    Csv,
    /// A picture.
    Svg,
}

/// The methods of [`Game`], in a form that can be a trait object.
pub(super) trait Erasure: Rules + Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn settings(&self) -> &Settings;
    fn seats(&self) -> usize;
    fn initial_state(&self, dice: &mut dyn Dice) -> AnyState;
    fn status(&self, state: &AnyState) -> Status;
    fn is_terminal(&self, state: &AnyState) -> bool;
    fn legal_actions(&self, state: &AnyState, out: &mut Vec<AnyAction>);
    fn apply(&self, state: &mut AnyState, action: &AnyAction, dice: &mut dyn Dice);
    fn view(&self, state: &AnyState, seat: Seat) -> AnyView;
    fn sees(&self, state: &AnyState, action: &AnyAction, seat: Seat) -> bool;
    fn team(&self, seat: Seat) -> usize;
    fn is_masked(&self, state: &AnyState, seat: Seat) -> bool;
    fn as_state(&self, view: &AnyView) -> Option<AnyState>;
    fn strategies(&self) -> Vec<(String, MixedStrategy<AnyGame>)>;
    fn erase_history(&self, history: &dyn Any) -> History<AnyAction>;
    fn own_history(&self, history: &History<AnyAction>) -> Box<dyn Any + Sync>;
    /// The entry's own features of a view.
    fn features(&self, view: &AnyView) -> Option<Vec<f32>>;
    /// How many numbers the entry has for actions, and those of these actions.
    fn action_numbers(&self, view: &AnyView, legal: &[AnyAction]) -> Option<(usize, Vec<usize>)>;
    fn take_total(&self, state: &mut AnyState, seat: Seat) -> f64;
    fn is_checkpoint(&self, state: &AnyState) -> bool;
    fn representative(&self, state: &AnyState) -> Option<(AnyState, Seat)>;
}

impl AnyGame {
    /// The game, as its own type.
    pub fn get<G: Game>(&self) -> &G {
        self.0.as_any().downcast_ref().expect(WRONG_GAME)
    }

    /// The name of the game.
    pub fn name(&self) -> &str {
        &self.meta().name
    }

    /// As [`Setup::draws`](crate::Setup::draws).
    pub fn draws(&self) -> Draws {
        Draws::default().with_rule_of(self.meta())
    }

    /// The solvers, search and simulation.
    pub(crate) fn tools(&self) -> &dyn Tools {
        self.1.as_deref().expect("a game without its tools never leaves the laws or the arena")
    }

    /// Makes players from their descriptions as [`Roster::lineup`](crate::players::Roster::lineup) does, with the same errors.
    pub fn lineup(&self, specs: &[impl AsRef<str>], solutions: &Solutions) -> Result<Lineup, SpecError> {
        let specs: Vec<_> = specs.iter().map(AsRef::as_ref).collect();
        self.tools().contenders(&specs, solutions)?.into_iter().map(Contender::ready).collect()
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.0.settings()
    }

    /// Whether the view of `seat` has the type of the game's own state, but is not that state.
    pub(crate) fn is_masked(&self, state: &AnyState, seat: Seat) -> bool {
        self.0.is_masked(state, seat)
    }

    /// The state that a view is, if the game is solvable.
    pub(crate) fn as_state(&self, view: &AnyView) -> Option<AnyState> {
        self.0.as_state(view)
    }

    pub(crate) fn features(&self, view: &AnyView) -> Option<Vec<f32>> {
        self.0.features(view)
    }

    pub(crate) fn action_numbers(&self, view: &AnyView, legal: &[AnyAction]) -> Option<(usize, Vec<usize>)> {
        self.0.action_numbers(view, legal)
    }

    /// The erased form of a history that has the game's own actions.
    pub(crate) fn erase_history(&self, history: &dyn Any) -> History<AnyAction> {
        self.0.erase_history(history)
    }

    /// The reverse of [`erase_history`](Self::erase_history).
    pub(crate) fn own_history(&self, history: &History<AnyAction>) -> Box<dyn Any + Sync> {
        self.0.own_history(history)
    }

    /// The entry's strategies, pure and mixed, by name and with their default options.
    pub(crate) fn strategies(&self) -> Vec<(String, MixedStrategy<Self>)> {
        self.0.strategies()
    }
}

impl<D: Dice> Table<AnyGame, D> {
    /// Records the game as [`Record::new`] does, with the same errors.
    pub fn record(&self, names: &[String]) -> Result<Record, RecordError> {
        Record::of_table(self.game().meta(), self.game().settings(), self, names.to_vec())
    }
}

impl Deref for AnyGame {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl fmt::Display for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name(), self.settings())
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyGame({self})")
    }
}

impl Game for AnyGame {
    type State = AnyState;
    type Action = AnyAction;
    type View = AnyView;

    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn initial_state(&self, dice: &mut impl Dice) -> AnyState {
        self.0.initial_state(dice)
    }

    fn status(&self, state: &AnyState) -> Status {
        self.0.status(state)
    }

    fn is_terminal(&self, state: &AnyState) -> bool {
        self.0.is_terminal(state)
    }

    fn legal_actions(&self, state: &AnyState, out: &mut Vec<AnyAction>) {
        self.0.legal_actions(state, out);
    }

    fn apply(&self, state: &mut AnyState, action: AnyAction, dice: &mut impl Dice) {
        self.0.apply(state, &action, dice);
    }

    fn view(&self, state: &AnyState, seat: Seat) -> AnyView {
        self.0.view(state, seat)
    }

    fn sees(&self, state: &AnyState, action: &AnyAction, seat: Seat) -> bool {
        self.0.sees(state, action, seat)
    }

    fn team(&self, seat: Seat) -> usize {
        self.0.team(seat)
    }

    fn take_total(&self, state: &mut AnyState, seat: Seat) -> f64 {
        self.0.take_total(state, seat)
    }

    fn is_checkpoint(&self, state: &AnyState) -> bool {
        self.0.is_checkpoint(state)
    }

    fn representative(&self, state: &AnyState) -> Option<(AnyState, Seat)> {
        self.0.representative(state)
    }
}
