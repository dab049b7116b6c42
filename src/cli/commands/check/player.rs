//! `check`, for a player.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use super::args::Args;
use super::trial::Trial;
use crate::arena::{Launcher, Lobby, Program, RemotePlayers};
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::players::{Contender, Solutions};
use crate::{Foul, text};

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
        // A wrong call must be refused before it replaces the journal of `--out`.
        contender.player()?;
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
    let mut trial = Trial::new(game, vec![player.clone()], args, context, &launcher)?;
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
