//! `check`, for submissions.

use serde_json::json;

use super::args::Args;
use super::trial::Trial;
use crate::arena::{Class, News};
use crate::cli::progress::note;
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::text;

/// Tries each submission, and prints a row for it.
pub(super) fn run(game: &AnyGame, class: &Class, args: &Args, context: &Context) -> Result<(), Error> {
    let (submissions, hidden) = class.read(&[], &News::new(note))?;
    let hidden = Vec::from_iter(hidden.iter().chain(&args.out).map(Some));
    let mut launcher = args.launch.launcher(args.times.limits(), &hidden)?;
    let players = Vec::from_iter(submissions.iter().map(|(player, _)| player.clone()));
    let (width, is_alone) =
        (players.iter().map(|it| text::width(it.name())).fold(0, usize::max), players.len() == 1);
    let mut trial = Trial::new(game, players, args, context, &launcher)?;
    let (mut rows, mut failed) = (Vec::new(), 0);
    for (mut player, submission) in submissions {
        let name = player.name.clone();
        submission.iter().try_for_each(|submission| launcher.enter(&[(&name, submission)], 1))?;
        let problem = submission.err().or(launcher.defect(&name));
        let (games, record) = match problem {
            Some(_) => (0, None),
            None => {
                launcher.enlist(game, &mut player).map_err(Error::from).and_then(|_| trial.run(&player))?
            }
        };
        let fouled = record.as_ref().and_then(|record| Some((record, record.fouls().first()?)));
        let verdict = match (&problem, fouled) {
            (Some(problem), _) => format!("cannot start: {problem}"),
            (_, Some((record, foul))) => {
                format!("{} in game {}: {}", foul.kind, record.number().unwrap_or(games), foul.reason)
            }
            _ => format!("played {} games without a foul", trial.games),
        };
        if !context.is_json() {
            let position = fouled.filter(|_| is_alone).map(|(record, foul)| record.position_of(foul, game));
            let (name, verdict) = (text::pad(&name, width), text::quote(&verdict));
            let _ = context.print(&(), format!("{name}  {verdict}\n{}", position.unwrap_or_default()));
        }
        failed += usize::from(problem.is_some() || fouled.is_some());
        rows.push(json!({ "name": name, "games": games, "foul": fouled.map(|it| it.1), "problem": problem }));
    }
    let problem = (failed > 0).then(|| format!("entrants that failed: {failed} of {}", rows.len()));
    let json = json!({ "game": game.to_string(), "entrants": rows });
    Error::first([context.conclude(&json, String::new(), problem), trial.close()])
}
