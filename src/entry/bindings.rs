//! What a binding to another language needs of an entry, since it knows the game only as some [`Playable`] one.

use std::sync::Arc;

use super::{Entry, Setup};
use crate::dice::Seeded;
use crate::strategy::PlayerKind;
use crate::{Game, Playable, Player, Seat};

impl<G: Playable> Entry<G> {
    /// Says that its rules are this many times slower than rules in Rust. `check` and hints then list fewer positions by default.
    pub fn slowdown(mut self, times: u32) -> Self {
        self.meta.slowdown = Some(times.max(1));
        self
    }

    /// As [`player`](Self::player), for one that takes no options and is made for the whole [`Setup`].
    pub fn player_for_setup<P>(
        self,
        name: &str,
        about: &str,
        make: impl Fn(&Setup<G>) -> P + Send + Sync + 'static,
    ) -> Self
    where
        P: Player<G> + Clone + Send + Sync + 'static,
    {
        self.add_player(name, about, Arc::new(move |setup, _| Ok(PlayerKind::new(make(setup), None))))
    }

    /// Likewise for [`mixed_strategy`](Self::mixed_strategy). The strategy is given a view, its seat and the legal actions.
    pub fn strategy_for_setup<F>(
        self,
        name: &str,
        about: &str,
        make: impl Fn(&Setup<G>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Fn(&G::View, Seat, &[G::Action]) -> Vec<(G::Action, f64)> + Send + Sync + 'static,
    {
        let kind = |strategy: F| {
            PlayerKind::mixed(Arc::new(move |_, view, seat, legal| strategy(view, seat, legal)))
        };
        self.add_player(name, about, Arc::new(move |setup, _| Ok(kind(make(setup)))))
    }
}

impl<G: Game> Setup<G> {
    /// As [`Imagine::imagine`](crate::Imagine::imagine), if the entry is searchable.
    pub fn imagine(&self, view: &G::View, dice: &mut Seeded) -> Option<G::State> {
        Some((self.entry.search.imagine.as_ref()?.seeded)(&self.game, view, dice))
    }

    /// As [`Picture::picture`](crate::Picture::picture), if the entry has one.
    pub fn picture(&self, view: &G::View, names: &[String]) -> Option<String> {
        Some(self.entry.page.picture.as_ref()?(&self.game, view, names))
    }
}
