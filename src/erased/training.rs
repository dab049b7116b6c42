//! Training a player of any game.

use std::path::Path;

use super::game::AnyGame;
use crate::analysis::learning::Course;
use crate::analysis::{ModelError, Trainer};
use crate::players::Contender;
use crate::{Playable, Setup};

/// The methods of [`Trainer`].
pub(crate) trait AnyTrainer: Send {
    fn course(&self) -> &Course;
    fn train(&mut self, games: u64, threads: usize);
    fn contender(&self) -> Contender<AnyGame>;
    fn to_bytes(&self) -> Result<Vec<u8>, ModelError>;
}

pub(crate) trait Training {
    fn begin(&self, seed: u64) -> Box<dyn AnyTrainer>;
    fn open(&self, path: &Path) -> Result<Box<dyn AnyTrainer>, ModelError>;
}

impl AnyGame {
    pub(crate) fn training(&self) -> &dyn Training {
        self.tools().training()
    }
}

impl<G: Playable> Training for Setup<G> {
    fn begin(&self, seed: u64) -> Box<dyn AnyTrainer> {
        Box::new(Trainer::new(self, seed))
    }

    fn open(&self, path: &Path) -> Result<Box<dyn AnyTrainer>, ModelError> {
        Ok(Box::new(Trainer::open(self, path)?))
    }
}

impl<G: Playable> AnyTrainer for Trainer<G> {
    fn course(&self) -> &Course {
        &self.course
    }

    fn train(&mut self, games: u64, threads: usize) {
        Self::train(self, games, threads);
    }

    fn contender(&self) -> Contender<AnyGame> {
        Contender::of_kind("learned".into(), "learned", Some(self.player().kind())).erase()
    }

    fn to_bytes(&self) -> Result<Vec<u8>, ModelError> {
        Self::to_bytes(self)
    }
}
