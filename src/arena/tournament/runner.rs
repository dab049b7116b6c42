//! The tables of a tournament that is under way.

use std::sync::{Mutex, MutexGuard};

use super::queue::{GameQueue, ScheduledGame, Semaphore};
use super::referee;
use super::schedule::Schedule;
use crate::analysis::Workers;
use crate::arena::journal::Settings;
use crate::arena::journal::writer::{self, Writer};
use crate::arena::standings::tally::Tally;
use crate::arena::{OnDrop, Outsider, Standings, TournamentError, lock};
use crate::players::Contender;
use crate::{Game, Outcome, Playable, Player, PlayerError, Seat, Setup, Turn};

pub(crate) struct Runner<'a, G: Game> {
    pub(crate) setup: &'a Setup<G>,
    pub(crate) settings: Settings,
    /// The first entrants; the rest are remote.
    pub(crate) entrants: &'a [Contender<G>],
    /// For each entrant, the program behind it, if it is not built in.
    pub(crate) outsiders: Vec<Option<Mutex<Outsider<G>>>>,
    pub(crate) cores: Semaphore,
    pub(crate) journal_and_tally: Mutex<(Writer, Tally)>,
}

impl<G: Playable> Runner<'_, G> {
    /// Each table is a thread. One that waits for an outside player is asleep, so there is one for
    /// each of those, and one for each core besides.
    pub(crate) fn play_all(
        &self,
        workers: Workers<'_>,
        most_tables: usize,
    ) -> Result<Standings, TournamentError> {
        let schedule =
            (1..).zip(Schedule::new(self.outsiders.len(), self.setup.game.seats(), self.settings.games));
        let to_play = schedule.filter(|&(number, _)| {
            self.settings.includes(number) && !lock(&self.journal_and_tally).1.has(number)
        });
        let queue = GameQueue::new(to_play, self.outsiders.iter().map(Option::is_some).collect());

        let failure = Mutex::new(None);
        let tables = (workers.threads() + self.outsiders.iter().flatten().count()).min(most_tables);
        Workers::new(tables).run(tables as u64, 1, |_| {
            let _last_out = OnDrop(|| queue.stop());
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
        let seat = |&entrant: &usize| match &self.outsiders[entrant] {
            Some(outsider) => Ok(Seated::Outside(lock(outsider))),
            None => self.entrants[entrant].player().map(|player| Seated::BuiltIn(player, &self.cores)),
        };
        let mut players = seating.iter().map(seat).collect::<Result<Vec<_>, _>>()?;
        for player in &mut players {
            if let Seated::Outside(outsider) = player {
                outsider.spawn()?;
            }
        }
        let names = seating.iter().map(|&entrant| self.settings.players[entrant].name.as_str());
        let seats =
            names.zip(&mut players).map(|(name, player)| (name, player as &mut dyn Player<G>)).collect();
        let record = referee::play(self.setup, (self.settings.seed, number), seats)?;

        let line = writer::line(&record.body);
        let (writer, tally) = &mut *lock(&self.journal_and_tally);
        writer.append(&line)?;
        tally.add(&record.body).map_err(|problem| TournamentError::Game { number, problem: problem.into() })
    }
}

enum Seated<'a, G: Game> {
    Outside(MutexGuard<'a, Outsider<G>>),
    /// A fresh one for each game, so that no game depends on which came before it.
    BuiltIn(Box<dyn Player<G> + Send>, &'a Semaphore),
}

impl<G: Playable> Seated<'_, G> {
    fn player(&mut self) -> &mut dyn Player<G> {
        match self {
            Self::Outside(outsider) => &mut **outsider,
            Self::BuiltIn(player, _) => player,
        }
    }
}

impl<G: Playable> Player<G> for Seated<'_, G> {
    fn begin(&mut self, game: &G, seat: Seat) -> Result<(), PlayerError> {
        self.player().begin(game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        match self {
            Self::Outside(outsider) => outsider.choose(turn),
            Self::BuiltIn(player, cores) => cores.run(|| player.choose(turn)),
        }
    }

    fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
        self.player().end(last, outcome);
    }
}
