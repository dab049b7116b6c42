//! A [`Setup`] of any game.

use std::any::Any;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::hot_paths::HotPaths;
use super::value::WRONG_GAME;
use super::{AnyAction, AnyEntry, AnyState, AnyView};
use crate::dice::Seeded;
use crate::options::Settings;
use crate::players::Roster;
use crate::{Dice, Game, Playable, Seat, Setup, Status};
use crate::{Record, RecordError, SpecError, Table, player::PlayerKind, players::Contender};
use crate::{
    analysis::{HiddenSolver, InformationSet, OnProgress, SolveError, Solver},
    players::{Hint, PlayerListing},
};

/// A game with its options and its players. Clones share the solution that `optimal` and hints use.
///
/// It displays as its [`Setup`] does.
#[derive(Clone)]
pub(crate) struct AnyGame(Arc<dyn Rules>);

/// The methods of [`Game`], [`Playable`] and the optional traits, in a form that can be a trait object.
pub(crate) trait Rules: Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn entry(&self) -> &(dyn AnyEntry + 'static);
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
    fn take_total(&self, state: &mut AnyState, seat: Seat) -> f64;

    fn show(&self, view: &AnyView, names: &[String]) -> String;
    fn prompt(&self, view: &AnyView, legal: &[AnyAction], names: &[String]) -> String;
    fn remark(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String>;
    fn why_over(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String>;
    fn why_out(&self, view: &AnyView, seat: Seat, names: &[String]) -> Option<String>;
    fn read_action(&self, json: &str) -> serde_json::Result<AnyAction>;
    fn read_view(&self, json: &str) -> serde_json::Result<AnyView>;

    // Each of these gives `None` if the entry does not declare it.
    fn opponent(&self) -> Option<&'static str>;
    fn imagine(&self, view: &AnyView, dice: &mut dyn Dice) -> Option<AnyState>;
    fn steps_left(&self, state: &AnyState) -> Option<u64>;
    fn score_range(&self) -> Option<[f64; 2]>;
    fn evaluate(&self, state: &AnyState, seat: Seat) -> Option<f64>;
    fn playout_action(&self, state: &AnyState, legal: &[AnyAction], dice: &mut Seeded) -> Option<AnyAction>;
    fn picture(&self, view: &AnyView, names: &[String]) -> Option<String>;
    /// The scene's open part, and its hand.
    fn scene(&self, view: &AnyView) -> Option<[serde_json::Result<Value>; 2]>;

    /// Changes what `seat` must not know, by the entry's secret of this index.
    fn change_secret(&self, secret: usize, state: &mut AnyState, seat: Seat, dice: &mut Seeded);

    /// Parses a player's `kind[:options]`.
    fn player_kind(&self, spec: &str) -> Result<PlayerKind<AnyGame>, SpecError>;
    fn list_players(&self) -> Vec<PlayerListing>;
    /// As [`Roster::seems_solvable`].
    fn seems_solvable(&self) -> bool;
    /// As [`Roster::hint`].
    fn hint(&self, known: &InformationSet<AnyGame>) -> Result<Hint<AnyAction>, SolveError>;
    /// The same game, unsolved, with this limit on the solver and perhaps another start.
    fn with_solver(&self, max_states: usize, start: Option<&AnyState>, progress: OnProgress) -> AnyGame;
    fn hot_paths(&self) -> &dyn HotPaths;
}

impl AnyGame {
    pub(crate) fn new<G: Playable>(setup: &Setup<G>) -> Self {
        Self(Arc::new(Roster::new(setup)))
    }

    /// The game, as its own type.
    pub(crate) fn get<G: Game>(&self) -> &G {
        self.0.as_any().downcast_ref().expect(WRONG_GAME)
    }

    pub(crate) fn name(&self) -> &'static str {
        self.entry().meta().name
    }

    /// Whether any clone of it is alive.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// As [`Roster::lineup`].
    pub(crate) fn lineup(&self, specs: &[impl AsRef<str>]) -> Result<Vec<Contender<Self>>, SpecError> {
        let specs: Vec<_> = specs.iter().map(AsRef::as_ref).collect();
        crate::players::lineup(&specs, &|spec| self.player_kind(spec))
    }
}

impl<D: Dice> Table<AnyGame, D> {
    /// As [`Record::new`].
    pub(crate) fn record(&self, names: &[String]) -> Result<Record, RecordError> {
        Record::of_table(self.game().entry().meta(), self.game().settings(), self, names.to_vec())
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
        write!(f, "Setup({self})")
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
}

/// Copies of the actions, as their own type.
pub(super) fn typed_actions<A: Any + Clone>(actions: &[AnyAction]) -> Vec<A> {
    actions.iter().map(|action| action.get::<A>().clone()).collect()
}

impl<G: Playable> Rules for Roster<G> {
    fn as_any(&self) -> &dyn Any {
        self.game()
    }

    fn entry(&self) -> &(dyn AnyEntry + 'static) {
        &self.setup().entry
    }

    fn settings(&self) -> &Settings {
        &self.setup().settings
    }

    fn seats(&self) -> usize {
        self.game().seats()
    }

    fn initial_state(&self, mut dice: &mut dyn Dice) -> AnyState {
        AnyState::new(self.game().initial_state(&mut dice))
    }

    fn status(&self, state: &AnyState) -> Status {
        self.game().status(state.get())
    }

    fn is_terminal(&self, state: &AnyState) -> bool {
        self.game().is_terminal(state.get())
    }

    fn legal_actions(&self, state: &AnyState, out: &mut Vec<AnyAction>) {
        let mut legal = Vec::new();
        self.game().legal_actions(state.get(), &mut legal);
        out.extend(legal.into_iter().map(AnyAction::new));
    }

    fn apply(&self, state: &mut AnyState, action: &AnyAction, mut dice: &mut dyn Dice) {
        self.game().apply(state.make_mut(), action.get::<G::Action>().clone(), &mut dice);
    }

    fn view(&self, state: &AnyState, seat: Seat) -> AnyView {
        AnyView::new(self.game().view(state.get(), seat))
    }

    fn sees(&self, state: &AnyState, action: &AnyAction, seat: Seat) -> bool {
        self.game().sees(state.get(), action.get(), seat)
    }

    fn team(&self, seat: Seat) -> usize {
        self.game().team(seat)
    }

    fn take_total(&self, state: &mut AnyState, seat: Seat) -> f64 {
        self.game().take_total(state.make_mut(), seat)
    }

    fn show(&self, view: &AnyView, names: &[String]) -> String {
        self.game().show(view.get(), names)
    }

    fn prompt(&self, view: &AnyView, legal: &[AnyAction], names: &[String]) -> String {
        self.game().prompt(view.get(), &typed_actions(legal), names)
    }

    fn remark(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String> {
        self.game().remark(before.get(), after.get(), names)
    }

    fn why_over(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String> {
        self.game().why_over(before.get(), after.get(), names)
    }

    fn why_out(&self, view: &AnyView, seat: Seat, names: &[String]) -> Option<String> {
        self.game().why_out(view.get(), seat, names)
    }

    fn read_action(&self, json: &str) -> serde_json::Result<AnyAction> {
        serde_json::from_str::<G::Action>(json).map(AnyAction::new)
    }

    fn read_view(&self, json: &str) -> serde_json::Result<AnyView> {
        serde_json::from_str::<G::View>(json).map(AnyView::new)
    }

    fn opponent(&self) -> Option<&'static str> {
        Some(self.setup().entry.opponent.as_ref()?(self.game()))
    }

    fn imagine(&self, view: &AnyView, dice: &mut dyn Dice) -> Option<AnyState> {
        Some(AnyState::new(self.setup().entry.imagine_with_any_dice?(self.game(), view.get(), dice)))
    }

    fn change_secret(&self, secret: usize, state: &mut AnyState, seat: Seat, dice: &mut Seeded) {
        self.setup().entry.secrets[secret](self.game(), state.make_mut(), seat, dice);
    }

    fn steps_left(&self, state: &AnyState) -> Option<u64> {
        self.setup().entry.steps_left?(self.game(), state.get())
    }

    fn score_range(&self) -> Option<[f64; 2]> {
        Some(self.setup().entry.score_range?(self.game()).into_inner().into())
    }

    fn evaluate(&self, state: &AnyState, seat: Seat) -> Option<f64> {
        Some(self.setup().entry.evaluation?(self.game(), state.get(), seat))
    }

    fn playout_action(&self, state: &AnyState, legal: &[AnyAction], dice: &mut Seeded) -> Option<AnyAction> {
        Some(AnyAction::new(self.setup().entry.playout_policy?(
            self.game(),
            state.get(),
            &typed_actions(legal),
            dice,
        )))
    }

    fn picture(&self, view: &AnyView, names: &[String]) -> Option<String> {
        Some(self.setup().entry.picture?(self.game(), view.get(), names))
    }

    fn scene(&self, view: &AnyView) -> Option<[serde_json::Result<Value>; 2]> {
        let (_, [open, hand]) = self.setup().entry.scene?;
        Some([open(self.game(), view.get()), hand(self.game(), view.get())])
    }

    fn player_kind(&self, spec: &str) -> Result<PlayerKind<AnyGame>, SpecError> {
        self.kind(spec).map(PlayerKind::erase)
    }

    fn list_players(&self) -> Vec<PlayerListing> {
        Roster::list_players(self)
    }

    fn seems_solvable(&self) -> bool {
        Roster::seems_solvable(self)
    }

    fn hint(&self, known: &InformationSet<AnyGame>) -> Result<Hint<AnyAction>, SolveError> {
        let events =
            known.events.iter().map(|event| event.clone().map(|action| action.get::<G::Action>().clone()));
        let turns =
            known.turns.iter().map(|(view, legal)| (view.get::<G::View>().clone(), typed_actions(legal)));
        let known = InformationSet { seat: known.seat, events: events.collect(), turns: turns.collect() };
        Ok(match Roster::hint(self, &known)? {
            Hint::Outcomes(outcomes) => Hint::Outcomes(erase_actions(outcomes)),
            Hint::Mix(mix) => Hint::Mix(erase_actions(mix)),
            Hint::Search(report, unsolved) => Hint::Search(erase_actions(report), unsolved),
        })
    }

    fn with_solver(&self, max_states: usize, start: Option<&AnyState>, progress: OnProgress) -> AnyGame {
        let report = move |report| progress(report);
        let hidden_solver =
            HiddenSolver::new(self.game().clone()).max_states(max_states).progress(report.clone());
        let mut solver = Solver::new_unchecked(self.game().clone()).max_states(max_states).progress(report);
        if let Some(evaluate) = self.setup().entry.evaluation {
            solver = solver.evaluation(evaluate);
        }
        if let Some(state) = start {
            solver = solver.at(state.get::<G::State>().clone());
        }
        AnyGame(Arc::new(Roster::with_solvers(self.setup(), solver, hidden_solver)))
    }

    fn hot_paths(&self) -> &dyn HotPaths {
        self
    }
}

/// Erases actions that each come with a figure.
pub(super) fn erase_actions<T>(actions: Vec<(impl super::value::Action, T)>) -> Vec<(AnyAction, T)> {
    actions.into_iter().map(|(action, figure)| (AnyAction::new(action), figure)).collect()
}
