//! Trying out a player before a tournament.

use std::time::Duration;

use super::referee;
use crate::arena::host::player::MOVE_TIME;
use crate::arena::{Outsider, TournamentError};
use crate::players::{Contender, Random};
use crate::{Game, Playable, Player, Record, Setup};

/// Some games against random players, under a tournament's referee, with each seat taken in turn.
///
/// ```
/// use tabletop::games::pig::{self, Action, Pig};
/// use tabletop::{Fault, Turn, arena::Audition, players::Contender};
///
/// let stubborn = Contender::new("stubborn", |_: Turn<Pig>| Action::Hold);
/// let fouled = Audition::new(&pig::entry().setup("")?).run(&stubborn)?;
/// assert_eq!(fouled.unwrap().fouls()[0].kind, Fault::Illegal);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Audition<G: Game> {
    setup: Setup<G>,
    games: u64,
    seed: u64,
    move_time: Duration,
}

impl<G: Playable> Audition<G> {
    /// Twenty games from seed 0, with half a second for a program's move.
    pub fn new(setup: &Setup<G>) -> Self {
        Self { setup: setup.clone(), games: 20, seed: 0, move_time: MOVE_TIME }
    }

    /// How many games.
    #[must_use]
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// The seed of all dice.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How long a program has for each move.
    #[must_use]
    pub fn move_time(self, move_time: Duration) -> Self {
        Self { move_time, ..self }
    }

    /// The first game in which the player fouls, if it does.
    ///
    /// # Errors
    ///
    /// If the player is `human`, or the rules themselves fail.
    pub fn run(&self, contender: &Contender<G>) -> Result<Option<Record>, TournamentError> {
        let mut player = Outsider::or_built_in(&self.setup, contender, self.move_time)?;
        let mut others = vec![Random; self.setup.game.seats() - 1];
        for number in 1..=self.games {
            let mut seats: Vec<_> =
                others.iter_mut().map(|other| ("random", other as &mut dyn Player<G>)).collect();
            seats.insert((number - 1) as usize % self.setup.game.seats(), (&contender.name, &mut *player));
            let record = referee::play(&self.setup, (self.seed, number), seats)?;
            if !record.fouls().is_empty() {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}
