//! The public player that is a program.

use std::marker::PhantomData;
use std::time::Duration;

use super::process::Recipe;
use super::program::Program;
use super::timer::TimeLimits;
use crate::erased::{AnyGame, TypedPlayer};
use crate::{Game, Outcome, Playable, Player, PlayerError, Seat, Setup, Turn};

/// A player that is an external program, speaking the JSON Lines protocol on its standard streams.
///
/// The program is started for its first game, and again if it ends, is stuck or sends what is no reply.
/// Dropping the `Outsider` closes its input, and a few seconds later kills it and its descendants.
/// It is not sandboxed.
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
#[must_use]
pub struct Outsider<G: Game>(TypedPlayer<Program>, PhantomData<G>);

impl<G: Playable> Outsider<G> {
    /// A player that the system's shell starts with `command`.
    pub fn exec(setup: &Setup<G>, command: &str) -> Self {
        let recipe = Recipe { command: command.into(), ..Recipe::default() };
        let program = Program::child(setup.entry.name(), recipe, TimeLimits::default());
        Self(TypedPlayer::new(AnyGame::without_tools(setup), program), PhantomData)
    }

    /// How long the program has for each move, up to a day. The default is half a second.
    pub fn move_time(mut self, time: Duration) -> Self {
        self.0.player.limits.move_time = Some(time);
        self
    }

    /// Extra time for each game, on which any move can draw. The default is two seconds.
    pub fn bank(mut self, time: Duration) -> Self {
        self.0.player.limits.bank = Some(time);
        self
    }

    /// How long the program has to start and answer `hello`, up to a day. The default is ten seconds.
    pub fn hello_time(mut self, time: Duration) -> Self {
        self.0.player.limits.hello_time = Some(time);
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

debug_fields!(<G> Outsider<G>);
