//! A game's own rules, behind the erased interface.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::game::{AnyGame, Erasure, Rules};
use super::value::{AnyAction, AnyState, AnyView, WRONG_GAME, erase_actions, erased_actions, typed_actions};
use crate::dice::Seeded;
use crate::history::History;
use crate::options::Settings;
use crate::strategy::{MixedStrategy, PlayerKind, Policy};
use crate::{Dice, Metadata, Options, Playable, Seat, Setup, SpecError, Status, masking};

impl AnyGame {
    /// Erases a game's type.
    pub fn new<G: Playable>(setup: &Setup<G>) -> Self {
        let setup = Arc::new(setup.clone());
        Self(setup.clone(), Some(setup))
    }

    /// The laws and the arena need only the rules, so a crate that uses no more compiles no solver and no search for its game.
    pub(crate) fn without_tools<G: Playable>(setup: &Setup<G>) -> Self {
        Self(Arc::new(setup.clone()), None)
    }
}

impl<G: Playable> Erasure for Setup<G> {
    fn as_any(&self) -> &dyn Any {
        &self.game
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn initial_state(&self, mut dice: &mut dyn Dice) -> AnyState {
        AnyState::new(self.game.initial_state(&mut dice))
    }

    fn status(&self, state: &AnyState) -> Status {
        self.game.status(state.get())
    }

    fn is_terminal(&self, state: &AnyState) -> bool {
        self.game.is_terminal(state.get())
    }

    fn legal_actions(&self, state: &AnyState, out: &mut Vec<AnyAction>) {
        let mut legal = Vec::new();
        self.game.legal_actions(state.get(), &mut legal);
        out.append(&mut erased_actions(&legal));
    }

    fn apply(&self, state: &mut AnyState, action: &AnyAction, mut dice: &mut dyn Dice) {
        self.game.apply(state.make_mut(), action.get::<G::Action>().clone(), &mut dice);
    }

    fn view(&self, state: &AnyState, seat: Seat) -> AnyView {
        AnyView::new(self.game.view(state.get(), seat))
    }

    fn sees(&self, state: &AnyState, action: &AnyAction, seat: Seat) -> bool {
        self.game.sees(state.get(), action.get(), seat)
    }

    fn team(&self, seat: Seat) -> usize {
        self.game.team(seat)
    }

    fn is_masked(&self, state: &AnyState, seat: Seat) -> bool {
        masking::is_masked(&self.game, state.get(), seat)
    }

    fn as_state(&self, view: &AnyView) -> Option<AnyState> {
        Some(AnyState::new(self.entry.search.as_state?(view.get()).clone()))
    }

    fn strategies(&self) -> Vec<(String, MixedStrategy<AnyGame>)> {
        let mut strategies = Vec::new();
        for own in &self.entry.players.own {
            let Ok(PlayerKind { policy: Some(policy), .. }) = (own.make)(self, &mut Options::default())
            else {
                continue;
            };
            let mix = move |game: &AnyGame, view: &AnyView, seat, legal: &[AnyAction]| match &policy {
                Policy::Pure(strategy) => vec![(AnyAction::new(strategy(game.get(), view.get())), 1.0)],
                Policy::Mixed(strategy) => {
                    erase_actions(strategy(game.get(), view.get(), seat, &typed_actions(legal)))
                }
                _ => unreachable!("an entry's own policy is a strategy"),
            };
            strategies.push((own.name.clone(), Arc::new(mix) as _));
        }
        strategies
    }

    fn erase_history(&self, history: &dyn Any) -> History<AnyAction> {
        history
            .downcast_ref::<History<G::Action>>()
            .expect(WRONG_GAME)
            .map(|action| AnyAction::new(action.clone()))
    }

    fn own_history(&self, history: &History<AnyAction>) -> Box<dyn Any + Sync> {
        Box::new(history.map(|action| action.get::<G::Action>().clone()))
    }

    fn features(&self, view: &AnyView) -> Option<Vec<f32>> {
        let mut features = Vec::new();
        self.entry.encoding.features.as_ref()?(&self.game, view.get(), &mut features);
        Some(features)
    }

    fn action_numbers(&self, view: &AnyView, legal: &[AnyAction]) -> Option<(usize, Vec<usize>)> {
        let (count, number) = self.entry.encoding.action_numbers.as_ref()?;
        Some((
            count(&self.game),
            legal.iter().map(|action| number(&self.game, view.get(), action.get())).collect(),
        ))
    }

    fn take_total(&self, state: &mut AnyState, seat: Seat) -> f64 {
        self.game.take_total(state.make_mut(), seat)
    }

    fn is_checkpoint(&self, state: &AnyState) -> bool {
        self.game.is_checkpoint(state.get())
    }

    fn representative(&self, state: &AnyState) -> Option<(AnyState, Seat)> {
        self.game.representative(state.get()).map(|(state, first)| (AnyState::new(state), first))
    }
}

impl<G: Playable> Rules for Setup<G> {
    fn meta(&self) -> &Metadata {
        &self.entry.meta
    }

