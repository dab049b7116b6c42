//! The entry's own strategies as players of a case, and the law `strategy`.

use std::cell::OnceCell;

use super::breach::{Breach, require};
use super::case::Followers;
use crate::dice::Seeded;
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::strategy::{MixedStrategy, chances_of, sample};
use crate::{Game, Seat, panics, text};

/// They are made once, since a strategy is handed the game each time that it is asked.
#[derive(Default)]
pub(super) struct Strategies(OnceCell<Vec<(String, MixedStrategy<AnyGame>)>>);

impl Strategies {
    pub(super) fn of(&self, game: &AnyGame) -> &[(String, MixedStrategy<AnyGame>)] {
        self.0.get_or_init(|| game.strategies())
    }

    /// The index of the action that the mover must take, if it is one of the `followers`.
    ///
    /// A strategy is asked only in a seat that has followed it from the start, since it need not cope with other positions.
    pub(super) fn choice(
        &self,
        game: &AnyGame,
        followers: Option<Followers>,
        (state, mover, legal): (&AnyState, Seat, &[AnyAction]),
        seed: u64,
    ) -> Result<Option<usize>, Breach> {
        let follows = |followers: &Followers| followers.seats >> (mover % 64) & 1 == 1 && !legal.is_empty();
        let Some(Followers { strategy, .. }) = followers.filter(follows) else { return Ok(None) };
        let (name, strategy) = &self.of(game)[strategy];
        let who = format_args!("`{name}` in seat {}", mover + 1);
        let mix = panics::catch(|| strategy(game, &game.view(state, mover), mover, legal))
            .map_err(|panic| Breach { law: "strategy", detail: format!("{who} panics: {panic}") })?;
        let chances = chances_of(legal, &mix);
        let offered = || text::shorten(&text::joined(legal, ", "), 400);
        if let [(action, 1.0)] = &mix[..] {
            require!(
                chances.is_some(),
                "strategy",
                "{who} chooses `{action}`, but the legal actions are: {}",
                offered()
            );
        }
        require!(
            chances.is_some(),
            "strategy",
            "{who} gives the chances {mix:?}, which must add up to 1 and be of the legal actions: {}",
            offered()
        );
        Ok(chances.map(|chances| sample(chances, &mut Seeded::new(seed))))
    }
}
