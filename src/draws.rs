//! Ending a game as a draw, from outside its state: when a position repeats, or after some number of actions.

use std::any::TypeId;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::teams::Teams;
use crate::{Game, Metadata, Outcome, Seat, Status, samples};

/// An imagined game that comes to one position this number of times is taken to go on for ever. Dice alone seldom do that.
pub(crate) const STALL: u32 = 10;

/// When a game that is still running is declared a draw. By default it never is.
///
/// In a draw rivals get equal shares, and a seat without rivals gets 0. In a game for scores, each seat keeps its
/// [running total](Game::take_total). Tools that are given an [`Entry`](crate::Entry) follow its rule unasked.
///
/// ```
/// use tabletop::{Draws, Table, games::Pig, players::Random};
///
/// let mut table = Table::new(Pig::default(), 1).draws(Draws::default().after(10));
/// assert_eq!(table.play(&mut [Random, Random])?.shares(), [0.5, 0.5]);
/// # Ok::<(), tabletop::PlayError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Draws {
    pub(crate) repetition: Option<u32>,
    pub(crate) after: Option<usize>,
    /// Whether the endings of the first game that it drew have scores, and whether it is played for them. Only an ending can show that.
    scoring: Arc<OnceLock<(TypeId, (bool, bool))>>,
}

impl Draws {
    /// Also a draw when a position comes for this time, which is at least the second. Running totals are no part of a position.
    pub fn on_repetition(self, times: u32) -> Self {
        Self { repetition: Some(times.max(2)), ..self }
    }

    /// Also a draw after this number of actions.
    pub fn after(self, actions: usize) -> Self {
        Self { after: Some(actions), ..self }
    }

    /// Adds the rule of a game's entry, if it has one.
    pub(crate) fn with_rule_of(self, game: &Metadata) -> Self {
        Self { repetition: game.repetition.or(self.repetition), ..self }
    }

    /// The outcome of a draw in this state.
    #[cold]
    pub(crate) fn outcome<G: Game>(&self, game: &G, state: &G::State) -> Outcome {
        let mut rest = state.clone();
        let totals = Vec::from_iter((0..game.seats()).map(|seat| game.take_total(&mut rest, seat)));
        let sample = || match *self.scoring.get_or_init(|| (TypeId::of::<G>(), sample_scoring(game))) {
            (of, scoring) if of == TypeId::of::<G>() => scoring,
            _ => sample_scoring(game),
        };
        // Only a game for scores has running totals.
        drawn(&totals, &Teams::of(game), if rest == *state { sample() } else { (true, true) })
    }
}

/// The outcome of play that is cut short or never ends, with these running totals. `scoring` is as [`Outcome::scoring`] gives it.
pub(crate) fn drawn(totals: &[f64], teams: &Teams, scoring: (bool, bool)) -> Outcome {
    let seats = totals.len();
    let shares = if teams.has_rivals(seats) { Outcome::draw(seats) } else { Outcome::winners(seats, []) };
    match scoring {
        (_, true) => Outcome::from_scores(totals.iter().copied()),
        (true, false) => shares.with_scores(totals.iter().copied()),
        (false, false) => shares,
    }
}

fn sample_scoring<G: Game>(game: &G) -> (bool, bool) {
    let of_ending = |_: &G::State, status: &Status| match status {
        Status::Over(outcome) => Some(outcome.scoring()),
        Status::ToMove(_) => None,
    };
    samples::find(game, 16, 20_000, of_ending).unwrap_or_default()
}

/// The positions of a game so far, under a rule of repetition.
#[derive(Clone, Debug)]
pub(crate) struct Repetitions<S> {
    pub(crate) draws: Draws,
    /// In the order in which they came, and without their running totals.
    pub(crate) positions: Vec<S>,
    counts: FxHashMap<S, u32>,
}

impl<S: Clone + Eq + Hash> Repetitions<S> {
    /// There is nothing to count unless `draws` has such a rule.
    pub(crate) fn under(draws: &Draws) -> Option<Self> {
        draws.repetition.map(|_| Self {
            draws: draws.clone(),
            positions: Vec::new(),
            counts: FxHashMap::default(),
        })
    }

    /// Counts a position, and says whether that draws the game.
    #[cold]
    pub(crate) fn add<G: Game<State = S>>(&mut self, game: &G, state: &S) -> bool {
        let position = without_totals(game, state);
        self.positions.push(position.clone());
        let count = self.counts.entry(position).or_default();
        *count += 1;
        Some(*count) >= self.draws.repetition
    }
}

/// Takes every running total out of a state, and gives `points` each that is not 0.
#[inline(always)]
pub(crate) fn take_totals<G: Game>(game: &G, state: &mut G::State, mut points: impl FnMut(Seat, f64)) {
    for seat in 0..game.seats() {
        let total = game.take_total(state, seat);
        if total != 0.0 {
            points(seat, total);
        }
    }
}

pub(crate) fn without_totals<G: Game>(game: &G, state: &G::State) -> G::State {
    let mut position = state.clone();
    take_totals(game, &mut position, |_, _| {});
    position
}

/// A report's line on the games that a limit on their actions has ended, if there is such a limit.
pub(crate) fn describe(drawn: Option<u64>) -> String {
    drawn.map_or(String::new(), |games| format!("--draw-after ended {games} of the games as draws.\n"))
}
