//! How a run starts its `exec:` players: where, with which logs, and in which sandbox.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::copies::Copies;
use super::logs::Logs;
use super::process::Recipe;
use super::program::{Program, SharedProgram};
use super::sandbox::{Bubblewrap, Sandbox, Writes};
use super::submission::Submission;
use super::timer::TimeLimits;
use crate::analysis::Workers;
use crate::arena::journal::Sandboxed;
use crate::arena::news::News;
use crate::erased::AnyGame;
use crate::players::Contender;
use crate::strategy::PlayerKind;

pub(crate) struct Launcher {
    pub(crate) limits: TimeLimits,
    pub(crate) logs: Option<Arc<Logs>>,
    pub(crate) sandbox: Sandbox,
    /// By name, each submission with the line of shell that starts it, or else why its build gave none.
    submissions: BTreeMap<String, (Submission, Result<String, String>)>,
    pub(crate) news: News,
    /// It is tried out when the first player needs it.
    bubblewrap: OnceLock<Bubblewrap>,
}

impl Launcher {
    pub(crate) fn new(
        limits: TimeLimits,
        sandbox: Sandbox,
        logs: Option<&Path>,
        news: News,
    ) -> io::Result<Self> {
        let sandbox = logs.into_iter().fold(sandbox, Sandbox::hide);
        let logs = logs.map(|folder| Logs::open(folder, &news)).transpose()?;
        Ok(Self { limits, logs, sandbox, submissions: BTreeMap::new(), news, bubblewrap: OnceLock::new() })
    }

    /// A launcher without logs or a sandbox.
    pub(crate) fn plain(limits: TimeLimits) -> Self {
        Self::new(limits, Sandbox::none(), None, News::default()).expect("only logs can fail")
    }

    /// The tag of this run's lines in the logs, if there are any.
    pub(crate) fn run(&self) -> Option<String> {
        self.logs.as_ref().map(|logs| logs.run.clone())
    }

    /// Builds these submissions, this many at a time, so that their players can be started.
    pub(crate) fn enter(&mut self, submissions: &[(&String, &Submission)], threads: usize) -> io::Result<()> {
        let build = |(index, _)| {
            let (name, submission) = submissions[index as usize];
            let command =
                submission.build(|command| self.recipe(name, command, Some(submission), Writes::Kept))?;
            Ok((name.clone(), (submission.clone(), command)))
        };
        let built = Workers::new(threads).run(submissions.len() as u64, 1, |all| all.map(build).collect());
        self.submissions
            .extend(built.into_iter().collect::<io::Result<Vec<Vec<_>>>>()?.into_iter().flatten());
        Ok(())
    }

    /// Why a submission that has been entered cannot be started.
    pub(crate) fn defect(&self, name: &str) -> Option<String> {
        self.submissions.get(name)?.1.clone().err()
    }

    fn recipe(
        &self,
        name: &str,
        command: String,
        from: Option<&Submission>,
        writes: Writes,
    ) -> io::Result<Recipe> {
        let folder = from.map(|submission| submission.folder.clone());
        let confine = || self.bubblewrap()?.around(folder.as_deref().unwrap_or(Path::new(".")), writes);
        Ok(Recipe {
            command,
            defect: self.defect(name),
            log: self.logs.as_ref().map(|logs| logs.of(name)).transpose()?,
            confinement: self.sandbox.covers(from.is_some()).then(confine).transpose()?,
            folder,
        })
    }

    /// The program that `player` names, if it names one.
    pub(crate) fn program(&self, game: &AnyGame, player: &Contender<AnyGame>) -> io::Result<Option<Program>> {
        let recipe = match (player.command(), self.submissions.get(&player.name)) {
            (None, _) => return Ok(None),
            (Some(command), None) => self.recipe(&player.name, command.into(), None, Writes::Refused)?,
            (_, Some((submission, command))) => {
                let command = command.clone().unwrap_or_default();
                self.recipe(&player.name, command, Some(submission), Writes::Discarded)?
            }
        };
        if let Some(warning) = recipe.warning() {
            self.news.tell(&format!("warning: {}: {warning}", player.name));
        }
        Ok(Some(Program::child(game.name(), recipe, self.limits)))
    }

    /// Has an `exec:` contender seat its program from now on, and gives that program.
    pub(crate) fn enlist(
        &self,
        game: &AnyGame,
        contender: &mut Contender<AnyGame>,
    ) -> io::Result<Option<SharedProgram>> {
        let Some(copies) = self.program(game, contender)?.map(Copies::new) else { return Ok(None) };
        let first = copies.take();
        contender.kind = Some(PlayerKind {
            make: Arc::new(move || Ok(Box::new(copies.take()))),
            policy: None,
            evaluation: None,
        });
        Ok(Some(first))
    }

    fn bubblewrap(&self) -> io::Result<&Bubblewrap> {
        if let Some(known) = self.bubblewrap.get() {
            return Ok(known);
        }
        let is_by_default = self.sandbox.players.unwrap_or_default() == Sandboxed::Entrants;
        let advice = ". If you trust the entrants with all your files, give --no-sandbox";
        let way_out = if is_by_default { advice } else { "" };
        let tried = Bubblewrap::try_out(&self.sandbox)
            .map_err(|error| io::Error::other(format!("{error}{way_out}")))?;
        Ok(self.bubblewrap.get_or_init(|| tried))
    }
}
