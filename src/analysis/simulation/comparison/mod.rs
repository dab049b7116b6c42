//! Which of two players is better, from as few games as will show it.

mod deal;
mod range;
mod results;
mod sequence;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use super::hooks::Hooks;
use super::run::first_error;
use crate::analysis::{SimulationError, Workers};
use crate::sync::lock;
use crate::teams::Teams;
use crate::{Draws, Fault, Game, PlayError, Player, SpecError, opening, panics};
use deal::{Played, games_in_deal};
use results::Results;

/// The fewest deals between two looks at the results, and the most. Seeded results depend on these.
const BATCH_DEALS: [u64; 2] = [8, 2048];

/// A match between two players, at one table with any others, that stops as soon as its verdict is known.
///
/// Each deal is played with the two in every pair of seats that are not partners, so that luck cancels. A player that fails has
/// fouled, as in a tournament: it scores nothing in that game.
///
/// ```
/// use tabletop::analysis::{Comparison, ComparisonVerdict};
/// use tabletop::games::pig::{self, Pig};
/// use tabletop::Turn;
///
/// let holding_at = |total| move |turn: Turn<Pig>| pig::hold(total)(turn.game, turn.view);
/// let decision = Comparison::new(Pig::default()).run(1, || vec![holding_at(20), holding_at(10)])?;
/// assert!(decision.verdict == ComparisonVerdict::Better && decision.games < 2000);
/// # Ok::<(), tabletop::analysis::ComparisonError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison<'a, G> {
    pub(crate) game: G,
    margin: f64,
    max_games: u64,
    opening: Option<usize>,
    pub(crate) draws: Draws,
    score_range: Option<[f64; 2]>,
    workers: Workers<'a>,
    pub(crate) hooks: Hooks<'a>,
}

/// How the first player of a [`Comparison`] stands to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ComparisonVerdict {
    /// The whole interval is above 0.
    Better,
    /// The whole interval is below 0.
    Worse,
    /// The whole interval is within the margin. This comes before the other verdicts.
    Level,
    /// The games ran out first.
    Undecided,
}

/// The first player's mean result, less the second's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The estimate.
    pub mean: f64,
    /// A 95% interval, low end first, which holds although the comparison chose when to stop.
    ///
    /// It is infinite if the games ran out too soon to bound [the scores](Comparison::score_range).
    pub interval: [f64; 2],
}

/// What a [`Comparison`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// It follows `score` if the game is played for scores, and otherwise `share`.
    pub verdict: ComparisonVerdict,
    /// The difference in their shares.
    pub share: Difference,
    /// The difference in their scores, if the game is played for them.
    pub score: Option<Difference>,
    /// The number of games played.
    pub games: u64,
    /// How many of them were [declared a draw for their length](Draws::after).
    pub drawn: u64,
    /// The number of random actions with which each began.
    pub opening: usize,
    /// Whether the shares say nothing: the game is for scores, and has no rivals.
    pub(crate) has_idle_shares: bool,
    /// Whether neither the rules nor the players used any chance. Both ends of an interval are then the difference itself.
    pub is_exact: bool,
    /// The fouls, by player and then by kind.
    pub fouls: Vec<FoulCount>,
}

/// One player's fouls of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoulCount {
    /// The offender's index among the players.
    pub player: usize,
    /// The kind of failure.
    pub kind: Fault,
    /// The number of games in which it happened.
    pub games: u64,
    /// What happened the first time, in words.
    pub first_reason: String,
}

/// Why a [`Comparison`] has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ComparisonError {
    /// There must be this number of players: one for each seat, or two in a game without rivals.
    #[error("the comparison needs {0} players")]
    Players(usize),
    /// The limit on the games is below this number, which one deal takes.
    #[error("one deal from every seating takes {0} games, which is more than the limit")]
    TooFewGames(u64),
    /// The margin is negative, or no number.
    #[error("the margin must be 0 or more")]
    Margin,
    /// The opening is too long for the game.
    #[error(transparent)]
    Opening(SpecError),
    /// A game could not be finished.
    #[error(transparent)]
    Game(#[from] SimulationError),
}

impl<'a, G: Game> Comparison<'a, G> {
    /// A comparison with a margin of 0.01 and at most a million games, on every core.
    pub fn new(game: G) -> Self {
        let workers = Workers::default();
        Self {
            game,
            margin: 0.01,
            max_games: 1_000_000,
            opening: None,
            draws: Draws::default(),
            score_range: None,
            workers,
            hooks: Hooks::default(),
        }
    }

    /// The difference within which the two count as level: in share or, if the game is played for scores, in score.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// The most games to play.
    pub fn max_games(self, max_games: u64) -> Self {
        Self { max_games, ..self }
    }

    /// Begins each deal with this number of random actions, which are the same from every seating.
    ///
    /// The default is enough for variety in a game with neither chance nor secrets, and otherwise 0.
    pub fn opening(self, actions: usize) -> Self {
        Self { opening: Some(actions), ..self }
    }

    /// The scores that the rules allow, as [`Entry::score_range`](crate::Entry::score_range) declares them.
    ///
    /// A verdict on scores needs a bound on those. Without this it is found by listing the game's endings or, if
    /// the game is too large for that, by playing at least 5,000 deals.
    pub fn score_range(self, range: RangeInclusive<f64>) -> Self {
        Self { score_range: Some(range.into_inner().into()), ..self }
    }

