//! The solved variants of one game, which `optimal` and hints share.

use std::sync::{Arc, Mutex};

use super::error::HttpError;
use crate::arena::lock;
use crate::erased::AnyGame;

/// The solver's limit in the server: enough for any built-in game with its default options.
const MAX_STATES: usize = 1_500_000;
const MAX_SOLUTIONS: usize = 4;

/// The same game, unsolved, with the server's limit on the solver.
pub(super) fn limited(game: &AnyGame) -> AnyGame {
    game.with_solver(MAX_STATES, None, Arc::new(|_| {}))
}

/// Holds only a few solutions, so that memory is bounded whatever options are asked for.
#[derive(Default)]
pub(super) struct Solutions(Mutex<Vec<AnyGame>>);

impl Solutions {
    /// The same game, but sharing its solution with every other table that has these options.
    pub(super) fn share(&self, game: &AnyGame) -> Result<AnyGame, HttpError> {
        let mut solved = lock(&self.0);
        if let Some(same) = solved.iter().find(|other| other.settings().values() == game.settings().values())
        {
            return Ok(same.clone());
        }
        if solved.len() == MAX_SOLUTIONS {
            let unused = solved.iter().position(|game| !game.is_shared());
            solved.remove(unused.ok_or_else(|| {
                HttpError::busy(format!(
                    "{MAX_SOLUTIONS} solved variants of this game are in use; leave one of those games"
                ))
            })?);
        }
        let game = limited(game);
        solved.push(game.clone());
        Ok(game)
    }
}
