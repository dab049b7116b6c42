//! `check`, for a player.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use super::args::Args;
use crate::arena::{Audition, Class, Launcher, Lobby, News, Program, RemotePlayers};
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::players::{Contender, Solutions};
use crate::{Foul, Record, text};

const DEFAULT_GAMES: u32 = 20;

/// The player on the command line, or else the first that connects.
fn player(registry: &Registry, game: &AnyGame, args: &Args) -> Result<Contender<AnyGame>, Error> {
    let launcher = args.launch.launcher(args.times.limits(), &[])?;
    if let Some(spec) = &args.player {
        let mut contender = game.lineup(&[spec], &Solutions::new(1))?.remove(0);
        launcher.enlist(game, &mut contender)?;
        return Ok(contender);
    }
    let Launcher { limits, logs, news, .. } = launcher;
    let places = RemotePlayers { slots: BTreeMap::new(), free_places: 1 };
    let lobby = Arc::new(Lobby { news, logs, ..Lobby::new(game.name(), limits.hello_time(), places) });
    args.listeners.bind(registry, &args.game)?.into_iter().try_for_each(|listener| lobby.open(listener))?;
    let (name, slot) =
        lobby.wait_for_players(None, Duration::ZERO).pop_first().expect("it waits until a player has come");
    lobby.close();
    Ok(Contender::new(&name, Arc::new(Mutex::new(Program::remote(slot, limits, None)))))
}

pub(super) fn run(registry: &Registry, game: &AnyGame, args: &Args, context: &Context) -> Result<(), Error> {
    let (player, games) = (player(registry, game, args)?, args.games.unwrap_or(DEFAULT_GAMES));
    let audition = Audition::for_any(game.clone()).games(games.into()).seed(context.seed()?);
    let (name, fouled) = (player.name(), audition.run(&player)?);
    let Some((record, foul)) = fouled.as_ref().and_then(|record| Some((record, record.fouls().first()?)))
    else {
        let json = json!({ "game": game.to_string(), "player": name, "games": games, "foul": null });
        return context.print(&json, format!("{name} played {games} games without a foul.\n"));
    };

    let number = record.number().unwrap_or(1);
    let Foul { seat, step, kind, reason, .. } = foul;
    let mut text =
        format!("{name} fouled in game {number}, after {step} actions.\n{kind}: {}\n", text::quote(reason));
    text += &position_at(game, record, *step, *seat);
    let json = json!({ "game": game.to_string(), "player": name, "games": number, "foul": foul });
    context.conclude(&json, text, Some(format!("{name} fouled")))
}

/// Tries each submission, and prints a row for it.
pub(super) fn run_all(game: &AnyGame, class: &Class, args: &Args, context: &Context) -> Result<(), Error> {
    let (submissions, hidden) = class.read(&[], &News::new(note))?;
    let mut launcher = args.launch.launcher(args.times.limits(), &Vec::from_iter(hidden.iter().map(Some)))?;
    let games = u64::from(args.games.unwrap_or(DEFAULT_GAMES));
    let audition = Audition::for_any(game.clone()).games(games).seed(context.seed()?);
    let width = submissions.iter().map(|(player, _)| text::width(player.name())).fold(0, usize::max);
    let (mut rows, mut failed) = (Vec::new(), 0);
    for (mut player, submission) in submissions {
        let (name, mut fouled) = (player.name.clone(), None);
        if let Ok(submission) = &submission {
            launcher.enter(&[(&name, submission)], 1)?;
        }
        let problem = submission.err().or(launcher.defect(&name));
        if problem.is_none() {
            launcher.enlist(game, &mut player)?;
            fouled = audition.run(&player)?;
        }
        let foul = fouled.as_ref().and_then(|record| record.fouls().first());
        let played =
            if problem.is_some() { 0 } else { fouled.as_ref().and_then(Record::number).unwrap_or(games) };
        let verdict = match (&problem, foul) {
            (Some(problem), _) => format!("cannot start: {problem}"),
            (_, Some(foul)) => format!("{} in game {played}: {}", foul.kind, foul.reason),
            _ => format!("played {games} games without a foul"),
        };
        if !context.is_json() {
            let _ = context.print(&(), format!("{}  {}\n", text::pad(&name, width), text::quote(&verdict)));
        }
        failed += usize::from(problem.is_some() || foul.is_some());
        rows.push(json!({ "name": name, "games": played, "foul": foul, "problem": problem }));
    }
    let problem = (failed > 0).then(|| format!("entrants that failed: {failed} of {}", rows.len()));
    context.conclude(&json!({ "game": game.to_string(), "entrants": rows }), String::new(), problem)
}

/// What `seat` saw and could do after `steps` actions, if it was to move.
fn position_at(game: &AnyGame, record: &Record, steps: usize, seat: usize) -> String {
    let mut text = String::new();
    let _ = game.replay(record, &mut |table| {
        if table.steps() == steps && table.mover() == Some(seat) {
            let legal = text::joined(table.legal_actions().iter().map(|action| json!(action)), "  ");
            let position = game.show(&table.view(seat), &record.names());
            text = format!("\n{}\nThe legal actions were:  {legal}\n", position.trim_end());
        }
    });
    text
}