    fn show(&self, view: &AnyView, names: &[String]) -> String {
        self.game.show(view.get(), names)
    }

    fn prompt(&self, view: &AnyView, legal: &[AnyAction], names: &[String]) -> String {
        self.game.prompt(view.get(), &typed_actions(legal), names)
    }

    fn remark(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String> {
        self.game.remark(before.get(), after.get(), names)
    }

    fn private_remark(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String> {
        self.game.private_remark(before.get(), after.get(), names)
    }

    fn why_over(&self, before: &AnyView, after: &AnyView, names: &[String]) -> Option<String> {
        self.game.why_over(before.get(), after.get(), names)
    }

    fn why_out(&self, view: &AnyView, seat: Seat, names: &[String]) -> Option<String> {
        self.game.why_out(view.get(), seat, names)
    }

    fn read_action(&self, json: &str) -> serde_json::Result<AnyAction> {
        serde_json::from_str::<G::Action>(json).map(AnyAction::new)
    }

    fn read_view(&self, json: &str) -> serde_json::Result<AnyView> {
        serde_json::from_str::<G::View>(json).map(AnyView::new)
    }

    fn read_position(&self, typed: &str) -> Option<Result<AnyState, SpecError>> {
        Some(self.entry.solver.read_position.as_ref()?(&self.game, typed).map(AnyState::new))
    }

    fn opponent(&self) -> String {
        let usual = if self.entry.meta.is_searchable { "mcts" } else { "random" };
        self.entry.players.opponent.as_ref().map_or(usual.into(), |choose| choose(&self.game))
    }

    fn imagine(&self, view: &AnyView, dice: &mut dyn Dice) -> Option<AnyState> {
        Some(AnyState::new((self.entry.search.imagine.as_ref()?.with_any_dice)(&self.game, view.get(), dice)))
    }

    fn steps_left(&self, state: &AnyState) -> Option<u64> {
        self.entry.laws.steps_left.as_ref()?(&self.game, state.get())
    }

    fn score_range(&self) -> Option<[f64; 2]> {
        Some(self.entry.laws.score_range.as_ref()?(&self.game).into_inner().into())
    }

    fn evaluation(&self, state: &AnyState, seat: Seat) -> Option<f64> {
        Some(self.entry.search.evaluation.as_ref()?(&self.game, state.get(), seat))
    }

    fn playout_policy(&self, state: &AnyState, legal: &[AnyAction], dice: &mut Seeded) -> Option<AnyAction> {
        let policy = self.entry.search.playout_policy.as_ref()?;
        Some(AnyAction::new(policy(&self.game, state.get(), &typed_actions(legal), dice)))
    }

    fn change_secret(&self, secret: usize, state: &mut AnyState, seat: Seat, dice: &mut Seeded) {
        self.entry.laws.secrets[secret](&self.game, state.make_mut(), seat, dice);
    }

    fn picture(&self, view: &AnyView, names: &[String]) -> Option<String> {
        Setup::picture(self, view.get(), names)
    }

    fn scene(&self, view: &AnyView) -> Option<[serde_json::Result<Value>; 2]> {
        Some(self.entry.page.scene.as_ref()?(&self.game, view.get()))
    }
}
