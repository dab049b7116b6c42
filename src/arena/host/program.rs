//! A child process or a remote program as a player: starting it, timing it, and what follows a foul.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::patience::Patience;
use super::process::Recipe;
use super::slot::Slot;
use super::stderr::annotate;
use super::timer::{TimeLimits, Timer};
use super::transport::Transport;
use crate::arena::protocol::Protocol;
use crate::erased::{AnyAction, AnyGame};
use crate::record::Thinking;
use crate::sync::lock;
use crate::{Fault, Outcome, Player, PlayerError, Seat, Turn};

/// How long a player has to finish and leave after its last game.
const LEAVE_TIME: Duration = Duration::from_secs(3);
pub(crate) const DEFAULT_REJOIN_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Program {
    slot: Arc<Slot>,
    /// `None` for a remote player.
    launch: Option<Launch>,
    pub(super) limits: TimeLimits,
    /// What is left of the current game's bank.
    bank: Duration,
    /// How much longer, in all, a remote player is waited for.
    pub(crate) rejoin_time: Duration,
    /// Whether that time also covers an outage during a game.
    covers_games: bool,
    /// Called when a table begins to wait out an outage.
    pub(crate) on_outage: Box<dyn Fn(&PlayerError) + Send + Sync>,
    /// Whether it has failed to finish a late reply, and made no move since. It is then not waited for again.
    is_stuck: bool,
    /// Whether its game can go on over a new connection, which a dialect's cannot.
    can_resume: bool,
    /// It is the same for all of a child's copies.
    patience: Arc<Mutex<Patience>>,
    /// The time that it has taken for its moves in the current game.
    pub(crate) thinking: Thinking,
    /// Whether it has run out of time in that game.
    is_late: bool,
}

/// A program that a [`Contender`](crate::players::Contender) can seat again and again.
pub(crate) type SharedProgram = Arc<Mutex<Program>>;

/// How a child is started, and how far that has come.
struct Launch {
    game: String,
    recipe: Recipe,
    /// What is left of its time for `hello`, until it has answered.
    hello_time: Option<Duration>,
    /// Why it is not ready, which will be the foul of its next game.
    failure: Option<StartFailure>,
}

#[derive(Clone)]
pub(crate) struct StartFailure {
    pub(crate) error: PlayerError,
    /// Whether the shell could not find or run the command.
    pub(crate) is_unrunnable: bool,
}

impl Program {
    pub(super) fn child(game: &str, recipe: Recipe, limits: TimeLimits) -> Self {
        let mut program = Self::remote(Arc::default(), limits, None);
        program.launch = Some(Launch { game: game.into(), recipe, hello_time: None, failure: None });
        program
    }

    /// The same child once more, not yet started.
    pub(super) fn another(&self) -> Self {
        let Launch { game, recipe, .. } = self.launch.as_ref().expect("only a child can be copied");
        let mut copy = Self::child(game, recipe.clone(), self.limits);
        copy.patience = Arc::clone(&self.patience);
        copy
    }

    /// Without a `rejoin_time` of the host's choosing, a player is waited for only between games.
    pub(crate) fn remote(slot: Arc<Slot>, limits: TimeLimits, rejoin_time: Option<Duration>) -> Self {
        Self {
            slot,
            launch: None,
            limits,
            bank: Duration::ZERO,
            rejoin_time: rejoin_time.unwrap_or(DEFAULT_REJOIN_TIME),
            covers_games: rejoin_time.is_some(),
            on_outage: Box::new(|_| {}),
            is_stuck: false,
            can_resume: false,
            patience: Arc::default(),
            thinking: Thinking::default(),
            is_late: false,
        }
    }

    /// Has a child running and ready for a game, or else says why it is not. An error is the host's fault.
    pub(crate) fn prepare(&mut self) -> io::Result<Option<StartFailure>> {
        if self.launch.as_ref().is_some_and(|launch| launch.failure.is_none())
            && !lock(&self.patience).is_spent()
        {
            if self.catch_up().is_err() {
                self.slot.lock().take();
            }
            self.start()?;
        }
        Ok(self.launch.as_ref().and_then(|launch| launch.failure.clone()))
    }

