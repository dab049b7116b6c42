//! Running a tournament, from the first start of its players to their end.

use std::path::Path;
use std::sync::Mutex;

use super::config::Config;
use super::entrant::{Cores, Entrant};
use super::error::TournamentError;
use super::players::all_at_once;
use super::runner::Runner;
use crate::arena::Standings;
use crate::arena::host::lobby::RemotePlayers;
use crate::sync::{OnDrop, lock};

impl Config<'_> {
    /// Counts the games that the journal already has, gathers the players, and plays the rest.
    pub(crate) fn run(mut self, journal: &Path) -> Result<Standings, TournamentError> {
        let mut opened = self.open(journal)?;
        if let Some(tally) = &opened.tally {
            self.workers.report(tally.games());
            if tally.games_in_shard() == tally.settings().games_in_shard() {
                return Ok(opened.keep_settings()?);
            }
            self.news.tell(&format!("resuming after {} games", tally.games()));
        }
        // A player could read the seed wherever these lines are kept, and the journal has it.
        let was_sandboxed = opened.tally.as_ref().is_some_and(|tally| tally.settings().sandbox.is_some());
        if self.seed.is_none() && !was_sandboxed && self.sandbox_settings().is_none() {
            self.news.tell(&format!("seed {}", opened.seed));
        }

        let (launcher, cores) = (self.launcher(journal)?, Cores::new(self.workers.threads(), self.at_once));
        let children = self.start_children(&launcher, &cores, &mut opened)?;
        let run = launcher.run();
        let free_places = if opened.tally.is_some() { 0 } else { self.remote };
        let lobby = self.lobby(RemotePlayers { free_places, slots: opened.remotes.clone() }, launcher.logs);
        let _close_lobby = OnDrop(|| lobby.close());
        let remotes = self.admit_remotes(&lobby)?;
        opened.remotes.clone_from(&remotes);
        let ledger = self.begin(opened)?;

        let local = self.entrants.iter().zip(children);
        let local = local.map(|(contender, child)| child.unwrap_or(Entrant::BuiltIn(contender)));
        let entrants: Vec<_> =
            local.chain(remotes.into_iter().map(|(name, slot)| self.remote_entrant(name, slot))).collect();
        let ledger = Mutex::new(ledger);
        let settings = lock(&ledger).tally.settings().clone();
        let runner = Runner {
            game: &self.game,
            settings,
            entrants: &entrants,
            cores: &cores,
            workers: self.workers,
            at_once: self.at_once.unwrap_or(usize::MAX),
            forfeits_absent: self.forfeits_absent,
            news: &self.news,
            run,
            ledger: &ledger,
        };
        let standings = runner.play_all();
        // Dropping a program gives it a few seconds to leave.
        all_at_once(entrants.into_iter().filter(Entrant::is_program), drop);
        let closed = lock(&ledger).close();
        standings.and_then(|standings| Ok(closed.map(|()| standings)?))
    }
}
