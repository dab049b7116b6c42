//! Solutions that are read from files, for `optimal:file=FILE`.

use std::path::Path;
use std::sync::Arc;

use super::solutions::{Slot, Solutions, Solved, key};
use crate::analysis::solvers::file::{FileError, Header, SolutionFile};
use crate::strategy::{PlayerKind, Policy};
use crate::sync::lock;
use crate::{Game, Setup, SpecError};

impl Solutions {
    /// The same, but plain `optimal` answers from a file too, once one has been read for its game.
    pub(crate) fn preferring_files(mut self) -> Self {
        self.prefers_files = true;
        self
    }

    pub(crate) fn load<G: Game>(&self, setup: &Setup<G>, file: SolutionFile) -> Result<Solved<G>, FileError> {
        let Setup { entry, game, .. } = setup;
        file.header.require(&Header::of(setup)?)?;
        Ok(match self.solver(setup).zip(entry.search.as_state) {
            Some((solver, as_state)) => Solved::Open(solver.load(file, entry.solver.views)?.into(), as_state),
            None => Solved::Hidden(self.hidden_solver(&entry.meta, game).load(&file, &entry.solver)?),
        })
    }

    /// The player that answers from a file. The file is read once.
    pub(super) fn player_from<G: Game>(
        &self,
        setup: &Setup<G>,
        path: &Path,
    ) -> Result<PlayerKind<G>, SpecError> {
        let key = key(setup);
        let earlier = lock(&self.files)
            .iter()
            .find(|file| file.0 == key && file.1 == path)
            .map(|file| Arc::clone(&file.2));
        let (is_new, slot): (_, Slot) = (earlier.is_none(), earlier.unwrap_or_default());
        let load = || {
            SolutionFile::open(path)
                .and_then(|file| self.load(setup, file))
                .map_err(|error| format!("{}: {error}", path.display()))
        };
        let solved = Solved::in_slot(&slot, &load).map_err(SpecError::Invalid)?;
        lock(&self.files).extend(is_new.then(|| (key, path.into(), slot)));
        let policy = match &solved {
            Solved::Open(solution, as_state) => {
                let (solution, as_state) = (Arc::clone(solution), *as_state);
                // A block that cannot be read gives an empty mix, which the solver refuses.
                Some(Policy::Mixed(Arc::new(move |_, view, _, _| {
                    Vec::from_iter(solution.best_action(as_state(view)).map(|action| (action, 1.0)))
                })))
            }
            Solved::Hidden(_) => None,
        };
        Ok(PlayerKind { make: Arc::new(move || Ok(solved.clone().player())), policy, evaluation: None })
    }
}
