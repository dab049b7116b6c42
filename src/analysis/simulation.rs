//! Playing many games among the same players.

use std::ops::Range;

use super::{Share, Workers};
use crate::{Dice, Game, PlayError, Player, Table};

/// How many games share a stream of dice. Seeded results depend on this, so it must never change.
const BATCH: u64 = 32;

/// Many games among the same players, in constant memory.
///
/// ```
/// use tabletop::analysis::Simulation;
/// use tabletop::{games::Pig, players::Random};
///
/// let shares = Simulation::new(Pig::default(), 1000).run(7, || vec![Random, Random])?;
/// let [low, high] = shares[0].interval();
/// assert!(low < 0.52 && 0.52 < high);
/// # Ok::<(), tabletop::analysis::SimulationError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation<'a, G> {
    game: G,
    games: u64,
    rotate: bool,
    workers: Workers<'a>,
}

/// The first game of a simulation that could not be finished.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in game {number}, {error}")]
#[non_exhaustive]
pub struct SimulationError {
    /// Which game, from 1.
    pub number: u64,
    /// What stopped it.
    pub error: PlayError,
}

impl<'a, G: Game> Simulation<'a, G> {
    /// A simulation of `games` games, on every core, with the players seated in order.
    pub fn new(game: G, games: u64) -> Self {
        Self { game, games, rotate: false, workers: Workers::default() }
    }

    /// Whether everybody moves one seat on after each game.
    #[must_use]
    pub fn rotate(self, rotate: bool) -> Self {
        Self { rotate, ..self }
    }

    /// Which threads play.
    #[must_use]
    pub fn workers(self, workers: Workers<'a>) -> Self {
        Self { workers, ..self }
    }

    /// Plays the games, and gives each player's results in the order of `players`.
    ///
    /// Each thread calls `players` once. The results depend only on `seed`, unless a player
    /// remembers earlier games or reads a clock.
    ///
    /// # Errors
    ///
    /// If a game cannot be finished.
    pub fn run<P: Player<G>>(
        &self,
        seed: u64,
        players: impl Fn() -> Vec<P> + Sync,
    ) -> Result<Vec<Share>, SimulationError> {
        let parts = self.workers.run(self.games, BATCH, |batches| {
            let (mut players, mut shares) = (players(), vec![Share::default(); self.game.seats()]);
            for (number, games) in batches {
                let mut table = Table::on_stream(self.game.clone(), seed, number);
                self.play(&mut table, games, &mut players, &mut shares)?;
            }
            Ok::<_, SimulationError>(shares)
        });
        if let Some(first) =
            parts.iter().filter_map(|part| part.as_ref().err()).min_by_key(|error| error.number)
        {
            return Err(first.clone());
        }
        let mut shares = vec![Share::default(); self.game.seats()];
        for part in parts.into_iter().flatten() {
            shares.iter_mut().zip(part).for_each(|(sum, share)| *sum += share);
        }
        Ok(shares)
    }

    /// As [`run`](Self::run), but on this thread and with every roll from one stream of `dice`.
    ///
    /// # Errors
    ///
    /// If a game cannot be finished.
    pub fn run_with_dice(
        &self,
        dice: impl Dice,
        seed: u64,
        players: &mut [impl Player<G>],
    ) -> Result<Vec<Share>, SimulationError> {
        let mut shares = vec![Share::default(); self.game.seats()];
        let mut table = Table::with_dice(self.game.clone(), dice, seed);
        for start in (0..self.games).step_by(BATCH as usize) {
            if start > 0 {
                table.restart();
            }
            let games = start..self.games.min(start + BATCH);
            self.play(&mut table, games.clone(), players, &mut shares)?;
            self.workers.report(games.end - start);
        }
        Ok(shares)
    }

    /// Plays `games` at a table whose game has just started.
    fn play(
        &self,
        table: &mut Table<G, impl Dice>,
        games: Range<u64>,
        players: &mut [impl Player<G>],
        shares: &mut [Share],
    ) -> Result<(), SimulationError> {
        for game in games.clone() {
            if game > games.start {
                table.restart();
            }
            let shift = if self.rotate { (game % players.len().max(1) as u64) as usize } else { 0 };
            players.rotate_right(shift);
            let outcome = table.play(players);
            players.rotate_left(shift);
            let outcome = outcome.map_err(|error| SimulationError { number: game + 1, error })?;
            let seats = (shift..shares.len()).chain(0..shift);
            shares.iter_mut().zip(seats).for_each(|(sum, seat)| sum.add(&outcome, seat));
        }
        Ok(())
    }
}
