//! Playing a tournament's games, several at once, and appending each to the journal.

use std::sync::Mutex;

use super::queue::{GameQueue, ScheduledGame, Semaphore};
use super::schedule::Schedule;
use super::{TournamentError, referee};
use crate::analysis::Workers;
use crate::arena::host::player::Program;
use crate::arena::journal::Settings;
use crate::arena::journal::writer::{self, Writer};
use crate::arena::standings::tally::Tally;
use crate::arena::{OnDrop, Standings, lock};
use crate::erased::{AnyAction, AnyGame};
use crate::players::Contender;
use crate::{Game, Outcome, Player, PlayerError, Seat, Turn};

pub(super) struct Runner<'a> {
    pub(super) game: &'a AnyGame,
    pub(super) settings: Settings,
    /// The local entrants. The remote ones are numbered after them.
    pub(super) entrants: &'a [Contender<AnyGame>],
    /// For each entrant, its program, or `None` if it is built in.
    pub(super) programs: Vec<Option<Mutex<Program>>>,
    pub(super) cores: Semaphore,
    pub(super) journal_and_tally: Mutex<(Writer, Tally)>,
}

impl Runner<'_> {
    /// Each table is a thread. A thread that waits for a program uses no core, so there is one
    /// thread for each program, and one more for each core.
    pub(super) fn play_all(
        &self,
        workers: Workers<'_>,
        max_tables: usize,
    ) -> Result<Standings, TournamentError> {
        let schedule = (1..).zip(Schedule::new(self.programs.len(), self.game.seats(), self.settings.games));
        let to_play = schedule.filter(|&(number, _)| {
            self.settings.includes(number) && !lock(&self.journal_and_tally).1.has(number)
        });
        let queue = GameQueue::new(to_play, self.programs.iter().map(Option::is_some).collect());

        let failure = Mutex::new(None);
        let tables = (workers.threads() + self.programs.iter().flatten().count()).min(max_tables);
        Workers::new(tables).run(tables as u64, 1, |_| {
            let _stop_other_tables = OnDrop(|| queue.stop());
            let mut finished = Vec::new();
            while let Some(game) = queue.next(&finished) {
                if let Err(error) = self.play(&game) {
                    lock(&failure).get_or_insert(error);
                    return;
                }
                workers.report(1);
                finished = game.1;
            }
        });
        if let Some(error) = lock(&failure).take() {
            return Err(error);
        }
        let (writer, tally) = &mut *lock(&self.journal_and_tally);
        writer.sync()?;
        Ok(tally.standings())
    }

    fn play(&self, &(number, ref seating): &ScheduledGame) -> Result<(), TournamentError> {
        let mut players =
            seating.iter().map(|&entrant| self.player(entrant)).collect::<Result<Vec<_>, _>>()?;
        let names = seating.iter().map(|&entrant| self.settings.players[entrant].name.as_str());
        let seats = names.zip(&mut players).map(|(name, player)| (name, &mut **player as _)).collect();
        let record = referee::play(self.game, (self.settings.seed, number), seats)?;

        let line = writer::line(&record.body);
        let (writer, tally) = &mut *lock(&self.journal_and_tally);
        writer.append(&line)?;
        tally.add(&record.body).map_err(|problem| TournamentError::Game { number, problem: problem.into() })
    }

    /// An entrant's player for one game. A built-in one is new, so that no game depends on an earlier one.
    fn player(&self, entrant: usize) -> Result<Box<dyn Player<AnyGame> + '_>, TournamentError> {
        match &self.programs[entrant] {
            Some(program) => {
                lock(program).spawn()?;
                Ok(Box::new(program))
            }
            None => Ok(Box::new(Throttled { player: self.entrants[entrant].player()?, cores: &self.cores })),
        }
    }
}

/// The queue seats a program at one table at a time, so these locks never wait.
impl Player<AnyGame> for &Mutex<Program> {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        lock(self).begin(game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        lock(self).choose(turn)
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        lock(self).end(last, outcome);
    }
}

/// A built-in player that waits for a free core before it thinks.
struct Throttled<'a> {
    player: Box<dyn Player<AnyGame> + Send>,
    cores: &'a Semaphore,
}

impl Player<AnyGame> for Throttled<'_> {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        self.player.begin(game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        self.cores.run(|| self.player.choose(turn))
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        self.player.end(last, outcome);
    }
}
