//! A player that has a name, and can be seated any number of times.

use std::any::Any;
use std::sync::Arc;

use super::names::MAX_NAME_CHARS;
use crate::strategy::PlayerKind;
use crate::{Game, Player, SpecError, text};

/// A named player's description, from which a fresh player is made for each game.
///
/// ```
/// use tabletop::{Table, Turn, games::Pig, players::Contender};
///
/// let first = Contender::new("first", |turn: Turn<Pig>| turn.legal[0]);
/// Table::new(Pig::default(), 1).ask(&mut first.player()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[doc(alias("entrant", "PlayerSpec"))]
pub struct Contender<G: Game> {
    pub(crate) name: String,
    /// Its description, without the label.
    pub(crate) spec: String,
    /// `None` for a person or a program, whom the caller must seat.
    pub(crate) kind: Option<PlayerKind<G>>,
    /// Whether a solver can judge it: it is `random`, `optimal` or a function of its view.
    pub(crate) is_exact: bool,
    /// For a player of an erased game, its `kind` for the game's own type, if it has one.
    pub(crate) typed: Option<Arc<dyn Any + Send + Sync>>,
}

impl<G: Game> Contender<G> {
    /// A player of your own, under a name. Each game gets a clone of it.
    pub fn new(name: &str, player: impl Player<G> + Clone + Send + Sync + 'static) -> Self {
        let name = text::shorten(name, MAX_NAME_CHARS);
        Self::of_kind(name.clone(), &name, Some(PlayerKind::new(player, None)))
    }

    pub(crate) fn of_kind(name: String, spec: &str, kind: Option<PlayerKind<G>>) -> Self {
        let is_exact = kind.as_ref().is_some_and(|kind| kind.policy.is_some());
        Self { name, spec: spec.into(), kind, is_exact, typed: None }
    }

    /// The player's label, or else its description.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is `human`.
    pub fn is_human(&self) -> bool {
        self.kind.is_none() && self.command().is_none()
    }

    /// The command of an `exec:` player.
    pub fn command(&self) -> Option<&str> {
        super::after_exec(&self.spec).filter(|_| self.kind.is_none())
    }

    /// A fresh player of this kind.
    ///
    /// # Errors
    ///
    /// If it is `human` or `exec:`, which need a console or a process, or is `optimal` in a game that cannot be solved.
    pub fn player(&self) -> Result<Box<dyn Player<G> + Send>, SpecError> {
        let refusal = || format!("`{}` cannot play here; name a built-in player", text::excerpt(&self.spec));
        let refuse = || SpecError::Invalid(refusal());
        (self.kind.as_ref().ok_or_else(refuse)?.make)()
    }

    /// Checks that a built-in player can be made. For `optimal`, that solves the game.
    pub(crate) fn ready(self) -> Result<Self, SpecError> {
        self.kind.iter().try_for_each(|kind| (kind.make)().map(drop)).map(|()| self)
    }
}

debug_fields!(<G> Contender<G>, name, spec);
