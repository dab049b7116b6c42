//! `check`, for a player.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::check::{Args, conclude};
use crate::arena::{Launcher, Lobby, News, Program, RemotePlayers, first_foul};
use crate::cli::context::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, entrants};
use crate::erased::AnyGame;
use crate::{Player, Record, text};

const DEFAULT_GAMES: u32 = 20;

/// The player on the command line, or else the first that connects.
fn player(
    registry: &Registry,
    game: &AnyGame,
    args: &Args,
) -> Result<(String, Box<dyn Player<AnyGame> + Send>), Error> {
    let launcher = args.launch.launcher(args.times.limits(), &[])?;
    if let Some(spec) = &args.player {
        let contender = game.lineup(&[spec])?.remove(0);
        let player = launcher.player(game, &contender)?;
        return Ok((contender.name, player));
    }
    let Launcher { limits, logs, .. } = launcher;
    let places = RemotePlayers { slots: BTreeMap::new(), free_places: 1 };
    let lobby = Arc::new(Lobby {
        news: News::new(note),
        logs,
        ..Lobby::new(game.name(), limits.hello_time(), places)
    });
    args.listeners.bind(registry, &args.game)?.into_iter().try_for_each(|listener| lobby.open(listener))?;
    let (name, slot) =
        lobby.wait_for_players(None, Duration::ZERO).pop_first().expect("it waits until a player has come");
    lobby.close();
    Ok((name, Box::new(Program::remote(slot, limits, None))))
}

pub(super) fn run(registry: &Registry, game: &AnyGame, args: &Args, context: &Context) -> Result<(), Error> {
    let ((name, mut player), games) = (player(registry, game, args)?, args.games.unwrap_or(DEFAULT_GAMES));
    let fouled = first_foul(game, (&name, &mut *player), games.into(), context.seed()?)?;
    let Some((record, foul)) = fouled.as_ref().and_then(|record| Some((record, record.fouls().first()?)))
    else {
        let json = json!({ "game": game.to_string(), "player": name, "games": games, "foul": null });
        return context.print(&json, format!("{name} played {games} games without a foul.\n"));
    };

    let number = record.number().unwrap_or(1);
    let mut text = format!(
        "{name} fouled in game {number}, after {} actions.\n{}: {}\n",
        foul.step, foul.kind, foul.reason
    );
    text += &position_at(game, record, foul.step, foul.seat);
    let json = json!({ "game": game.to_string(), "player": name, "games": number, "foul": foul });
    conclude(context, &json, text, Some(format!("{name} fouled")))
}

/// Tries each submission in `folder`, and prints a row for it.
pub(super) fn run_all(game: &AnyGame, folder: &PathBuf, args: &Args, context: &Context) -> Result<(), Error> {
    let (submissions, launcher) =
        (entrants::read(folder, &[])?, args.launch.launcher(args.times.limits(), &[Some(folder)])?);
    let (games, seed) = (u64::from(args.games.unwrap_or(DEFAULT_GAMES)), context.seed()?);
    let width = submissions.iter().map(|submission| text::width(&submission.name)).fold(0, usize::max);
    let (mut rows, mut failed) = (Vec::new(), 0);
    for entrants::Submission { name, player } in submissions {
        let fouled = match &player {
            Ok(contender) => first_foul(game, (&name, &mut *launcher.player(game, contender)?), games, seed)?,
            Err(_) => None,
        };
        let (foul, problem) = (fouled.as_ref().and_then(|record| record.fouls().first()), player.err());
        let played =
            if problem.is_some() { 0 } else { fouled.as_ref().and_then(Record::number).unwrap_or(games) };
        let verdict = match (&problem, foul) {
            (Some(problem), _) => format!("cannot start: {problem}"),
            (_, Some(foul)) => format!("{} in game {played}: {}", foul.kind, foul.reason),
            _ => format!("played {games} games without a foul"),
        };
        if !context.is_json() {
            let _ = context.print(&(), format!("{}  {verdict}\n", text::pad(&name, width)));
        }
        failed += usize::from(problem.is_some() || foul.is_some());
        rows.push(json!({ "name": name, "games": played, "foul": foul, "problem": problem }));
    }
    let problem = (failed > 0).then(|| format!("entrants that failed: {failed} of {}", rows.len()));
    conclude(context, &json!({ "game": game.to_string(), "entrants": rows }), String::new(), problem)
}

/// What `seat` saw and could do after `steps` actions, if it was to move.
fn position_at(game: &AnyGame, record: &Record, steps: usize, seat: usize) -> String {
    let mut text = String::new();
    let _ = game.entry().replay(record, &mut |table| {
        if table.steps() == steps && table.mover() == Some(seat) {
            let legal = text::joined(table.legal_actions().iter().map(|action| json!(action)), "  ");
            text = format!(
                "\n{}\nThe legal actions were:  {legal}\n",
                table.game().show(&table.view(seat), &record.names()).trim_end()
            );
        }
    });
    text
}
