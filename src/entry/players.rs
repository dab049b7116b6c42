//! The players that come with a game.

use std::sync::Arc;

use super::{Entry, MakePlayer, OwnPlayer};
use crate::strategy::PlayerKind;
use crate::{Options, Playable, Player, Setup, SpecError, text};

impl<G: Playable> Entry<G> {
    /// Adds a player that is a fixed function of its view, so that the solver can judge it exactly.
    pub fn strategy<F>(
        self,
        name: &str,
        about: &str,
        make: impl Fn(&mut Options) -> Result<F, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        F: Fn(&G, &G::View) -> G::Action + Send + Sync + 'static,
    {
        self.add_player(
            name,
            about,
            Arc::new(move |_, options| Ok(PlayerKind::pure(Arc::new(make(options)?)))),
        )
    }

    /// Adds a player whose chance of each action is a function of its view, so that the solver can judge it exactly.
    ///
    /// The chances must add up to 1. An action that is left out is never taken.
    pub fn mixed_strategy<F>(
        self,
        name: &str,
        about: &str,
        make: impl Fn(&mut Options) -> Result<F, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        F: Fn(&G, &G::View) -> Vec<(G::Action, f64)> + Send + Sync + 'static,
    {
        let kind = |strategy: F| PlayerKind::mixed(Arc::new(move |game, view, _, _| strategy(game, view)));
        self.add_player(name, about, Arc::new(move |_, options| make(options).map(kind)))
    }

    /// Adds any other player. Each table gets a clone of it.
    ///
    /// Names are compared in lower case. A player replaces an earlier one of its name, here and in the two methods above.
    pub fn player<P>(
        self,
        name: &str,
        about: &str,
        make: impl Fn(&mut Options) -> Result<P, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        P: Player<G> + Clone + Send + Sync + 'static,
    {
        let make = move |_: &Setup<G>, options: &mut Options| Ok(PlayerKind::new(make(options)?, None));
        self.add_player(name, about, Arc::new(make))
    }

    pub(super) fn add_player(mut self, name: &str, about: &str, make: MakePlayer<G>) -> Self {
        let name = text::fold(name);
        self.players.own.retain(|earlier| earlier.name != name);
        self.players.own.push(OwnPlayer { name, about: about.into(), make });
        self
    }

    /// Names a person's default opponent. Without one it is `mcts`, or else `random`.
    pub fn opponent(self, spec: &str) -> Self {
        let spec = spec.to_owned();
        self.opponent_by(move |_| spec.clone())
    }

    /// As [`opponent`](Self::opponent), for a choice that depends on the game's options.
    pub fn opponent_by<S: Into<String>>(mut self, choose: impl Fn(&G) -> S + Send + Sync + 'static) -> Self {
        self.players.opponent = Some(Arc::new(move |game| choose(game).into()));
        self
    }
}
