//! The programs that the server's command line names. A request has only the key of one, and a table only its name.

use super::error::HttpError;
use super::ids::secret;
use crate::players::after_exec;
use crate::players::split_label;
use crate::{SpecError, text};

#[derive(Clone, Default)]
pub(super) struct Programs(Vec<Program>);

#[derive(Clone)]
struct Program {
    name: String,
    command: String,
    key: String,
}

impl Programs {
    /// Adds the program of `NAME=exec:COMMAND`, and gives its name and its key. It gives `None` for another player.
    pub(super) fn add(&mut self, spec: &str) -> Result<Option<[String; 2]>, SpecError> {
        let (label, spec) = split_label(spec);
        let Some(command) = after_exec(spec) else { return Ok(None) };
        let name = text::plain(label.unwrap_or("program"));
        if name.is_empty() || command.is_empty() || self.0.iter().any(|other| other.name == name) {
            let problem =
                "each program needs a name of its own and a command, as in 'Mine=exec:python3 bot.py'";
            return Err(SpecError::Invalid(problem.into()));
        }
        let key = secret().map_err(|error| SpecError::Invalid(error.1))?;
        self.0.push(Program { name: name.clone(), command: command.into(), key: key.clone() });
        Ok(Some([name, key]))
    }

    pub(super) fn name_of(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|program| program.key == key).map(|program| &*program.name)
    }

    /// A request's player, with `exec:NAME` in the place of `exec:KEY`.
    pub(super) fn admit(&self, player: &str) -> Result<String, HttpError> {
        let (label, spec) = split_label(player);
        let Some(key) = after_exec(spec) else { return Ok(player.into()) };
        let refusal =
            "the page cannot start programs, except through the link that the server prints for one";
        let name = self.name_of(key).ok_or_else(|| HttpError::invalid(refusal))?;
        Ok(format!("{}=exec:{name}", label.unwrap_or(name)))
    }

    /// A table's player, with `exec:COMMAND` in the place of `exec:NAME`.
    pub(super) fn with_command(&self, spec: &str) -> Result<String, HttpError> {
        let Some(name) = after_exec(spec) else { return Ok(spec.into()) };
        let absent =
            || format!("this game needs the program {name}; start the server with its --player again");
        let program = self.0.iter().find(|program| program.name == name);
        Ok(format!("exec:{}", program.ok_or_else(|| HttpError::gone(absent()))?.command))
    }
}
