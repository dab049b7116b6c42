//! `check`, for a player.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use super::args::Args;
use crate::arena::{Audition, Launcher, Lobby, Program, Recorder, RemotePlayers};
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::players::{Contender, Solutions};
use crate::{Foul, Game, Record, opening, text};

const DEFAULT_GAMES: u32 = 20;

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
        (args, context, launcher): (&Args, &Context, &Launcher),
    ) -> Result<Self, Error> {
        let (games, seed) = (u64::from(args.games.unwrap_or(DEFAULT_GAMES)), context.seed()?);
        let in_all = games * players.len() as u64;
        for name in text::numbered("random", '#').take(game.seats()) {
            let is_new = players.iter().all(|player| player.name != name);
            players.extend(is_new.then(|| Contender::of_kind(name, "random", None)));
        }
        let create = |path| Recorder::create((path, "check"), (game, in_all, seed), &players, launcher);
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

/// The player on the command line, or else the first that connects.
fn player(
    registry: &Registry,
    game: &AnyGame,
    args: &Args,
    launcher: &Launcher,
) -> Result<Contender<AnyGame>, Error> {
    if let Some(spec) = &args.player {
        let mut contender = game.lineup(&[spec], &Solutions::new(1))?.remove(0);
        launcher.enlist(game, &mut contender)?;
        return Ok(contender);
    }
    let (limits, logs, news) = (launcher.limits, launcher.logs.clone(), launcher.news.clone());
    let places = RemotePlayers { slots: BTreeMap::new(), free_places: 1 };
    let lobby = Arc::new(Lobby { news, logs, ..Lobby::new(game.name(), limits.hello_time(), places) });
    args.listeners.bind(registry, &args.game)?.into_iter().try_for_each(|listener| lobby.open(listener))?;
    let (name, slot) =
        lobby.wait_for_players(None, Duration::ZERO).pop_first().expect("it waits until a player has come");
    lobby.close();
    Ok(Contender::new(&name, Arc::new(Mutex::new(Program::remote(slot, limits, None)))))
}

pub(super) fn run(registry: &Registry, game: &AnyGame, args: &Args, context: &Context) -> Result<(), Error> {
    let launcher = args.launch.launcher(args.times.limits(), &[args.out.as_ref()])?;
    let player = player(registry, game, args, &launcher)?;
    let mut trial = Trial::new(game, vec![player.clone()], (args, context, &launcher))?;
    let (name, (games, fouled)) = (player.name(), trial.run(&player)?);
    let fouled = fouled.as_ref().and_then(|record| Some((record, record.fouls().first()?)));
    let text = match fouled {
        Some((record, foul @ Foul { step, kind, reason, .. })) => {
            let (reason, position) = (text::quote(reason), record.position_of(foul, game));
            format!("{name} fouled in game {games}, after {step} actions.\n{kind}: {reason}\n{position}")
        }
        None => format!("{name} played {games} games without a foul.\n"),
    };
    let json =
        json!({ "game": game.to_string(), "player": name, "games": games, "foul": fouled.map(|it| it.1) });
    Error::first([context.conclude(&json, text, fouled.map(|_| format!("{name} fouled"))), trial.close()])
}
