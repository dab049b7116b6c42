//! How a run starts its `exec:` players: where, with which logs, and in which sandbox.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::logs::{Logs, PlayerLog};
use super::news::News;
use super::program::Program;
use super::sandbox::{Bubblewrap, Confinement, Sandbox};
use super::timer::TimeLimits;
use crate::Player;
use crate::arena::TournamentError;
use crate::erased::AnyGame;
use crate::player::PlayerKind;
use crate::players::Contender;

/// Which programs run in the sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sandboxed {
    None,
    /// Those from a folder of entrants. Any other is the user's own.
    #[default]
    Entrants,
    All,
}

impl Sandboxed {
    pub(crate) fn covers(self, contender: &Contender<AnyGame>) -> bool {
        match &contender.kind {
            PlayerKind::Exec(_, folder) => self == Self::All || self == Self::Entrants && folder.is_some(),
            _ => false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Launcher {
    pub(crate) limits: TimeLimits,
    pub(crate) logs: Option<Arc<Logs>>,
    pub(crate) sandboxed: Sandboxed,
    pub(crate) sandbox: Sandbox,
    pub(crate) news: News,
    /// It is tried out when the first player needs it.
    pub(crate) bubblewrap: OnceLock<Bubblewrap>,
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

    pub(super) fn warning(&self) -> Option<&str> {
        self.confinement.as_ref()?.warning.as_deref()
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
            confinement: self
                .sandboxed
                .covers(contender)
                .then(|| self.bubblewrap()?.around(own_folder))
                .transpose()?,
        };
        if let Some(warning) = recipe.warning() {
            self.news.tell(&format!("warning: {}: {warning}", contender.name));
        }
        Ok(Some(Program::child(game.name(), recipe, self.limits)))
    }

    fn bubblewrap(&self) -> io::Result<&Bubblewrap> {
        if let Some(known) = self.bubblewrap.get() {
            return Ok(known);
        }
        let way_out = match self.sandboxed {
            Sandboxed::Entrants => ". If you trust the entrants with all your files, give --no-sandbox",
            _ => "",
        };
        let tried = Bubblewrap::try_out(&self.sandbox)
            .map_err(|error| io::Error::other(format!("{error}{way_out}")))?;
        Ok(self.bubblewrap.get_or_init(|| tried))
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