    fn start(&mut self) -> io::Result<()> {
        let (Some(launch), mut slot) = (&mut self.launch, self.slot.lock()) else { return Ok(()) };
        if let Some(defect) = &launch.recipe.defect {
            launch.failure =
                Some(StartFailure { error: PlayerError::new(Fault::Crash, defect), is_unrunnable: false });
            return Ok(());
        }
        let connection = match &mut *slot {
            Some(connection) => connection,
            None => {
                let transport = Transport::child(&launch.recipe).map_err(|error| {
                    io::Error::new(error.kind(), format!("the system cannot start a player: {error}"))
                })?;
                launch.hello_time = Some(self.limits.hello_time());
                slot.insert(Connection::new(transport, Protocol::Json))
            }
        };
        let Some(time) = launch.hello_time else { return Ok(()) };
        let timer = &mut Timer::new(time.max(self.limits.move_time().min(self.limits.hello_time())));
        let greeted = connection.greet(&launch.game, timer);
        launch.hello_time = greeted.is_err().then(|| timer.left());
        if let Err(mut error) = greeted {
            if let Some(warning) = launch.recipe.warning() {
                error = annotate(error, &format!("; {warning}"));
            }
            let (fault, is_unrunnable) = (error.fault, connection.transport.is_unrunnable());
            // A silent child keeps running: a restart would make every game wait the whole hello time.
            slot.take_if(|connection| fault != Fault::Timeout || connection.transport.is_broken);
            launch.failure = Some(StartFailure { error, is_unrunnable });
        }
        Ok(())
    }

    /// Lets a player that was late finish, off the clock, so that being late once costs one foul.
    fn catch_up(&mut self) -> Result<(), PlayerError> {
        let hello_time = self.limits.hello_time();
        let is_stuck = self.is_stuck || !lock(&self.patience).expects_late_reply();
        let time = if is_stuck { self.limits.move_time().min(hello_time) } else { hello_time };
        let caught_up =
            self.slot.lock().as_mut().map_or(Ok(()), |connection| connection.catch_up(&mut Timer::new(time)));
        self.is_stuck |= caught_up.is_err();
        caught_up
    }

    /// Whether a remote player can begin a game, once it has had its time to finish the last.
    pub(crate) fn becomes_ready(&mut self) -> bool {
        // A JSON player that is silent but still connected must play, or it could escape its games by hanging.
        (self.catch_up().is_ok() || self.can_resume) && self.slot.is_ready()
    }

    fn with_connection<T>(
        &self,
        talk: impl FnOnce(&mut Connection) -> Result<T, PlayerError>,
    ) -> Result<T, PlayerError> {
        let mut slot = self.slot.lock();
        let absent = || PlayerError::new(Fault::Disconnect, "it is not connected");
        let result = slot.as_mut().ok_or_else(absent).and_then(talk);
        slot.take_if(|connection| connection.transport.is_broken);
        result
    }

    fn open_game(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        let (time, mut can_resume) = (self.limits.move_time(), self.can_resume);
        let timer = &mut Timer::new(time + self.bank);
        let opened = self.with_connection(|connection| {
            can_resume = connection.speaks_json();
            connection.begin(game, seat, timer)
        });
        (self.bank, self.can_resume) = (self.bank.min(timer.left()), can_resume);
        opened
    }

    fn ask(&mut self, turn: &Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        let left = turn
            .deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let time = self.limits.move_time().min(left);
        let bank = (!self.limits.bank().is_zero()).then(|| self.bank.min(left - time));
        let timer = &mut Timer::new(time + bank.unwrap_or_default());
        let answer = self.with_connection(|connection| {
            connection.ask_action(turn, time, bank, timer)?;
            connection.read_action(turn, timer)
        });
        self.thinking.add(timer.used());
        self.bank = self.bank.saturating_sub(timer.used().saturating_sub(time));
        answer
    }

