//! The client's side: playing in a tournament that another program hosts.

mod json;

use std::fmt;
use std::io::{BufRead, Write};
use std::marker::PhantomData;
use std::time::Duration;

use super::host::launcher::Launcher;
use super::host::timer::TimeLimits;
use super::protocol::dialect::Dialect;
use super::protocol::json::MAX_LINE_BYTES;
use super::protocol::visit::{Client, GuestError, Visit};
use crate::dice::Seeded;
use crate::erased::{AnyEntry, AnyGame, ErasedPlayer};
use crate::players::Solutions;
use crate::{Game, Lines, Playable, Player, Setup, SpecError};

type Ended = Result<(), GuestError>;

fn erase<G: Playable>(setup: &Setup<G>) -> (AnyEntry, AnyGame) {
    ((*setup.entry).clone().into(), AnyGame::new(setup))
}

/// A client: a player that connects to another program's tournament and answers its requests.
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
#[doc(alias("Client", "join"))]
#[must_use]
pub struct Guest<G: Game>(Client, PhantomData<G>);

impl<G: Playable> Guest<G> {
    /// A client that plays as `[name=]kind[:options]`. The host's options replace those of `setup`.
    ///
    /// # Errors
    ///
    /// If the game has no such player, or it is `human`, or a program that does not answer `hello`.
    pub fn new(setup: &Setup<G>, spec: &str) -> Result<Self, SpecError> {
        Guest::from_spec(erase(setup), spec, Launcher::plain(TimeLimits::default()))
            .map(|guest| Self(guest.0, PhantomData))
    }

    /// A client with a player of your own.
    pub fn with_player(setup: &Setup<G>, name: &str, player: impl Player<G> + Send + 'static) -> Self {
        let player = Box::new(ErasedPlayer::new(Box::new(player)));
        Self(Client::new(erase(setup), name, player, None), PhantomData)
    }
}

impl Guest<AnyGame> {
    pub(crate) fn from_spec(
        (entry, game): (AnyEntry, AnyGame),
        spec: &str,
        mut launcher: Launcher,
    ) -> Result<Self, SpecError> {
        let contender = game.lineup(&[spec], &Solutions::new(1))?.remove(0);
        let name = &contender.name;
        let cannot_play =
            |reason: &dyn fmt::Display| SpecError::Invalid(format!("{name} cannot play: {reason}"));
        // The host enforces the time limit.
        launcher.limits = TimeLimits::per_move(Duration::MAX);
        let client = match launcher.program(&game, &contender).map_err(|error| cannot_play(&error))? {
            Some(mut program) => {
                // The program starts now, so that its start-up is not part of a move.
                if let Some(failure) = program.prepare().map_err(|error| cannot_play(&error))? {
                    return Err(cannot_play(&failure.error));
                }
                let mut client = Client::new((entry, game), name, Box::new(program), None);
                client.uses_bank = true;
                client
            }
            None => Client::new((entry, game), &contender.name, contender.player()?, Some(spec.into())),
        };
        Ok(Self(client, PhantomData))
    }
}

impl<G: Game> Guest<G> {
    /// The seed of the player's own randomness. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.dice = Seeded::new(seed);
        self
    }

    /// Calls `tell` with a sentence for each foul and each failure of the player. Neither ends the session.
    #[doc(alias = "log")]
    pub fn news(mut self, tell: impl Fn(&str) + Send + 'static) -> Self {
        self.0.news = Box::new(tell);
        self
    }

    /// Speaks the JSON Lines protocol until the host closes.
    ///
    /// # Errors
    ///
    /// If the host refuses, breaks the protocol, or plays another game.
    #[doc(alias = "run")]
    pub fn visit(self, token: Option<&str>, input: impl BufRead, output: impl Write) -> Ended {
        self.run(input, output, &|visit| json::answer_requests(&mut visit.with_type(), token))
    }

    /// As [`visit`](Self::visit), in a dialect.
    pub fn visit_in(self, dialect: &dyn Dialect<G>, input: impl BufRead, output: impl Write) -> Ended {
        self.run(input, output, &|visit| dialect.visit(visit))
    }

    fn run(
        mut self,
        input: impl BufRead,
        mut output: impl Write,
        speak: &dyn Fn(&mut Visit<G>) -> Ended,
    ) -> Ended {
        let mut lines = Lines::new(input, MAX_LINE_BYTES);
        speak(&mut Visit::new(&mut self.0, &mut || lines.read_bytes(), &mut output))
    }
}

debug_fields!(<G> Guest<G>);
