//! How a run starts its `exec:` players: where, with which logs, and in which sandbox.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::logs::{Logs, PlayerLog};
use super::program::Program;
use super::sandbox::{Confinement, Sandbox};
use super::timer::TimeLimits;
use crate::Player;
use crate::arena::TournamentError;
use crate::erased::AnyGame;
use crate::player::PlayerKind;
use crate::players::Contender;

#[derive(Default)]
pub(crate) struct Launcher {
    pub(crate) limits: TimeLimits,
    pub(crate) logs: Option<Arc<Logs>>,
    pub(crate) sandbox: Option<Sandbox>,
}

/// All that it takes to start one child, as often as need be.
pub(super) struct Recipe {
    pub(super) command: String,
    pub(super) folder: Option<PathBuf>,
    pub(super) log: Option<Arc<PlayerLog>>,
    pub(super) confinement: Option<Confinement>,
}

impl Recipe {
    pub(super) fn plain(command: &str) -> Self {
        Self { command: command.into(), folder: None, log: None, confinement: None }
    }
}

impl Launcher {
    /// The program that `contender` names, if it names one.
    pub(crate) fn program(
        &self,
        game: &AnyGame,
        contender: &Contender<AnyGame>,
    ) -> io::Result<Option<Program>> {
        let PlayerKind::Exec(command, folder) = &contender.kind else { return Ok(None) };
        let own_folder = folder.as_deref().unwrap_or(Path::new("."));
        let recipe = Recipe {
            command: command.clone(),
            folder: folder.clone(),
            log: self.logs.as_ref().map(|logs| logs.of(&contender.name)).transpose()?,
            confinement: self.sandbox.as_ref().map(|sandbox| sandbox.around(own_folder)).transpose()?,
        };
        Ok(Some(Program::child(game.name(), recipe, self.limits)))
    }

    /// The player that `contender` names, whether that is a program or not.
    pub(crate) fn player(
        &self,
        game: &AnyGame,
        contender: &Contender<AnyGame>,
    ) -> Result<Box<dyn Player<AnyGame> + Send>, TournamentError> {
        Ok(match self.program(game, contender)? {
            Some(program) => Box::new(program),
            None => contender.player()?,
        })
    }
}
