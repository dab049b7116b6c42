//! Games of different types, side by side.

use std::sync::Arc;

use super::commands::{check, games, join, play, replay, simulate, solve, tournament};
use super::{Context, Error};
use crate::arena::Dialect;
use crate::options::split_spec;
use crate::{Entry, Game, Playable, Record, Setup, SpecError};

#[derive(Default)]
pub(crate) struct Shelf(pub(crate) Vec<Box<dyn AnyGame>>);

impl Shelf {
    /// The game that `name[:options]` names.
    pub(crate) fn find(&self, spec: &str) -> Result<&dyn AnyGame, SpecError> {
        let (name, _) = split_spec(spec);
        let found = self.0.iter().find(|game| game.has_name(&name)).map(Box::as_ref);
        found.ok_or_else(|| SpecError::unknown("game", &name, self.0.iter().map(|game| game.name())))
    }
}

pub(crate) struct Shelved<G: Game> {
    pub(crate) entry: Entry<G>,
    pub(crate) xml: Option<Arc<dyn Dialect<G>>>,
}

impl<G: Playable> Shelved<G> {
    /// Builds the game of `name[:options]` with a seat for each player named, if any are.
    pub(crate) fn setup(&self, spec: &str, players: usize) -> Result<Setup<G>, SpecError> {
        self.entry.seated(split_spec(spec).1.parse()?, (players > 0).then_some(players))
    }

    pub(crate) fn xml(&self) -> Result<Arc<dyn Dialect<G>>, Error> {
        self.xml.clone().ok_or_else(|| {
            Error::usage(format!("{} has no XML protocol; its players speak JSON Lines", self.entry.name))
        })
    }
}

/// The one step from a name known at run time to code compiled for that game.
pub(crate) trait AnyGame {
    fn name(&self) -> &'static str;
    fn has_name(&self, name: &str) -> bool;
    fn listing(&self) -> Result<games::Listing, SpecError>;
    fn play(&self, args: &play::Args, context: &Context) -> Result<(), Error>;
    fn replay(&self, record: &Record, args: &replay::Args, context: &Context) -> Result<(), Error>;
    fn simulate(&self, args: &simulate::Args, context: &Context) -> Result<(), Error>;
    fn solve(&self, args: &solve::Args, context: &Context) -> Result<(), Error>;
    fn check(&self, args: &check::Args, context: &Context) -> Result<(), Error>;
    fn tournament(&self, args: &tournament::Args, context: &Context) -> Result<(), Error>;
    fn join(&self, args: &join::Args, context: &Context) -> Result<(), Error>;
    #[cfg(feature = "web")]
    fn add_to(&self, site: crate::web::Site) -> crate::web::Site;
}

impl<G: Playable> AnyGame for Shelved<G> {
    fn name(&self) -> &'static str {
        self.entry.name
    }

    fn has_name(&self, name: &str) -> bool {
        self.entry.has_name(name)
    }

    fn listing(&self) -> Result<games::Listing, SpecError> {
        games::Listing::of(&self.entry)
    }

    fn play(&self, args: &play::Args, context: &Context) -> Result<(), Error> {
        play::run(self, args, context)
    }

    fn replay(&self, record: &Record, args: &replay::Args, context: &Context) -> Result<(), Error> {
        replay::narrate(&self.entry, record, args, context)
    }

    fn simulate(&self, args: &simulate::Args, context: &Context) -> Result<(), Error> {
        simulate::run(self, args, context)
    }

    fn solve(&self, args: &solve::Args, context: &Context) -> Result<(), Error> {
        solve::run(self, args, context)
    }

    fn check(&self, args: &check::Args, context: &Context) -> Result<(), Error> {
        check::run(self, args, context)
    }

    fn tournament(&self, args: &tournament::Args, context: &Context) -> Result<(), Error> {
        tournament::run(self, args, context)
    }

    fn join(&self, args: &join::Args, context: &Context) -> Result<(), Error> {
        join::run(self, args, context)
    }

    #[cfg(feature = "web")]
    fn add_to(&self, site: crate::web::Site) -> crate::web::Site {
        site.game(self.entry.clone())
    }
}
