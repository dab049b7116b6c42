//! A program as a player: starting it, setting its deadlines, and restarting it after a foul.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::connection::Connection;
use super::transport::Transport;
use crate::arena::lock;
use crate::arena::protocol::Protocol;
use crate::erased::{AnyAction, AnyGame, TypedPlayer};
use crate::player::PlayerKind;
use crate::players::Contender;
use crate::{Fault, Game, Outcome, Playable, Player, PlayerError, Seat, Setup, SpecError, Turn};

/// A player that is an external program, speaking the JSON Lines protocol on its standard streams.
///
/// The program is started for its first game, and again after any foul but an illegal action.
/// Dropping the `Outsider` kills it and its descendants. It is not sandboxed.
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
#[doc(alias("ExternalPlayer", "bot", "engine", "subprocess"))]
pub struct Outsider<G: Game>(TypedPlayer<Program>, PhantomData<G>);

impl<G: Playable> Outsider<G> {
    /// A player that the system's shell starts with `command`.
    pub fn exec(setup: &Setup<G>, command: &str) -> Self {
        let program = Program::child(setup.entry.name(), command, TimeLimits::default());
        Self(TypedPlayer::new(AnyGame::new(setup), program), PhantomData)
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
            PlayerKind::Exec(command) => Ok(Box::new(Self::exec(setup, command).move_time(move_time))),
            _ => contender.player(),
        }
    }

    /// How long the program has for each move, up to a day. The default is half a second.
    #[must_use]
    pub fn move_time(mut self, time: Duration) -> Self {
        self.0.player.limits.move_time = at_most_a_day(time);
        self
    }

    /// How long the program has to start and answer `hello`, up to a day. The default is ten seconds.
    #[must_use]
    pub fn hello_time(mut self, time: Duration) -> Self {
        self.0.player.limits.hello_time = at_most_a_day(time);
        self
    }
}

impl<G: Playable> Player<G> for Outsider<G> {
    fn begin(&mut self, game: &G, seat: Seat) -> Result<(), PlayerError> {
        self.0.begin(game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        self.0.choose(turn)
    }

    fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
        self.0.end(last, outcome);
    }
}

impl<G: Game> fmt::Debug for Outsider<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outsider").field("limits", &self.0.player.limits).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimits {
    pub(crate) move_time: Duration,
    /// How long a player has to start and answer `hello`.
    pub(crate) hello_time: Duration,
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self { move_time: Duration::from_millis(500), hello_time: Duration::from_secs(10) }
    }
}

impl TimeLimits {
    pub(crate) fn per_move(time: Duration) -> Self {
        Self { move_time: at_most_a_day(time), ..Self::default() }
    }
}

/// Caps a time limit, so that adding it to the clock cannot overflow.
pub(crate) fn at_most_a_day(time: Duration) -> Duration {
    time.min(Duration::from_secs(86_400))
}

/// Holds a player's connection while it has one. The lobby puts a new one there when the player rejoins.
pub(crate) type Slot = Arc<Mutex<Option<Connection>>>;

/// A child process or a remote program, as a player of any game.
pub(crate) struct Program {
    slot: Slot,
    source: Source,
    limits: TimeLimits,
}

enum Source {
    Child {
        game: &'static str,
        command: String,
        /// Set until the child has answered `hello`.
        hello_deadline: Option<Instant>,
    },
    Remote {
        /// How much longer, in all, tables will wait for the player to reconnect.
        rejoin_time: Duration,
    },
}

impl Program {
    pub(crate) fn child(game: &'static str, command: &str, limits: TimeLimits) -> Self {
        let source = Source::Child { game, command: command.into(), hello_deadline: None };
        Self { slot: Slot::default(), source, limits }
    }

    pub(crate) fn remote(slot: Slot, rejoin_time: Duration, limits: TimeLimits) -> Self {
        Self { slot, source: Source::Remote { rejoin_time }, limits }
    }

    /// As [`Outsider::or_built_in`].
    pub(crate) fn or_built_in(
        game: &AnyGame,
        contender: &Contender<AnyGame>,
        move_time: Duration,
    ) -> Result<Box<dyn Player<AnyGame> + Send>, SpecError> {
        match &contender.kind {
            PlayerKind::Exec(command) => {
                Ok(Box::new(Self::child(game.name(), command, TimeLimits::per_move(move_time))))
            }
            _ => contender.player(),
        }
    }

    /// Starts the child process, if there is one and it is not running. An error is the host's fault.
    pub(crate) fn spawn(&mut self) -> io::Result<()> {
        let mut slot = lock(&self.slot);
        if let (None, Source::Child { game, command, hello_deadline }) = (&*slot, &mut self.source) {
            let transport = Transport::child(command).map_err(|error| {
                io::Error::new(error.kind(), format!("the system cannot start a player: {error}"))
            })?;
            let deadline = *hello_deadline.insert(Instant::now() + self.limits.hello_time);
            *slot =
                Some(Connection::open(transport, Protocol::Json, game, deadline).map_err(io::Error::other)?);
        }
        Ok(())
    }

    /// Waits for a child to answer `hello`, or for a remote player to reconnect.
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
            Source::Child { hello_deadline, .. } => {
                let mut slot = lock(&self.slot);
                if let (Some(connection), Some(deadline)) = (&mut *slot, *hello_deadline) {
                    let least_wait = self.limits.move_time.min(self.limits.hello_time);
                    if let Err(error) = connection.greeting(deadline.max(Instant::now() + least_wait)) {
                        // A silent child keeps running: a restart would make every game wait the whole hello time.
                        slot.take_if(|connection| {
                            error.fault != Fault::Timeout || connection.transport.is_broken
                        });
                        return Err(PlayerError::new(error.fault, format!("at hello, {error}")));
                    }
                    *hello_deadline = None;
                }
            }
        }
        Ok(())
    }

    /// Runs one exchange with the player. After a foul, it drops a connection that cannot be used again.
    fn exchange<T>(
        &self,
        talk: impl FnOnce(&mut Connection) -> Result<T, PlayerError>,
    ) -> Result<T, PlayerError> {
        let mut slot = lock(&self.slot);
        let connection =
            slot.as_mut().ok_or_else(|| PlayerError::new(Fault::Disconnect, "it is not connected"))?;
        talk(connection).inspect_err(|error| {
            // A late child may be stuck, and one that sent a bad line may send more, so both are restarted.
            let needs_restart = error.fault != Fault::Illegal && matches!(self.source, Source::Child { .. });
            slot.iter_mut().for_each(|connection| connection.report_foul(error));
            slot.take_if(|connection| connection.transport.is_broken || needs_restart);
        })
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.limits.move_time
    }
}

impl Player<AnyGame> for Program {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        self.connect()?;
        self.exchange(|connection| connection.begin(game, seat, self.deadline()))
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        let left = turn
            .deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        self.exchange(|connection| connection.choose(&turn, self.limits.move_time.min(left)))
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        let _ = self.exchange(|connection| connection.end(&last, outcome, self.deadline()));
    }
}
