//! A program, seated as a player.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::connection::Connection;
use super::transport::Transport;
use crate::arena::lock;
use crate::players::{Contender, Kind};
use crate::{Fault, Game, Outcome, Playable, Player, PlayerError, Seat, Setup, SpecError, Turn};

/// How long a player has to start up and answer `hello`.
pub(crate) const HELLO_TIME: Duration = Duration::from_secs(10);
pub(crate) const MOVE_TIME: Duration = Duration::from_millis(500);

/// Where an entrant's connection is kept, while it has one. The lobby can put a new one there.
pub(crate) type Slot<G> = Arc<Mutex<Option<Connection<G>>>>;

/// A program that plays over its standard streams, in the JSON Lines protocol.
///
/// It is started for its first game, and again after any foul but an illegal action. Dropping
/// the `Outsider` ends it and everything that it started. This is no sandbox.
///
/// ```no_run
/// use tabletop::{Player, Table, arena::Outsider, games::pig, players::Random};
///
/// let setup = pig::entry().setup("")?;
/// let mut program = Outsider::exec(&setup, "python3 examples/player.py");
/// let mut players: [&mut dyn Player<_>; 2] = [&mut program, &mut Random];
/// Table::new(*setup.game(), 1).play(&mut players)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Outsider<G: Game> {
    pub(crate) setup: Setup<G>,
    slot: Slot<G>,
    source: Source,
    move_time: Duration,
    hello_time: Duration,
}

enum Source {
    /// `greet_by` is set while the child has yet to answer `hello`.
    Child {
        command: String,
        greet_by: Option<Instant>,
    },
    Remote {
        rejoin_time: Duration,
    },
}

impl<G: Playable> Outsider<G> {
    /// A player that the system's shell starts with `command`.
    pub fn exec(setup: &Setup<G>, command: &str) -> Self {
        Self::new(setup, Slot::default(), Source::Child { command: command.into(), greet_by: None })
    }

    /// The player that `contender` names, whether that is a program or not.
    ///
    /// # Errors
    ///
    /// If it is `human`.
    pub fn or_built_in(
        setup: &Setup<G>,
        contender: &Contender<G>,
        move_time: Duration,
    ) -> Result<Box<dyn Player<G> + Send>, SpecError> {
        match &contender.kind {
            Kind::Exec(command) => Ok(Box::new(Self::exec(setup, command).move_time(move_time))),
            _ => contender.player(),
        }
    }

    pub(crate) fn remote(setup: &Setup<G>, slot: Slot<G>, rejoin_time: Duration) -> Self {
        Self::new(setup, slot, Source::Remote { rejoin_time })
    }

    fn new(setup: &Setup<G>, slot: Slot<G>, source: Source) -> Self {
        Self { setup: setup.clone(), slot, source, move_time: MOVE_TIME, hello_time: HELLO_TIME }
    }

    /// How long it has for each move, up to a day. The default is half a second.
    #[must_use]
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: at_most_a_day(time), ..self }
    }

    /// How long it has to start and answer `hello`, up to a day. The default is ten seconds.
    #[must_use]
    pub fn hello_time(self, time: Duration) -> Self {
        Self { hello_time: at_most_a_day(time), ..self }
    }

    /// Starts the child, if this is one and it is not running. If that fails, the host is at fault.
    pub(crate) fn spawn(&mut self) -> io::Result<()> {
        let mut slot = lock(&self.slot);
        if let (None, Source::Child { command, greet_by }) = (&*slot, &mut self.source) {
            let transport = Transport::child(command).map_err(|error| {
                io::Error::new(error.kind(), format!("the system cannot start a player: {error}"))
            })?;
            let deadline = *greet_by.insert(Instant::now() + self.hello_time);
            *slot = Some(
                Connection::open(transport, None, self.setup.entry.name, deadline)
                    .map_err(io::Error::other)?,
            );
        }
        Ok(())
    }

    /// Waits for a child to say hello, or for a remote player to come back.
    pub(crate) fn connect(&mut self) -> Result<(), PlayerError> {
        const POLL_INTERVAL: Duration = Duration::from_millis(10);
        self.spawn().map_err(|error| PlayerError::new(Fault::Other, error.to_string()))?;
        match &mut self.source {
            Source::Remote { rejoin_time } => {
                while lock(&self.slot).is_none() && !rejoin_time.is_zero() {
                    thread::sleep(POLL_INTERVAL);
                    *rejoin_time = rejoin_time.saturating_sub(POLL_INTERVAL);
                }
            }
            Source::Child { greet_by, .. } => {
                let mut slot = lock(&self.slot);
                if let (Some(connection), Some(deadline)) = (&mut *slot, *greet_by) {
                    let deadline = deadline.max(Instant::now() + self.move_time.min(self.hello_time));
                    if let Err(error) = connection.greeting(deadline) {
                        // A mute child is kept: starting it again would cost every game the whole wait.
                        slot.take_if(|connection| {
                            error.fault != Fault::Timeout || connection.transport.is_broken
                        });
                        return Err(PlayerError::new(error.fault, format!("at hello, {error}")));
                    }
                    *greet_by = None;
                }
            }
        }
        Ok(())
    }

    /// Talks to the player, and lets go of a connection that is past use.
    fn talk<T>(
        &self,
        say: impl FnOnce(&mut Connection<G>) -> Result<T, PlayerError>,
    ) -> Result<T, PlayerError> {
        let mut slot = lock(&self.slot);
        let connection =
            slot.as_mut().ok_or_else(|| PlayerError::new(Fault::Disconnect, "it is not connected"))?;
        say(connection).inspect_err(|error| {
            // A child that is late may be stuck for good, and one that babbles may have more to say.
            let is_stuck = error.fault != Fault::Illegal && matches!(self.source, Source::Child { .. });
            slot.iter_mut().for_each(|connection| connection.report_foul(error));
            slot.take_if(|connection| connection.transport.is_broken || is_stuck);
        })
    }
}

/// Keeps a deadline from overflowing the clock.
pub(crate) fn at_most_a_day(time: Duration) -> Duration {
    time.min(Duration::from_secs(86_400))
}

impl<G: Playable> Player<G> for Outsider<G> {
    fn begin(&mut self, _: &G, seat: Seat) -> Result<(), PlayerError> {
        self.connect()?;
        self.talk(|connection| connection.begin(&self.setup, seat, Instant::now() + self.move_time))
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let left = turn
            .deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        self.talk(|connection| connection.choose(&turn, self.move_time.min(left)))
    }

    fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
        let _ = self.talk(|connection| connection.end(&last, outcome, Instant::now() + self.move_time));
    }
}

impl<G: Game> fmt::Debug for Outsider<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outsider").field("move_time", &self.move_time).finish_non_exhaustive()
    }
}