    /// Goes on with `wait` after a silence or a lost connection, for what is left of a rejoin time that covers games.
    fn outlast_outage<T>(
        &mut self,
        error: PlayerError,
        wait: impl FnOnce(&mut Self, PlayerError, &mut Timer) -> Result<T, PlayerError>,
    ) -> Result<T, PlayerError> {
        let can_end = error.fault == Fault::Timeout || error.fault == Fault::Disconnect && self.can_resume;
        if !can_end || !self.covers_games || self.rejoin_time.is_zero() {
            return Err(error);
        }
        (self.on_outage)(&error);
        let timer = &mut Timer::new(self.rejoin_time);
        self.slot.is_awaited.store(true, Relaxed);
        let answer = wait(self, error, timer);
        self.slot.is_awaited.store(false, Relaxed);
        self.rejoin_time = timer.left();
        answer
    }

    /// Waits for a move that is late, and asks for it again over any new connection.
    fn wait_for_action(
        &mut self,
        turn: &Turn<'_, AnyGame>,
        error: PlayerError,
        timer: &mut Timer,
    ) -> Result<AnyAction, PlayerError> {
        let mut answer = match error.fault {
            Fault::Timeout => self.with_connection(|connection| connection.read_action(turn, timer)),
            _ => Err(error),
        };
        while self.can_resume
            && answer.as_ref().is_err_and(|error| error.fault == Fault::Disconnect)
            && !timer.is_up()
            && timer.wait_for(|| self.slot.is_connected().then_some(())).is_some()
        {
            answer = self.open_game(turn.game, turn.seat).and_then(|()| self.ask(turn));
        }
        answer
    }

    fn after_foul(&mut self, error: &PlayerError) {
        self.count_timeout(error);
        let mut slot = self.slot.lock();
        slot.iter_mut().for_each(|connection| connection.report_foul(error));
        // A child that sent a bad line may send more, and one that hangs may keep a core busy while it sits out.
        let is_harmful = error.fault == Fault::Unreadable || lock(&self.patience).is_spent();
        slot.take_if(|connection| connection.transport.is_broken || self.launch.is_some() && is_harmful);
    }

    fn count_timeout(&mut self, error: &PlayerError) {
        if error.fault == Fault::Timeout {
            self.is_late = true;
            lock(&self.patience).note_timeout();
        }
    }
}

impl Player<AnyGame> for Program {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        (self.thinking, self.is_late) = Default::default();
        if let Some(reason) = lock(&self.patience).take_forfeit() {
            return Err(PlayerError::new(Fault::Timeout, reason));
        }
        self.prepare().map_err(|error| PlayerError::new(Fault::Other, error.to_string()))?;
        if let Some(failure) = self.launch.as_mut().and_then(|launch| launch.failure.take()) {
            self.count_timeout(&failure.error);
            return Err(failure.error);
        }
        self.bank = self.limits.bank();
        // A JSON player's late reply has its id, so the game can begin without it.
        let ready = self.catch_up().or_else(|error| if self.can_resume { Ok(()) } else { Err(error) });
        let wait = |this: &mut Self, _, timer: &mut Timer| {
            // A JSON player does not answer `start`, so its first move will do the waiting.
            let read = |connection: &mut Connection| connection.read_consent(timer);
            if this.can_resume { Ok(()) } else { this.with_connection(read) }
        };
        let opened =
            ready.and_then(|()| self.open_game(game, seat).or_else(|error| self.outlast_outage(error, wait)));
        opened.inspect_err(|error| self.after_foul(error))
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        turn.dice.mark_used();
        let bank = self.bank;
        let wait = |this: &mut Self, error, timer: &mut Timer| {
            this.bank = bank;
            this.wait_for_action(&turn, error, timer)
        };
        let answer = self.ask(&turn).or_else(|error| self.outlast_outage(error, wait));
        self.is_stuck &= answer.is_err();
        answer.inspect_err(|error| self.after_foul(error))
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        if self.thinking.moves > 0 && !self.is_late {
            lock(&self.patience).note_game_in_time();
        }
        let timer = &mut Timer::new(self.limits.move_time());
        let _ = self.with_connection(|connection| connection.end(&last, outcome, timer));
    }
}

/// A program is at one table at a time, so these locks never wait.
impl Player<AnyGame> for SharedProgram {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        lock(self).begin(game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        lock(self).choose(turn)
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        lock(self).end(last, outcome);
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some(connection) = self.slot.lock().take() {
            connection.close(&mut Timer::new(LEAVE_TIME));
        }
    }
}
