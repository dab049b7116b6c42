//! Keeping the games of a command other than `tournament`, in a journal that is written anew each time.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Mutex;

use super::journal::writer::{self, Writer};
use super::journal::{Entrant, MAX_ENTRANTS, MAX_GAMES, Reader, Settings};
use super::{JournalError, Launcher};
use crate::analysis::simulation::hooks::Kept;
use crate::erased::AnyGame;
use crate::players::Contender;
use crate::sync::lock;
use crate::teams::Teams;
use crate::{Record, RecordError, game_number};

pub(crate) struct Recorder {
    game: AnyGame,
    /// They are written again at the end, with the players and the games that there turned out to be.
    settings: Settings,
    run: Option<String>,
    written: Mutex<Written>,
}

struct Written {
    writer: Writer,
    players: HashSet<String>,
    last_game: u64,
    /// The first failure. The run goes on, since its result is worth having all the same.
    result: Result<(), JournalError>,
}

impl Recorder {
    /// Whether a file is the journal of an earlier run, which this one may replace.
    pub(crate) fn wrote(path: &Path) -> bool {
        let settings = path.is_file().then(|| Reader::open(path).ok()?.settings).flatten();
        settings.is_some_and(|settings| settings.command.is_some())
    }

    /// Empties the file, for at most this number of games of `command` among these players.
    pub(crate) fn create(
        path: &Path,
        command: &str,
        game: &AnyGame,
        games: u64,
        seed: u64,
        players: &[Contender<AnyGame>],
        launcher: &Launcher,
    ) -> Result<Self, JournalError> {
        if games > MAX_GAMES || players.len() > MAX_ENTRANTS {
            let problem = format!("a journal holds at most {MAX_GAMES} games among {MAX_ENTRANTS} players");
            return Err(JournalError::io(path)(io::Error::other(problem)));
        }
        let entrant = |player: &Contender<_>| Entrant {
            name: player.name.clone(),
            spec: Some(player.spec.clone()),
            ..Entrant::default()
        };
        let settings = Settings {
            command: Some(command.into()),
            players: players.iter().map(entrant).collect(),
            ..Settings::new(game, games, seed, [launcher.limits.move_time(), launcher.limits.bank()])
        };
        let writer = Writer::create(path, &settings, &launcher.news)?;
        let written = Written { writer, players: HashSet::new(), last_game: 0, result: Ok(()) };
        Ok(Self { game: game.clone(), settings, run: launcher.run(), written: written.into() })
    }

    /// A function that adds a game of a simulation or a comparison.
    pub(crate) fn hook(&self) -> Box<dyn Fn(Kept<'_>) + Sync + '_> {
        Box::new(|kept| self.keep(kept))
    }

    fn keep(&self, Kept { seating, history, outcome, drawn_after, fouls }: Kept<'_>) {
        let Self { game, settings, .. } = self;
        let names = seating.iter().map(|&player| settings.players[player].name.clone()).collect();
        let history = game.erase_history(history);
        let record = Record::of_history(game.meta(), game.settings(), &history, names, outcome.cloned());
        self.add(record.map(|mut record| {
            let body = &mut record.body;
            (body.number, body.teams, body.draw_after) =
                (Some(game_number::get()), Teams::of(game), drawn_after);
            body.fouls = fouls.into();
            body.fouls.sort_by_key(|foul| foul.step);
            record
        }));
    }

    pub(crate) fn add(&self, record: Result<Record, RecordError>) {
        let line = record.map(|Record { mut body, .. }| {
            body.run.clone_from(&self.run);
            (writer::line(&body), body)
        });
        let Written { writer, players, last_game, result: result @ Ok(()) } = &mut *lock(&self.written)
        else {
            return;
        };
        *result = line.map_err(|error| JournalError::io(&writer.path)(io::Error::other(error))).and_then(
            |(line, game)| {
                *last_game = game.number.unwrap_or(0).max(*last_game);
                players.extend(game.players);
                writer.append(&line)
            },
        );
    }

    pub(crate) fn close(&self, opening: usize, draw_after: Option<usize>) -> Result<(), JournalError> {
        let Written { writer, players, last_game, result } = &mut *lock(&self.written);
        std::mem::replace(result, Ok(()))?;
        let mut settings = Settings { games: *last_game, opening, draw_after, ..self.settings.clone() };
        settings.players.retain(|player| players.contains(&player.name));
        writer.replace_settings(&settings)
    }
}
