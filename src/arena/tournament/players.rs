//! Getting a tournament's players ready: starting the children, and opening the lobby for the remote ones.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::config::Remotes;
use super::entrant::{Cores, Entrant, Remote};
use super::resume::Opened;
use super::{Config, TournamentError};
use crate::analysis::Workers;
use crate::arena::host::copies::Copies;
use crate::arena::host::launcher::Launcher;
use crate::arena::host::lobby::{LONGEST_OUTAGE, Lobby, RemotePlayers};
use crate::arena::host::logs::Logs;
use crate::arena::host::program::{DEFAULT_REJOIN_TIME, Program, StartFailure};
use crate::arena::host::slot::Slot;
use crate::arena::host::timer::at_most_a_day;
use crate::sync::lock;
use crate::text;

impl Config<'_> {
    pub(super) fn launcher(&self, journal: &Path) -> Result<Launcher, TournamentError> {
        let sandbox = self.sandbox.clone().hide(journal);
        let mut launcher = Launcher::new(self.limits, sandbox, self.logs.as_deref(), self.news.clone())?;
        let entered =
            self.entrants.iter().filter_map(|entrant| self.submissions.get_key_value(&entrant.name));
        launcher.enter(&Vec::from_iter(entered), self.workers.threads())?;
        Ok(launcher)
    }

    /// Starts every child, and reports those that fail, before anything is journalled or anybody is waited for.
    /// A new tournament goes on without the submissions among those. It gives `None` for each built-in player.
    pub(super) fn start_children(
        &mut self,
        launcher: &Launcher,
        cores: &Cores,
        opened: &mut Opened,
    ) -> Result<Vec<Option<Entrant<'static>>>, TournamentError> {
        let programs = self.entrants.iter().map(|contender| launcher.program(&self.game, contender));
        let mut programs = programs.collect::<Result<Vec<_>, _>>()?;
        let start = |program: &mut Option<Program>| {
            program.as_mut().map_or(Ok(None), |program| cores.for_children().run(|| program.prepare()))
        };
        let failures = all_at_once(programs.iter_mut(), start);

        let (mut kept, mut unrunnable) = (Vec::new(), Vec::new());
        let contenders = std::mem::take(&mut self.entrants);
        for ((contender, program), failure) in contenders.into_iter().zip(programs).zip(failures) {
            let mut child = program.map(Copies::new).map(Entrant::Child);
            if let Some(StartFailure { error, is_unrunnable }) = failure? {
                if opened.tally.is_none() && self.is_submission(&contender) {
                    self.leave_out(contender.name, &error.to_string());
                    continue;
                }
                self.news.tell(&format!(
                    "warning: {} does not start: {}",
                    contender.name,
                    text::quote(&error.reason)
                ));
                let has_worked = opened.tally.as_ref().is_some_and(|tally| !tally.is_broken(&contender.name));
                if has_worked && !self.forfeits_absent {
                    child = Some(Entrant::Missing(error.to_string()));
                }
                // One student's folder must not keep the class's tournament from going on.
                let stops_all = is_unrunnable && !self.is_submission(&contender);
                unrunnable.extend(stops_all.then(|| contender.name.clone()));
                opened.broken.insert(contender.name.clone());
            }
            self.entrants.push(contender);
            kept.push(child);
        }
        let players = unrunnable;
        if players.is_empty() { Ok(kept) } else { Err(TournamentError::Unrunnable { players }) }
    }

    /// Opens the lobby, and waits for the remote players.
    pub(super) fn admit_remotes(&mut self, lobby: &Arc<Lobby>) -> io::Result<Remotes> {
        self.listeners.drain(..).try_for_each(|listener| lobby.open(listener))?;
        let remotes = lobby.wait_for_players(self.wait, self.rejoin_time.unwrap_or(DEFAULT_REJOIN_TIME));
        for name in lobby.absent_holders(&remotes) {
            self.leave_out(name.into(), "it has a token, but was not here when the tournament began");
        }
        Ok(remotes)
    }

    pub(super) fn remote_entrant(&self, name: String, slot: Arc<Slot>) -> Entrant<'_> {
        let (mut program, news) =
            (Program::remote(Arc::clone(&slot), self.limits, self.rejoin_time), self.news.clone());
        program.on_outage = Box::new(move |error| {
            news.tell_some(["outages of", &name], format!("{name}'s game waits for it: {error}"));
        });
        Entrant::Remote(Remote::new(program, slot))
    }

    pub(super) fn lobby(&self, players: RemotePlayers, logs: Option<Arc<Logs>>) -> Arc<Lobby> {
        let names = text::plain(&text::joined(players.slots.keys(), ", "));
        match players.free_places {
            0 if names.is_empty() => {}
            0 => self.news.tell(&format!("waiting for {names}")),
            places => self.news.tell(&format!("waiting for {places} remote players")),
        }
        Arc::new(Lobby {
            longest_outage: LONGEST_OUTAGE + at_most_a_day(self.rejoin_time.unwrap_or_default()),
            tokens: self.tokens.clone(),
            taken: self.entrants.iter().map(|entrant| entrant.name.clone()).collect(),
            news: self.news.clone(),
            logs,
            ..Lobby::new(self.game.name(), self.limits.hello_time(), players)
        })
    }
}

/// Does `work` for each item on a thread of its own, and gives the results in the items' order.
pub(super) fn all_at_once<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items: Vec<_> = items.map(|item| Mutex::new(Some(item))).collect();
    let take = |(index, _)| Some((index, work(lock(&items[index as usize]).take()?)));
    let done = Workers::new(items.len())
        .run(items.len() as u64, 1, |batches| Vec::from_iter(batches.filter_map(take)));
    BTreeMap::from_iter(done.into_iter().flatten()).into_values().collect()
}
