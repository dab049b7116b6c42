//! `check GAME PLAYER`: trying a player before a tournament.

use std::time::Duration;

use super::{TournamentError, referee};
use crate::arena::host::launcher::Launcher;
use crate::arena::host::timer::TimeLimits;
use crate::erased::AnyGame;
use crate::players::{Contender, Random};
use crate::{Game, Playable, Player, Record, Setup, opening, text};

pub(crate) const AUDITION_GAMES: u64 = 20;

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
#[derive(Clone)]
#[doc(alias("PlayerCheck", "check"))]
#[must_use]
pub struct Audition<G: Game> {
    game: AnyGame,
    erase: fn(Contender<G>) -> Contender<AnyGame>,
    games: u64,
    seed: u64,
    limits: TimeLimits,
}

impl<G: Playable> Audition<G> {
    /// Twenty games from seed 0, with a tournament's default times.
    pub fn new(setup: &Setup<G>) -> Self {
        Self::with(AnyGame::without_tools(setup), Contender::erase)
    }
}

impl Audition<AnyGame> {
    /// As [`new`](Audition::new), for an erased game.
    pub(crate) fn for_any(game: AnyGame) -> Self {
        Self::with(game, |contender| contender)
    }
}

impl<G: Game> Audition<G> {
    fn with(game: AnyGame, erase: fn(Contender<G>) -> Contender<AnyGame>) -> Self {
        Self { game, erase, games: AUDITION_GAMES, seed: 0, limits: TimeLimits::default() }
    }

    /// How many games.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// The seed of all dice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How long a program has for each move.
    pub fn move_time(mut self, time: Duration) -> Self {
        self.limits.move_time = Some(time);
        self
    }

    /// Extra time for each game, on which any move can draw.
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
        self.run_keeping(contender, 0, &|_| {})
    }

    /// As [`run`](Self::run), and shows `keep` each game. Their numbers go on from `earlier` games.
    pub(crate) fn run_keeping(
        &self,
        contender: &Contender<G>,
        earlier: u64,
        keep: &dyn Fn(&Record),
    ) -> Result<Option<Record>, TournamentError> {
        let (game, mut contender) = (&self.game, (self.erase)(contender.clone()));
        Launcher::plain(self.limits).enlist(game, &mut contender)?;
        let names = text::numbered("random", '#').filter(|name| *name != contender.name);
        let mut others = Vec::from_iter(names.take(game.seats() - 1).map(|name| (name, Random)));
        let (mut player, opening) = (contender.player()?, opening::length(game, None)?);
        for deal in 1..=self.games {
            let mut seats: Vec<_> =
                others.iter_mut().map(|(name, other)| (&**name, other as &mut dyn Player<AnyGame>)).collect();
            seats.insert((deal - 1) as usize % game.seats(), (&contender.name, &mut *player));
            let record =
                referee::play(game, (self.seed, deal, earlier + deal), (opening, None), seats, &|_| {})?;
            keep(&record);
            if !record.fouls().is_empty() {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

debug_fields!(<G> Audition<G>, game, games, seed);
