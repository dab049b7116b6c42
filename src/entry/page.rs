//! What an entry tells the page.

use std::sync::Arc;

use serde_json::to_value;

use super::Entry;
use crate::{Options, PageReport, Picture, Playable, Scene, SpecError};

impl<G: Playable> Entry<G> {
    /// Says that the game has a [`Picture`].
    pub fn picture(mut self) -> Self
    where
        G: Picture,
    {
        self.page.picture = Some(Arc::new(G::picture));
        self
    }

    /// Says that the game has a [`Scene`].
    pub fn scene(mut self) -> Self
    where
        G: Scene,
    {
        self.meta.page.script = Some(G::SCRIPT);
        self.page.scene =
            Some(Arc::new(|game, view| [to_value(game.in_the_open(view)), to_value(game.in_hand(view))]));
        self
    }

    /// An SVG document, about 12 wide to 5 high, that stands for the game on the home page.
    pub fn icon(mut self, svg: impl Into<String>) -> Self {
        self.meta.page.icon = Some(svg.into());
        self
    }

    /// Has the page offer a [`PageReport`] in place of a table, for a game that is studied and not played.
    ///
    /// The options that `make` asks for become a form, and it is given a seed. Any visitor can call it, so their
    /// ranges should keep it within a second or two.
    pub fn report(
        mut self,
        make: impl Fn(&mut Options, u64) -> Result<PageReport, SpecError> + Send + Sync + 'static,
    ) -> Self {
        self.meta.page.report = Some(Arc::new(make));
        self
    }
}
