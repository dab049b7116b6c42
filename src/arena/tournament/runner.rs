//! Playing a tournament's games, several at once, and appending each to the journal.
//!
//! It passes over the schedule until no game is left. A pass leaves out the games of remote players who are away.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::entrant::{Cores, Entrant, Remote, Seated};
use super::ledger::Ledger;
use super::queue::{GameQueue, ScheduledGame};
use super::schedule::{own_tables, schedule};
use super::{TournamentError, referee};
use crate::analysis::Workers;
use crate::arena::Standings;
use crate::arena::host::timer::Timer;
use crate::arena::journal::Settings;
use crate::arena::journal::writer;
use crate::arena::news::News;
use crate::erased::AnyGame;
use crate::sync::{OnDrop, lock};
use crate::{Foul, Game, text};

/// If a process for every entrant in every seat would be more than this, the extra ones last for one game.
const MAX_KEPT_COPIES: usize = 64;

pub(super) struct Runner<'a> {
    pub(super) game: &'a AnyGame,
    pub(super) settings: Settings,
    /// In the order of the settings' players.
    pub(super) entrants: &'a [Entrant<'a>],
    pub(super) cores: &'a Cores,
    pub(super) workers: Workers<'a>,
    pub(super) at_once: usize,
    /// Whether the games of a player who stays away are forfeited, and not left unplayed.
    pub(super) forfeits_absent: bool,
    pub(super) news: &'a News,
    /// The tag of this run's lines in the logs, if there are any.
    pub(super) run: Option<String>,
    pub(super) ledger: &'a Mutex<Ledger>,
}

