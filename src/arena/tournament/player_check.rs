//! `check GAME PLAYER`: trying a player before a tournament.

use std::time::Duration;

use super::{TournamentError, referee};
use crate::arena::host::player::{Program, TimeLimits};
use crate::erased::AnyGame;
use crate::players::{Contender, Random};
use crate::{Game, Playable, Player, Record, Setup};

/// A check that a player commits no foul, in some games against random players.
///
/// The player takes each seat in turn, under a tournament's rules.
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
#[doc(alias("PlayerCheck", "check"))]
pub struct Audition<G: Game> {
    setup: Setup<G>,
    games: u64,
    seed: u64,
    move_time: Duration,
}

impl<G: Playable> Audition<G> {
    /// Twenty games from seed 0, with half a second for a program's move.
    pub fn new(setup: &Setup<G>) -> Self {
        Self { setup: setup.clone(), games: 20, seed: 0, move_time: TimeLimits::default().move_time }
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
        first_foul(
            &AnyGame::new(&self.setup),
            &contender.clone().erase(),
            self.games,
            self.seed,
            self.move_time,
        )
    }
}

/// As [`Audition::run`], for any game.
pub(crate) fn first_foul(
    game: &AnyGame,
    contender: &Contender<AnyGame>,
    games: u64,
    seed: u64,
    move_time: Duration,
) -> Result<Option<Record>, TournamentError> {
    let mut player = Program::or_built_in(game, contender, move_time)?;
    let mut others = vec![Random; game.seats() - 1];
    for number in 1..=games {
        let mut seats: Vec<_> =
            others.iter_mut().map(|other| ("random", other as &mut dyn Player<AnyGame>)).collect();
        seats.insert((number - 1) as usize % game.seats(), (&contender.name, &mut *player));
        let record = referee::play(game, (seed, number), seats)?;
        if !record.fouls().is_empty() {
            return Ok(Some(record));
        }
    }
    Ok(None)
}
