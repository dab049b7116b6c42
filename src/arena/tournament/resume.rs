//! Opening a tournament's journal: the settings of a new one, or whether an old one can be resumed.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::config::Remotes;
use super::digests::Digests;
use super::ledger::Ledger;
use super::{Config, TournamentError};
use crate::arena::host::slot::Slot;
use crate::arena::journal::writer::Writer;
use crate::arena::journal::{CAME_LATE, Entrant, MAX_LEFT_OUT, Reader, SandboxSettings, Settings};
use crate::arena::standings::tally::Tally;
use crate::arena::{JournalError, Sandbox, Standings};
use crate::teams::Teams;
use crate::{dice, text};

/// A journal that has been locked and read.
pub(super) struct Opened {
    writer: Writer,
    reader: Reader,
    digests: Digests,
    pub(super) seed: u64,
    pub(super) remotes: Remotes,
    /// The programs of a new tournament that do not start, and are in it all the same.
    pub(super) broken: HashSet<String>,
    /// `None` if the tournament has not begun.
    pub(super) tally: Option<Tally>,
}

impl Opened {
    /// Ends a run that has no game to play.
    pub(super) fn keep_settings(mut self) -> Result<Standings, JournalError> {
        let tally = self.tally.expect("the tournament has begun");
        if self.reader.settings.as_ref() != Some(tally.settings()) {
            self.writer.prepare_to_append(&self.reader, tally.settings())?;
        }
        Ok(tally.standings())
    }
}

