//! Following a game for a draw that its state cannot show, and for a loop that its players will never leave.

use crate::draws::Repetitions;
use crate::{Draws, Game, Outcome};

/// No game is watched for a loop before this many actions.
const FIRST_LOOK: usize = 256;
/// Players who have gone round one loop this often, without any chance, are taken to do so for ever.
const MAX_ROUNDS: u32 = 100;

#[derive(Clone, Debug)]
pub(crate) struct Watch<S> {
    draws: Draws,
    pub(crate) repetitions: Option<Repetitions<S>>,
    /// After how many actions [`look`](Self::look) must next be called. Most games end before the first time.
    pub(crate) next_look: usize,
    pub(crate) drawn: Option<Drawn>,
    /// The number of actions in a round of the loop, once the game is found to be stuck in one.
    pub(crate) stall: Option<usize>,
    suspect: Option<Loop<S>>,
    /// Whether it is still as a game finds it.
    is_fresh: bool,
}

/// Why a game was drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Drawn {
    Repetition(u32),
    After(usize),
}

/// A position that may be on a loop (Brent's cycle detection).
#[derive(Clone, Debug)]
struct Loop<S> {
    state: S,
    /// How much chance had been used by then.
    chance: u64,
    last_seen: usize,
    period: usize,
    rounds: u32,
}

impl<S: Clone + Eq + std::hash::Hash> Watch<S> {
    pub(crate) fn new(draws: Draws) -> Self {
        let mut watch = Self {
            draws,
            repetitions: None,
            next_look: 0,
            drawn: None,
            stall: None,
            suspect: None,
            is_fresh: false,
        };
        watch.restart();
        watch
    }

    #[inline]
    pub(crate) fn restart(&mut self) {
        if !self.is_fresh {
            self.reset();
        }
    }

    #[inline(never)]
    fn reset(&mut self) {
        self.is_fresh = true;
        (self.repetitions, self.drawn, self.stall, self.suspect) =
            (Repetitions::under(&self.draws), None, None, None);
        self.next_look = if self.repetitions.is_some() { 0 } else { self.draws.after.unwrap_or(FIRST_LOOK) };
    }

    /// Takes in a running game after this number of actions, and gives its outcome if it is now a draw.
    ///
    /// `chance` is any number that changes whenever the rules or a player use dice.
    #[cold]
    pub(crate) fn look<G: Game<State = S>>(
        &mut self,
        game: &G,
        state: S,
        steps: usize,
        chance: u64,
    ) -> Option<Outcome> {
        self.is_fresh = false;
        if self.drawn.is_none() && self.repetitions.as_mut().is_some_and(|seen| seen.add(game, &state)) {
            self.drawn = self.draws.repetition.map(Drawn::Repetition);
        }
        self.drawn = self.drawn.or(self.draws.after.filter(|&after| steps >= after).map(Drawn::After));
        if self.drawn.is_some() {
            return Some(self.draws.outcome(game, &state));
        }
        if self.repetitions.is_none() {
            self.next_look = self.look_for_loop(state, steps, chance);
        }
        None
    }

    fn look_for_loop(&mut self, state: S, steps: usize, chance: u64) -> usize {
        match &mut self.suspect {
            Some(suspect) if suspect.chance != chance => {
                self.suspect = None;
                return 2 * steps;
            }
            Some(suspect) if suspect.state == state => {
                let period = steps - std::mem::replace(&mut suspect.last_seen, steps);
                suspect.rounds = if std::mem::replace(&mut suspect.period, period) == period {
                    suspect.rounds + 1
                } else {
                    1
                };
                self.stall = (suspect.rounds >= MAX_ROUNDS).then_some(period);
            }
            Some(suspect) if steps < 2 * suspect.last_seen => {}
            _ => self.suspect = Some(Loop { state, chance, last_seen: steps, period: 0, rounds: 0 }),
        }
        steps + 1
    }

    pub(crate) fn can_draw(&self) -> bool {
        self.draws.repetition.is_some() || self.draws.after.is_some()
    }

    /// The limit on the actions, if that ended the game.
    pub(crate) fn drawn_after(&self) -> Option<usize> {
        if let Some(Drawn::After(actions)) = self.drawn { Some(actions) } else { None }
    }
}

impl std::fmt::Display for Drawn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Repetition(times) => write!(f, "The position has come {times} times, which is a draw."),
            Self::After(actions) => write!(f, "The game was declared a draw after {actions} actions."),
        }
    }
}
