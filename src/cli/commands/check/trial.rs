//! The games in which `check` tries a player.

use super::args::Args;
use crate::arena::{AUDITION_GAMES, Audition, Launcher, Recorder};
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::players::Contender;
use crate::{Game, Record, opening, text};

/// The games that each player is tried in, and the journal that keeps them.
pub(super) struct Trial {
    game: AnyGame,
    pub(super) games: u64,
    audition: Audition<AnyGame>,
    recorder: Option<Recorder>,
    /// How many games the players so far have had.
    played: u64,
}

impl Trial {
    pub(super) fn new(
        game: &AnyGame,
        mut players: Vec<Contender<AnyGame>>,
        args: &Args,
        context: &Context,
        launcher: &Launcher,
    ) -> Result<Self, Error> {
        let (games, seed) = (args.games.map_or(AUDITION_GAMES, u64::from), context.seed()?);
        let in_all = games * players.len() as u64;
        for name in text::numbered("random", '#').take(game.seats()) {
            let is_new = players.iter().all(|player| player.name != name);
            players.extend(is_new.then(|| Contender::of_kind(name, "random", None)));
        }
        let create = |path| Recorder::create(path, "check", game, in_all, seed, &players, launcher);
        let (audition, recorder) =
            (Audition::for_any(game.clone()).games(games).seed(seed), args.out.as_deref().map(create));
        Ok(Self { game: game.clone(), games, audition, recorder: recorder.transpose()?, played: 0 })
    }

    /// The number of games that the player has had, and the last of those if it fouled there.
    pub(super) fn run(&mut self, player: &Contender<AnyGame>) -> Result<(u64, Option<Record>), Error> {
        let keep =
            |record: &Record| self.recorder.iter().for_each(|recorder| recorder.add(Ok(record.clone())));
        let earlier = if self.recorder.is_some() { self.played } else { 0 };
        let fouled = self.audition.run_keeping(player, earlier, &keep)?;
        let games = fouled.as_ref().and_then(Record::number).map_or(self.games, |number| number - earlier);
        self.played += games;
        Ok((games, fouled))
    }

    pub(super) fn close(self) -> Result<(), Error> {
        let Some(recorder) = self.recorder else { return Ok(()) };
        Ok(recorder.close(opening::length(&self.game, None)?, None)?)
    }
}
