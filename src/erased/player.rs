//! Adapters between the players of a game and those of its erased form.

use std::sync::Arc;

use super::game::{erase_actions, typed_actions};
use super::{AnyAction, AnyGame, AnyView};
use crate::player::{Factory, Past, PlayerKind};
use crate::players::Contender;
use crate::strategy::Strategy;
use crate::{Event, Game, Outcome, Playable, Player, PlayerError, Seat, Turn};

/// A player of `G`, at a table of [`AnyGame`].
pub(crate) struct ErasedPlayer<G: Game> {
    player: Box<dyn Player<G> + Send>,
    /// The events of the current game, each converted once.
    events: Vec<Event<G::Action>>,
}

impl<G: Playable> ErasedPlayer<G> {
    pub(crate) fn new(player: Box<dyn Player<G> + Send>) -> Self {
        Self { player, events: Vec::new() }
    }

    fn with_turn<T>(
        &mut self,
        turn: Turn<'_, AnyGame>,
        ask: impl FnOnce(&mut dyn Player<G>, Turn<'_, G>) -> T,
    ) -> T {
        for event in turn.events(self.events.len()) {
            self.events.push(event.map(|action| action.get::<G::Action>().clone()));
        }
        let Turn { game, seat, view, legal, dice, deadline, .. } = turn;
        let (legal, past) = (&typed_actions(legal), Past::Events(&self.events));
        ask(&mut *self.player, Turn { game: game.get(), seat, view: view.get(), legal, dice, deadline, past })
    }
}

impl<G: Playable> Player<AnyGame> for ErasedPlayer<G> {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        self.events.clear();
        self.player.begin(game.get(), seat)
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        self.with_turn(turn, |player, turn| player.choose(turn)).map(AnyAction::new)
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        self.with_turn(last, |player, last| player.end(last, outcome));
    }
}

/// A player of [`AnyGame`], at a table of the game that `game` erases.
pub(crate) struct TypedPlayer<P> {
    pub(crate) player: P,
    game: AnyGame,
    /// The events of the current game, each converted once.
    events: Vec<Event<AnyAction>>,
}

impl<P> TypedPlayer<P> {
    pub(crate) fn new(game: AnyGame, player: P) -> Self {
        Self { player, game, events: Vec::new() }
    }

    fn with_turn<G: Playable, T>(
        &mut self,
        turn: Turn<'_, G>,
        ask: impl FnOnce(&mut P, Turn<'_, AnyGame>) -> T,
    ) -> T {
        for event in turn.events(self.events.len()) {
            self.events.push(event.map(AnyAction::new));
        }
        let Turn { seat, view, legal, dice, deadline, .. } = turn;
        let legal: &Vec<_> = &legal.iter().cloned().map(AnyAction::new).collect();
        let (view, past) = (&AnyView::new(view.clone()), Past::Events(&self.events));
        ask(&mut self.player, Turn { game: &self.game, seat, view, legal, dice, deadline, past })
    }
}

impl<G: Playable, P: Player<AnyGame>> Player<G> for TypedPlayer<P> {
    fn begin(&mut self, _: &G, seat: Seat) -> Result<(), PlayerError> {
        self.events.clear();
        self.player.begin(&self.game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Ok(self.with_turn(turn, P::choose)?.get::<G::Action>().clone())
    }

    fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
        self.with_turn(last, |player, last| player.end(last, outcome));
    }
}

impl<G: Playable> PlayerKind<G> {
    pub(super) fn erase(self) -> PlayerKind<AnyGame> {
        let erase_strategy = |strategy: Strategy<G>| -> Strategy<AnyGame> {
            Arc::new(move |game: &AnyGame, view: &AnyView| AnyAction::new(strategy(game.get(), view.get())))
        };
        let erase_factory =
            |make: Factory<G>| -> Factory<AnyGame> { Arc::new(move || Box::new(ErasedPlayer::new(make()))) };
        match self {
            Self::Human => PlayerKind::Human,
            Self::Exec(command, folder) => PlayerKind::Exec(command, folder),
            Self::Random => PlayerKind::Random,
            Self::Strategy(strategy) => PlayerKind::Strategy(erase_strategy(strategy)),
            Self::Mixed(strategy) => PlayerKind::Mixed(Arc::new(move |game: &AnyGame, view: &AnyView| {
                erase_actions(strategy(game.get(), view.get()))
            })),
            Self::Search(strategy, make) => PlayerKind::Search(erase_strategy(strategy), erase_factory(make)),
            Self::Factory(make) => PlayerKind::Factory(erase_factory(make)),
        }
    }
}

impl<G: Playable> Contender<G> {
    pub(crate) fn erase(self) -> Contender<AnyGame> {
        Contender { name: self.name, spec: self.spec, kind: self.kind.erase() }
    }
}
