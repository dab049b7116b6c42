//! Playing many games among the same players.

use std::ops::Range;

use super::rotation::Rotation;
use super::runner::Runner;
use super::stats::Collector;
use super::tally::{Shares, Tally};
use crate::analysis::{Share, Stats, Workers};
use crate::dice::Seeded;
use crate::teams::Teams;
use crate::{Dice, Entry, Game, PlayError, Playable, Player};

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
#[must_use]
pub struct Simulation<'a, G> {
    pub(crate) game: G,
    games: u64,
    rotate: bool,
    opening: usize,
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
    /// The index of the player in each seat of that game.
    pub(crate) seating: Vec<usize>,
}

impl<'a, G: Game> Simulation<'a, G> {
    /// A simulation of `games` games, on every core, with the players seated in order.
    pub fn new(game: G, games: u64) -> Self {
        Self { game, games, rotate: false, opening: 0, workers: Workers::default() }
    }

    /// Whether the players change seats after each game, so that every order round the table comes equally often.
    ///
    /// Partners stay together, if all the [teams](Game::team) are of one size.
    pub fn rotate(self, rotate: bool) -> Self {
        Self { rotate, ..self }
    }

    /// Begins each game with this number of random actions, for variety in a game without chance. The default is 0.
    pub fn opening(self, actions: usize) -> Self {
        Self { opening: actions, ..self }
    }

    /// Which threads play.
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
        Ok(self.shares_of(self.tally::<true, _, _>(seed, &players, &|| Shares::new(self.game.seats()))?))
    }

    /// As [`run`](Self::run), with the same games, and gives their statistics.
    ///
    /// The game's own measures and kinds of action are those of `entry`.
    ///
    /// # Errors
    ///
    /// If a game cannot be finished, or a measure is beyond ±10⁹.
    pub fn stats<P: Player<G>>(
        &self,
        entry: &Entry<G>,
        seed: u64,
        players: impl Fn() -> Vec<P> + Sync,
    ) -> Result<Stats, SimulationError>
    where
        G: Playable,
    {
        let new = || Collector::new(entry, self.game.seats());
        Ok(self.stats_of(self.tally::<true, _, _>(seed, &players, &new)?))
    }

    /// The same settings, for another game.
    pub(crate) fn for_game<H>(&self, game: H) -> Simulation<'a, H> {
        let Self { games, rotate, opening, workers, .. } = *self;
        Simulation { game, games, rotate, opening, workers }
    }

    pub(crate) fn shares_of(&self, tallies: Vec<Shares>) -> Vec<Share> {
        tallies.into_iter().reduce(Shares::merge).map_or(Vec::new(), |shares| shares.finish(self.seatings()))
    }

    pub(crate) fn stats_of(&self, collectors: Vec<Collector<'_, G>>) -> Stats
    where
        G: Playable,
    {
        Collector::summarise(collectors, &self.game, self.seatings())
    }

    /// Plays the games, and gives each thread's tally of them. `CHECKS` is as for [`Runner::play`].
    pub(crate) fn tally<const CHECKS: bool, P: Player<G>, T: Tally<G> + Send>(
        &self,
        seed: u64,
        players: &(dyn Fn() -> Vec<P> + Sync),
        new_tally: &(dyn Fn() -> T + Sync),
    ) -> Result<Vec<T>, SimulationError> {
        let rotation = self.rotation(seed);
        first_error(self.workers.run(self.games, BATCH, |batches| {
            let (mut players, mut tally) = (players(), new_tally());
            for (number, games) in batches {
                let mut runner =
                    Runner::new(&self.game, self.opening, Seeded::stream(seed, number), (seed, number));
                play::<CHECKS, _, _>(&mut runner, games, rotation.as_ref(), &mut players, &mut tally)?;
            }
            Ok(tally)
        }))
    }

    /// As [`tally`](Self::tally), but on this thread and with every roll from one stream of `dice`.
    pub(crate) fn tally_with_dice<D: Dice, T: Tally<G>>(
        &self,
        dice: D,
        seed: u64,
        players: &mut [impl Player<G>],
        mut tally: T,
    ) -> Result<T, SimulationError> {
        let (mut runner, rotation) =
            (Runner::new(&self.game, self.opening, dice, (seed, 0)), self.rotation(seed));
        for start in (0..self.games).step_by(BATCH as usize) {
            let games = start..self.games.min(start + BATCH);
            play::<true, _, _>(&mut runner, games.clone(), rotation.as_ref(), players, &mut tally)?;
            self.workers.report(games.end - start);
        }
        Ok(tally)
    }

    fn seatings(&self) -> u64 {
        self.rotation(0).map_or(1, |rotation| rotation.orders())
    }

    fn rotation(&self, seed: u64) -> Option<Rotation> {
        self.rotate.then(|| Rotation::new(self.game.seats(), &Teams::of(&self.game), seed))
    }
}

/// Plays some games, and leaves the players in the order in which they came.
fn play<const CHECKS: bool, G: Game, D: Dice>(
    runner: &mut Runner<'_, G, D>,
    mut games: Range<u64>,
    rotation: Option<&Rotation>,
    players: &mut [impl Player<G>],
    tally: &mut impl Tally<G>,
) -> Result<(), SimulationError> {
    let (mut places, first) = (Vec::from_iter(0..players.len()), games.start);
    // The runner refuses a wrong number of players.
    let rotation = rotation.filter(|_| players.len() == tally.players().seating.len());
    let played = games.try_for_each(|game| {
        if let Some(rotation) = rotation {
            let seating = &mut tally.players().seating;
            let seat = if game == first { Rotation::seat } else { Rotation::seat_next };
            seat(rotation, game, seating);
            arrange(&mut places, seating.iter().copied(), &mut |a, b| players.swap(a, b));
        }
        let failed = |error| SimulationError { number: game + 1, error, seating: places.clone() };
        runner.play::<CHECKS>(players, tally).map_err(failed)
    });
    arrange(&mut places, 0..players.len(), &mut |a, b| players.swap(a, b));
    played
}

/// Puts `places` in the `wanted` order, and tells `swap` of each exchange.
fn arrange(places: &mut [usize], wanted: impl Iterator<Item = usize>, swap: &mut dyn FnMut(usize, usize)) {
    for (seat, player) in wanted.enumerate() {
        let from = (seat..places.len()).find(|&from| places[from] == player).unwrap_or(seat);
        places.swap(seat, from);
        swap(seat, from);
    }
}

/// Every thread's part, or else the error of the earliest game, which does not depend on the threads.
pub(crate) fn first_error<T>(parts: Vec<Result<T, SimulationError>>) -> Result<Vec<T>, SimulationError> {
    let first = parts.iter().filter_map(|part| part.as_ref().err()).min_by_key(|error| error.number).cloned();
    first.map_or_else(|| parts.into_iter().collect(), Err)
}