    /// When a game is declared a draw. By default none is.
    pub fn draws(self, draws: Draws) -> Self {
        Self { draws, ..self }
    }

    /// Which threads play. Their progress counts games.
    pub fn workers(self, workers: Workers<'a>) -> Self {
        Self { workers, ..self }
    }

    /// Compares the first of `players` with the second.
    ///
    /// In a game for one seat, or for [partners](Game::team) only, there are just these two. Each plays every deal at a
    /// table of its own, and `players` is called for each seat. Otherwise it is called at most once for each thread. The result depends only on `seed`, unless a player
    /// remembers earlier games or reads a clock.
    ///
    /// # Errors
    ///
    /// If the settings or the players do not suit the game, or a game cannot be finished.
    pub fn run<P: Player<G> + Send>(
        &self,
        seed: u64,
        players: impl Fn() -> Vec<P> + Sync,
    ) -> Result<Decision, ComparisonError> {
        let first = players();
        self.decide(first.len(), &dealer(&self.game, seed, first, players))
    }

    /// Refuses settings that do not suit the game, and gives the length of the opening.
    pub(crate) fn check(&self, players: usize) -> Result<usize, ComparisonError> {
        let (seats, teams) = (self.game.seats(), &Teams::of(&self.game));
        let wanted = if teams.has_rivals(seats) { seats } else { 2 };
        if players != wanted || seats == 0 {
            return Err(ComparisonError::Players(wanted));
        }
        let in_deal = games_in_deal(seats, teams);
        if self.max_games < in_deal {
            return Err(ComparisonError::TooFewGames(in_deal));
        }
        if !(0.0..).contains(&self.margin) {
            return Err(ComparisonError::Margin);
        }
        opening::length(&self.game, self.opening).map_err(ComparisonError::Opening)
    }

    /// Plays deals until there is a verdict.
    pub(crate) fn decide(&self, players: usize, play: PlayDeal) -> Result<Decision, ComparisonError> {
        let (opening, seats, teams) = (self.check(players)?, self.game.seats(), &Teams::of(&self.game));
        let (in_deal, play) =
            (games_in_deal(seats, teams), |number| play(teams, (opening, &self.draws, self.hooks), number));
        // A rule that panics where these players never go must not stop their comparison.
        let range = LazyCell::new(|| {
            self.score_range.or_else(|| panics::catch(|| range::listed(&self.game)).ok()?)
        });
        let mut results = Results::default();
        loop {
            let (done, limit) = (results.games / in_deal, self.max_games / in_deal);
            // A batch is a small part of the deals so far, so that few are played after the verdict could be known.
            let batch = (done / 16).clamp(BATCH_DEALS[0], BATCH_DEALS[1]).min(limit - done);
            let checked = |(index, _)| Ok((index, self.check_range(play(done + index)?)?));
            let parts = self.workers.run(batch * in_deal, in_deal, |deals| deals.map(checked).collect());
            // Sums of floating-point numbers depend on their order.
            let deals: BTreeMap<u64, _> = first_error::<Vec<_>>(parts)?.into_iter().flatten().collect();
            deals.into_values().for_each(|deal| results.add(deal));
            let decision = results.decide(players, self.margin, &|| *range);
            if decision.verdict != ComparisonVerdict::Undecided || done + batch == limit {
                let has_idle_shares = decision.score.is_some() && !teams.has_rivals(seats);
                return Ok(Decision { opening, has_idle_shares, ..decision });
            }
        }
    }

    fn check_range(&self, games: Vec<Played>) -> Result<Vec<Played>, SimulationError> {
        let is_outside = |game: &&Played| {
            game.fouls.is_empty() && !self.score_range.is_none_or(|range| game.outcome.is_within(range))
        };
        let Some(Played { number, seating, .. }) = games.iter().find(is_outside) else { return Ok(games) };
        let error = PlayError::Rules("a score is outside the range that was declared");
        Err(SimulationError { number: *number, error, seating: seating.clone() })
    }
}

/// Plays a deal, given the teams, the length of the opening with the draws and the hooks, and the deal's number.
pub(crate) type PlayDeal<'a> =
    &'a (dyn Fn(&Teams, (usize, &Draws, Hooks), u64) -> Result<Vec<Played>, SimulationError> + Sync);

/// Makes a [`PlayDeal`]. It uses the `first` players, and calls `players` for each further thread.
pub(crate) fn dealer<G: Game, P: Player<G> + Send>(
    game: &G,
    seed: u64,
    first: Vec<P>,
    players: impl Fn() -> Vec<P> + Sync,
) -> impl Fn(&Teams, (usize, &Draws, Hooks), u64) -> Result<Vec<Played>, SimulationError> + Sync {
    let idle = Mutex::new(vec![first]);
    move |teams, opening, number| {
        let spare = lock(&idle).pop();
        let mut seated = spare.unwrap_or_default();
        // Partners must not share a player, or each would see what is hidden from it.
        while seated.len() < game.seats() * if teams.has_rivals(game.seats()) { 1 } else { 2 } {
            seated.append(&mut players());
        }
        let played = deal::play(game, teams, opening, (seed, number), &mut seated);
        lock(&idle).push(seated);
        played
    }
}

impl fmt::Display for ComparisonVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
