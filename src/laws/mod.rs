//! Property tests for any game, in a line.
//!
//! ```
//! use tabletop::{games::pig, laws::Laws};
//!
//! Laws::new(pig::entry()).assert();
//! ```
//!
//! Each law and each warning has a name, which a [`Failure`] reports. `docs/guides/testing.md` lists them.
//! [`Laws::deny`] makes a warning a failure, and [`Entry::allow`] silences it.
//!
//! Rust checks for overflow in test and debug builds, but not by default in release builds.

mod breach;
mod case;
mod channels;
mod failure;
mod guesses;
mod imagine;
mod judge;
mod leaks;
mod position;
mod run;
mod shrink;
mod steering;
mod strategies;
mod suite;
mod summary;
mod symmetry;
mod told;
mod totals;
mod trace;
mod trial;
mod warnings;

use std::io::{self, Write};
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use crate::erased::{AnyEntry, AnyGame};
use crate::{Entry, Game, Playable};

pub use failure::Failure;
pub use suite::Step;
use suite::Suite;
pub use summary::Summary;

/// A game's laws, its own invariants, and how hard to test them.
///
/// ```
/// use tabletop::{Game, games::pig, laws::Laws};
///
/// Laws::new(pig::entry())
///     .vary("seats", 2..=4)
///     .vary("goal", 1..=30)
///     .always("no turn is worth the whole game", |pig, state| state.turn_total() < pig.goal())
///     .each_step("scores never fall", |_, step| {
///         step.after.score(step.seat) >= step.before.score(step.seat)
///     })
///     .sometimes("somebody wins", |pig, state| pig.is_terminal(state))
///     .assert();
/// ```
#[must_use]
pub struct Laws<G: Game> {
    suite: Suite,
    game: PhantomData<G>,
}

impl<G: Playable> Laws<G> {
    /// The laws of a game with its default options. The entry says which optional traits to test.
    pub fn new(entry: Entry<G>) -> Self {
        Self { suite: Suite::new(AnyEntry::new(entry, AnyGame::without_tools)), game: PhantomData }
    }

    /// Demands that something holds in every position.
    pub fn always(mut self, name: &'static str, holds: impl Fn(&G, &G::State) -> bool + 'static) -> Self {
        self.suite.always.push((name, Box::new(move |game, state| holds(game.get(), state.get()))));
        self
    }

    /// Demands that something holds of every step.
    pub fn each_step(
        mut self,
        name: &'static str,
        holds: impl Fn(&G, &Step<'_, G>) -> bool + 'static,
    ) -> Self {
        let holds = move |game: &AnyGame, step: &Step<'_, AnyGame>| {
            let (before, action, after) = (step.before.get(), step.action.get(), step.after.get());
            holds(game.get(), &Step { before, seat: step.seat, action, rolls: step.rolls, after })
        };
        self.suite.each_step.push((name, Box::new(holds)));
        self
    }

    /// Demands that some game reaches a position like this, so that no invariant passes for want of one.
    pub fn sometimes(mut self, name: &'static str, holds: impl Fn(&G, &G::State) -> bool + 'static) -> Self {
        self.suite.sometimes.push((name, Box::new(move |game, state| holds(game.get(), state.get()))));
        self
    }
}

impl Laws<AnyGame> {
    /// As [`new`](Laws::new), for an erased game.
    pub(crate) fn for_any(entry: AnyEntry) -> Self {
        Self { suite: Suite::new(entry), game: PhantomData }
    }
}

impl<G: Game> Laws<G> {
    /// Sets options, as in `seats=3,goal=50`.
    pub fn options(mut self, options: &str) -> Self {
        self.suite.options = options.into();
        self
    }

    /// Gives an option another value from `range` in each game. A failure shrinks it too.
    pub fn vary(mut self, key: &'static str, range: RangeInclusive<u64>) -> Self {
        self.suite.varied.push((key, range));
        self
    }

    /// How many games to play. The default is 256.
    pub fn games(mut self, games: u32) -> Self {
        self.suite.games = games.max(1);
        self
    }

    /// The most actions to take in one game. The default is 500.
    pub fn longest(mut self, actions: usize) -> Self {
        self.suite.longest = actions;
        self
    }

    /// Which games are played. The default is 0, so a test does the same every time.
    pub fn seed(mut self, seed: u64) -> Self {
        self.suite.seed = seed;
        self
    }

    /// Makes one warning a failure, or all of them if it is `"warnings"`.
    ///
    /// A warning that the entry [allows](Entry::allow) stays silent.
    pub fn deny(mut self, warning: &'static str) -> Self {
        self.suite.denied.push(warning);
        self
    }

    /// Plays the games, and says what they covered and which warnings they gave.
    ///
    /// # Errors
    ///
    /// The first law to break, with as short a game as could be found that breaks it.
    pub fn run(&self) -> Result<Summary, Failure> {
        self.suite.run()
    }

    /// Plays the games, for a `#[test]`.
    ///
    /// Warnings go to standard error even if the test passes. `cargo test -- --show-output` also
    /// shows what was covered.
    ///
    /// # Panics
    ///
    /// With the [`Failure`], after saving its record in the system's temporary folder.
    #[track_caller]
    pub fn assert(&self) {
        let summary = match self.run() {
            Ok(summary) => summary,
            Err(failure) => panic!("{}", failure.saved()),
        };
        println!("{summary}");
        for warning in &summary.warnings {
            // Unlike `eprintln!`, this is not captured by the test harness.
            let _ = io::stderr().write_all(format!("\n{warning}\n").as_bytes());
        }
    }

    /// Plays the one game that `bytes` describe, for a fuzzer. Any bytes will do.
    ///
    /// They give the varied options first, and then each choice and its dice. Options that the
    /// game refuses are skipped, and so are [`sometimes`](Self::sometimes) and warnings that are not denied.
    ///
    /// # Panics
    ///
    /// As [`assert`](Self::assert).
    #[track_caller]
    pub fn fuzz(&self, bytes: &[u8]) {
        if let Err(failure) = self.suite.fuzz(bytes) {
            panic!("{}", failure.saved());
        }
    }
}

debug_fields!(<G> Laws<G>);
