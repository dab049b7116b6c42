//! Solving any game into a file, and answering from one.

use super::game::{AnyGame, HiddenResult, OpenResult};
use super::value::{AnyAction, AnyState, AnyView};
use crate::analysis::solvers::file::{FileError, Header, Saver, SolutionFile};
use crate::analysis::{Solution, SolveError};
use crate::players::Solutions;
use crate::players::solutions::Solved;
use crate::{Playable, Setup};

/// The file of one solve, in which every seat plays its best.
pub(crate) enum Access {
    Save(Saver),
    Load(SolutionFile),
}

pub(crate) trait Files {
    fn header(&self) -> Result<Header, FileError>;

    /// The solution of a game without secrets, with the answer for the start or for `at`.
    fn solve(&self, file: Access, at: Option<&AnyState>, solutions: &Solutions) -> OpenResult;

    fn solve_hidden(&self, file: Access, tolerance: Option<f64>, solutions: &Solutions) -> HiddenResult;
}

impl AnyGame {
    pub(crate) fn files(&self) -> &dyn Files {
        self.tools().files()
    }
}

impl<G: Playable> Files for Setup<G> {
    fn header(&self) -> Result<Header, FileError> {
        Header::of(self)
    }

    fn solve(&self, file: Access, at: Option<&AnyState>, solutions: &Solutions) -> OpenResult {
        let whole = match file {
            Access::Save(saver) => {
                let solver = solutions.solver(self).expect("the game is solvable");
                solver.describing(ToString::to_string).solve_into(saver, self.entry.solver.views)?
            }
            Access::Load(file) => match solutions.load(self, file)? {
                Solved::Open(solution, _) => Solution::clone(&solution),
                Solved::Hidden(_) => unreachable!("the game is solvable"),
            },
        };
        let Some(state) = at.map(AnyState::get::<G::State>) else {
            return Ok(Box::new((self.clone(), whole)));
        };
        let is_whole = |at: &Solution<G>| {
            self.game.is_terminal(state) || at.best_action(state).and(at.prospects(state)).is_some()
        };
        let solution =
            whole.at(state).filter(is_whole).ok_or_else(|| SolveError::File(whole.lack().into()))?;
        Ok(Box::new((self.clone(), solution)))
    }

    fn solve_hidden(&self, file: Access, tolerance: Option<f64>, solutions: &Solutions) -> HiddenResult {
        let solution = match file {
            Access::Save(saver) => solutions
                .hidden_solver(&self.entry.meta, &self.game)
                .tolerance_or_default(tolerance)
                .solve_into(saver, &self.entry.solver)?,
            Access::Load(file) => match solutions.load(self, file)? {
                Solved::Hidden(solution) => solution,
                Solved::Open(..) => unreachable!("the game has secrets"),
            },
        };
        Ok(solution.map(AnyView::new, AnyAction::new))
    }
}