impl Runner<'_> {
    pub(super) fn play_all(&self) -> Result<Standings, TournamentError> {
        loop {
            self.pass()?;
            let unplayed = {
                let Ledger { writer, tally, .. } = &mut *lock(self.ledger);
                writer.sync()?;
                match self.settings.games_in_shard().saturating_sub(tally.games_in_shard()) {
                    0 => return Ok(tally.standings()),
                    unplayed => unplayed,
                }
            };
            self.wait_for_absent(unplayed)?;
        }
    }

    fn name(&self, entrant: usize) -> &str {
        &self.settings.players[entrant].name
    }

    fn schedule(&self) -> impl Iterator<Item = ScheduledGame> + Send {
        let Settings { games, seed, gauntlet, players, .. } = &self.settings;
        let (entrants, seats, partners) = (players.len(), self.game.seats(), self.settings.self_partners());
        let tables = |challenger: Option<usize>, seed| {
            let own = partners.iter().copied().filter(|&player| challenger.is_none_or(|it| it == player));
            let mixed = schedule(entrants, seats, challenger, seed);
            own_tables::add(mixed, own.collect(), (entrants, seats), challenger.is_some(), seed)
        };
        let challengers =
            (0..entrants).filter(|&entrant| gauntlet.contains(&players[entrant].name)).map(Some);
        // Each challenger has a schedule of its own, and they take the games in turn.
        let schedules = challengers.chain(gauntlet.is_empty().then_some(None)).zip(0..);
        let mut schedules = Vec::from_iter(schedules.map(|(it, index)| tables(it, seed.wrapping_add(index))));
        let turns = (0..schedules.len()).cycle();
        (1..=*games).zip(turns.filter_map(move |turn| schedules[turn].next()))
    }

    /// Each table is a thread. A thread that waits for a program uses no core, so there is one
    /// thread for each program, and one more for each core.
    fn pass(&self) -> Result<(), TournamentError> {
        let to_play = self
            .schedule()
            .filter(|&(number, _)| self.settings.includes(number) && !lock(self.ledger).tally.has(number));
        let queue = GameQueue::new(to_play, self.entrants.iter().map(Entrant::is_program).collect());
        let is_stalled = |table: &[usize]| table.iter().any(|&entrant| self.entrants[entrant].is_awaited());

        let failure = Mutex::new(None);
        let programs = self.entrants.iter().filter(|entrant| entrant.is_program()).count();
        let tables = (self.workers.threads() + programs).min(self.at_once);
        Workers::new(tables).run(tables as u64, 1, |_| {
            let _stop_other_tables = OnDrop(|| queue.stop());
            let mut finished = Vec::new();
            while let Some(game) = queue.next(&finished, is_stalled) {
                if game.1.iter().all(|&entrant| self.can_be_seated(entrant))
                    && let Err(error) = self.play(&game)
                {
                    lock(&failure).get_or_insert(error);
                    return;
                }
                finished = game.1;
            }
        });
        lock(&failure).take().map_or(Ok(()), Err)
    }

    fn can_be_seated(&self, entrant: usize) -> bool {
        let Some(Remote { program, slot, is_away, forfeits }) = self.entrants[entrant].remote() else {
            return !matches!(self.entrants[entrant], Entrant::Missing(_));
        };
        let is_here = if is_away.load(Relaxed) { slot.is_ready() } else { lock(program).becomes_ready() };
        let name = self.name(entrant);
        if !is_away.swap(!is_here, Relaxed) && !is_here {
            self.news.tell_some(["absences of", name], format!("{name} is away; the others' games go first"));
        }
        forfeits.fetch_and(!is_here, Relaxed) || is_here
    }

    /// Waits until an absent player is back, or all have used up their rejoin time.
    fn wait_for_absent(&self, unplayed: u64) -> Result<(), TournamentError> {
        let remotes = (0..self.entrants.len())
            .filter_map(|entrant| Some((self.name(entrant), self.entrants[entrant].remote()?)));
        let absent: Vec<_> = remotes
            .filter(|(_, remote)| remote.is_away.load(Relaxed) && !remote.forfeits.load(Relaxed))
            .collect();
        let Some(longest) = absent.iter().map(|(_, remote)| lock(&remote.program).rejoin_time).max() else {
            return self.report_missing(unplayed);
        };
        let names = text::plain(&text::joined(absent.iter().map(|(name, _)| name), ", "));
        let is_anybody_back = || {
            let back = absent.iter().filter(|(_, remote)| remote.slot.is_ready());
            back.inspect(|(_, remote)| remote.is_away.store(false, Relaxed)).count() > 0
        };
        if is_anybody_back() {
            return Ok(());
        }
        let line =
            format!("{unplayed} games are left; waiting up to {:.0} s for {names}", longest.as_secs_f64());
        self.news.tell_some(["waits", ""], line);

        let timer = &mut Timer::new(longest);
        let is_back = timer.wait_for(|| is_anybody_back().then_some(())).is_some();
        let waited = timer.used();
        for (_, remote) in &absent {
            let rejoin_time = &mut lock(&remote.program).rejoin_time;
            *rejoin_time = rejoin_time.saturating_sub(waited);
        }
        if is_back {
            return Ok(());
        }
        if !self.forfeits_absent {
            let players = absent.iter().map(|(name, _)| text::plain(name)).collect();
            return Err(TournamentError::Absent { players, unplayed });
        }
        for (name, remote) in &absent {
            remote.forfeits.store(true, Relaxed);
            let line = format!("{name} has not come back, and forfeits its games");
            self.news.tell_some(["forfeits by", name], line);
        }
        Ok(())
    }

    fn report_missing(&self, unplayed: u64) -> Result<(), TournamentError> {
        let missing = self.entrants.iter().enumerate().filter_map(|(index, entrant)| match entrant {
            Entrant::Missing(problem) => Some((text::plain(self.name(index)), problem)),
            _ => None,
        });
        let (players, problems): (Vec<_>, Vec<_>) = missing.unzip();
        problems.first().map_or(Ok(()), |&problem| {
            Err(TournamentError::NotStarted { players, problem: problem.clone(), unplayed })
        })
    }

    fn play(&self, &(number, ref seating): &ScheduledGame) -> Result<(), TournamentError> {
        let players = seating.iter().map(|&entrant| self.entrants[entrant].seat(self.cores));
        let mut players = players.collect::<Result<Vec<_>, _>>()?;
        let seats = seating.iter().zip(&mut players);
        let seats = seats.map(|(&entrant, seated)| (self.name(entrant), &mut *seated.player as _));
        let announce = |Foul { seat, kind, reason, .. }: &Foul| {
            let (name, reason) = (self.name(seating[*seat]), text::quote(reason));
            self.news
                .tell_some(["fouls by", name], format!("game {number}: foul by {name} ({kind}): {reason}"));
        };
        let Settings { seed, opening, draw_after, .. } = self.settings;
        let mut record = referee::play(
            self.game,
            (seed, number, number),
            (opening, draw_after),
            seats.collect(),
            &announce,
        )?;
        if players.iter().any(|seated| seated.program.is_some()) {
            let thinking = |seated: &Seated| Some(lock(seated.program.as_ref()?).thinking);
            (record.body.thinking, record.body.run) =
                (players.iter().map(thinking).collect(), self.run.clone());
        }

        if let Entrant::Child(copies) = &self.entrants[seating[0]]
            && self.entrants.len() * seating.len() > MAX_KEPT_COPIES
        {
            drop(players);
            copies.keep_one();
        }

        let line = writer::line(&record.body);
        let mut ledger = lock(self.ledger);
        ledger.append(&line)?;
        self.workers.report(1);
        let added = ledger.tally.add(&record.body).map(drop);
        added.map_err(|problem| TournamentError::Game { number, problem: problem.into() })
    }
}
