//! `check GAME PLAYER`: trying a player before a tournament.

use std::time::Duration;

use super::{TournamentError, referee};
use crate::arena::host::launcher::Launcher;
use crate::arena::host::timer::TimeLimits;
use crate::erased::AnyGame;
use crate::players::{Contender, Random};
use crate::{Game, Playable, Player, Record, Setup, opening};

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
    limits: TimeLimits,
}

impl<G: Playable> Audition<G> {
    /// Twenty games from seed 0, with a tournament's default times.
    pub fn new(setup: &Setup<G>) -> Self {
        Self { setup: setup.clone(), games: 20, seed: 0, limits: TimeLimits::default() }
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
    pub fn move_time(mut self, time: Duration) -> Self {
        self.limits.move_time = Some(time);
        self
    }

    /// Extra time for each game, on which any move can draw.
    #[must_use]
    pub fn bank(mut self, time: Duration) -> Self {
        self.limits.bank = Some(time);
        self
    }

    /// The first game in which the player fouls, if it does.
    ///
    /// # Errors
    ///
    /// If the player is `human`, or the rules themselves fail.
    pub fn run(&self, contender: &Contender<G>) -> Result<Option<Record>, TournamentError> {
        let (game, contender) = (AnyGame::new(&self.setup), contender.clone().erase());
        let mut player = Launcher { limits: self.limits, ..Launcher::default() }.player(&game, &contender)?;
        first_foul(&game, (&contender.name, &mut *player), self.games, self.seed)
    }
}

/// As [`Audition::run`], for any game and any named player.
pub(crate) fn first_foul(
    game: &AnyGame,
    (name, player): (&str, &mut dyn Player<AnyGame>),
    games: u64,
    seed: u64,
) -> Result<Option<Record>, TournamentError> {
    let (mut others, opening) = (vec![Random; game.seats() - 1], opening::length(game, None)?);
    for number in 1..=games {
        let mut seats: Vec<_> =
            others.iter_mut().map(|other| ("random", other as &mut dyn Player<AnyGame>)).collect();
        seats.insert((number - 1) as usize % game.seats(), (name, &mut *player));
        let record = referee::play(game, (seed, number), opening, seats, &|_| {})?;
        if !record.fouls().is_empty() {
            return Ok(Some(record));
        }
    }
    Ok(None)
}
