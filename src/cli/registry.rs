//! The games that a program has, by name.

use std::sync::Arc;

use super::Error;
use crate::SpecError;
use crate::arena::Dialect;
use crate::erased::{AnyEntry, AnyGame};
use crate::options::split_spec;

#[derive(Default)]
pub(crate) struct Registry(pub(crate) Vec<Registered>);

pub(crate) struct Registered {
    pub(crate) entry: AnyEntry,
    pub(crate) xml: Option<Arc<dyn Dialect<AnyGame>>>,
}

impl Registry {
    /// The game that `name[:options]` names.
    pub(crate) fn find(&self, spec: &str) -> Result<&Registered, SpecError> {
        let (name, _) = split_spec(spec);
        let known = self.0.iter().map(|game| &game.entry.meta().name);
        let found = self.0.iter().find(|game| game.entry.has_name(&name));
        found.ok_or_else(|| SpecError::unknown("game", &name, known))
    }

    /// Builds the game of `name[:options]`, with a seat for each of `players` unless that is 0.
    pub(crate) fn build(&self, spec: &str, players: usize) -> Result<AnyGame, SpecError> {
        self.find(spec)?.entry.setup(split_spec(spec).1.parse()?, (players > 0).then_some(players))
    }

    /// As [`build`](Self::build), but a lone player that is too few for the game takes every seat.
    pub(crate) fn build_for_copies(&self, spec: &str, players: usize) -> Result<AnyGame, SpecError> {
        match self.build(spec, players) {
            Err(_) if players == 1 => self.build(spec, 0),
            built => built,
        }
    }

    /// The XML protocol of the game that `spec` names.
    pub(crate) fn xml(&self, spec: &str) -> Result<Arc<dyn Dialect<AnyGame>>, Error> {
        let Registered { entry, xml } = self.find(spec)?;
        let name = &entry.meta().name;
        xml.clone()
            .ok_or_else(|| Error::usage(format!("{name} has no XML protocol; its players speak JSON Lines")))
    }
}
