//! Models that are read from files, for `learned:file=FILE`.

use std::path::PathBuf;

use super::solutions::key;
use super::{Learned, Solutions};
use crate::analysis::Trainer;
use crate::sync::lock;
use crate::{Game, Setup, SpecError};

impl Solutions {
    /// The first model of a game that was read from a file.
    pub(crate) fn model_for<G: Game>(&self, setup: &Setup<G>) -> Option<Learned<G>> {
        let (key, models) = (key(setup), lock(&self.models));
        models.iter().find(|(other, _)| *other == key)?.1.downcast_ref().cloned()
    }

    /// The player in a file. Without one it is the page's own model, since no request may name a file.
    pub(super) fn learned<G: Game>(
        &self,
        setup: &Setup<G>,
        path: Option<PathBuf>,
    ) -> Result<Learned<G>, SpecError> {
        let Some(path) = path else {
            let problem = match self.prefers_files {
                true => format!("the server was given no model of {setup}"),
                false => "learned needs a model that `train` wrote, as in learned:file=FILE".into(),
            };
            return self.model_for(setup).filter(|_| self.prefers_files).ok_or(SpecError::Invalid(problem));
        };
        let refuse = |error| SpecError::Invalid(format!("{}: {error}", path.display()));
        let player = Trainer::open(setup, &path).map_err(refuse)?.player();
        if self.model_for(setup).is_none() {
            lock(&self.models).push((key(setup), Box::new(player.clone())));
        }
        Ok(player)
    }
}
