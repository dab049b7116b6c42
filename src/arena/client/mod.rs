//! Playing under somebody else's host.

pub(crate) mod session;

use std::fmt;
use std::io::{self, BufRead, Write};
use std::time::Duration;

use crate::arena::{Dialect, Outsider, Visit};
use crate::dice::Seeded;
use crate::players::{Kind, Roster};
use crate::{Game, Playable, Player, Setup, SpecError};

/// Why a guest stopped before its host closed the connection.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GuestError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The host would not have it, for this reason.
    #[error("the host refused: {0}")]
    Refused(String),
    /// A line from the host makes no sense.
    #[error("line {line} from the host: {problem}")]
    #[non_exhaustive]
    Request {
        /// Which, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// The host's game cannot be set up, or not with this player.
    #[error(transparent)]
    Spec(#[from] SpecError),
}

/// A player that is ready to play under somebody else's host.
///
/// ```no_run
/// use std::{io::BufReader, net::TcpStream};
/// use tabletop::{arena::Guest, games::tsuro};
///
/// let guest = Guest::new(&tsuro::entry().setup("")?, "Ann=strong")?;
/// let host = TcpStream::connect("localhost:4000")?;
/// guest.visit(None, BufReader::new(&host), &host)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Guest<G: Game> {
    pub(crate) setup: Setup<G>,
    pub(crate) name: String,
    pub(crate) mind: Mind<G>,
    pub(crate) dice: Seeded,
    pub(crate) news: Box<dyn Fn(&str) + Send>,
}

pub(crate) enum Mind<G: Game> {
    /// With its description, if it is a built-in one.
    Player(Box<dyn Player<G> + Send>, Option<String>),
    Program(Box<Outsider<G>>),
}

impl<G: Playable> Mind<G> {
    pub(crate) fn player(&mut self) -> &mut dyn Player<G> {
        match self {
            Self::Player(player, _) => player,
            Self::Program(program) => &mut **program,
        }
    }

    /// Gets ready for a game with other options.
    pub(crate) fn adapt(&mut self, setup: &Setup<G>) -> Result<(), SpecError> {
        match self {
            Self::Player(player, Some(spec)) => *player = Roster::new(setup).lineup([spec])?[0].player()?,
            Self::Player(_, None) => {}
            Self::Program(program) => program.setup = setup.clone(),
        }
        Ok(())
    }
}

impl<G: Playable> Guest<G> {
    /// A guest that plays as `[name=]kind[:options]`. The host's options replace those of `setup`.
    ///
    /// # Errors
    ///
    /// If the game has no such player, or it is `human`, or a program that does not say hello.
    pub fn new(setup: &Setup<G>, spec: &str) -> Result<Self, SpecError> {
        let contender = Roster::new(setup).lineup([spec])?.remove(0);
        let mind = match &contender.kind {
            Kind::Exec(command) => {
                // The host keeps the time. The program starts now, so that starting is no part of a move.
                let mut program = Outsider::exec(setup, command).move_time(Duration::MAX);
                program.connect().map_err(|error| {
                    SpecError::Invalid(format!("{} cannot play: {error}", contender.name))
                })?;
                Mind::Program(program.into())
            }
            _ => Mind::Player(contender.player()?, Some(spec.into())),
        };
        Ok(Self::with_mind(setup, &contender.name, mind))
    }

    /// A guest with a player of your own.
    pub fn with_player(setup: &Setup<G>, name: &str, player: impl Player<G> + Send + 'static) -> Self {
        Self::with_mind(setup, name, Mind::Player(Box::new(player), None))
    }

    fn with_mind(setup: &Setup<G>, name: &str, mind: Mind<G>) -> Self {
        Self { setup: setup.clone(), name: name.into(), mind, dice: Seeded::new(0), news: Box::new(|_| {}) }
    }

    /// Where the player's own randomness comes from. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { dice: Seeded::new(seed), ..self }
    }

    /// Who is told, in a sentence, of fouls and of the player's failures. Neither ends a visit.
    #[must_use]
    pub fn news(self, tell: impl Fn(&str) + Send + 'static) -> Self {
        Self { news: Box::new(tell), ..self }
    }

    /// Speaks the JSON Lines protocol until the host closes.
    ///
    /// # Errors
    ///
    /// If the host refuses, breaks the protocol, or plays another game.
    pub fn visit(
        self,
        token: Option<&str>,
        input: impl BufRead,
        output: impl Write,
    ) -> Result<(), GuestError> {
        Visit::new(self, input, output).in_json(token)
    }

    /// Speaks a dialect until the host closes.
    ///
    /// # Errors
    ///
    /// As [`visit`](Self::visit).
    pub fn visit_in(
        self,
        dialect: &dyn Dialect<G>,
        input: impl BufRead,
        output: impl Write,
    ) -> Result<(), GuestError> {
        dialect.visit(&mut Visit::new(self, input, output))
    }
}

impl<G: Game> fmt::Debug for Guest<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest").field("name", &self.name).finish_non_exhaustive()
    }
}