impl Config<'_> {
    /// Locks the journal and counts its games. It changes nothing in it.
    pub(super) fn open(&mut self, journal: &Path) -> Result<Opened, TournamentError> {
        let class = self.class.as_ref().map(|class| class.read(&self.entrants, &self.news)).transpose()?;
        let (submissions, hidden) = class.unwrap_or_default();
        self.sandbox = hidden.into_iter().fold(self.sandbox.clone(), Sandbox::hide);
        for (contender, submission) in submissions {
            match submission {
                Ok(submission) => {
                    self.submissions.insert(contender.name.clone(), submission);
                    self.entrants.push(contender);
                }
                Err(problem) => self.leave_out(contender.name, &problem),
            }
        }
        self.check(None)?;
        let opening = self.opening_length()?;
        let (writer, reader) = Writer::lock(journal, &self.news)?;
        let earlier = reader.settings.clone();
        match &earlier {
            Some(earlier) => self.inherit(earlier),
            None => self.opening = Some(opening),
        }
        let seed =
            self.seed.or(earlier.as_ref().map(|earlier| earlier.seed)).map_or_else(dice::fresh_seed, Ok)?;
        let known =
            earlier.iter().flat_map(|earlier| &earlier.players).filter(|player| player.spec.is_none());
        let remotes =
            known.map(|player| (player.name.clone(), Arc::new(Slot::first_at(player.address)))).collect();
        let digests = Digests::read(self);
        let mut opened =
            Opened { writer, reader, digests, seed, remotes, broken: HashSet::new(), tally: None };
        opened.tally = earlier.map(|earlier| self.resume(earlier, &mut opened)).transpose()?;
        Ok(opened)
    }

    /// Writes the settings, now that the players are known.
    pub(super) fn begin(&self, mut opened: Opened) -> Result<Ledger, TournamentError> {
        self.check(Some(&opened.remotes))?;
        let tally = opened.tally.take().unwrap_or_else(|| {
            let mut settings = self.settings(&opened);
            opened.digests.enter(&mut settings, &HashSet::new()).expect("nobody has played");
            Tally::new(&settings)
        });
        let Opened { mut writer, reader, mut digests, .. } = opened;
        writer.prepare_to_append(&reader, tally.settings())?;
        digests.begin(tally.settings(), &mut writer)?;
        Ok(Ledger { writer, tally, digests })
    }

    /// Takes from a journal what has not been asked for anew, and its list of players.
    fn inherit(&mut self, earlier: &Settings) {
        self.opening.get_or_insert(earlier.opening);
        self.draw_after = self.draw_after.or(earlier.draw_after);
        self.limits.move_time.get_or_insert(Duration::from_millis(earlier.move_time_ms));
        self.limits.bank.get_or_insert(Duration::from_millis(earlier.bank_ms.unwrap_or(0)));
        if let Some(SandboxSettings { players, memory, read }) = &earlier.sandbox {
            self.sandbox.players.get_or_insert(*players);
            self.sandbox.memory.get_or_insert(*memory);
            if self.sandbox.readable.is_empty() {
                self.sandbox.readable.extend(read.iter().map(Into::into));
            }
        }
        // In format 1, two long commands were named by their starts alone.
        for (entrant, old) in self.entrants.iter_mut().zip(&earlier.players) {
            if entrant.name.contains('…') && old.name.starts_with(&text::excerpt(&entrant.spec)) {
                entrant.name.clone_from(&old.name);
            }
        }
        let place = |name: &str| earlier.players.iter().position(|player| player.name == name);
        for entrant in std::mem::take(&mut self.entrants) {
            if self.is_submission(&entrant) && place(&entrant.name).is_none() {
                self.leave_out(entrant.name, CAME_LATE);
            } else {
                self.entrants.push(entrant);
            }
        }
        self.entrants.sort_by_cached_key(|entrant| place(&entrant.name));
    }

    /// Counts a journal's games, under its own settings as far as those cannot change.
    fn resume(&self, earlier: Settings, opened: &mut Opened) -> Result<Tally, JournalError> {
        let path = opened.reader.path().to_owned();
        let mismatch = |difference| JournalError::Mismatch { path: path.clone(), difference };
        let asked =
            Settings { scoring: earlier.scoring, own_tables: earlier.own_tables, ..self.settings(opened) };
        // A tournament that a stall has stopped can go on with a limit, if no earlier game was longer.
        let new_limit = asked.draw_after.filter(|_| earlier.draw_after.is_none());
        let earlier = Settings { draw_after: earlier.draw_after.or(new_limit), ..earlier };
        if let Some(difference) = earlier.difference(&asked) {
            return Err(mismatch(difference));
        }
        if earlier.tokens && !asked.tokens {
            return Err(mismatch("its remote players need tokens, and --tokens is not given".into()));
        }
        let lost_tokens =
            earlier.players.iter().zip(&asked.players).filter(|(old, new)| old.token && !new.token);
        let names = text::shorten(&text::joined(lost_tokens.map(|(old, _)| &old.name), ", "), 300);
        if !names.is_empty() {
            return Err(mismatch(format!("these players had tokens, which the token file lacks: {names}")));
        }
        // A player that has worked outside the sandbox may fail in it, and lose games for that.
        let was_open =
            earlier.sandbox.is_none() && earlier.players.iter().any(|player| player.digest.is_some());
        if was_open && self.sandbox.players.is_none() {
            return Err(mismatch(
                "its entrants have played with --no-sandbox; give that again, or --sandbox".into(),
            ));
        }

        let (mut tally, teams) = (Tally::new(&earlier), Teams::of(&self.game));
        let (mut played, mut last_game) = (HashSet::new(), 0);
        while let Some((game, line)) = opened.reader.game()? {
            if let Some(limit) = new_limit
                && let steps = opened.reader.record(&line)?.steps()
                && steps > limit
            {
                return Err(mismatch(format!(
                    "it has a game of {steps} actions, so --draw-after must be at least that"
                )));
            }
            tally.add(&game).map_err(|problem| opened.reader.damaged(problem))?;
            if game.teams != teams {
                return Err(mismatch("its games were played with other teams".into()));
            }
            last_game = last_game.max(game.number.unwrap_or(0));
            played.extend(game.players);
        }
        refuse_to_drop_games(last_game, self.games).map_err(mismatch)?;

        // One run without the sandbox does not drop it for the next.
        let sandbox = asked.sandbox.or(earlier.sandbox.clone());
        let mut settings = Settings { games: self.games, sandbox, tokens: asked.tokens, ..earlier };
        for (name, problem) in asked.left_out.into_iter().take(MAX_LEFT_OUT - settings.left_out.len()) {
            settings.left_out.entry(name).or_insert(problem);
        }
        for (player, asked) in settings.players.iter_mut().zip(&asked.players) {
            player.token = asked.token;
        }
        let resubmitted = |changes| JournalError::Resubmitted { path: path.clone(), changes };
        opened.digests.enter(&mut settings, &played).map_err(resubmitted)?;
        settings.upgrade_if_needed();
        tally.replace_settings(settings);
        Ok(tally)
    }

    /// `None` if nobody is in the sandbox.
    pub(super) fn sandbox_settings(&self) -> Option<SandboxSettings> {
        let players = self.sandbox.players.unwrap_or_default();
        let read =
            self.sandbox.readable.iter().flat_map(std::path::absolute).map(|path| path.display().to_string());
        let settings = SandboxSettings { players, memory: self.sandbox.memory_limit(), read: read.collect() };
        self.entrants.iter().any(|entrant| self.is_sandboxed(entrant)).then_some(settings)
    }

    fn settings(&self, Opened { seed, remotes, broken, .. }: &Opened) -> Settings {
        let local = self.entrants.iter().map(|entrant| Entrant {
            name: entrant.name.clone(),
            spec: Some(entrant.spec.clone()),
            broken: broken.contains(&entrant.name),
            ..Entrant::default()
        });
        let remote = remotes.iter().map(|(name, slot)| {
            let has_namesake = remotes
                .contains_key(&format!("{}#2", name.rsplit_once('#').map_or(&**name, |(stem, _)| stem)));
            Entrant {
                name: name.clone(),
                token: self.tokens.as_ref().is_some_and(|tokens| tokens.reserves(name)),
                address: slot.address().filter(|_| has_namesake),
                ..Entrant::default()
            }
        });
        let players = Vec::from_iter(local.chain(remote));
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        Settings {
            began: (players.iter().any(Entrant::is_outside) || !self.left_out.is_empty()).then_some(now),
            gauntlet: self.challengers(remotes),
            opening: self.opening.unwrap_or(0),
            draw_after: self.draw_after,
            remote: self.remote,
            players,
            shard: self.shard,
            sandbox: self.sandbox_settings(),
            tokens: self.tokens.is_some(),
            left_out: self.left_out.clone().into_iter().take(MAX_LEFT_OUT).collect(),
            ..Settings::new(&self.game, self.games, *seed, [self.limits.move_time(), self.limits.bank()])
        }
    }
}

pub(super) fn refuse_to_drop_games(last_game: u64, games: u64) -> Result<(), String> {
    if last_game <= games {
        return Ok(());
    }
    Err(format!("its game {last_game} has been played, so --games must be at least that, and not {games}"))
}
